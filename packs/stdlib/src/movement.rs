use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, Position, Room, RoomEnter, RoomLeave};

use crate::{look, names::subject, players, speech::tell_room};

/// Each direction with its alias, and where somebody who went that way comes from.
pub const DIRECTIONS: [(&str, &str, &str); 10] = [
    ("north", "n", "the south"),
    ("east", "e", "the west"),
    ("south", "s", "the north"),
    ("west", "w", "the east"),
    ("up", "u", "below"),
    ("down", "d", "above"),
    ("northeast", "ne", "the southwest"),
    ("northwest", "nw", "the southeast"),
    ("southeast", "se", "the northwest"),
    ("southwest", "sw", "the northeast"),
];

pub fn register(pack: &mut Pack) {
    pack.relation::<Position>();
    pack.component::<Room>();
    pack.event::<RoomEnter>();
    pack.event::<RoomLeave>();
    for (direction, alias, _) in DIRECTIONS {
        let command =
            pack.command(direction, move |world, call| walk(world, call.actor, direction));
        command.fixed_alias(alias).help(&format!("Walks {direction}."));
    }
    pack.command("go", go).usage("go EXIT").help("Takes any exit, by its name.");
    pack.on_link(emit_room_events);
    pack.on(show_departure).priority(Priority::High).reads_only();
    pack.on(show_arrival).priority(Priority::High).reads_only();
    pack.on(spill_contents).priority(Priority::Lowest);
}

pub fn room_of(world: &World, actor: Entity) -> Outcome<Entity> {
    world.target::<Position>(actor).or_refuse("You are nowhere at all.")
}

pub fn put(world: &mut World, entity: Entity, place: Entity) -> Outcome {
    world.link(entity, Position::default(), place)
}

fn exits(world: &World, room: Entity) -> impl Iterator<Item = (String, Entity)> {
    world
        .get::<Room>(room)
        .unwrap_or_default()
        .exits
        .into_iter()
        .filter(|(_, to)| world.exists(*to))
}

/// The names of a room's exits: directions in their usual order, and then the rest.
pub fn exit_names(world: &World, room: Entity) -> Vec<String> {
    let mut names: Vec<_> = exits(world, room).map(|(name, _)| name).collect();
    names.sort_by_key(|name| DIRECTIONS.iter().position(|it| it.0 == name).unwrap_or(usize::MAX));
    names
}

fn go(world: &mut World, call: &Call) -> Outcome {
    let typed =
        Some(call.args.to_lowercase()).filter(|it| !it.is_empty()).or_refuse("Go where?")?;
    let typed = DIRECTIONS.iter().find(|it| it.1 == typed).map_or(typed.as_str(), |it| it.0);
    let names = exit_names(world, room_of(world, call.actor)?);
    let is_direction = DIRECTIONS.iter().any(|it| it.0 == typed);
    let by_prefix =
        names.iter().find(|name| !is_direction && name.to_lowercase().starts_with(typed));
    let exit = names.iter().find(|name| name.to_lowercase() == typed).or(by_prefix);
    walk(world, call.actor, exit.map_or(typed, String::as_str))
}

fn walk(world: &mut World, actor: Entity, exit: &str) -> Outcome {
    let found = exits(world, room_of(world, actor)?).find(|(name, _)| name == exit);
    put(world, actor, found.or_refuse("You can't go that way.")?.1)
}

fn emit_room_events(world: &mut World, change: LinkChange<Position>) -> Outcome {
    let LinkChange { source: entity, old: from, new: to, .. } = change;
    if from == to {
        return Ok(());
    }
    if let Some(room) = from.filter(|&place| world.has::<Room>(place)) {
        world.emit(RoomLeave { entity, room, to })?;
    }
    // A handler of the departure may have sent it somewhere else.
    if let Some(room) =
        to.filter(|&place| world.has::<Room>(place) && world.target::<Position>(entity) == to)
    {
        world.emit(RoomEnter { entity, room, from })?;
    }
    Ok(())
}

/// Whether its comings and goings are news. Those of items are told by whoever moves them.
fn is_noticed(world: &World, entity: Entity) -> bool {
    world.exists(entity) && !world.has::<Item>(entity)
}

fn exit_between(world: &World, from: Entity, to: Entity) -> Option<String> {
    exits(world, from).find(|(_, room)| *room == to).map(|(name, _)| name)
}

fn show_departure(world: &mut World, leave: &mut Event<RoomLeave>) -> Outcome {
    if is_noticed(world, leave.entity) {
        let how = match leave.to.map(|to| exit_between(world, leave.room, to)) {
            Some(Some(exit)) if DIRECTIONS.iter().any(|it| it.0 == exit) => format!("goes {exit}"),
            Some(Some(exit)) => format!("leaves by the {exit}"),
            None if world.has::<Account>(leave.entity) => "has left the game".into(),
            _ => "vanishes".into(),
        };
        tell_room(
            world,
            leave.room,
            leave.entity,
            format!("{} {how}.", subject(world, leave.entity)),
        );
    }
    Ok(())
}

fn show_arrival(world: &mut World, enter: &mut Event<RoomEnter>) -> Outcome {
    if is_noticed(world, enter.entity) {
        let how = match enter.from.map(|from| exit_between(world, from, enter.room)) {
            Some(Some(exit)) => match DIRECTIONS.iter().find(|it| it.0 == exit) {
                Some((_, _, origin)) => format!("arrives from {origin}"),
                None => "arrives".into(),
            },
            None if world.has::<Account>(enter.entity) => "has entered the game".into(),
            _ => "appears".into(),
        };
        tell_room(
            world,
            enter.room,
            enter.entity,
            format!("{} {how}.", subject(world, enter.entity)),
        );
    }
    if world.has::<InPlay>(enter.entity) {
        look::show_room(world, enter.entity, enter.room)?;
    }
    Ok(())
}

/// Nothing is lost with what held it.
fn spill_contents(world: &mut World, destroyed: &mut Event<EntityDestroyed>) -> Outcome {
    let contents = world.sources::<Position>(destroyed.entity);
    if contents.is_empty() {
        return Ok(());
    }
    let safe_place =
        world.target::<Position>(destroyed.entity).or_else(|| players::starting_room(world));
    match safe_place.filter(|&place| place != destroyed.entity) {
        Some(place) => contents.into_iter().try_for_each(|entity| put(world, entity, place)),
        None => Ok(()),
    }
}
