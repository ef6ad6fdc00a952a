//! What follows from anything moving, however it was moved.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Container, Item, Position, Room, RoomEnter, RoomLeave, SHOW_ARRIVAL, SHOW_DEPARTURE,
    Unseen,
};

use super::{
    exits::{Vanishing, all_exits, direction_named},
    look, put, sight,
    stock::Filling,
    zones::{self, TurnedAway},
};
use crate::{
    items::left_behind,
    language::{heaps, phrase},
    players,
    triggers::reactions,
};

pub fn register(pack: &mut Pack) {
    pack.event::<RoomEnter>();
    pack.event::<RoomLeave>();
    pack.on_link(emit_room_events);
    pack.handler(SHOW_DEPARTURE, show_departure).priority(Priority::High).reads_only();
    pack.handler(SHOW_ARRIVAL, show_arrival).priority(Priority::High).reads_only();
    pack.on(spill_contents).priority(Priority::Lowest);
}

fn emit_room_events(world: &mut World, change: LinkChange<Position>) -> Outcome {
    let LinkChange { source: entity, old: from, new: to, .. } = change;
    if from == to {
        return Ok(());
    }
    if let Some(room) = from.filter(|&place| world.has::<Room>(place))
        && !world.remove::<TurnedAway>(entity)
    {
        world.emit(RoomLeave { entity, room, to })?;
        reactions::to_departure(world, room, entity, to)?;
    }
    if let Some(place) = to.filter(|_| world.target::<Position>(entity) == to)
        && zones::turn_away(world, entity, from, place)?
    {
        return Ok(());
    }
    // A handler of the departure may have sent it somewhere else.
    if let Some(room) =
        to.filter(|&place| world.has::<Room>(place) && world.target::<Position>(entity) == to)
    {
        world.emit(RoomEnter { entity, room, from })?;
        if !is_new_stock(world, room, from) {
            reactions::to_arrival(world, room, entity, from)?;
        }
    }
    Ok(())
}

/// Whether its comings and goings are news. Those of goods are told by whoever moves them.
fn is_noticed(world: &World, entity: Entity) -> bool {
    let is_goods = world.has::<Item>(entity) || world.has::<Container>(entity);
    world.exists(entity) && !is_goods && !world.has::<Unseen>(entity)
}

fn is_new_stock(world: &World, room: Entity, from: Option<Entity>) -> bool {
    from.is_none() && world.has::<Filling>(room)
}

/// The exit's name, unless it is a secret.
fn exit_between(world: &World, from: Entity, to: Entity) -> Option<Option<String>> {
    let (exit, hidden) = all_exits(world, from).into_iter().find(|(exit, _)| exit.to == to)?;
    Some((!hidden).then_some(exit.name))
}

/// An `Act` will not do, as the one who moves may not be in the room.
fn announce(
    world: &mut World,
    room: Entity,
    movers: &[Entity],
    deed: &str,
    words: &str,
) -> Outcome {
    let mut watchers = world.sources::<Position>(room);
    watchers.retain(|&it| world.has::<InPlay>(it) && !movers.contains(&it));
    let Some(&first) = watchers.first() else { return Ok(()) };
    let mut seen = Text::new();
    for heap in heaps(world, movers) {
        let sentence = Act::new(first, format!("{{item}} {deed}.")).words(words);
        seen.push(Style::PLAIN, if seen.is_empty() { "" } else { "\n" });
        seen.append(&phrase(world, &sentence.item(heap.first).count(heap.count))?);
    }
    let is_lit = sight::is_lit(world, room);
    for watcher in watchers {
        if is_lit || world.has_tag(watcher, sight::NIGHT_VISION) {
            world.tell(watcher, &seen);
        } else {
            world.tell(watcher, "You hear footsteps.");
        }
    }
    Ok(())
}

pub fn show_stock(world: &mut World, room: Entity, mut made: Vec<Entity>) -> Outcome {
    made.retain(|&it| is_noticed(world, it) && world.target::<Position>(it) == Some(room));
    if made.is_empty() { Ok(()) } else { announce(world, room, &made, "[appear]", "") }
}

fn show_departure(world: &mut World, leave: &mut Event<RoomLeave>) -> Outcome {
    let RoomLeave { entity, room, to } = **leave;
    if !is_noticed(world, entity) {
        return Ok(());
    }
    let (deed, exit) = match to.map(|to| exit_between(world, room, to)) {
        Some(Some(Some(exit))) if direction_named(&exit).is_some() => ("[go] {words}", exit),
        Some(Some(Some(exit))) if exit == "out" || exit == "in" => ("[go] {words}", exit),
        Some(Some(Some(exit))) => ("[leave] by the {words}", exit),
        Some(Some(None)) => ("[slip] away", String::new()),
        None if world.has::<Account>(entity) => ("[have] left the game", String::new()),
        _ => ("[vanish]", String::new()),
    };
    announce(world, room, &[entity], deed, &exit)
}

fn show_arrival(world: &mut World, enter: &mut Event<RoomEnter>) -> Outcome {
    let RoomEnter { entity, room, from } = **enter;
    if is_noticed(world, entity) && !is_new_stock(world, room, from) {
        let (deed, origin) = match from.map(|from| exit_between(world, from, room)) {
            Some(Some(exit)) => match exit.as_deref().and_then(direction_named) {
                Some(direction) => ("[arrive] from {words}", direction.origin),
                None => ("[arrive]", ""),
            },
            None if world.has::<Account>(entity) => ("[have] entered the game", ""),
            _ => ("[appear]", ""),
        };
        announce(world, room, &[entity], deed, origin)?;
    }
    if world.has::<InPlay>(entity) {
        look::show_room(world, entity, room)?;
    }
    Ok(())
}

/// Nothing is lost with what held it.
fn spill_contents(world: &mut World, destroyed: &mut Event<EntityDestroyed>) -> Outcome {
    if world.has::<Room>(destroyed.entity) {
        left_behind::return_from_room(world, destroyed.entity)?;
    }
    let contents = world.sources::<Position>(destroyed.entity);
    if contents.is_empty() {
        return Ok(());
    }
    if world.has::<Room>(destroyed.entity) {
        world.insert(destroyed.entity, Vanishing)?;
        contents.iter().for_each(|&it| world.tell(it, "The place fades from around you."));
    }
    let next_door = || {
        let exits = all_exits(world, destroyed.entity).into_iter();
        exits
            .filter(|(exit, hidden)| exit.open && !hidden)
            .map(|(exit, _)| exit.to)
            .find(|&to| to != destroyed.entity && !zones::is_closed(world, to))
    };
    let outside = world.target::<Position>(destroyed.entity).or_else(next_door);
    let safe_place = outside.or_else(|| players::starting_room(world));
    match safe_place.filter(|&place| place != destroyed.entity) {
        Some(place) => contents.into_iter().try_for_each(|entity| put(world, entity, place)),
        None => Ok(()),
    }
}
