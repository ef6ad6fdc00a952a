//! Making rooms, and the exits between them.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Entrance, Exit, Position, Room};

use crate::{
    language::{first_word, name},
    needed,
    places::{
        directions::{direction_named, opposite},
        exits::all_exits,
        put, room_of,
    },
    triggers::unreachable::exit_problem,
};

const DIG: &str = "@dig [EXIT] KEY [TITLE]";
const LINK: &str = "@link EXIT ROOM [EXIT_BACK | oneway]";
const LONGEST_EXIT: usize = 40;

pub fn register(pack: &mut Pack) {
    pack.command("@dig", dig).role(Role::Builder).exact().usage(DIG).help(
        "Makes a room with exits to and from this one, and takes you there.\nThe key is in this \
         room's pack unless it says another. Without an exit, give it as PACK:KEY.",
    );
    pack.command("@link", link)
        .role(Role::Builder)
        .exact()
        .usage(LINK)
        .help("Makes an exit from this room to another, and one back.");
    pack.command("@unlink", unlink)
        .role(Role::Builder)
        .exact()
        .usage("@unlink EXIT")
        .help("Takes away an exit of this room. The way back stays.");
}

fn exit_name(world: &World, typed: &str) -> Outcome<String> {
    let typed = typed.to_lowercase();
    if typed.len() > LONGEST_EXIT || !typed.chars().all(|it| it.is_alphanumeric() || it == '-') {
        return refuse(format!(
            "An exit's name is up to {LONGEST_EXIT} letters, digits and hyphens."
        ));
    }
    Ok(direction_named(world, &typed).map_or(typed, |it| it.name.into()))
}

fn way_back(world: &World, exit: &str) -> String {
    opposite(world, exit).unwrap_or_else(|| if exit == "out" { "in" } else { "out" }.into())
}

/// By its key, or by the direction that its key stands for.
fn exit_called(world: &World, room: Entity, name: &str) -> Option<Exit> {
    let mut exits = all_exits(world, room).into_iter().map(|it| it.0);
    exits.find(|it| direction_named(world, &it.name).map_or(&*it.name, |it| it.name) == name)
}

fn key_of(world: &World, entity: Entity) -> Option<String> {
    world.get::<Key>(entity).map(|it| it.key)
}

fn dig(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed(call, format!("Usage: {DIG}"))?);
    let (way, rest) = match first_word(typed) {
        (key, _) if key.contains(':') => (None, typed),
        (_, "") => return refuse(format!("Usage: {DIG}")),
        (exit, rest) => (Some((room_of(world, actor)?, exit_name(world, &exit)?)), rest),
    };
    let (key, title) = rest.split_once(' ').unwrap_or((rest, "An empty room"));
    let key_here = way.as_ref().and_then(|(here, _)| key_of(world, *here));
    let key = match key_here.as_ref().and_then(|it| it.split_once(':')) {
        Some((pack, _)) if !key.contains(':') => format!("{pack}:{key}"),
        _ => key.into(),
    };
    let room = match world.target::<Position>(actor) {
        Some(here) => world.define_beside(actor, &key, here)?,
        None => world.define(actor, &key)?,
    };
    world.edit_text(actor, room, "Description.name", title.trim())?;
    world.edit(actor, room, "Room", "{}")?;
    if let Some((here, exit)) = way {
        let zone = world.get::<Room>(here).and_then(|it| key_of(world, it.zone?));
        if let Some(zone) = zone.filter(|zone| zone.split(':').next() == key.split(':').next()) {
            world.edit(actor, room, "Room.zone", &zone)?;
        }
        add_exit(world, actor, here, &exit, room)?;
        add_exit(world, actor, room, &way_back(world, &exit), here)?;
    }
    let zone = world.zone_of(room).and_then(|zone| key_of(world, zone));
    let zone = zone.map(|zone| format!(", in the zone {zone}")).unwrap_or_default();
    world.tell(actor, format!("Dug {key}{zone}."));
    if world.has::<InPlay>(actor) { put(world, actor, room) } else { Ok(()) }
}

fn link(world: &mut World, call: &Call) -> Outcome {
    let (exit, there, back) = match call.args.split_whitespace().collect::<Vec<_>>()[..] {
        [exit, there] => (exit_name(world, exit)?, there, None),
        [exit, there, back] => (exit_name(world, exit)?, there, Some(exit_name(world, back)?)),
        _ => return refuse(format!("Usage: {LINK}")),
    };
    let (here, there) = (room_of(world, call.actor)?, world.named_one(call.actor, there)?);
    if !world.has::<Room>(there) || world.has::<Template>(there) {
        return refuse("That is not a room.");
    }
    add_exit(world, call.actor, here, &exit, there)?;
    let mut news = format!("Linked {exit} to {}", name(world, there));
    let back = back.unwrap_or_else(|| way_back(world, &exit));
    if back != "oneway" {
        add_exit(world, call.actor, there, &back, here).map_err(|stop| match stop {
            Stop::Refusal(why) => {
                Stop::Refusal(why.plain("\nAdd `oneway` to do without a way back."))
            }
            fault => fault,
        })?;
        news += &format!(", and {back} back");
    }
    world.tell(call.actor, news + ".");
    Ok(())
}

fn add_exit(world: &mut World, actor: Entity, from: Entity, exit: &str, to: Entity) -> Outcome {
    world.check_may_change(actor, from)?;
    match exit_called(world, from, exit) {
        Some(known) if known.to == to => return Ok(()),
        Some(_) => return refuse(format!("{} has an exit {exit} already.", name(world, from))),
        None => {}
    }
    if let Some(problem) = exit_problem(world, exit) {
        world.tell(actor, format!("Warning: {problem}."));
    }
    let refusal = match world.edit(actor, from, &format!("Room.exits.{exit}"), &to.to_string()) {
        Err(Stop::Refusal(why)) if world.targets::<Entrance>(to).is_empty() => why,
        other => return other,
    };
    // A pack cannot name the rooms of one that depends on it, so that one says both exits.
    let entrance =
        key_of(world, from).map(|key| format!("{{ target = {key:?}, exit = {exit:?} }}"));
    let added = entrance.map(|entrance| world.edit(actor, to, "Entrance", &entrance));
    added.and_then(Result::ok).or_refuse(refusal)
}

fn unlink(world: &mut World, call: &Call) -> Outcome {
    // Not `exit_name`, since data can give an exit a name that `@link` would refuse.
    let (here, typed) = (room_of(world, call.actor)?, needed(call, "Which exit?")?.to_lowercase());
    let exit = direction_named(world, &typed).map_or(typed, |it| it.name.into());
    let found = exit_called(world, here, &exit).or_refuse("There is no such exit.")?;
    let (exit, room) = (found.name, world.get::<Room>(here).unwrap_or_default());
    if room.exits.contains_key(&exit) {
        world.unset(call.actor, here, &format!("Room.exits.{exit}"))?;
    } else if world.targets::<Entrance>(found.to).len() == 1 {
        world.unset(call.actor, found.to, "Entrance")?;
    } else {
        return refuse("That exit is one of several in the `Entrance` beyond it. `@set` that.");
    }
    if room.doors.contains_key(&exit) {
        world.unset(call.actor, here, &format!("Room.doors.{exit}"))?;
    }
    world.tell(call.actor, format!("The exit {exit} is gone."));
    Ok(())
}
