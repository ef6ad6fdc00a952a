//! A copy of what a world knows about its types, so that linking needs no world.

use std::collections::BTreeMap;

use foldhash::HashMap;
use mudhost_wire::Locales;
use mudhost_world::{Layout, StoreId, World};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Direction, Plan};

/// Starts the keys of types' marks, in the table of single values.
pub(crate) const MARKS: &str = "marks ";

/// The key of the message files there. The world keeps them, so that a restart has them at once.
pub const LOCALES: &[u8] = b"locales";

#[derive(Clone)]
pub struct Stored {
    pub(crate) types: Table,
    pub(crate) marks: Table,
    locales: Vec<u8>,
    stores: HashMap<String, Store>,
    /// How many stores the world has.
    count: usize,
    defined: Vec<(String, Layout)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Store {
    pub id: StoreId,
    pub layout: Layout,
    pub rows: usize,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Table {
    id: StoreId,
    records: BTreeMap<String, Vec<u8>>,
    changed: Vec<String>,
}

/// What linking has changed in a [`Stored`].
#[derive(Default)]
pub struct Writes {
    first_new_store: usize,
    stores: Vec<(String, Layout)>,
    records: Vec<(StoreId, String, Option<Vec<u8>>)>,
}

impl Stored {
    /// `types` is the table of stored types, and `meta` that of single values.
    pub fn read(world: &World, types: StoreId, meta: StoreId) -> Self {
        // There can be thousands of these, and none is a type's.
        let is_of_type =
            |&id: &StoreId| !world.name(id).starts_with("tag:") && !world.name(id).contains(' ');
        let store = |id| {
            (world.name(id).into(), Store { id, layout: world.layout(id), rows: world.len(id) })
        };
        Self {
            types: Table::read(world, types, ""),
            marks: Table::read(world, meta, MARKS),
            locales: world.record(meta, LOCALES).unwrap_or_default().into(),
            stores: world.store_ids().filter(is_of_type).map(store).collect(),
            count: world.store_ids().count(),
            defined: Vec::new(),
        }
    }

    /// Whether `linked`, which was made from this, would have come out the same from a later copy.
    pub fn links_like(&self, later: &Self, linked: &Plan) -> bool {
        // Rows are counted only in the types that no pack is to own, and in those that start afresh.
        let rows = |stored: &Self, name| stored.store(name).map(|store| store.rows);
        let unowned = self.types.keys().filter(|name| linked.registry.type_named(name).is_none());
        let afresh = linked.conversions.iter().filter(|it| it.direction == Direction::Afresh);
        let mut counted = unowned.chain(afresh.map(|it| it.ty.as_str()));
        (&self.types, &self.marks, self.count) == (&later.types, &later.marks, later.count)
            && self.locales == later.locales
            && counted.all(|name| rows(self, name) == rows(later, name))
    }

    pub(crate) fn locales(&self) -> Locales {
        postcard::from_bytes(&self.locales).unwrap_or_default()
    }

    pub(crate) fn store(&self, name: &str) -> Option<Store> {
        self.stores.get(name).copied()
    }

    /// The id that the world has for a store, or will give it.
    pub(crate) fn define(&mut self, name: &str, layout: Layout) -> StoreId {
        self.store(name).map(|store| store.id).unwrap_or_else(|| {
            let id = StoreId::at(self.count + self.defined.len());
            self.defined.push((name.into(), layout));
            self.stores.insert(name.into(), Store { id, layout, rows: 0 });
            id
        })
    }

    pub(crate) fn into_writes(self) -> Writes {
        let mut records = Vec::new();
        for Table { id, records: now, changed } in [self.types, self.marks] {
            records
                .extend(changed.into_iter().map(|key| (id, key.clone(), now.get(&key).cloned())));
        }
        Writes { first_new_store: self.count, stores: self.defined, records }
    }
}

impl Table {
    fn read(world: &World, id: StoreId, prefix: &str) -> Self {
        let records = world.records(id, prefix.as_bytes());
        let records = records.map(|(key, row)| (String::from_utf8_lossy(key).into(), row.to_vec()));
        Self { id, records: records.collect(), changed: Vec::new() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.records.keys().map(String::as_str)
    }

    pub fn load<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let row = self.records.get(key)?;
        Some(postcard::from_bytes(row).expect("the host's records match the save's format"))
    }

    pub fn save(&mut self, key: &str, value: &impl Serialize) {
        self.records
            .insert(key.into(), postcard::to_stdvec(value).expect("records are plain data"));
        self.changed.push(key.into());
    }

    pub fn remove(&mut self, key: &str) {
        self.changed.extend(self.records.remove(key).map(|_| key.into()));
    }
}

impl Writes {
    /// The world must have gained no store since it was read.
    pub fn apply(self, world: &mut World) {
        for ((name, layout), index) in self.stores.into_iter().zip(self.first_new_store..) {
            assert_eq!(world.define(&name, layout), StoreId::at(index), "the plan is out of date");
        }
        for (table, key, row) in self.records {
            match row {
                Some(row) => world.put_record(table, key.as_bytes(), &row),
                None => _ = world.remove_record(table, key.as_bytes()),
            }
        }
    }
}
