//! What creatures do by themselves. Only those near a player act, so an empty zone costs nothing.

mod grudges;
mod habits;

use std::collections::BTreeSet;

use mudhost_classic_rpg_types::{Fighting, PetOf, StartFight};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Npc, Position, Posture, Room, Scope};

use super::{specials, tried};
use crate::flags::DikuCreature;

/// The seconds between a creature's turns.
const PERIOD: u64 = 10;

pub fn register(pack: &mut Pack) {
    grudges::register(pack);
    pack.system("diku-creatures", stir).priority(36);
}

/// Each room has its own second of the period, so that no tick does the work of all.
fn stir(world: &mut World, tick: Tick) -> Outcome {
    let (now, before) = (world.now().as_secs(), world.now().saturating_sub(tick.delta).as_secs());
    if now == before {
        return Ok(());
    }
    let is_due = |it: Entity| {
        let offset = u64::from(it.index());
        (now + offset) / PERIOD != (before + offset) / PERIOD
    };
    let players = world.query::<()>().with::<InPlay>().entities();
    let watched: BTreeSet<_> =
        players.into_iter().filter_map(|it| world.target::<Position>(it)).collect();
    let beside = |&room: &Entity| world.get::<Room>(room).unwrap_or_default().exits.into_values();
    let mut rooms: BTreeSet<_> = watched.iter().flat_map(beside).collect();
    rooms.extend(&watched);
    // Listed first, so that none acts twice by walking into a later room.
    let inside = |room| {
        let creatures = world.query::<()>().with::<DikuCreature>().sources::<Position>(room);
        creatures.entities().into_iter().map(move |it| (it, room))
    };
    let creatures: Vec<_> = rooms.into_iter().filter(|&it| is_due(it)).flat_map(inside).collect();
    for (creature, room) in creatures {
        if world.target::<Position>(creature) == Some(room) && is_free(world, creature) {
            world.isolate(|world| take_turn(world, creature, room, watched.contains(&room)));
        }
    }
    for hunter in grudges::hunters(world).into_iter().filter(|&it| is_due(it)) {
        if is_free(world, hunter) {
            world.isolate(|world| grudges::hunt(world, hunter));
        }
    }
    Ok(())
}

fn is_free(world: &mut World, creature: Entity) -> bool {
    world.target::<Fighting>(creature).is_none()
        && world.target::<PetOf>(creature).is_none()
        && Posture::of(world, creature) != Posture::Sleeping
        && !world.has_tag(creature, "stunned")
        && world.work_for(creature)
}

fn take_turn(world: &mut World, creature: Entity, room: Entity, is_watched: bool) -> Outcome {
    if !world.may_act_at(creature, room) || specials::take_turn(world, creature, room)? {
        return Ok(());
    }
    if is_watched && (grudges::pounce(world, creature)? || habits::help(world, creature)?) {
        return Ok(());
    }
    habits::scavenge(world, creature, room)?;
    if habits::roam(world, creature, room)? || is_watched {
        return Ok(());
    }
    habits::settle(world, creature)
}

/// The characters and creatures that it can see in its room.
pub fn seen_by(world: &mut World, creature: Entity) -> Vec<Entity> {
    let all = Find::new(creature, "all").within(Scope::Room).creatures();
    let mut seen = world.call(all).unwrap_or_default();
    seen.retain(|&it| it != creature && (world.has::<Npc>(it) || world.has::<Account>(it)));
    seen
}

/// False, and nothing is told, where no fight is allowed.
pub fn attack(world: &mut World, attacker: Entity, defender: Entity, deed: Text) -> Outcome<bool> {
    tried(world, |world| {
        world.call(Act::new(attacker, deed.in_style(Color::Red)).target(defender))?;
        world.call(StartFight { attacker, defender })
    })
}
