//! The memory of pages that a commit has let go of, for the next pass over a column.

use std::collections::VecDeque;

const MOST_BYTES: usize = 16 << 20;

/// First in, first out, so that a pass meets them in the order of the one before.
#[derive(Debug, Default)]
pub(crate) struct SparePages {
    pages: VecDeque<Vec<u8>>,
    bytes: usize,
}

impl SparePages {
    pub fn put(&mut self, page: Vec<u8>) {
        if page.capacity() > 0 && self.bytes + page.capacity() <= MOST_BYTES {
            self.bytes += page.capacity();
            self.pages.push_back(page);
        }
    }

    /// A spare page that would be mostly empty is freed instead.
    pub fn copy_of(&mut self, rows: &[u8]) -> Vec<u8> {
        let spare = self.pages.pop_front().inspect(|it| self.bytes -= it.capacity());
        let fits = |it: &Vec<u8>| (rows.len()..=2 * rows.len()).contains(&it.capacity());
        let mut page = spare.filter(fits).unwrap_or_default();
        page.clear();
        page.extend_from_slice(rows);
        page
    }
}
