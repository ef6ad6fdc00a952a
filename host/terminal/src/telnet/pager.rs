//! Holds back the part of an answer that is below the window.

use mudhost_language::{Catalogue, text, words};
use mudhost_text::{Text, Words};
use serde::{Deserialize, Serialize};

/// A lower window would be mostly prompt.
const MIN_HEIGHT: usize = 5;

/// Whole rows, each with its line break. Every row closes its own colours.
#[derive(Default, Serialize, Deserialize)]
pub struct Pager(Vec<u8>);

impl Pager {
    pub fn is_open(&self) -> bool {
        !self.0.is_empty()
    }

    /// Shows what an earlier answer has left, and the first page of this one.
    pub fn open(&mut self, rows: Vec<u8>, height: u16, out: &mut Vec<u8>) {
        append(out, std::mem::replace(&mut self.0, rows));
        self.turn(height, out);
    }

    /// Shows a page, which leaves a row for the prompt; or everything, if `height` is 0.
    pub fn turn(&mut self, height: u16, out: &mut Vec<u8>) {
        let mut ends = self.0.iter().zip(1..).filter(|(byte, _)| **byte == b'\n');
        let end = (height > 0).then(|| ends.nth(usize::from(height).max(MIN_HEIGHT) - 2));
        let rest = self.0.split_off(end.flatten().map_or(self.0.len(), |(_, end)| end));
        append(out, std::mem::replace(&mut self.0, rest));
    }

    pub fn close(&mut self) {
        self.0 = Vec::new();
    }

    pub fn prompt(&self, catalogue: &Catalogue) -> Text {
        let rows = self.0.iter().filter(|&&byte| byte == b'\n').count();
        text!(catalogue, "pager-prompt", rows, stop = Self::stop_words(catalogue).first())
    }

    pub fn stop_words(catalogue: &Catalogue) -> Words {
        words!(catalogue, "input-pager-stop")
    }
}

fn append(out: &mut Vec<u8>, rows: Vec<u8>) {
    if out.is_empty() { *out = rows } else { out.extend(rows) }
}
