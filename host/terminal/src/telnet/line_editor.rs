//! Makes lines out of keystrokes.

use encoding_rs::mem::decode_latin1;
use mudhost_text::is_printable;
use serde::{Deserialize, Serialize};

use crate::{LegacyEncoding, messages::ClientInput};

const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum LastKey {
    Letter,
    Return,
    Escape,
    /// Inside the sequence of an arrow or function key.
    Sequence,
}

#[derive(Serialize, Deserialize)]
pub struct LineEditor {
    /// What comes in a legacy encoding is kept as UTF-8, whose letters can be told from their end.
    line: Vec<u8>,
    /// The start of a letter in a legacy encoding.
    #[serde(default)]
    unfinished: Vec<u8>,
    max_bytes: usize,
    too_long: bool,
    last_key: LastKey,
}

impl LineEditor {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            line: Vec::new(),
            unfinished: Vec::new(),
            max_bytes,
            too_long: false,
            last_key: LastKey::Letter,
        }
    }

    pub fn push(&mut self, byte: u8, encoding: Option<LegacyEncoding>) -> Option<ClientInput> {
        match (std::mem::replace(&mut self.last_key, LastKey::Letter), byte) {
            (LastKey::Return, b'\n') => {}
            (_, b'\n') => return Some(self.finish()),
            (_, b'\r') => {
                self.last_key = LastKey::Return;
                return Some(self.finish());
            }
            (_, ESCAPE) => self.last_key = LastKey::Escape,
            (LastKey::Escape, b'[' | b'O') | (LastKey::Sequence, b' '..=b'?') => {
                self.last_key = LastKey::Sequence;
            }
            (LastKey::Sequence, b'@'..=b'~') => {}
            (_, 0x08 | 0x7f) => self.erase_letter(),
            (_, b'\t') => self.insert(b' ', encoding),
            (_, ..b' ') => {}
            _ => self.insert(byte, encoding),
        }
        None
    }

    /// The line so far, without a letter that is unfinished.
    pub fn typed(&self) -> String {
        let letters = self.line.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
        letters.filter(|&letter| is_printable(letter)).collect()
    }

    pub fn erase_letter(&mut self) {
        if !self.unfinished.is_empty() {
            return self.unfinished.clear();
        }
        let tail = &self.line[self.line.len().saturating_sub(4)..];
        let last = tail.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
        let letter = last.and_then(|chunk| chunk.valid().chars().next_back());
        self.line.truncate(self.line.len().saturating_sub(letter.map_or(1, char::len_utf8)));
    }

    pub fn erase_line(&mut self) {
        self.line.clear();
        self.unfinished.clear();
        self.line.shrink_to(64);
        self.too_long = false;
    }

    fn insert(&mut self, byte: u8, encoding: Option<LegacyEncoding>) {
        let Some(encoding) = encoding else { return self.append(&[byte]) };
        self.unfinished.push(byte);
        if let Some(letter) = encoding.decode_letter(&self.unfinished) {
            self.unfinished.clear();
            self.append(letter.as_bytes());
        }
    }

    fn append(&mut self, bytes: &[u8]) {
        if self.line.len() + bytes.len() <= self.max_bytes {
            self.line.extend(bytes);
        } else {
            self.too_long = true;
        }
    }

    fn finish(&mut self) -> ClientInput {
        let typed = if self.too_long {
            ClientInput::TooLong
        } else {
            ClientInput::Line(decode(&self.line))
        };
        self.erase_line();
        typed
    }
}

/// Bytes that are not UTF-8 are read as Latin-1. Windows-1252 would make letters of bytes that are
/// dropped here, and saved passwords that were typed with them would stop matching.
fn decode(bytes: &[u8]) -> String {
    let mut line = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let latin1 = decode_latin1(chunk.invalid());
        let letters = chunk.valid().chars().chain(latin1.chars());
        line.extend(letters.filter(|&letter| is_printable(letter)));
    }
    line
}
