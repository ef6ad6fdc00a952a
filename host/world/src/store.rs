//! The world as a list of named stores.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Entity, Filter, LinkError, LinkRules, Place, Results, column::Column, naming::Naming,
    reads::Tracker, relation::Relation, spare_pages::SparePages, table::Table, undo::Undo,
};

/// A store's place in its world. It never changes, across restarts too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StoreId(pub(crate) u32);

impl StoreId {
    /// Stores are numbered in the order in which they are defined.
    pub fn at(place: usize) -> Self {
        Self(place as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// A row for each entity that has one: components, and with a width of 0, tags.
    Column { width: Option<usize> },
    /// Links between entities, each with a row.
    Relation(LinkRules),
    /// Rows by key, in key order.
    Table,
}

/// Says which row of a store, whatever its layout.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RowKey {
    Entity(Entity),
    Link { source: Entity, target: Entity },
    Key(Vec<u8>),
}

#[derive(Clone, Debug)]
pub(crate) enum Store {
    Column(Column),
    Relation(Relation),
    Table(Table),
}

impl Store {
    pub fn new(layout: Layout) -> Self {
        match layout {
            Layout::Column { width } => Self::Column(Column::new(width)),
            Layout::Relation(rules) => Self::Relation(Relation::new(rules)),
            Layout::Table => Self::Table(Table::new()),
        }
    }

    pub fn layout(&self) -> Layout {
        match self {
            Self::Column(column) => Layout::Column { width: column.width },
            Self::Relation(relation) => Layout::Relation(relation.rules),
            Self::Table(_) => Layout::Table,
        }
    }
}

/// Using a store as another layout than its own is the caller's bug, and panics.
#[derive(Debug)]
pub struct World {
    pub(crate) stores: Vec<Store>,
    pub(crate) names: Vec<String>,
    pub(crate) by_name: HashMap<String, StoreId>,
    pub(crate) naming: Naming,
    pub(crate) undo: Vec<Undo>,
    pub(crate) tracker: Tracker,
    pub(crate) results: Results,
    pub(crate) spare_pages: SparePages,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

#[cold]
fn wrong_layout(names: &[String], id: StoreId, wanted: &str) -> ! {
    panic!("{} is not a {wanted}", names[id.0 as usize])
}

macro_rules! accessors {
    ($get:ident, $get_mut:ident, $variant:ident) => {
        #[inline]
        pub(crate) fn $get(&self, id: StoreId) -> &$variant {
            match &self.stores[id.0 as usize] {
                Store::$variant(store) => store,
                _ => wrong_layout(&self.names, id, stringify!($get)),
            }
        }

        #[inline]
        pub(crate) fn $get_mut(&mut self, id: StoreId) -> &mut $variant {
            match &mut self.stores[id.0 as usize] {
                Store::$variant(store) => store,
                _ => wrong_layout(&self.names, id, stringify!($get)),
            }
        }
    };
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            stores: vec![],
            names: vec![],
            by_name: HashMap::default(),
            naming: Naming::default(),
            undo: vec![],
            tracker: Tracker::default(),
            results: Results::default(),
            spare_pages: SparePages::default(),
        };
        world.define_entity_columns();
        world.commit();
        world
    }

    /// The store of this name, which is made with this layout if there is none.
    pub fn define(&mut self, name: &str, layout: Layout) -> StoreId {
        self.store(name).unwrap_or_else(|| {
            self.undo.push(Undo::Define);
            self.push_store(name, layout)
        })
    }

    pub(crate) fn push_store(&mut self, name: &str, layout: Layout) -> StoreId {
        let id = StoreId(self.stores.len() as u32);
        self.stores.push(Store::new(layout));
        self.names.push(name.into());
        self.by_name.insert(name.into(), id);
        self.note_name(name, id);
        id
    }

    pub fn store(&self, name: &str) -> Option<StoreId> {
        self.noting_absence(self.by_name.get(name).copied())
    }

    pub fn store_ids(&self) -> impl Iterator<Item = StoreId> + use<> {
        self.note(|| Place::Names);
        (0..self.stores.len() as u32).map(StoreId)
    }

    pub fn name(&self, id: StoreId) -> &str {
        &self.names[id.0 as usize]
    }

    pub fn layout(&self, id: StoreId) -> Layout {
        self.stores[id.0 as usize].layout()
    }

    /// The number of rows in a store.
    pub fn len(&self, id: StoreId) -> usize {
        self.note(|| Place::Store(id));
        match &self.stores[id.0 as usize] {
            Store::Column(column) => column.len,
            Store::Relation(relation) => relation.links.len(),
            Store::Table(table) => table.len(),
        }
    }

    /// Empties a store and gives it a new layout. Undoing this costs the same at any size.
    pub fn reset(&mut self, id: StoreId, layout: Layout) {
        let old = std::mem::replace(&mut self.stores[id.0 as usize], Store::new(layout));
        self.undo.push(Undo::Store(id, Box::new(old)));
    }

    /// Visits every row of a store, in order.
    pub fn for_each_row(&self, id: StoreId, mut visit: impl FnMut(RowKey, &[u8])) {
        self.note(|| Place::Store(id));
        match &self.stores[id.0 as usize] {
            Store::Column(_) => {
                for page in self.query(&Filter { with: vec![id], without: vec![] }, 0) {
                    for (entity, row) in page.entities().zip(page.rows(id).flatten()) {
                        visit(RowKey::Entity(entity), row);
                    }
                }
            }
            Store::Relation(relation) => (relation.links.iter())
                .for_each(|(&(source, target), row)| visit(RowKey::Link { source, target }, row)),
            Store::Table(table) => {
                table.iter().for_each(|(key, row)| visit(RowKey::Key(key.to_vec()), row))
            }
        }
    }

    /// Writes rows with the keys of a store's layout. Those whose entity has been destroyed are
    /// left out.
    pub fn put_rows<'r>(
        &mut self,
        id: StoreId,
        rows: impl Iterator<Item = (&'r RowKey, &'r [u8])>,
    ) -> Result<(), LinkError> {
        if let Layout::Column { .. } = self.layout(id) {
            let of_entity = |(key, row): (&RowKey, _)| match *key {
                RowKey::Entity(entity) => Some((entity, row)),
                _ => None,
            };
            self.set_many(id, rows.filter_map(of_entity));
            return Ok(());
        }
        for (key, row) in rows {
            match *key {
                RowKey::Link { source, target }
                    if self.is_alive(source) && self.is_alive(target) =>
                {
                    if self.link(id, source, target, row)?.is_some() {
                        return Err(LinkError::SecondTarget(source));
                    }
                }
                RowKey::Key(ref key) => self.put_record(id, key, row),
                RowKey::Entity(_) | RowKey::Link { .. } => {}
            }
        }
        Ok(())
    }

    accessors!(column, column_mut, Column);
    accessors!(relation, relation_mut, Relation);
    accessors!(table, table_mut, Table);
}
