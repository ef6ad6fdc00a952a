//! The newest texts that a player may not have seen, up to a size.

use std::collections::VecDeque;

use mudhost_text::Text;
use serde::{Deserialize, Serialize};

/// What an entry costs besides its words, so that empty ones count too.
const OVERHEAD: usize = size_of::<Text>();

#[derive(Serialize, Deserialize)]
pub struct Backlog {
    texts: VecDeque<Text>,
    bytes: usize,
    max_bytes: usize,
    dropped: u64,
}

impl Backlog {
    pub fn new(max_bytes: usize) -> Self {
        Self { texts: VecDeque::new(), bytes: 0, max_bytes, dropped: 0 }
    }

    pub fn push(&mut self, text: Text) {
        self.bytes += cost(&text);
        self.texts.push_back(text);
        while let Some(oldest) = self.texts.pop_front_if(|_| self.bytes > self.max_bytes) {
            self.bytes -= cost(&oldest);
            self.dropped += 1;
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.max_bytes);
    }

    /// How many texts there have been, kept or not.
    pub fn total(&self) -> u64 {
        self.dropped + self.texts.len() as u64
    }

    pub fn is_complete(&self) -> bool {
        self.dropped == 0
    }

    /// Those that are kept, each with its number, counting from 1.
    pub fn texts(&self) -> impl Iterator<Item = (u64, &Text)> {
        (self.dropped + 1..).zip(&self.texts)
    }
}

fn cost(text: &Text) -> usize {
    text.as_encoded().len() + OVERHEAD
}
