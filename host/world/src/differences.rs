//! What part of the open transaction did, row by row: to show it, to say who did it, or to take it
//! back much later.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    Entity, Layout, Savepoint, StoreId, World,
    entities::{HELD, IDENTITY, LIVING, read_u32, uuid_of},
    page::{PAGE, Page},
    store::RowKey,
    undo::Undo,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub store: StoreId,
    pub key: RowKey,
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    pub created: Vec<Entity>,
    /// Each with its UUID.
    pub destroyed: Vec<(Entity, u128)>,
    /// Those of created and destroyed entities too.
    pub rows: Vec<Difference>,
}

/// Which entities were written in each store. A link counts for its source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footprint(BTreeMap<(StoreId, u32), u64>);

impl Footprint {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, store: StoreId, entity: Entity) -> bool {
        let mask = self.0.get(&(store, entity.index() / PAGE));
        mask.is_some_and(|mask| mask >> (entity.index() % PAGE) & 1 == 1)
    }

    /// Whether the entity, or one before it at its index, was made or destroyed.
    pub fn has_birth_or_death_of(&self, entity: Entity) -> bool {
        self.has(LIVING, entity)
    }
}

impl World {
    /// The slots of a saved page that are no longer as they were.
    pub(crate) fn changed_slots(&self, id: StoreId, number: u32, old: &Page) -> u64 {
        // A store that has since been emptied may be of another layout.
        let Some(width) = self.column_width(id).filter(|&width| old.is_sound(width)) else {
            return 0;
        };
        self.column(id).page(number).map_or(old.mask, |now| old.differences(now, width))
    }

    fn column_width(&self, id: StoreId) -> Option<Option<usize>> {
        match self.layout(id) {
            Layout::Column { width } => Some(width),
            _ => None,
        }
    }

    pub fn footprint(&self, part: Range<Savepoint>) -> Footprint {
        let mut pages = BTreeMap::new();
        for undo in self.undo.get(part.start.0..part.end.0).unwrap_or_default() {
            let (store, page, mask) = match *undo {
                Undo::Row(id, index, _) => (id, index / PAGE, 1 << (index % PAGE)),
                Undo::Link(id, source, ..) => {
                    (id, source.index() / PAGE, 1 << (source.index() % PAGE))
                }
                Undo::Page(id, number, ref old) => {
                    (id, number, self.changed_slots(id, number, old))
                }
                _ => continue,
            };
            *pages.entry((store, page)).or_default() |= mask;
        }
        Footprint(pages)
    }

    pub fn row_at(&self, store: StoreId, key: &RowKey) -> Option<&[u8]> {
        match *key {
            RowKey::Entity(entity) => self.get(store, entity),
            RowKey::Link { source, target } => self.link_row(store, source, target),
            RowKey::Key(ref key) => self.record(store, key),
        }
    }

    /// `None` if a store was emptied, as by a migration.
    pub fn differences(&self, since: Savepoint) -> Option<Differences> {
        self.differences_where(since, |_| true)
    }

    /// As [`World::differences`], less the rows in columns of entities whose index fails a test.
    pub fn differences_where(
        &self,
        since: Savepoint,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<Differences> {
        let (mut rows, mut others) = (BTreeMap::new(), BTreeMap::new());
        for undo in &self.undo[since.0..] {
            match undo {
                Undo::Row(id, index, _) if *id > HELD && !is_wanted(*index) => {}
                Undo::Row(id, index, old) => {
                    _ = rows.entry((*id, *index)).or_insert(old.as_deref())
                }
                Undo::Page(id, number, old) => {
                    let width = self.column_width(*id).filter(|&width| old.is_sound(width))?;
                    for slot in (0..PAGE).filter(|slot| is_wanted(number * PAGE + slot)) {
                        rows.entry((*id, number * PAGE + slot)).or_insert(old.get(slot, width));
                    }
                }
                &Undo::Link(id, source, target, ref old) => {
                    others.entry((id, RowKey::Link { source, target })).or_insert(old.as_deref());
                }
                Undo::Record(id, key, old) => {
                    others.entry((*id, RowKey::Key(key.to_vec()))).or_insert(old.as_deref());
                }
                Undo::Store(..) => return None,
                Undo::Define => {}
            }
        }
        let former = |index| match rows.get(&(LIVING, index)) {
            Some(old) => old.map(|row| Entity::new(index, read_u32(row))),
            None => self.entity_at(index),
        };
        let mut found = Differences::default();
        let mut add = |store, key: RowKey, old: Option<&[u8]>| {
            let new = self.row_at(store, &key);
            if old != new {
                found.rows.push(Difference {
                    store,
                    key,
                    old: old.map(Into::into),
                    new: new.map(Into::into),
                });
            }
        };
        for (&(store, index), &old) in rows.iter().filter(|((store, _), _)| *store > HELD) {
            let (before, now) = (former(index), self.entity_at(index));
            before.into_iter().for_each(|entity| add(store, RowKey::Entity(entity), old));
            now.filter(|_| now != before)
                .into_iter()
                .for_each(|entity| add(store, RowKey::Entity(entity), None));
        }
        others.into_iter().for_each(|((store, key), old)| add(store, key, old));
        for (&(_, index), _) in rows.range((LIVING, 0)..=(LIVING, u32::MAX)) {
            let (before, now) = (former(index), self.entity_at(index));
            if before != now {
                let identity = rows.get(&(IDENTITY, index)).copied().flatten();
                found.destroyed.extend(before.zip(identity.map(|row| uuid_of(row, index))));
                found.created.extend(now);
            }
        }
        Some(found)
    }

    /// Every row and link that an entity has, or is the target of.
    pub fn rows_of(&self, entity: Entity) -> Vec<(StoreId, RowKey)> {
        let mut rows = Vec::new();
        for store in self.store_ids().filter(|&store| store > HELD) {
            match self.layout(store) {
                Layout::Column { .. } => {
                    rows.extend(self.get(store, entity).map(|_| (store, RowKey::Entity(entity))))
                }
                Layout::Relation(_) => {
                    rows.extend(
                        self.targets(store, entity)
                            .map(|target| (store, RowKey::Link { source: entity, target })),
                    );
                    rows.extend(
                        self.sources(store, entity)
                            .map(|source| (store, RowKey::Link { source, target: entity })),
                    );
                }
                Layout::Table => {}
            }
        }
        rows
    }
}
