//! Walking: by a command, or behind a leader.

use std::collections::VecDeque;

use mudhost_pack_api::{Frozen, prelude::*};
use mudhost_stdlib_types::{Act, Exit, Following, Position, Preference, Walk, Walked, Walking};

use super::{
    directions::{DIRECTIONS, exit_label, exit_spellings},
    exits::{exit_named, known_exits, reveal},
    is_shut,
    look::show_room,
    operate, put, room_of, routes, zones,
};
use crate::{
    bodies::postures,
    language::{after_word, bare, phrase, refuse_with},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<Walking>();
    pack.event::<Walked>();
    pack.function(|world, Walk { entity, exit }| walk(world, entity, &exit).map(drop));
    for direction in &DIRECTIONS {
        pack.command(direction.name, |world, call| head(world, call, direction.name))
            .fixed_alias(direction.alias);
    }
}

pub fn register_rarer(pack: &mut Pack) {
    pack.command("go", |world, call| verbs::beside(world, call, go));
}

/// A sentence that only starts with a direction moves nobody.
fn head(world: &mut World, call: &Call, direction: &str) -> Outcome {
    if !call.args.contains(char::is_alphanumeric) {
        return stroll(world, call.actor, direction);
    }
    if take_typed_exit(world, call)? {
        return Ok(());
    }
    refuse(msg!(world, "go-alone", word = exit_label(world, direction).to_lowercase()))
}

/// The exit whose whole name a line is.
pub fn exit_typed(world: &World, actor: Entity, word: &str, args: &str) -> Option<Exit> {
    let rest = args.split_whitespace().map(bare).filter(|it| it.contains(char::is_alphanumeric));
    let line = fold(&Vec::from_iter([word].into_iter().chain(rest)).join(" "));
    known_exits(world, actor).into_iter().find(|it| exit_spellings(world, &it.name).contains(&line))
}

/// For a command whose word may start an exit's name, as in `north gate`. False if it does not.
pub fn take_typed_exit(world: &mut World, call: &Call) -> Outcome<bool> {
    let exit = exit_typed(world, call.actor, &call.word, &call.args);
    exit.map_or(Ok(false), |exit| stroll(world, call.actor, &exit.name).map(|()| true))
}

fn go(world: &mut World, call: &Call) -> Outcome {
    if take_typed_exit(world, call)? {
        return Ok(());
    }
    let typed = needed!(world, call, "go-where")?;
    let towards = words!(world, "input-towards");
    // Two words may lead up to it: `in die schleuse`.
    let mut readings = std::iter::successors(Some(typed), |it| after_word(it, &towards)).take(3);
    let exit = readings.find(|it| exit_named(world, call.actor, it).is_some());
    stroll(world, call.actor, exit.unwrap_or(typed))
}

/// A step that a player chooses, which ends any run.
fn stroll(world: &mut World, actor: Entity, exit: &str) -> Outcome {
    if world.has::<Account>(actor) {
        routes::stop(world, actor);
    }
    walk(world, actor, exit).map(drop)
}

/// False if a handler has kept them where they were.
pub fn walk(world: &mut World, leader: Entity, typed: &str) -> Outcome<bool> {
    let from = room_of(world, leader)?;
    let Some(exit) = exit_named(world, leader, typed) else {
        return refuse(msg!(world, "go-no-exit"));
    };
    lead(world, leader, from, &exit)
}

/// As [`walk`], by an exit that is known.
pub fn lead(world: &mut World, leader: Entity, from: Entity, exit: &Exit) -> Outcome<bool> {
    let has_gone = step(world, leader, from, exit)?;
    // A queue, so that a procession of any length does not nest.
    let mut leaders = VecDeque::from([leader]);
    while let Some(leader) =
        leaders.pop_front().filter(|&it| world.target::<Position>(it) != Some(from))
    {
        for follower in world.sources::<Following>(leader) {
            let is_behind = world.target::<Position>(follower) == Some(from);
            if !is_behind || postures::is_asleep(world, follower) || !world.work_for(follower) {
                continue;
            }
            let followed = world.attempt(|world| {
                world.tell(
                    follower,
                    phrase(world, &Act::new(follower, msg!(world, "follow-step")).target(leader))?,
                );
                // They have seen where their leader went, whether or not it was a secret.
                let _ = reveal(world, follower, exit.name.clone());
                step(world, follower, from, exit)
            });
            match followed {
                Ok(_) => leaders.push_back(follower),
                Err(Stop::Refusal(reason)) => world.tell(follower, reason),
                Err(fault) => return Err(fault),
            }
        }
    }
    Ok(has_gone)
}

fn step(world: &mut World, entity: Entity, from: Entity, exit: &Exit) -> Outcome<bool> {
    if world.has::<Frozen>(entity) {
        return refuse(msg!(world, "frozen"));
    }
    postures::check_standing(world, entity)?;
    if let Some(door) = exit.door.filter(|&it| is_shut(world, it)) {
        if !world.has::<Account>(entity) || !Preference::is_on(world, entity, "autodoor") {
            return refuse_with(world, entity, msg!(world, "go-closed"), door);
        }
        operate(world, entity, door, "open")?;
        // A handler has kept it shut or sprung a trap, and has said so.
        let has_moved = world.target::<Position>(entity) != Some(from);
        if has_moved || is_shut(world, door) {
            return Ok(has_moved);
        }
    }
    zones::check_open(world, entity, exit.to)?;
    match world.emit(Walking { entity, from, to: exit.to, exit: exit.name.clone() })? {
        // Nobody moves, so nothing else would show the room.
        Some(walking) if walking.to == from && world.has::<InPlay>(entity) => {
            show_room(world, entity, from).map(|()| true)
        }
        Some(Walking { to, exit, .. }) => {
            put(world, entity, to)?;
            if world.exists(entity) {
                world.emit(Walked { entity, from, to, exit })?;
            }
            Ok(true)
        }
        None => Ok(world.target::<Position>(entity) != Some(from)),
    }
}
