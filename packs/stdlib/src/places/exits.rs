//! The ways out of a room, and which of them a player knows.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Entrance, Exit, ExitsFor, Position, Room};

use super::{doors::is_shut, room_of, shown::title, sight};
use crate::{
    language::{act, capitalized, phrase},
    triggers::verbs,
};

pub struct Direction {
    pub name: &'static str,
    pub alias: &'static str,
    /// Where somebody who went this way comes from.
    pub origin: &'static str,
    /// East and south, on a map.
    pub step: (i32, i32),
}

const fn direction(
    name: &'static str,
    alias: &'static str,
    origin: &'static str,
    step: (i32, i32),
) -> Direction {
    Direction { name, alias, origin, step }
}

pub const DIRECTIONS: [Direction; 10] = [
    direction("north", "n", "the south", (0, -1)),
    direction("east", "e", "the west", (1, 0)),
    direction("south", "s", "the north", (0, 1)),
    direction("west", "w", "the east", (-1, 0)),
    direction("up", "u", "below", (0, 0)),
    direction("down", "d", "above", (0, 0)),
    direction("northeast", "ne", "the southwest", (1, -1)),
    direction("northwest", "nw", "the southeast", (-1, -1)),
    direction("southeast", "se", "the northwest", (1, 1)),
    direction("southwest", "sw", "the northeast", (-1, 1)),
];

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
    pack.command("exits", list).help("Shows where each way out leads.");
    pack.command("search", |world, call| verbs::beside(world, call, search))
        .help("Looks for hidden ways out of a room.");
}

pub fn direction_named(word: &str) -> Option<&'static Direction> {
    DIRECTIONS.iter().find(|it| it.name == word || it.alias == word)
}

/// Directions in their usual order, and then the rest; each with whether it is hidden.
pub fn all_exits(world: &World, room: Entity) -> Vec<(Exit, bool)> {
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
        DIRECTIONS.iter().position(|it| it.name == exit.name).unwrap_or(usize::MAX)
    });
    exits
}

pub fn exits_known_in(world: &World, viewer: Entity, room: Entity) -> Vec<Exit> {
    let has_found = |exit: &Exit| {
        world.get_link::<Visited>(viewer, room).is_some_and(|it| it.found.contains(&exit.name))
    };
    let known = all_exits(world, room).into_iter().filter(|(it, hidden)| !hidden || has_found(it));
    known.map(|(exit, _)| exit).collect()
}

pub fn known_exits(world: &World, viewer: Entity) -> Vec<Exit> {
    world
        .target::<Position>(viewer)
        .map_or_else(Vec::new, |room| exits_known_in(world, viewer, room))
}

/// A direction or its alias means only itself; any other word may be the start of a name.
pub fn exit_named(world: &World, viewer: Entity, typed: &str) -> Option<Exit> {
    let (typed, exits) = (typed.to_lowercase(), known_exits(world, viewer));
    let direction = direction_named(&typed);
    let wanted = direction.map_or(typed.as_str(), |it| it.name);
    let by_prefix = |it: &&Exit| direction.is_none() && it.name.to_lowercase().starts_with(wanted);
    let exact = exits.iter().find(|it| it.name.to_lowercase() == wanted);
    exact.or_else(|| exits.iter().find(by_prefix)).cloned()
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
        Some(door) => phrase(world, &Act::new(viewer, "{item} [are] closed.").item(door)),
        None if !has_visited(world, viewer, exit.to) && world.has_tag(exit.to, "dark") => {
            Ok("It is dark that way.".into())
        }
        None => Ok(title(world, viewer, exit.to)?.into()),
    }
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let mut text = Text::new();
    for exit in known_exits(world, call.actor) {
        text.push(Style::PLAIN, if text.is_empty() { "" } else { "\n" });
        text = text.styled(Color::Green, capitalized(&exit.name)).plain(": ");
        text.append(&beyond(world, call.actor, &exit)?);
    }
    world.tell(call.actor, if text.is_empty() { "There is no way out.".into() } else { text });
    Ok(())
}

fn search(world: &mut World, call: &Call) -> Outcome {
    let (actor, room) = (call.actor, room_of(world, call.actor)?);
    if !sight::can_see(world, actor) {
        return refuse("It is too dark to see.");
    }
    let hidden = all_exits(world, room).into_iter().filter(|(_, hidden)| *hidden);
    let found: Vec<_> = (hidden.map(|(exit, _)| exit.name))
        .filter(|exit| reveal(world, actor, exit.clone()).is_ok())
        .collect();
    let outcome = match &found[..] {
        [] => "You search, and find no other way out.",
        _ => "You search, and find a hidden way: {words}.",
    };
    let searching = Act::new(actor, "{actor} [search] the place.").words(found.join(", "));
    act(world, searching.to_actor(outcome))
}
