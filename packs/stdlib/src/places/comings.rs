//! What follows from anything moving, however it was moved.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Concealed, Container, Item, Position, Room, RoomEnter, RoomLeave, SHOW_ARRIVAL, SHOW_DEPARTURE,
    UNANNOUNCED, Unseen,
};

use super::{
    directions::{direction_named, exit_label, opposite},
    exits::{Vanishing, all_exits},
    look, put, sight,
    stock::Filling,
    zones::{self, TurnedAway},
};
use crate::{
    bodies::postures,
    items::left_behind,
    language::{Grammar, about_heap, heaps},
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
    world.exists(entity)
        && !is_goods
        && !world.has::<Unseen>(entity)
        && !world.has_tag(entity, UNANNOUNCED)
}

fn is_new_stock(world: &World, room: Entity, from: Option<Entity>) -> bool {
    from.is_none() && (world.has::<Filling>(room) || world.has_tag(room, UNANNOUNCED))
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
    deed: impl FnOnce(&World) -> Text,
) -> Outcome {
    let mut watchers = world.sources::<Position>(room);
    watchers.retain(|&it| {
        world.has::<InPlay>(it) && !movers.contains(&it) && !postures::is_asleep(world, it)
    });
    if let &[mover] = movers
        && sight::is_stealthy(world, mover)
    {
        watchers.retain(|&it| sight::notices_moving(world, it, mover));
    }
    if watchers.is_empty() {
        return Ok(());
    }
    let (deed, mut seen) = (deed(world), Text::new());
    let grammar = Grammar::for_sentence(world, &deed);
    for heap in heaps(world, movers) {
        seen.push(Style::PLAIN, if seen.is_empty() { "" } else { "\n" });
        seen.append(&about_heap(&grammar, &deed, heap)?);
    }
    let mut heard = None;
    let is_lit = sight::is_lit(world, room);
    for watcher in watchers {
        if is_lit || world.has_tag(watcher, sight::NIGHT_VISION) {
            world.tell(watcher, &seen);
        } else {
            world.tell(watcher, &*heard.get_or_insert_with(|| msg!(world, "footsteps")));
        }
    }
    Ok(())
}

pub fn show_stock(world: &mut World, room: Entity, mut made: Vec<Entity>) -> Outcome {
    made.retain(|&it| {
        is_noticed(world, it)
            && !world.has::<Concealed>(it)
            && world.target::<Position>(it) == Some(room)
    });
    if made.is_empty() {
        Ok(())
    } else {
        announce(world, room, &made, |world| msg!(world, "appear"))
    }
}

fn show_departure(world: &mut World, leave: &mut Event<RoomLeave>) -> Outcome {
    let RoomLeave { entity, room, to } = **leave;
    if !is_noticed(world, entity) {
        return Ok(());
    }
    announce(world, room, &[entity], |world| match to.map(|to| exit_between(world, room, to)) {
        Some(Some(Some(exit))) => {
            let in_or_out = ["in", "out"].into_iter().find(|it| *it == exit);
            match direction_named(world, &exit).map(|it| it.name).or(in_or_out) {
                Some(direction) => {
                    msg!(world, "leave-towards", direction, label = exit_label(world, direction))
                }
                None => msg!(world, "leave-by", exit),
            }
        }
        Some(Some(None)) => msg!(world, "leave-secretly"),
        None if world.has::<Account>(entity) => msg!(world, "leave-game"),
        _ => msg!(world, "vanish"),
    })
}

fn show_arrival(world: &mut World, enter: &mut Event<RoomEnter>) -> Outcome {
    let RoomEnter { entity, room, from } = **enter;
    if is_noticed(world, entity) && !is_new_stock(world, room, from) {
        let deed = |world: &World| match from.map(|from| exit_between(world, from, room)) {
            Some(Some(exit)) => match exit.and_then(|it| opposite(world, &it)) {
                Some(direction) => {
                    msg!(world, "arrive-from", direction, label = exit_label(world, &direction))
                }
                None => msg!(world, "arrive"),
            },
            None if world.has::<Account>(entity) => msg!(world, "enter-game"),
            _ => msg!(world, "appear"),
        };
        announce(world, room, &[entity], deed)?;
    }
    if world.has::<InPlay>(entity) && !world.has_tag(entity, UNANNOUNCED) {
        // Or a character who is summoned, or called to a match, would arrive asleep.
        if from.is_some() && !postures::is_standing(world, entity) {
            postures::startle(world, entity)?;
        }
        look::show_on_arrival(world, entity, room)?;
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
        contents.iter().for_each(|&it| world.tell(it, msg!(world, "room-fades")));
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
