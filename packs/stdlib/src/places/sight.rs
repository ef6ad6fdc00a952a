//! Who can see what.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, Position, Unseen};

pub const NIGHT_VISION: &str = "night-vision";

/// A light counts on the floor or in somebody's hands, but not in a container.
pub fn gives_light(world: &World, thing: Entity) -> bool {
    let shines = |entity| world.has_tag(entity, "luminous");
    shines(thing)
        || !world.has::<Item>(thing) && world.sources::<Position>(thing).into_iter().any(shines)
}

pub fn is_lit(world: &World, room: Entity) -> bool {
    !world.has_tag(room, "dark")
        || world.sources::<Position>(room).into_iter().any(|it| gives_light(world, it))
}

pub fn can_see(world: &World, viewer: Entity) -> bool {
    world.target::<Position>(viewer).is_none_or(|room| is_lit(world, room))
        || world.has_tag(viewer, NIGHT_VISION)
}

pub fn is_staff(world: &World, viewer: Entity) -> bool {
    world.get::<Account>(viewer).is_some_and(|account| account.role >= Role::Builder)
}

/// Whether somebody could see a thing, given light.
pub fn notices(world: &World, viewer: Entity, thing: Entity) -> bool {
    !world.has::<Unseen>(thing) || is_staff(world, viewer)
}

/// What somebody sees in their room, but for themself.
pub fn seen_by(world: &World, viewer: Entity) -> Vec<Entity> {
    let room = world.target::<Position>(viewer).filter(|_| can_see(world, viewer));
    let mut present = room.map_or_else(Vec::new, |room| world.sources::<Position>(room));
    present.retain(|&thing| thing != viewer && notices(world, viewer, thing));
    present
}
