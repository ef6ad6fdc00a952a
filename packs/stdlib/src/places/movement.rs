//! Walking: by a command, behind a leader, or along a route.

use std::collections::VecDeque;

use mudhost_pack_api::{Frozen, prelude::*};
use mudhost_stdlib_types::{Act, Exit, Following, Position, Route, Walk, Walking};

use super::{
    exits::{DIRECTIONS, direction_named, exit_named, reveal},
    put, room_of, zones,
};
use crate::{
    language::{phrase, refuse_with},
    needed,
    triggers::verbs,
};

const LONGEST_RUN: usize = 100;
const STEP: &str = "stdlib:step";

pub fn register(pack: &mut Pack) {
    pack.event::<Walking>();
    pack.function(|world, Walk { entity, exit }| walk(world, entity, &exit));
    for direction in &DIRECTIONS {
        pack.command(direction.name, |world, call| stroll(world, call.actor, direction.name))
            .fixed_alias(direction.alias)
            .help(&format!("Walks {}.", direction.name));
    }
}

pub fn register_rarer(pack: &mut Pack) {
    pack.component::<Route>();
    pack.system("movement", follow_routes).priority(30);
    pack.command("go", |world, call| verbs::beside(world, call, go))
        .alias("enter")
        .alias("climb")
        .alias("walk")
        .usage("go EXIT")
        .help("Takes any exit, by its name.");
    pack.command("run", run)
        .usage("run DIRECTIONS")
        .help("Takes several exits, one after another: `run 3n 2e up`.\n`run` alone stops you.");
}

fn go(world: &mut World, call: &Call) -> Outcome {
    stroll(world, call.actor, needed(call, "Go where?")?)
}

/// A step that a player chooses, which ends any run.
fn stroll(world: &mut World, actor: Entity, exit: &str) -> Outcome {
    if world.has::<Account>(actor) {
        world.remove::<Route>(actor);
    }
    walk(world, actor, exit)
}

fn walk(world: &mut World, leader: Entity, typed: &str) -> Outcome {
    let from = room_of(world, leader)?;
    let exit = exit_named(world, leader, typed).or_refuse("You can't go that way.")?;
    step(world, leader, from, &exit)?;
    // A queue, so that a procession of any length does not nest.
    let mut leaders = VecDeque::from([leader]);
    while let Some(leader) =
        leaders.pop_front().filter(|&it| world.target::<Position>(it) != Some(from))
    {
        for follower in world.sources::<Following>(leader) {
            if world.target::<Position>(follower) != Some(from) || !world.work_for(follower) {
                continue;
            }
            let followed = world.attempt(|world| {
                world.tell(
                    follower,
                    phrase(world, &Act::new(follower, "You follow {the target}.").target(leader))?,
                );
                // They have seen where their leader went, whether or not it was a secret.
                let _ = reveal(world, follower, exit.name.clone());
                step(world, follower, from, &exit)
            });
            match followed {
                Ok(()) => leaders.push_back(follower),
                Err(Stop::Refusal(reason)) => world.tell(follower, reason),
                Err(fault) => return Err(fault),
            }
        }
    }
    Ok(())
}

fn step(world: &mut World, entity: Entity, from: Entity, exit: &Exit) -> Outcome {
    if world.has::<Frozen>(entity) {
        return refuse("You are frozen.");
    }
    if let Some(door) = exit.door.filter(|_| !exit.open) {
        return refuse_with(world, entity, "{the item} [are] closed.", door);
    }
    zones::check_open(world, entity, exit.to)?;
    match world.emit(Walking { entity, from, to: exit.to, exit: exit.name.clone() })? {
        Some(walking) => put(world, entity, walking.to),
        None => Ok(()),
    }
}

/// Reads `3n 2e up`, `3n2e` and `nne`.
fn parse_route(typed: &str) -> Outcome<Vec<String>> {
    let (typed, mut exits) = (typed.to_lowercase(), Vec::new());
    let mut rest = typed.as_str();
    while !rest.is_empty() {
        let (digits, after) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
        let after = after.trim_start();
        let (word, after) =
            after.split_at(after.find(|it: char| !it.is_alphabetic()).unwrap_or(after.len()));
        let letters =
            || word.chars().map(|it| Some(direction_named(&it.to_string())?.name)).collect();
        let steps: Option<Vec<_>> = direction_named(word).map(|it| vec![it.name]).or_else(letters);
        let steps = steps
            .filter(|it| !it.is_empty())
            .or_refuse("Give directions like this: run 3n 2e up")?;
        let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
        if count == 0 || count.saturating_add(exits.len() + steps.len() - 1) > LONGEST_RUN {
            return refuse(format!("A run is from 1 to {LONGEST_RUN} steps long."));
        }
        exits.extend(
            std::iter::repeat_n(&steps[0], count).chain(&steps[1..]).map(|it| it.to_string()),
        );
        rest = after.trim_start_matches([' ', ',', ';']);
    }
    Ok(exits)
}

fn run(world: &mut World, call: &Call) -> Outcome {
    if call.args.is_empty() && world.remove::<Route>(call.actor) {
        world.tell(call.actor, "You stop running.");
        return Ok(());
    }
    let mut exits = parse_route(needed(call, "Run where? For example: run 3n 2e up")?)?;
    let (first, pace) = (exits.remove(0), Duration::from_millis(500));
    world.insert(call.actor, Route { exits, pace, patrol: false })?;
    world.start_cooldown(call.actor, STEP, pace)?;
    walk(world, call.actor, &first)
}

fn follow_routes(world: &mut World, _: Tick) -> Outcome {
    for walker in world.query::<()>().with::<Route>().entities() {
        let is_due = world.cooldown(walker, STEP).is_zero()
            && world.work_for(walker)
            && world.may_act_at(walker, walker);
        let Some(mut route) = world.get::<Route>(walker).filter(|_| is_due) else { continue };
        world.start_cooldown(walker, STEP, route.pace)?;
        let Some(exit) = route.exits.first().cloned() else {
            world.remove::<Route>(walker);
            continue;
        };
        route.exits.rotate_left(1);
        route.exits.truncate(route.exits.len() - usize::from(!route.patrol));
        let patrol = route.patrol;
        let is_sound = world.isolate(|world| {
            let stepped = world.attempt(|world| {
                world.insert(walker, route)?;
                walk(world, walker, &exit)
            });
            match stepped {
                Err(Stop::Refusal(reason)) if !patrol => {
                    world.remove::<Route>(walker);
                    world.tell(walker, reason);
                    Ok(())
                }
                other => other,
            }
        });
        if !is_sound && !patrol {
            world.remove::<Route>(walker);
        }
    }
    Ok(())
}
