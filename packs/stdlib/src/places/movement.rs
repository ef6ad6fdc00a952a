//! Walking: by a command, or behind a leader.

use std::collections::VecDeque;

use mudhost_pack_api::{Frozen, prelude::*};
use mudhost_stdlib_types::{Act, Exit, Following, Position, Preference, Walk, Walking};

use super::{
    directions::DIRECTIONS,
    exits::{exit_named, reveal},
    is_shut, operate, put, room_of, routes, zones,
};
use crate::{
    bodies::postures,
    language::{after_word, phrase, refuse_with},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<Walking>();
    pack.function(|world, Walk { entity, exit }| walk(world, entity, &exit).map(drop));
    for direction in &DIRECTIONS {
        pack.command(direction.name, |world, call| stroll(world, call.actor, direction.name))
            .fixed_alias(direction.alias);
    }
}

pub fn register_rarer(pack: &mut Pack) {
    pack.command("go", |world, call| verbs::beside(world, call, go));
}

fn go(world: &mut World, call: &Call) -> Outcome {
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
            return refuse_with(world, entity, msg!(world, "is-closed"), door);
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
        Some(walking) => put(world, entity, walking.to).map(|()| true),
        None => Ok(world.target::<Position>(entity) != Some(from)),
    }
}
