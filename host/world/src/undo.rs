use smallvec::SmallVec;

use crate::{Entity, StoreId, World, page::Page, store::Store, table};

/// What was there before one change.
#[derive(Debug)]
pub(crate) enum Undo {
    /// Most rows fit in the room that an entry has anyway, and so need no allocation.
    Row(StoreId, u32, Option<SmallVec<[u8; 24]>>),
    Page(StoreId, u32, Page),
    Link(StoreId, Entity, Entity, Option<Box<[u8]>>),
    Record(StoreId, Box<[u8]>, Option<Box<[u8]>>),
    Store(StoreId, Box<Store>),
    Define,
}

/// A place in the open transaction. It is good until a commit, or a rollback to an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Savepoint(pub(crate) usize);

impl Savepoint {
    /// The last commit.
    pub const START: Self = Self(0);
}

/// The log of one huge transaction is not worth keeping allocated.
const KEPT_CAPACITY: usize = 4096;

impl World {
    pub fn savepoint(&self) -> Savepoint {
        Savepoint(self.undo.len())
    }

    pub fn roll_back(&mut self, to: Savepoint) {
        self.results.note_rollback(&self.undo, to.0);
        while self.undo.len() > to.0
            && let Some(undo) = self.undo.pop()
        {
            match undo {
                Undo::Row(id, index, old) => self.column_mut(id).put(index, old.as_deref()),
                Undo::Page(id, number, old) => self.column_mut(id).edit(number, |page| *page = old),
                Undo::Link(id, from, to, old) => _ = self.relation_mut(id).put(from, to, old),
                Undo::Record(id, key, old) => _ = table::put(self.table_mut(id), &key, old),
                Undo::Store(id, old) => self.stores[id.0 as usize] = *old,
                Undo::Define => {
                    self.stores.pop();
                    let name = self.names.pop().unwrap_or_default();
                    self.by_name.remove(&name);
                    self.forget_name(&name);
                }
            }
        }
    }

    /// Gives `feed` the place and the present value of each write since a savepoint, for a checksum.
    pub fn digest_since(&self, since: Savepoint, mut feed: impl FnMut(&[u8])) {
        for undo in self.undo.iter().skip(since.0) {
            let (id, place, value) = match undo {
                Undo::Row(id, index, _) | Undo::Page(id, index, _) => {
                    let Store::Column(column) = &self.stores[id.0 as usize] else { continue };
                    let value = match undo {
                        Undo::Row(..) => column.get(*index),
                        _ => column.page(*index).map(|page| &page.data[..]),
                    };
                    (id, [u64::from(*index), 0], value)
                }
                Undo::Link(id, from, to, _) => {
                    let Store::Relation(_) = &self.stores[id.0 as usize] else { continue };
                    (id, [from.to_bits(), to.to_bits()], self.link_row(*id, *from, *to))
                }
                Undo::Record(id, key, _) => {
                    let Store::Table(_) = &self.stores[id.0 as usize] else { continue };
                    feed(key);
                    (id, [0, 0], self.record(*id, key))
                }
                Undo::Store(..) | Undo::Define => continue,
            };
            let head = [id.0.into(), place[0], place[1], value.is_some().into()];
            feed(head.map(u64::to_le_bytes).as_flattened());
            feed(value.unwrap_or_default());
        }
    }

    /// Makes everything since the last commit final.
    pub fn commit(&mut self) {
        self.results.note_commit(&self.undo);
        for undo in self.undo.drain(..) {
            if let Undo::Page(_, _, old) = undo {
                self.spare_pages.put(old.data);
            }
        }
        self.undo.shrink_to(KEPT_CAPACITY);
    }
}
