//! Rooms, creatures and objects as scripts see them: their ids, their lists and their places.

use std::cmp::Reverse;

use mudhost_diku_types::Vnum;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Npc, Position, Room, Unseen, Wearable, Worn};

use crate::{data::Sort, language::words::number};

/// It starts a value that stands for a thing, and the id follows.
pub const ID_MARK: char = '}';
/// An imported room's id is this and its number, which scripts sometimes write out.
pub const FIRST_ROOM_ID: i64 = 20_000_000;
/// The tag of a character who is out of play already, while act triggers are told so.
pub const LEAVING: &str = "dg-scripts-leaving";
const FIRST_OTHER_ID: i64 = 1 << 32;

/// tbaMUD's places on the body, by their numbers: a name, stdlib's slot, and which of its things.
const PLACES: [(&str, &str, usize); 18] = [
    ("light", "held", 0),
    ("rfinger", "finger", 0),
    ("lfinger", "finger", 1),
    ("neck1", "neck", 0),
    ("neck2", "neck", 1),
    ("body", "body", 0),
    ("head", "head", 0),
    ("legs", "legs", 0),
    ("feet", "feet", 0),
    ("hands", "hands", 0),
    ("arms", "arms", 0),
    ("shield", "shield", 0),
    ("about", "shoulders", 0),
    ("waist", "waist", 0),
    ("rwrist", "wrist", 0),
    ("lwrist", "wrist", 1),
    ("wield", "weapon", 0),
    ("hold", "held", 0),
];

/// When something came to its place, since scripts expect the latest at the head of a list. To spare
/// the rest a write, only characters have it, and what a script has loaded or seen walk in.
#[derive(Component, Serialize, Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[data(incidental, reserved, yields)]
pub struct DgArrived {
    tick: u64,
    /// Among those of one tick in one place.
    rank: u32,
}

pub fn put_first(world: &mut World, entity: Entity) -> Outcome {
    let Some(place) = world.target::<Position>(entity) else { return Ok(()) };
    let (tick, others) = (world.tick(), world.query::<&DgArrived>().sources::<Position>(place));
    let rank =
        others.iter().filter(|it| it.1.tick == tick).map(|it| it.1.rank + 1).max().unwrap_or(0);
    world.insert(entity, DgArrived { tick, rank })
}

pub fn is_character(world: &World, entity: Entity) -> bool {
    world.has::<Account>(entity)
}

pub fn is_creature(world: &World, entity: Entity) -> bool {
    world.has::<Npc>(entity) || is_character(world, entity)
}

/// Scripts pass over staff who are invisible, and characters who are out of play.
pub fn is_present(world: &World, entity: Entity) -> bool {
    match is_character(world, entity) {
        true => {
            (world.has::<InPlay>(entity) || world.has_tag(entity, LEAVING))
                && !world.has::<Unseen>(entity)
        }
        false => world.exists(entity),
    }
}

pub fn sort_of(world: &World, entity: Entity) -> Sort {
    match () {
        _ if is_creature(world, entity) => Sort::Mob,
        _ if world.has::<Room>(entity) => Sort::Room,
        _ => Sort::Object,
    }
}

/// Its number in the old world, or -1.
pub fn vnum(world: &World, entity: Entity) -> i64 {
    Vnum::of(world, entity).map_or(-1, |it| it.number.into())
}

pub fn id(world: &World, pack: &str, entity: Entity) -> i64 {
    let room = world.has::<Room>(entity).then(|| Vnum::of(world, entity)).flatten();
    match room.filter(|it| it.pack == pack && it.sort == "room") {
        Some(room) => FIRST_ROOM_ID + i64::from(room.number),
        None => FIRST_OTHER_ID.saturating_add_unsigned(entity.to_bits()),
    }
}

pub fn with_id(world: &World, pack: &str, id: i64) -> Option<Entity> {
    match id {
        FIRST_OTHER_ID.. => Some(Entity::from_bits((id - FIRST_OTHER_ID) as u64))
            .filter(|&it| is_present(world, it) && world.has::<Description>(it)),
        FIRST_ROOM_ID.. => Vnum::find(world, pack, "room", id - FIRST_ROOM_ID),
        _ => None,
    }
}

/// What holds it, and so on up to its room.
pub fn outwards(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&it| world.target::<Position>(it))
}

/// A room is its own.
pub fn room_of(world: &World, entity: Entity) -> Option<Entity> {
    outwards(world, entity).find(|&it| world.has::<Room>(it))
}

/// tbaMUD lists whoever came last first.
pub fn people(world: &World, room: Entity) -> Vec<Entity> {
    let mut people = world.sources::<Position>(room);
    people.retain(|&it| is_creature(world, it) && is_present(world, it));
    people.reverse();
    people.sort_by_cached_key(|&it| Reverse((world.get::<DgArrived>(it), is_character(world, it))));
    people
}

/// What lies in a room or a container, or is carried and not worn. What scripts loaded last comes first.
pub fn objects(world: &World, place: Entity) -> Vec<Entity> {
    let mut objects = world.sources::<Position>(place);
    objects.retain(|&it| !is_creature(world, it) && !world.has::<Worn>(it));
    objects.reverse();
    objects.sort_by_cached_key(|&it| Reverse(world.get::<DgArrived>(it)));
    objects
}

/// The [`objects`] of a place, and all that is inside them.
pub fn objects_within(world: &World, place: Entity) -> Vec<Entity> {
    let (mut all, mut at) = (objects(world, place), 0);
    while let Some(&next) = all.get(at) {
        all.extend(objects(world, next));
        at += 1;
    }
    all
}

pub fn worn(world: &World, wearer: Entity) -> Vec<Entity> {
    world.query::<()>().with::<Worn>().sources::<Position>(wearer).entities()
}

fn place(name: &str) -> Option<(&'static str, &'static str, usize)> {
    let name = if name.eq_ignore_ascii_case("held") { "hold" } else { name };
    let numbered = name.starts_with(|it: char| it.is_ascii_digit()).then(|| number(name) as usize);
    let named = || PLACES.iter().position(|it| it.0.eq_ignore_ascii_case(name));
    PLACES.get(numbered.or_else(named)?).copied()
}

pub fn fits_place(world: &World, item: Entity, name: &str) -> bool {
    let slot = place(name).and_then(|(_, slot, _)| world.find(&format!("stdlib:{slot}")));
    slot.is_some() && world.get::<Wearable>(item).map(|it| it.slot) == slot
}

pub fn worn_in(world: &World, wearer: Entity, name: &str) -> Option<Entity> {
    match place(name)? {
        // A light has no slot of its own here.
        ("light", ..) => {
            let mut carried = worn(world, wearer).into_iter().chain(objects(world, wearer));
            carried.find(|&it| world.has_tag(it, "luminous"))
        }
        (.., which) => {
            worn(world, wearer).into_iter().filter(|&it| fits_place(world, it, name)).nth(which)
        }
    }
}

pub fn name(world: &World, entity: Entity) -> String {
    world.get::<Description>(entity).map(|it| it.name).unwrap_or_default()
}

/// The words that it answers to. An imported thing lists them all.
pub fn keywords(world: &World, entity: Entity) -> String {
    let Description { name, keywords, .. } = world.get(entity).unwrap_or_default();
    if !keywords.is_empty() && Vnum::of(world, entity).is_some() {
        return keywords.join(" ");
    }
    let own = name.split(' ').filter(|it| !["a", "an", "the", "some"].contains(it));
    own.chain(keywords.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")
}
