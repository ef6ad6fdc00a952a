//! Leave, enter, entry, greet, memory, login and door triggers.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Operating, Position, Room, RoomLeave, Sees, Walked, Walking};

use super::{
    actor, by_chance, fire, fire_each, fire_first, holders_in, is_armed, talk::mention, text,
    watchers,
};
use crate::{
    commands::{DgMemory, move_quietly},
    data::When,
    things::{LEAVING, is_character, is_present, people, put_first, room_of},
};

const OPPOSITES: [(&str, &str); 5] = [
    ("north", "south"),
    ("east", "west"),
    ("up", "down"),
    ("northwest", "southeast"),
    ("northeast", "southwest"),
];

/// On a walker during a step that has an entry or an enter trigger.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct DgEntering {
    direction: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgEntering>();
    // Last, so that a script runs only for a step that nothing else refuses.
    pack.on(leave).priority(Priority::Lowest).reads_only();
    pack.on(cross).priority(Priority::Lowest).reads_only();
    pack.on(arrive).reads_only();
    pack.on(log_in).priority(Priority::Lowest).reads_only();
    pack.on(log_out).priority(Priority::Highest).reads_only();
    pack.on(work_door).priority(Priority::Low).reads_only();
}

fn coming_from(exit: &str) -> &'static str {
    let mut both_ways = OPPOSITES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|it| it.0 == exit).map_or("none", |it| it.1)
}

fn those_who_see(world: &mut World, room: Entity, thing: Entity) -> Vec<Entity> {
    let mut all = watchers(world, room, thing);
    all.retain(|&viewer| world.call(Sees { viewer, thing }).is_ok());
    all
}

fn leave(world: &mut World, step: &mut Event<Walking>) -> Outcome {
    let (entity, from) = (step.entity, step.from);
    let given = [actor(entity), ("direction", text(&step.exit))];
    let has_gone = |world: &World| world.target::<Position>(entity) != Some(from);
    let mut is_stopped = false;
    if is_present(world, entity) {
        let seeing = those_who_see(world, from, entity);
        is_stopped = fire_first(world, seeing, When::Leave, &given)?.forbids()
            || has_gone(world)
            || fire(world, from, When::Leave, by_chance, &given)?.forbids();
        for object in
            if is_stopped || has_gone(world) { vec![] } else { holders_in(world, from, false) }
        {
            is_stopped |= fire_each(world, object, When::Leave, &given)?;
        }
    }
    if is_stopped || has_gone(world) {
        step.cancel();
    } else if is_armed(world, entity, When::Entry) || is_armed(world, step.to, When::Enter) {
        world.insert(entity, DgEntering { direction: coming_from(&step.exit).into() })?;
    }
    Ok(())
}

/// tbaMUD runs entry and enter triggers with the walker in the new room, before anybody there is told
/// or the room is shown. `RoomLeave` comes at that moment.
fn cross(world: &mut World, left: &mut Event<RoomLeave>) -> Outcome {
    let RoomLeave { entity, room: from, to } = **left;
    if is_character(world, entity) || world.has::<DgEntering>(entity) {
        put_first(world, entity)?;
    }
    let (Some(DgEntering { direction }), Some(to)) = (world.get(entity), to) else { return Ok(()) };
    world.remove::<DgEntering>(entity);
    let is_let_in = !fire(world, entity, When::Entry, by_chance, &[])?.forbids()
        && enter(world, entity, to, &direction)?;
    if is_let_in || !world.exists(entity) { Ok(()) } else { move_quietly(world, entity, from) }
}

/// False if the room's trigger forbids it.
pub fn enter(world: &mut World, entity: Entity, room: Entity, direction: &str) -> Outcome<bool> {
    let given = [actor(entity), ("direction", text(direction))];
    Ok(!is_present(world, entity) || !fire(world, room, When::Enter, by_chance, &given)?.forbids())
}

fn arrive(world: &mut World, step: &mut Event<Walked>) -> Outcome {
    let Walked { entity, from, to, .. } = **step;
    if world.target::<Position>(entity) != Some(to) {
        return Ok(());
    }
    mention(world, from, entity, &format!("leaves {}.", step.exit))?;
    mention(world, to, entity, "has arrived.")?;
    if world.has::<DgMemory>(entity) {
        people(world, to).into_iter().try_for_each(|other| recognize(world, entity, other))?;
    }
    if greet(world, entity, to, coming_from(&step.exit))? || !world.exists(entity) {
        return Ok(());
    }
    move_quietly(world, entity, from)?;
    if world.has::<InPlay>(entity) { world.perform(entity, "look") } else { Ok(()) }
}

/// False if a trigger sends the newcomer back.
fn greet(world: &mut World, entity: Entity, room: Entity, direction: &str) -> Outcome<bool> {
    let given = [actor(entity), ("direction", text(direction))];
    let mut is_sent_back = false;
    for viewer in watchers(world, room, entity) {
        if is_armed(world, viewer, When::Greet)
            && world.call(Sees { viewer, thing: entity }).is_ok()
        {
            is_sent_back |= fire_each(world, viewer, When::Greet, &given)?;
        }
        is_sent_back |= fire_each(world, viewer, When::GreetAll, &given)?;
        if !is_sent_back {
            recognize(world, viewer, entity)?;
        }
    }
    Ok(!is_sent_back)
}

/// A creature acts on a memory once.
fn recognize(world: &mut World, creature: Entity, other: Entity) -> Outcome {
    let DgMemory { mut all } = world.get(creature).unwrap_or_default();
    let Some(at) = all.iter().position(|it| it.who == other) else { return Ok(()) };
    let line = all.remove(at).line;
    world.insert(creature, DgMemory { all })?;
    if line.is_empty() {
        return fire(world, creature, When::Memory, by_chance, &[actor(other)]).map(drop);
    }
    // Nobody hears a creature's refusals.
    let _ = world.attempt(|world| world.perform(creature, &line));
    Ok(())
}

fn log_in(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let player = login.player;
    let Some(room) = room_of(world, player).filter(|_| is_present(world, player)) else {
        return Ok(());
    };
    if login.arrival == Arrival::Reconnected {
        return mention(world, room, player, "has reconnected.");
    }
    put_first(world, player)?;
    fire(world, room, When::Login, by_chance, &[actor(player)])?;
    mention(world, room, player, "has entered the game.")?;
    room_of(world, player).map_or(Ok(()), |room| greet(world, player, room, "none").map(drop))
}

fn log_out(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    let deed =
        if gone.departure.leaves_play() { "has left the game." } else { "has lost the link." };
    let player = gone.player;
    let Some(room) = room_of(world, player) else { return Ok(()) };
    world.tag(player, LEAVING)?;
    mention(world, room, player, deed)?;
    world.untag(player, LEAVING);
    Ok(())
}

fn work_door(world: &mut World, deed: &mut Event<Operating>) -> Outcome {
    let Some(room) = room_of(world, deed.actor) else { return Ok(()) };
    let doors = world.get::<Room>(room).unwrap_or_default().doors;
    let direction = doors.iter().find(|it| *it.1 == deed.thing).map_or("none", |it| it.0);
    let given = [actor(deed.actor), ("cmd", text(&deed.verb)), ("direction", text(direction))];
    let seeing = those_who_see(world, room, deed.actor);
    if fire_first(world, seeing, When::Door, &given)?.forbids()
        || fire(world, room, When::Door, by_chance, &given)?.forbids()
    {
        deed.cancel();
    }
    Ok(())
}
