//! Who can see what.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Concealed, Item, Notices, Position, Sees, Unseen};

use crate::bodies::postures::is_asleep;

pub const LUMINOUS: &str = "luminous";
pub const NIGHT_VISION: &str = "night-vision";
const SIGHTLESS: &str = "sightless";
const SNEAKING: &str = "sneaking";
const SENSE_LIFE: &str = "sense-life";

pub fn register(pack: &mut Pack) {
    pack.component::<Concealed>();
    pack.function(|world, Notices { viewer, thing }| crate::holds(notices(world, viewer, thing)));
    pack.function(|world, Sees { viewer, thing }| {
        crate::holds(can_see(world, viewer) && notices(world, viewer, thing))
    });
}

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
    !is_asleep(world, viewer)
        && !world.has_tag(viewer, SIGHTLESS)
        && (is_lit(world, room) || world.has_tag(viewer, NIGHT_VISION))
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

/// Whether somebody may know that a character is in the game. Hiding keeps nobody out of `who`.
pub fn knows_of(world: &World, viewer: Entity, thing: Entity) -> bool {
    !world.has::<Unseen>(thing) || is_staff(world, viewer)
}

/// Whether somebody could see a thing, given light.
pub fn notices(world: &World, viewer: Entity, thing: Entity) -> bool {
    let sees_through = || {
        let templates = world.get::<Bases>(thing).unwrap_or_default().templates;
        let mut veils = [thing].into_iter().chain(templates).filter_map(|it| world.get(it));
        viewer == thing
            || is_staff(world, viewer)
            || veils
                .all(|Concealed { unless }| !unless.is_empty() && world.has_tag(viewer, &unless))
    };
    knows_of(world, viewer, thing) && (!world.has::<Concealed>(thing) || sees_through())
}

/// Whether some may miss somebody's coming or going.
pub fn is_stealthy(world: &World, mover: Entity) -> bool {
    world.has::<Concealed>(mover) || world.has_tag(mover, SNEAKING)
}

pub fn notices_moving(world: &World, viewer: Entity, mover: Entity) -> bool {
    notices(world, viewer, mover)
        && (!world.has_tag(mover, SNEAKING)
            || world.has_tag(viewer, SENSE_LIFE)
            || is_staff(world, viewer))
}

/// What somebody sees in their room, but for themself.
pub fn seen_by(world: &World, viewer: Entity) -> Vec<Entity> {
    world.target::<Position>(viewer).map_or_else(Vec::new, |room| seen_in(world, viewer, room))
}

/// The same, in any room.
pub fn seen_in(world: &World, viewer: Entity, room: Entity) -> Vec<Entity> {
    let room = Some(room).filter(|&room| can_see_in(world, viewer, room));
    let Some(room) = room else { return vec![] };
    let mut present = world.sources::<Position>(room);
    let mut missed = may_be_missed(world, &present);
    missed.retain(|&thing| !notices(world, viewer, thing));
    present.retain(|thing| *thing != viewer && !missed.contains(thing));
    present
}

/// Those that not everybody notices. Two questions for all cost less than two for each.
pub fn may_be_missed(world: &World, things: &[Entity]) -> Vec<Entity> {
    let all = || world.query::<()>().among(things);
    [all().with::<Unseen>().entities(), all().with::<Concealed>().entities()].concat()
}
