//! The host's own records. They live in the world, so they roll back and are saved with it.

use mudhost_link::HostComponent;
use mudhost_pack_api::{
    __private::{decode, encode},
    Entity,
};
use mudhost_world::{Layout, StoreId, World};
use serde::{Serialize, de::DeserializeOwned};

use super::Game;

/// A store that a layer above keeps for itself. [`Game::define`] must have been given it.
#[derive(Clone, Copy)]
pub struct NamedStore {
    name: &'static str,
    layout: Layout,
}

impl NamedStore {
    pub const fn table(name: &'static str) -> Self {
        Self { name, layout: Layout::Table }
    }

    pub const fn column(name: &'static str) -> Self {
        Self { name, layout: Layout::Column { width: None } }
    }

    /// For a saved world, which may be older than the store.
    pub fn find(self, world: &World) -> Option<StoreId> {
        world.store(self.name)
    }

    pub fn of(self, game: &Game) -> StoreId {
        self.find(&game.world).expect("it was defined when the game was opened")
    }
}

impl Game {
    pub fn define(&mut self, stores: &[NamedStore]) {
        stores.iter().for_each(|store| _ = self.world.define(store.name, store.layout));
    }

    pub fn load<T: DeserializeOwned>(&self, table: StoreId, key: &[u8]) -> Option<T> {
        let row = self.world.record(table, key)?;
        Some(postcard::from_bytes(row).expect("the host's records match the save's format"))
    }

    pub fn save(&mut self, table: StoreId, key: &[u8], value: &impl Serialize) {
        self.world.put_record(table, key, &encoded(value));
    }

    pub fn load_on<T: DeserializeOwned>(&self, column: StoreId, entity: Entity) -> Option<T> {
        postcard::from_bytes(self.world.get(column, entity)?).ok()
    }

    pub fn save_on(&mut self, column: StoreId, entity: Entity, value: &impl Serialize) {
        self.world.set(column, entity, &encoded(value));
    }

    /// The keys of a table that start with `prefix`, as text.
    pub fn keys(&self, table: StoreId, prefix: &str) -> Vec<String> {
        let records = self.world.records(table, prefix.as_bytes());
        records.map(|(key, _)| String::from_utf8_lossy(key).into_owned()).collect()
    }

    /// Removes the records whose keys start with `prefix`, and returns those keys.
    pub fn remove_keys(&mut self, table: StoreId, prefix: &str) -> Vec<String> {
        let keys = self.keys(table, prefix);
        keys.iter().for_each(|key| _ = self.world.remove_record(table, key.as_bytes()));
        keys
    }

    pub fn get_host<C: HostComponent>(&self, entity: Entity) -> Option<C> {
        self.world.get(C::store(&self.stores), entity).map(decode)
    }

    pub fn set_host<C: HostComponent>(&mut self, entity: Entity, component: &C) {
        let mut row = Vec::new();
        encode(component, &mut row);
        self.world.set(C::store(&self.stores), entity, &row);
    }

    /// The entity of a content key, even if it has been destroyed.
    pub fn keyed_entity(&self, key: &str) -> Option<Entity> {
        self.load(self.stores.keys, key.as_bytes())
    }

    /// Orders timers, queued events and jobs.
    pub(crate) fn next_serial(&mut self) -> u64 {
        let serial = self.last_serial() + 1;
        self.save(self.stores.meta, b"serial", &serial);
        serial
    }

    pub(crate) fn last_serial(&self) -> u64 {
        self.load(self.stores.meta, b"serial").unwrap_or(0)
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    // Growing from nothing would cost several allocations, where most records need one.
    postcard::to_extend(value, Vec::with_capacity(128)).expect("records are plain data")
}

/// One of the numbers in a key.
pub(crate) fn key_part(key: &[u8], part: usize) -> u64 {
    key.as_chunks().0.get(part).copied().map_or(0, u64::from_be_bytes)
}
