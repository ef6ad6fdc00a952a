//! Reading and writing the rows of columns.

use smallvec::SmallVec;

use crate::{
    Entity, Selection, StoreId, World,
    entities::{LIVING, read_u32},
    page::{PAGE, Page},
    store::Store,
    undo::Undo,
};

impl World {
    #[inline(always)]
    pub fn get(&self, column: StoreId, entity: Entity) -> Option<&[u8]> {
        self.note_row(column, entity.index());
        self.column(column).get(entity.index()).filter(|_| self.is_alive(entity))
    }

    /// Returns false, having done nothing, if the entity does not exist.
    pub fn set(&mut self, column: StoreId, entity: Entity, row: &[u8]) -> bool {
        let alive = self.is_alive(entity);
        if alive {
            self.write(column, entity.index(), Some(row));
        }
        alive
    }

    /// Says whether there was a row.
    pub fn remove(&mut self, column: StoreId, entity: Entity) -> bool {
        let present = self.get(column, entity).is_some();
        if present {
            self.write(column, entity.index(), None);
        }
        present
    }

    /// As [`World::set`] for many rows, with one undo entry a page. Quickest in index order.
    pub fn set_many<'a>(
        &mut self,
        id: StoreId,
        rows: impl IntoIterator<Item = (Entity, &'a [u8])>,
    ) {
        let width = self.column(id).width;
        let mut rows = rows.into_iter().peekable();
        let mut changed = Vec::with_capacity(PAGE as usize);
        while let Some(number) = rows.peek().map(|(entity, _)| entity.index() / PAGE) {
            let (living, page) = (self.column(LIVING).page(number), self.column(id).page(number));
            changed.clear();
            while let Some((entity, row)) = rows.next_if(|(e, _)| e.index() / PAGE == number) {
                assert!(width.is_none_or(|width| width == row.len()), "a row of the wrong size");
                let slot = entity.index() % PAGE;
                let generation = living.and_then(|page| page.get(slot, Some(4))).map(read_u32);
                // Once a page must be saved anyway, comparing its other rows gains nothing.
                let same = changed.is_empty() && page.and_then(|p| p.get(slot, width)) == Some(row);
                if generation == Some(entity.generation()) && !same {
                    changed.push((slot, row));
                }
            }
            if !changed.is_empty() {
                let old = page.cloned().unwrap_or_default();
                self.undo.push(Undo::Page(id, number, old));
                self.column_mut(id).edit(number, |page| {
                    if page.mask == 0 {
                        page.data.reserve_exact(changed.iter().map(|(_, row)| row.len()).sum());
                    }
                    changed.iter().for_each(|&(slot, row)| page.put(slot, width, Some(row)));
                });
            }
        }
    }

    /// Replaces rows of a fixed size, given end to end. False, having done nothing, unless they
    /// are as many as the selection and each has a row to replace.
    pub fn replace_packed(&mut self, id: StoreId, selection: Selection, mut rows: &[u8]) -> bool {
        let Selection { number, mask } = selection;
        let Store::Column(column) = &mut self.stores[id.0 as usize] else { return false };
        let Some((width, page)) = column.width.zip(column.page_mut(number)) else { return false };
        if mask & !page.mask != 0 || rows.len() != selection.count() * width {
            return false;
        }
        let data = match mask == page.mask {
            true if page.data == rows => return true,
            true => self.spare_pages.copy_of(rows),
            false => {
                let mut data = self.spare_pages.copy_of(&page.data);
                for [first, length] in selection.runs() {
                    let run = &mut data[page.run(first % PAGE, length, width)];
                    run.copy_from_slice(rows.split_off(..run.len()).unwrap_or_default());
                }
                if page.data == data {
                    self.spare_pages.put(data);
                    return true;
                }
                data
            }
        };
        let old = Page::packed(page.mask, std::mem::replace(&mut page.data, data));
        self.undo.push(Undo::Page(id, number, old));
        true
    }

    pub(crate) fn write(&mut self, id: StoreId, index: u32, row: Option<&[u8]>) {
        let column = self.column(id);
        if let (Some(width), Some(row)) = (column.width, row) {
            assert_eq!(width, row.len(), "a row of the wrong size for {}", self.name(id));
        }
        let old = column.get(index);
        if old != row {
            self.undo.push(Undo::Row(id, index, old.map(SmallVec::from_slice)));
            self.column_mut(id).put(index, row);
        }
    }
}
