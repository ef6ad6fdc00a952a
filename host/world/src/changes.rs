//! The write set: what a journal row or a checkpoint holds.
//!
//! These types are the saved format, as postcard. Their enums grow only at the end.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{
    Entity, Layout, StoreId, World,
    page::{PAGE, Page, slots},
    relation::Relation,
    store::Store,
    table,
    undo::Undo,
};

/// The new value of everything that changed, one block for each store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes(Vec<Block>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Block {
    store: StoreId,
    /// Present when the store starts afresh: its name and layout.
    fresh: Option<(String, Layout)>,
    rows: Rows,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Rows {
    Column(Vec<PageChange>),
    Relation(Vec<(Entity, Entity, Option<ByteBuf>)>),
    Table(Vec<(ByteBuf, Option<ByteBuf>)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PageChange {
    number: u32,
    /// The slots that changed. Those that `rows` lacks were removed.
    touched: u64,
    rows: Page,
}

/// Changes that were not made on top of this world.
#[derive(Debug, thiserror::Error)]
#[error("changes to store {0} do not fit the world before them")]
pub struct Mismatch(u32);

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn rows_in(&self, store: StoreId) -> Option<&Rows> {
        self.0.iter().find(|block| block.store == store).map(|block| &block.rows)
    }

    /// An entity's new row in a column, or its removal, if these change it.
    pub fn row_of(&self, store: StoreId, entity: Entity, layout: Layout) -> Option<Option<&[u8]>> {
        let (Rows::Column(pages), Layout::Column { width }) = (self.rows_in(store)?, layout) else {
            return None;
        };
        let (number, slot) = (entity.index() / PAGE, entity.index() % PAGE);
        let page =
            pages.iter().find(|page| page.number == number && page.touched >> slot & 1 == 1)?;
        page.rows.is_sound(width).then(|| page.rows.get(slot, width))
    }

    /// The targets of an entity's links that these change, each with whether it is now linked.
    pub fn links_from(&self, store: StoreId, source: Entity) -> Vec<(Entity, bool)> {
        let Some(Rows::Relation(links)) = self.rows_in(store) else { return vec![] };
        links
            .iter()
            .filter(|link| link.0 == source)
            .map(|(_, target, row)| (*target, row.is_some()))
            .collect()
    }

    /// The stores that the two do not change in the same way.
    pub fn stores_that_differ(&self, other: &Self) -> BTreeSet<StoreId> {
        let ours = self.0.iter().filter(|block| !other.0.contains(block));
        let theirs = other.0.iter().filter(|block| !self.0.contains(block));
        ours.chain(theirs).map(|block| block.store).collect()
    }
}

/// The value at the last commit of everything touched in one store.
#[derive(Default)]
struct Before<'w> {
    fresh: bool,
    pages: BTreeMap<u32, PageBefore<'w>>,
    links: BTreeMap<(Entity, Entity), Option<&'w [u8]>>,
    records: BTreeMap<&'w [u8], Option<&'w [u8]>>,
}

#[derive(Default)]
struct PageBefore<'w> {
    /// Rows saved singly, before any copy of the page was.
    rows: Vec<(u32, Option<&'w [u8]>)>,
    /// The slots of those.
    saved: u64,
    page: Option<&'w Page>,
}

impl World {
    /// What differs from the last commit. A value that was changed and changed back is left out.
    pub fn changes(&self) -> Changes {
        let mut touched = BTreeMap::<StoreId, Before>::new();
        let mut older_stores = self.stores.len() as u32;
        for undo in &self.undo {
            match undo {
                Undo::Row(id, index, old) => {
                    let before = touched.entry(*id).or_default().pages.entry(index / PAGE);
                    let before = before.or_default();
                    let slot = index % PAGE;
                    if before.page.is_none() && before.saved >> slot & 1 == 0 {
                        before.saved |= 1 << slot;
                        before.rows.push((slot, old.as_deref()));
                    }
                }
                Undo::Page(id, number, old) => {
                    let before = touched.entry(*id).or_default().pages.entry(*number);
                    before.or_default().page.get_or_insert(old);
                }
                Undo::Link(id, source, target, old) => {
                    let links = &mut touched.entry(*id).or_default().links;
                    links.entry((*source, *target)).or_insert(old.as_deref());
                }
                Undo::Record(id, key, old) => {
                    touched.entry(*id).or_default().records.entry(key).or_insert(old.as_deref());
                }
                Undo::Store(id, _) => touched.entry(*id).or_default().fresh = true,
                Undo::Define => {
                    older_stores -= 1;
                    touched.entry(StoreId(older_stores)).or_default().fresh = true;
                }
            }
        }
        let block = |(id, before): (StoreId, Before)| match before.fresh {
            true => Some(self.whole_store(id)),
            false => {
                self.changed_rows(id, &before).map(|rows| Block { store: id, fresh: None, rows })
            }
        };
        Changes(touched.into_iter().filter_map(block).collect())
    }

    /// The whole world, as changes to a new one.
    pub fn snapshot(&self) -> Changes {
        Changes(self.store_ids().map(|id| self.whole_store(id)).collect())
    }

    fn whole_store(&self, id: StoreId) -> Block {
        let rows = match &self.stores[id.0 as usize] {
            Store::Column(column) => Rows::Column(
                (column.occupied.iter())
                    .filter_map(|&number| {
                        let rows = column.page(number)?.clone();
                        Some(PageChange { number, touched: u64::MAX, rows })
                    })
                    .collect(),
            ),
            Store::Relation(relation) => Rows::Relation(
                relation.links.iter().map(|(&(a, b), row)| (a, b, Some(owned(row)))).collect(),
            ),
            Store::Table(table) => {
                Rows::Table(table.iter().map(|(key, row)| (owned(key), Some(owned(row)))).collect())
            }
        };
        Block { store: id, fresh: Some((self.name(id).into(), self.layout(id))), rows }
    }

    fn changed_rows(&self, id: StoreId, before: &Before) -> Option<Rows> {
        match &self.stores[id.0 as usize] {
            Store::Column(column) => {
                let empty = Page::default();
                let pages = before.pages.iter().filter_map(|(&number, before)| {
                    let now = column.page(number).unwrap_or(&empty);
                    let touched = before.differences(now, column.width);
                    let rows = (touched != 0).then(|| now.select(touched, column.width))?;
                    Some(PageChange { number, touched, rows })
                });
                non_empty(pages).map(Rows::Column)
            }
            Store::Relation(_) => non_empty(before.links.iter().filter_map(|(&(a, b), &old)| {
                let now = self.link_row(id, a, b);
                (now != old).then(|| (a, b, now.map(owned)))
            }))
            .map(Rows::Relation),
            Store::Table(_) => non_empty(before.records.iter().filter_map(|(&key, &old)| {
                let now = self.record(id, key);
                (now != old).then(|| (owned(key), now.map(owned)))
            }))
            .map(Rows::Table),
        }
    }

    /// Applies changes read from storage, outside any transaction.
    pub fn apply(&mut self, changes: Changes) -> Result<(), Mismatch> {
        self.take_results();
        for Block { store: id, fresh, rows } in changes.0 {
            let index = id.0 as usize;
            match fresh {
                Some((name, layout)) if index == self.stores.len() => {
                    self.push_store(&name, layout);
                }
                Some((name, layout)) if self.names.get(index) == Some(&name) => {
                    self.stores[index] = Store::new(layout);
                }
                Some(_) => return Err(Mismatch(id.0)),
                None => {}
            }
            match (self.stores.get_mut(index), rows) {
                (Some(Store::Column(column)), Rows::Column(pages)) => {
                    let width = column.width;
                    for change in pages {
                        if !change.rows.is_sound(width) {
                            return Err(Mismatch(id.0));
                        }
                        column.edit(change.number, |page| change.apply(page, width));
                    }
                }
                (Some(Store::Relation(relation)), Rows::Relation(links))
                    if relation.links.is_empty() =>
                {
                    let links = links
                        .into_iter()
                        .filter_map(|(from, to, row)| Some(((from, to), boxed(row?))));
                    *relation = Relation::filled(relation.rules, links.collect());
                }
                (Some(Store::Table(table)), Rows::Table(records)) if table.is_empty() => {
                    let records = records.into_iter();
                    *table =
                        records.filter_map(|(key, row)| Some((boxed(key), boxed(row?)))).collect();
                }
                (Some(Store::Relation(relation)), Rows::Relation(links)) => {
                    for (source, target, row) in links {
                        relation.put(source, target, row.map(boxed));
                    }
                }
                (Some(Store::Table(table)), Rows::Table(records)) => {
                    for (key, row) in records {
                        table::put(table, &key, row.map(boxed));
                    }
                }
                _ => return Err(Mismatch(id.0)),
            }
        }
        Ok(())
    }
}

impl PageBefore<'_> {
    /// The mask of the slots whose rows are not what they were.
    fn differences(&self, now: &Page, width: Option<usize>) -> u64 {
        let copied = self.page.map_or(0, |page| page.differences(now, width));
        self.rows.iter().fold(copied, |mask, &(slot, old)| {
            mask & !(1 << slot) | u64::from(old != now.get(slot, width)) << slot
        })
    }
}

impl PageChange {
    fn apply(self, page: &mut Page, width: Option<usize>) {
        if page.mask & !self.touched == 0 {
            *page = self.rows;
        } else {
            slots(self.touched).for_each(|slot| page.put(slot, width, self.rows.get(slot, width)));
        }
    }
}

fn boxed(bytes: ByteBuf) -> Box<[u8]> {
    bytes.into_vec().into()
}

fn owned(bytes: &[u8]) -> ByteBuf {
    ByteBuf::from(bytes)
}

fn non_empty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty())
}
