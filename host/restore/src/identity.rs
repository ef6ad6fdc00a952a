//! Which entity of the present is one of the past.
//!
//! A UUID holds its entity's index, so a thing that `@restore` makes again cannot have its old one. It keeps
//! that in a row instead, and a later restore knows it by that.

use std::collections::BTreeMap;

use mudhost_pack_api::{__private::decode, Entity, Key};
use mudhost_runtime::{Game, NamedStore, Stores};
use mudhost_world::World;
use serde::{Deserialize, Serialize};

/// On a thing that `@restore` has made again.
pub const FIRST_UUID: NamedStore = NamedStore::column("host:first-uuid");

#[derive(Serialize, Deserialize)]
pub struct Identity {
    /// The first that the thing had.
    pub uuid: u128,
    /// Unless it was only a copy of what the key meant.
    pub key: Option<String>,
    pub is_character: bool,
}

fn first_uuid(world: &World, entity: Entity) -> Option<u128> {
    let row = FIRST_UUID.find(world).and_then(|store| world.get(store, entity));
    row.and_then(|row| postcard::from_bytes(row).ok()).or_else(|| world.uuid(entity))
}

/// By their first UUIDs.
fn remade(game: &Game) -> impl Iterator<Item = (u128, Entity)> {
    let all = game.world.entities_with(FIRST_UUID.of(game));
    all.filter_map(|it| Some((first_uuid(&game.world, it)?, it)))
}

impl Identity {
    pub fn of(world: &World, stores: &Stores, entity: Entity) -> Option<Self> {
        let key = world.get(stores.key, entity).map(|row| decode::<Key>(row).key);
        let holder =
            |key: &str| postcard::from_bytes(world.record(stores.keys, key.as_bytes())?).ok();
        Some(Self {
            uuid: first_uuid(world, entity)?,
            key: key.filter(|key| holder(key) == Some(entity)),
            is_character: world.get(stores.account, entity).is_some(),
        })
    }
}

/// For each old entity that still exists, what it is now.
pub fn survivors(game: &Game, old: &BTreeMap<Entity, Identity>) -> BTreeMap<Entity, Entity> {
    let remade: BTreeMap<_, _> = remade(game).collect();
    let now = |identity: &Identity| {
        (game.world.find_uuid(identity.uuid))
            .or_else(|| remade.get(&identity.uuid).copied())
            .or_else(|| game.find(game.main, identity.key.as_ref()?))
    };
    old.iter().filter_map(|(&entity, identity)| Some((entity, now(identity)?))).collect()
}

/// Another entity that stands for the same thing as one of these.
pub fn double_of(game: &Game, entities: &[Entity]) -> Option<Entity> {
    let remade: Vec<_> = remade(game).collect();
    entities.iter().find_map(|&entity| {
        let uuid = first_uuid(&game.world, entity)?;
        let same = remade.iter().filter(|it| it.0 == uuid).map(|it| it.1);
        same.chain(game.world.find_uuid(uuid)).find(|&it| it != entity)
    })
}
