//! The ways out of a room, and which of them a player knows.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Entrance, Exit, ExitsFor, Position, Room};

use super::{
    directions::{Compass, DIRECTIONS, exit_label, exit_spellings},
    doors::is_shut,
    room_of,
    shown::title,
    sight,
};
use crate::{
    language::{act, capitalized, phrase},
    triggers::verbs,
};

/// From a character to each room that it has seen.
#[derive(Relation, Serialize, Deserialize, Default)]
#[data(incidental)]
pub struct Visited {
    /// The hidden exits that it has found there.
    found: Vec<String>,
}

/// On a room while its occupants are moved out, so that they are shown no way back.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
pub struct Vanishing;

/// Shows somebody a hidden exit of their room. Fails if they knew of it, or there is none.
#[derive(Node, Serialize, Deserialize)]
#[data(safe)]
struct RevealExit {
    /// Who finds it.
    to: Entity,
    /// The exit's name.
    exit: String,
}

pub fn register(pack: &mut Pack) {
    pack.relation::<Visited>();
    pack.component::<Vanishing>();
    pack.function(|world, ExitsFor { viewer }| Ok(known_exits(world, viewer)));
    pack.function(|world, RevealExit { to, exit }| reveal(world, to, exit));
    pack.command("exits", list);
    pack.command("search", |world, call| verbs::beside(world, call, search));
}

/// Directions in their usual order, and then the rest; each with whether it is hidden.
pub fn all_exits(world: &World, room: Entity) -> Vec<(Exit, bool)> {
    exits_by(world, &Compass::default(), room)
}

fn exits_by(world: &World, compass: &Compass, room: Entity) -> Vec<(Exit, bool)> {
    let Room { mut exits, doors, hidden, .. } = world.get(room).unwrap_or_default();
    for beyond in world.sources::<Entrance>(room) {
        if let Some(Entrance { exit }) = world.get_link(beyond, room) {
            exits.entry(exit).or_insert(beyond);
        }
    }
    exits.retain(|_, &mut to| world.exists(to) && !world.has::<Vanishing>(to));
    let mut exits: Vec<_> = (exits.into_iter())
        .map(|(name, to)| {
            let door = doors.get(&name).copied().filter(|&door| world.exists(door));
            let (open, is_hidden) =
                (!door.is_some_and(|it| is_shut(world, it)), hidden.contains(&name));
            (Exit { name, to, door, open }, is_hidden)
        })
        .collect();
    exits.sort_by_key(|(exit, _)| {
        let direction = compass.named(world, &exit.name);
        DIRECTIONS.iter().position(|it| Some(it) == direction).unwrap_or(usize::MAX)
    });
    exits
}

pub fn exits_known_in(world: &World, viewer: Entity, room: Entity) -> Vec<Exit> {
    exits_known_by(world, &Compass::default(), viewer, room)
}

/// For going through many rooms with one compass.
pub fn exits_known_by(world: &World, compass: &Compass, viewer: Entity, room: Entity) -> Vec<Exit> {
    let has_found = |exit: &Exit| found_in(world, viewer, room).contains(&exit.name);
    let known =
        exits_by(world, compass, room).into_iter().filter(|(it, hidden)| !hidden || has_found(it));
    known.map(|(exit, _)| exit).collect()
}

/// The hidden exits that somebody has found.
pub fn found_in(world: &World, viewer: Entity, room: Entity) -> Vec<String> {
    world.get_link::<Visited>(viewer, room).unwrap_or_default().found
}

pub fn known_exits(world: &World, viewer: Entity) -> Vec<Exit> {
    world
        .target::<Position>(viewer)
        .map_or_else(Vec::new, |room| exits_known_in(world, viewer, room))
}

/// A direction or its alias means only itself; any other word may be the start of a name.
pub fn exit_named(world: &World, viewer: Entity, typed: &str) -> Option<Exit> {
    let (compass, room) = (Compass::default(), world.target::<Position>(viewer)?);
    let exits = exits_known_by(world, &compass, viewer, room);
    let (direction, folded) = (compass.named(world, typed), fold(typed));
    let called = |fits: &dyn Fn(&str) -> bool| {
        exits.iter().find(|it| exit_spellings(world, &it.name).iter().any(|name| fits(name)))
    };
    let exact = exits.iter().find(|it| it.name == direction.map_or(typed, |it| it.name));
    let found = exact.or_else(|| match direction {
        Some(_) => exits.iter().find(|it| compass.named(world, &it.name) == direction),
        None => {
            called(&|name| name == folded).or_else(|| called(&|name| name.starts_with(&folded)))
        }
    });
    found.cloned()
}

pub fn has_visited(world: &World, player: Entity, room: Entity) -> bool {
    world.get_link::<Visited>(player, room).is_some()
}

pub fn note_visit(world: &mut World, player: Entity, room: Entity) -> Outcome {
    if has_visited(world, player, room) {
        Ok(())
    } else {
        world.link(player, Visited::default(), room)
    }
}

pub fn reveal(world: &mut World, finder: Entity, exit: String) -> Outcome {
    let room = room_of(world, finder)?;
    let mut visited: Visited = world.get_link(finder, room).unwrap_or_default();
    let is_hidden = world.get::<Room>(room).is_some_and(|it| it.hidden.contains(&exit));
    crate::holds(is_hidden && !visited.found.contains(&exit))?;
    visited.found.push(exit);
    world.link(finder, visited, room)
}

/// What somebody makes out through an exit.
pub fn beyond(world: &mut World, viewer: Entity, exit: &Exit) -> Outcome<Text> {
    match exit.door.filter(|_| !exit.open) {
        Some(door) => phrase(world, &Act::new(viewer, msg!(world, "exit-closed")).item(door)),
        None if !has_visited(world, viewer, exit.to) && world.has_tag(exit.to, "dark") => {
            Ok(msg!(world, "exit-dark"))
        }
        None => Ok(title(world, viewer, exit.to)?.into()),
    }
}

/// Adds words that can be clicked to take an exit.
pub fn link_through(text: Text, words: impl Into<Text>, exit: &Exit) -> Text {
    text.link(words, format!("go {}", exit.name))
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let mut text = Text::new();
    for exit in known_exits(world, call.actor) {
        text.push(Style::PLAIN, if text.is_empty() { "" } else { "\n" });
        let label = capitalized(world, &exit_label(world, &exit.name));
        text = link_through(text, Text::new().styled(Color::Green, label), &exit).plain(": ");
        text.append(&beyond(world, call.actor, &exit)?);
    }
    world.tell(call.actor, if text.is_empty() { msg!(world, "no-exits") } else { text });
    Ok(())
}

fn search(world: &mut World, call: &Call) -> Outcome {
    let (actor, room) = (call.actor, room_of(world, call.actor)?);
    if !sight::can_see(world, actor) {
        return refuse(msg!(world, "too-dark"));
    }
    let hidden = all_exits(world, room).into_iter().filter(|(_, hidden)| *hidden);
    let found: Vec<_> = (hidden.map(|(exit, _)| exit.name))
        .filter(|exit| reveal(world, actor, exit.clone()).is_ok())
        .collect();
    let found: Vec<_> = found.iter().map(|exit| exit_label(world, exit)).collect();
    let outcome = match &found[..] {
        [] => msg!(world, "search-nothing"),
        _ => msg!(world, "search-found"),
    };
    let searching = Act::new(actor, msg!(world, "search")).words(found.join(", "));
    act(world, searching.to_actor(outcome))
}
