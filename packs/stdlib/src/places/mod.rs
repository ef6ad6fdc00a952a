//! Rooms: seeing them, and getting from one to another.

mod comings;
pub mod contents;
mod destinations;
pub mod directions;
mod doors;
pub mod exits;
mod following;
pub mod look;
mod map;
pub mod movement;
pub mod numbers;
mod paths;
pub mod picking;
mod present;
pub mod routes;
pub mod shown;
pub mod sight;
pub mod stock;
pub mod stock_limits;
mod surveying;
pub mod zones;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Entrance, InPlace, Position, Room, RoomOf, Zone};

pub use doors::{is_shut, operate};

pub fn register(pack: &mut Pack) {
    pack.relation::<Position>();
    pack.relation::<Entrance>();
    pack.component::<Room>();
    pack.component::<Zone>();
    pack.settings::<directions::Opposites>();
    pack.function(|world, RoomOf { entity }| room_around(world, entity));
    pack.function(|world, InPlace { entity, tag }| {
        let room = room_around(world, entity)?;
        crate::holds(
            [room].into_iter().chain(Zone::of_room(world, room)).any(|it| world.has_tag(it, &tag)),
        )
    });
    movement::register(pack);
    look::register(pack);
    shown::register(pack);
    comings::register(pack);
    stock::register(pack);
    zones::register(pack);
    stock_limits::register(pack);
    contents::register(pack);
    sight::register(pack);
    picking::register(pack);
}

/// The commands whose short prefixes belong to others.
pub fn register_rarer(pack: &mut Pack) {
    doors::register(pack);
    exits::register(pack);
    map::register(pack);
    movement::register_rarer(pack);
    routes::register(pack);
    paths::register(pack);
    destinations::register(pack);
    following::register(pack);
    surveying::register(pack);
}

pub fn room_of(world: &World, actor: Entity) -> Outcome<Entity> {
    world.target::<Position>(actor).map_or_else(|| refuse(msg!(world, "nowhere")), Ok)
}

pub fn put(world: &mut World, entity: Entity, place: Entity) -> Outcome {
    world.link(entity, Position::default(), place)
}

/// Something, and then each thing that holds it.
pub fn outwards(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&inner| world.target::<Position>(inner))
}

pub fn room_around(world: &World, entity: Entity) -> Outcome<Entity> {
    outwards(world, entity).find(|&place| world.has::<Room>(place)).map_or_else(fail, Ok)
}

/// Tells everybody in a room the same words, but for those who sleep.
pub fn tell_room(world: &mut World, room: Entity, except: Option<Entity>, text: impl Into<Text>) {
    let (text, present) = (text.into(), sight::awake_in(world, room));
    present.into_iter().filter(|&it| Some(it) != except).for_each(|it| world.tell(it, &text));
}
