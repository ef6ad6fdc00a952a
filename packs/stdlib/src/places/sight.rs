//! Who can see what.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, Position, Unseen};

use crate::bodies::postures::is_asleep;

pub const LUMINOUS: &str = "luminous";
pub const NIGHT_VISION: &str = "night-vision";

/// A light counts on the floor or in somebody's hands, but not in a container.
pub fn gives_light(world: &World, thing: Entity) -> bool {
    let shines = |entity| world.has_tag(entity, LUMINOUS);
    shines(thing)
        || !world.has::<Item>(thing) && world.sources::<Position>(thing).into_iter().any(shines)
}

pub fn is_lit(world: &World, room: Entity) -> bool {
    !world.has_tag(room, "dark")
        || world.sources::<Position>(room).into_iter().any(|it| gives_light(world, it))
}

pub fn can_see(world: &World, viewer: Entity) -> bool {
    world.target::<Position>(viewer).is_none_or(|room| can_see_in(world, viewer, room))
}

/// The room may be another than their own.
pub fn can_see_in(world: &World, viewer: Entity, room: Entity) -> bool {
    !is_asleep(world, viewer) && (is_lit(world, room) || world.has_tag(viewer, NIGHT_VISION))
}

/// Whatever is in a room, but for those who sleep.
pub fn awake_in(world: &World, room: Entity) -> Vec<Entity> {
    let mut present = world.sources::<Position>(room);
    present.retain(|&it| !is_asleep(world, it));
    present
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
    world.target::<Position>(viewer).map_or_else(Vec::new, |room| seen_in(world, viewer, room))
}

/// The same, in any room.
pub fn seen_in(world: &World, viewer: Entity, room: Entity) -> Vec<Entity> {
    let room = Some(room).filter(|&room| can_see_in(world, viewer, room));
    let mut present = room.map_or_else(Vec::new, |room| world.sources::<Position>(room));
    present.retain(|&thing| thing != viewer && notices(world, viewer, thing));
    present
}
