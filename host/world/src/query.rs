use std::collections::BTreeSet;

use crate::{
    Entity, Place, StoreId, World,
    entities::LIVING,
    page::{PAGE, slots},
};

/// Which entities a query visits. Every store in it is a column.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub with: Vec<StoreId>,
    pub without: Vec<StoreId>,
}

/// Some of 64 neighbouring indices. Unlike a [`PageView`], it can be kept while the world changes.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub(crate) number: u32,
    pub(crate) mask: u64,
}

impl Selection {
    pub fn count(self) -> usize {
        self.mask.count_ones() as usize
    }

    /// The first index and the length of each run of neighbours.
    pub fn runs(self) -> impl Iterator<Item = [u32; 2]> {
        let mut mask = self.mask;
        std::iter::from_fn(move || {
            let first = (mask != 0).then(|| mask.trailing_zeros())?;
            let length = (mask >> first).trailing_ones();
            mask &= u64::MAX.unbounded_shl(first + length);
            Some([self.number * PAGE + first, length])
        })
    }
}

/// The matches among 64 neighbouring entities.
#[derive(Clone, Copy)]
pub struct PageView<'w> {
    world: &'w World,
    number: u32,
    mask: u64,
}

impl World {
    /// The matches in index order, from page `start` on. The cost follows the smallest of the
    /// required columns, not the size of the world.
    pub fn query<'w>(
        &'w self,
        filter: &'w Filter,
        start: u32,
    ) -> impl Iterator<Item = PageView<'w>> {
        let smallest = filter.with.iter().min_by_key(|&&id| self.column(id).occupied.len());
        let driver = *smallest.unwrap_or(&LIVING);
        for &id in filter.with.iter().chain(&filter.without).chain([&driver]) {
            self.note(|| Place::Store(id));
        }
        let driver = self.column(driver);
        driver.occupied.range(start..).filter_map(move |&number| {
            let mask_of = |&id| self.column(id).mask(number);
            let required = filter.with.iter().map(mask_of).fold(driver.mask(number), |a, b| a & b);
            let mask = filter.without.iter().map(mask_of).fold(required, |a, b| a & !b);
            (mask != 0).then_some(PageView { world: self, number, mask })
        })
    }

    /// The matches among some entities, in the order given.
    pub fn query_among(&self, filter: &Filter, entities: &[Entity]) -> Vec<PageView<'_>> {
        let are_neighbours =
            |a: &Entity, b: &Entity| a.index() < b.index() && a.index() / PAGE == b.index() / PAGE;
        let page = |run: &[Entity]| {
            let (number, living) =
                (run[0].index() / PAGE, run.iter().filter(|&&it| self.is_alive(it)));
            let given = living.fold(0, |mask, entity| mask | 1 << (entity.index() % PAGE));
            let mask_of = |&id| {
                self.note_rows(id, number, given);
                self.column(id).mask(number)
            };
            let required = filter.with.iter().map(mask_of).fold(given, |a, b| a & b);
            let mask = filter.without.iter().map(mask_of).fold(required, |a, b| a & !b);
            (mask != 0).then_some(PageView { world: self, number, mask })
        };
        entities.chunk_by(are_neighbours).filter_map(page).collect()
    }

    /// Those of a selection that are alive.
    pub fn view(&self, Selection { number, mask }: Selection) -> PageView<'_> {
        PageView { world: self, number, mask: mask & self.column(LIVING).mask(number) }
    }

    /// Those on one page that have a row in a column.
    pub fn page(&self, column: StoreId, number: u32) -> PageView<'_> {
        self.note(|| Place::Store(column));
        PageView { world: self, number, mask: self.column(column).mask(number) }
    }

    /// The pages of a column of variable size that have changed since the last call, by a write or
    /// by a rollback. One caller can keep an index with it, and starts that by asking for `all`.
    pub fn take_edited_pages(&self, column: StoreId, all: bool) -> BTreeSet<u32> {
        self.note(|| Place::Store(column));
        let column = self.column(column);
        let edited = column.edited.replace(Some(BTreeSet::new()));
        edited.filter(|_| !all).unwrap_or_else(|| column.occupied.clone())
    }

    /// Every entity that has a row in a column.
    pub fn entities_with(&self, column: StoreId) -> impl Iterator<Item = Entity> {
        self.note(|| Place::Store(column));
        self.column(column).indices().filter_map(|index| self.entity_at(index))
    }
}

impl<'w> PageView<'w> {
    /// Where a query goes on after this page.
    pub fn next_start(self) -> u32 {
        self.number + 1
    }

    /// Only the matches that pass a test.
    pub fn retain(self, mut keep: impl FnMut(Entity) -> bool) -> Self {
        let kept = self.entities().filter(|&entity| keep(entity));
        Self { mask: kept.fold(0, |mask, entity| mask | 1 << (entity.index() % PAGE)), ..self }
    }

    /// Only the matches that have a row in a column.
    pub fn with(self, column: StoreId) -> Self {
        Self { mask: self.mask & self.world.page(column, self.number).mask, ..self }
    }

    pub fn selection(self) -> Selection {
        Selection { number: self.number, mask: self.mask }
    }

    /// Appends each match's generation, as four little-endian bytes.
    pub fn put_generations(self, out: &mut Vec<u8>) {
        self.put_packed(LIVING, out);
    }

    pub fn entities(self) -> impl Iterator<Item = Entity> + 'w {
        self.world.note_rows(LIVING, self.number, self.mask);
        let living = self.world.column(LIVING).page(self.number);
        let (mask, generations) =
            living.map_or((0, &[][..]), |page| (page.mask, page.data.as_chunks().0));
        slots(self.mask).map(move |slot| {
            let rank =
                if mask == u64::MAX { slot } else { (mask & ((1 << slot) - 1)).count_ones() };
            let generation = generations.get(rank as usize).copied().map_or(0, u32::from_le_bytes);
            Entity::new(self.number * PAGE + slot, generation)
        })
    }

    /// Each match's row in any column.
    pub fn rows(self, column: StoreId) -> impl Iterator<Item = Option<&'w [u8]>> {
        self.world.note_rows(column, self.number, self.mask);
        let column = self.world.column(column);
        let page = column.page(self.number);
        slots(self.mask).map(move |slot| page?.get(slot, column.width))
    }

    /// Appends the matches' rows, end to end, from a column of fixed size that the query requires.
    pub fn put_packed(self, column: StoreId, out: &mut Vec<u8>) {
        self.world.note_rows(column, self.number, self.mask);
        let column = self.world.column(column);
        let (Some(page), Some(width)) = (column.page(self.number), column.width) else { return };
        if page.mask == self.mask {
            return out.extend_from_slice(&page.data);
        }
        for [first, length] in self.selection().runs() {
            out.extend_from_slice(&page.data[page.run(first % PAGE, length, width)]);
        }
    }
}
