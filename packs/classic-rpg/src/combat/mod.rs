//! Fights: starting, fighting, leaving and dying.

pub mod absence;
mod consider;
pub mod death;
pub mod engaging;
mod harm;
pub mod heavy_blows;
mod helping;
pub mod leaving;
mod looting;
pub mod postures;
mod rounds;
mod wimpy;

use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Concealed, Health, Notices, Npc, Position, Unseen};

pub use rounds::odds;

pub fn register(pack: &mut Pack) {
    engaging::register(pack);
    leaving::register(pack);
    consider::register(pack);
    rounds::register(pack);
    harm::register(pack);
    death::register(pack);
    absence::register(pack);
    heavy_blows::register(pack);
    helping::register(pack);
    looting::register(pack);
    postures::register(pack);
    wimpy::register(pack);
}

pub fn is_player(world: &World, entity: Entity) -> bool {
    world.has::<Account>(entity)
}

pub fn is_creature(world: &World, entity: Entity) -> bool {
    world.has::<Npc>(entity) || is_player(world, entity)
}

pub fn is_alive(world: &World, entity: Entity) -> bool {
    world.get::<Health>(entity).is_some_and(|health| health.current > 0.0)
}

pub fn together(world: &World, one: Entity, other: Entity) -> bool {
    world.target::<Position>(one).is_some_and(|room| world.target::<Position>(other) == Some(room))
}

/// Whether somebody could see a thing, given light.
pub fn notices(world: &mut World, viewer: Entity, thing: Entity) -> bool {
    let is_plain = !world.has::<Concealed>(thing) && !world.has::<Unseen>(thing);
    is_plain || world.call(Notices { viewer, thing }).is_ok()
}

pub fn opponent(world: &World, fighter: Entity) -> Option<Entity> {
    world.target::<Fighting>(fighter)
}

/// Everything in the same room, the entity included.
pub fn present(world: &World, entity: Entity) -> Vec<Entity> {
    world.target::<Position>(entity).map_or_else(Vec::new, |room| world.sources::<Position>(room))
}
