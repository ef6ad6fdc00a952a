//! The fields of rooms.

use mudhost_classic_rpg_types::Pickable;
use mudhost_diku_types::FlagSet;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Closure, Details, Openable, Room, Zone};

use super::{Field, flag_list};
use crate::{
    running::{Done, Run},
    things::{name, objects, people, vnum},
};

/// In the order in which abbreviations reach them.
pub const DIRECTIONS: [&str; 10] = [
    "north",
    "east",
    "south",
    "west",
    "up",
    "down",
    "northwest",
    "northeast",
    "southeast",
    "southwest",
];

pub const FIELDS: &[Field] = &[
    ("name", |run, it, _| Ok(name(run.world, it))),
    ("sector", |run, it, _| run.word(it, "sector")),
    ("weather", |run, it, _| run.word(it, "weather")),
    ("roomflag", |run, it, name| run.has_flag(it, FlagSet::Room, name)),
    ("contents", |run, it, wanted| Ok(run.first_in(objects(run.world, it), wanted))),
    ("people", |run, it, _| Ok(run.first_in(people(run.world, it), ""))),
    ("zonenumber", |run, it, _| {
        Ok(Zone::of_room(run.world, it).map_or(-1, |zone| vnum(run.world, zone)).to_string())
    }),
    ("zonename", |run, it, _| {
        Ok(Zone::of_room(run.world, it).map(|zone| name(run.world, zone)).unwrap_or_default())
    }),
];

pub fn is_direction(field: &str) -> bool {
    DIRECTIONS.contains(&field)
}

/// `wanted` is `vnum`, `room`, `key`, or else the door's flags.
pub fn exit(run: &mut Run, room: Entity, direction: &str, wanted: &str) -> Done<String> {
    let world = &*run.world;
    let Room { exits, doors, hidden, .. } = world.get(room).unwrap_or_default();
    let (to, door) = (exits.get(direction).copied(), doors.get(direction).copied());
    // An exit to nowhere is only a description here.
    let is_described =
        || world.get::<Details>(room).is_some_and(|it| it.of.contains_key(direction));
    if to.is_none() && door.is_none() && !is_described() {
        return Ok(String::new());
    }
    let lock = door.and_then(|it| world.get::<Openable>(it));
    let number_of = |entity: Option<Entity>| entity.map_or(-1, |it| vnum(world, it)).to_string();
    Ok(match wanted.to_ascii_lowercase().as_str() {
        "vnum" => number_of(to),
        "room" => run.reference(to),
        "key" => number_of(lock.and_then(|it| it.key)),
        _ => {
            let state = lock.map(|it| it.state);
            let flags = [
                ("DOOR", state.is_some()),
                ("CLOSED", state.is_some_and(|it| it != Closure::Open)),
                ("LOCKED", state == Some(Closure::Locked)),
                ("PICKPROOF", door.is_some_and(|it| !world.has::<Pickable>(it))),
                ("HIDDEN", hidden.iter().any(|it| it == direction)),
            ];
            flag_list(&flags.into_iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>())
        }
    })
}
