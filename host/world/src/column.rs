use std::collections::BTreeSet;

use crate::page::{PAGE, Page, Width, slots};

/// One row or none for each entity index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub width: Width,
    pages: Vec<Option<Box<Page>>>,
    /// The numbers of the pages in use, so that a small column is quick to walk in a large world.
    pub occupied: BTreeSet<u32>,
    pub len: usize,
}

impl Column {
    pub fn new(width: Width) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline]
    pub fn page(&self, number: u32) -> Option<&Page> {
        self.pages.get(number as usize)?.as_deref()
    }

    #[inline]
    pub fn mask(&self, number: u32) -> u64 {
        self.page(number).map_or(0, |page| page.mask)
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&[u8]> {
        self.page(index / PAGE)?.get(index % PAGE, self.width)
    }

    pub fn put(&mut self, index: u32, row: Option<&[u8]>) {
        let width = self.width;
        self.edit(index / PAGE, |page| page.put(index % PAGE, width, row));
    }

    /// Changes a page, and keeps the count and the set of pages true.
    #[inline]
    pub fn edit(&mut self, number: u32, change: impl FnOnce(&mut Page)) {
        if self.pages.len() <= number as usize {
            self.pages.resize_with(number as usize + 1, || None);
        }
        let place = &mut self.pages[number as usize];
        let page = place.get_or_insert_default();
        let before = page.mask;
        change(page);
        self.len = self.len + page.mask.count_ones() as usize - before.count_ones() as usize;
        if page.mask == 0 {
            *place = None;
            self.occupied.remove(&number);
        } else if before == 0 {
            self.occupied.insert(number);
        }
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (self.occupied.iter())
            .flat_map(|&number| slots(self.mask(number)).map(move |slot| number * PAGE + slot))
    }
}
