//! `%door% ROOM DIRECTION FIELD VALUE`, which makes, changes and removes exits.

use mudhost_classic_rpg_types::Pickable;
use mudhost_pack_api::{Key, prelude::*};
use mudhost_stdlib_types::{Closure, Description, Details, Openable, Room};

use super::found;
use crate::{
    fields::rooms::DIRECTIONS,
    language::words::{abbreviates, is_number, number, words},
    running::{Done, Run, problem},
};

const FIELDS: [&str; 6] = ["purge", "description", "flags", "key", "name", "room"];

pub fn door(run: &mut Run, rest: &str) -> Done {
    let ([word, direction, field], value) = words(rest);
    let room = found(run.room(word), word)?;
    run.check_own(room)?;
    let Some(way) = DIRECTIONS.into_iter().find(|it| abbreviates(direction, it)) else {
        return problem(format!("`{direction}` is no direction"));
    };
    // A door between two zones is in only one of them.
    let door = run.world.get::<Room>(room).and_then(|it| it.doors.get(way).copied());
    door.filter(|&it| run.world.has::<Key>(it)).map_or(Ok(()), |it| run.check_own(it))?;
    let (text, to, key) = (run.plain(value), run.room(value), run.numbered("obj", number(value)));
    let Some(field) = FIELDS.into_iter().find(|it| abbreviates(field, it)) else {
        return problem(format!("`{field}` is none of {}", FIELDS.join(", ")));
    };
    run.attempt(|world| match field {
        "purge" => {
            remove_door(world, room, way)?;
            describe(world, room, way, None)?;
            lead_to(world, room, way, None)
        }
        "description" => describe(world, room, way, Some(text)),
        "flags" => set_flags(world, room, way, value),
        "key" => {
            let door = door_in(world, room, way)?;
            world.update(door, |it: &mut Openable| it.key = key)
        }
        "name" => rename(world, room, way, &text),
        _ => lead_to(world, room, way, to),
    })
}

fn lead_to(world: &mut World, room: Entity, way: &str, to: Option<Entity>) -> Outcome {
    world.update(room, |room: &mut Room| match to {
        Some(to) => _ = room.exits.insert(way.into(), to),
        None => _ = room.exits.remove(way),
    })
}

fn describe(world: &mut World, room: Entity, way: &str, text: Option<String>) -> Outcome {
    let Details { mut of } = world.get(room).unwrap_or_default();
    match text {
        Some(text) => of.insert(way.into(), text),
        None => of.remove(way),
    };
    world.insert(room, Details { of })
}

/// The one that is there, or else a new one that stands open.
fn door_in(world: &mut World, room: Entity, way: &str) -> Outcome<Entity> {
    let known = world.get::<Room>(room).and_then(|it| it.doors.get(way).copied());
    if let Some(door) = known.filter(|&it| world.has::<Openable>(it)) {
        return Ok(door);
    }
    let description = Description { name: msg!(world, "door").into(), ..Description::default() };
    let door = world.spawn((
        description,
        Pickable::default(),
        Openable { state: Closure::Open, key: None, resets: None },
    ))?;
    world.link(door, PartOf, room)?;
    world.update(room, |it: &mut Room| it.doors.insert(way.into(), door))?;
    Ok(door)
}

fn remove_door(world: &mut World, room: Entity, way: &str) -> Outcome {
    let door = world.update(room, |it: &mut Room| {
        it.hidden.retain(|hidden| hidden != way);
        it.doors.remove(way)
    })?;
    // One with a key may stand in the other side's exit too.
    door.filter(|&it| !world.has::<Key>(it)).map_or(Ok(()), |it| world.destroy(it))
}

/// Letters or a sum: a door, closed, locked, pickproof and hidden are `a` to `e`, or 1 to 16.
fn set_flags(world: &mut World, room: Entity, way: &str, flags: &str) -> Outcome {
    let has = |bit: u8| match is_number(flags) {
        true => number(flags) >> bit & 1 == 1,
        false => flags.contains(char::from(b'a' + bit)),
    };
    if !has(0) && !has(1) {
        return remove_door(world, room, way);
    }
    let state = match (has(1), has(2)) {
        (false, _) => Closure::Open,
        (true, false) => Closure::Closed,
        (true, true) => Closure::Locked,
    };
    let door = door_in(world, room, way)?;
    world.update(door, |it: &mut Openable| it.state = state)?;
    if has(3) {
        world.remove::<Pickable>(door);
    } else if !world.has::<Pickable>(door) {
        world.insert(door, Pickable::default())?;
    }
    world.update(room, |it: &mut Room| {
        it.hidden.retain(|hidden| hidden != way);
        it.hidden.extend(has(4).then(|| way.into()));
    })
}

/// tbaMUD calls a door by the first of its keywords.
fn rename(world: &mut World, room: Entity, way: &str, keywords: &str) -> Outcome {
    let keywords: Vec<String> = keywords.split_whitespace().map(Into::into).collect();
    let Some(noun) = keywords.first() else { return fail() };
    let (name, door) = (msg!(world, "door-named", noun).into(), door_in(world, room, way)?);
    world.insert(door, Description { name, keywords, ..Description::default() })
}
