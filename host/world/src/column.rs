use std::{cell::RefCell, collections::BTreeSet};

use crate::page::{PAGE, Page, Width, slots};

/// Pages that lie together, so that a scan seldom waits for memory.
const SHELF: usize = 16;

/// One row or none for each entity index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub width: Width,
    /// A page with no rows stands for none.
    shelves: Vec<Option<Box<[Page; SHELF]>>>,
    /// The numbers of the pages in use, so that a small column is quick to walk in a large world.
    pub occupied: BTreeSet<u32>,
    pub len: usize,
    /// The pages that have been edited since somebody last asked; `None` if nobody has.
    pub edited: RefCell<Option<BTreeSet<u32>>>,
}

impl Column {
    pub fn new(width: Width) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline(always)]
    pub fn page(&self, number: u32) -> Option<&Page> {
        let shelf = self.shelves.get(number as usize / SHELF)?.as_ref()?;
        Some(&shelf[number as usize % SHELF])
    }

    /// For a change that leaves its mask alone.
    #[inline]
    pub fn page_mut(&mut self, number: u32) -> Option<&mut Page> {
        let shelf = self.shelves.get_mut(number as usize / SHELF)?.as_mut()?;
        Some(&mut shelf[number as usize % SHELF])
    }

    #[inline]
    pub fn mask(&self, number: u32) -> u64 {
        self.page(number).map_or(0, |page| page.mask)
    }

    #[inline(always)]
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
        if let Some(edited) = self.edited.get_mut() {
            edited.insert(number);
        }
        let shelf = number as usize / SHELF;
        if self.shelves.len() <= shelf {
            self.shelves.resize_with(shelf + 1, || None);
        }
        let page = &mut self.shelves[shelf].get_or_insert_default()[number as usize % SHELF];
        let before = page.mask;
        change(page);
        self.len = self.len + page.mask.count_ones() as usize - before.count_ones() as usize;
        if page.mask == 0 {
            *page = Page::default();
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
