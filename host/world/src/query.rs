use crate::{
    Entity, StoreId, World,
    entities::{LIVING, read_u32},
    page::{PAGE, slots},
};

/// Which entities a query visits. Every store in it is a column.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub with: Vec<StoreId>,
    pub without: Vec<StoreId>,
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
        let driver = self.column(*smallest.unwrap_or(&LIVING));
        driver.occupied.range(start..).filter_map(move |&number| {
            let mask_of = |&id| self.column(id).mask(number);
            let required = filter.with.iter().map(mask_of).fold(driver.mask(number), |a, b| a & b);
            let mask = filter.without.iter().map(mask_of).fold(required, |a, b| a & !b);
            (mask != 0).then_some(PageView { world: self, number, mask })
        })
    }

    /// Every entity that has a row in a column.
    pub fn entities_with(&self, column: StoreId) -> impl Iterator<Item = Entity> {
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

    pub fn count(self) -> usize {
        self.mask.count_ones() as usize
    }

    pub fn entities(self) -> impl Iterator<Item = Entity> + 'w {
        (slots(self.mask).zip(self.rows(LIVING)))
            .map(move |(slot, row)| Entity::new(self.number * PAGE + slot, row.map_or(0, read_u32)))
    }

    /// Each match's row in any column.
    pub fn rows(self, column: StoreId) -> impl Iterator<Item = Option<&'w [u8]>> {
        let column = self.world.column(column);
        let page = column.page(self.number);
        slots(self.mask).map(move |slot| page?.get(slot, column.width))
    }

    /// The matches' rows as one slice, where they have a fixed size and lie together.
    pub fn packed(self, column: StoreId) -> Option<&'w [u8]> {
        let column = self.world.column(column);
        let page = column.page(self.number)?;
        (column.width.is_some() && page.mask == self.mask).then_some(&page.data)
    }
}
