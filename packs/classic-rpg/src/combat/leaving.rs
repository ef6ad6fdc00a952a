//! Getting out of a fight alive.

use mudhost_classic_rpg_types::{Fighting, Fleeing, StopFighting};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ExitsFor, RoomLeave, Walk, Walking};

use super::{absence, opponent, postures};
use crate::{marks::is_death_trap, rules::rules, tried};

const FLEE: &str = "classic-rpg:flee";

pub fn register(pack: &mut Pack) {
    pack.event::<Fleeing>();
    pack.function(|world, StopFighting { entity }| {
        absence::forget(world, entity);
        disengage(world, entity)
    });
    pack.on(hold_in_place).priority(Priority::High).reads_only();
    pack.on(|world, left: &mut Event<RoomLeave>| disengage(world, left.entity))
        .named("part_on_leaving")
        .priority(Priority::Highest)
        .reads_only();
    pack.on_unload(end_every_fight);
    pack.command("flee", |world, call| flee(world, call.actor, &call.args));
}

/// Those who were fighting it turn to whoever else is fighting them.
pub fn disengage(world: &mut World, entity: Entity) -> Outcome {
    if let Some(foe) = opponent(world, entity) {
        world.unlink::<Fighting>(entity, foe);
    }
    world
        .sources::<Fighting>(entity)
        .into_iter()
        .try_for_each(|fighter| find_next_foe(world, fighter, entity))
}

pub fn find_next_foe(world: &mut World, fighter: Entity, old: Entity) -> Outcome {
    world.unlink::<Fighting>(fighter, old);
    let next = world.sources::<Fighting>(fighter).into_iter().find(|&it| it != old);
    next.map_or(Ok(()), |next| world.link(fighter, Fighting, next))
}

fn hold_in_place(world: &mut World, walking: &mut Event<Walking>) -> Outcome {
    match opponent(world, walking.entity) {
        Some(_) => refuse(msg!(world, "fight-holds")),
        None => Ok(()),
    }
}

/// The tag `fighting` would otherwise keep them from healing for good.
fn end_every_fight(world: &mut World, why: Unload) -> Outcome {
    if why == Unload::Remove {
        for fighter in world.query::<()>().with_tag("fighting").in_every_world().entities() {
            disengage(world, fighter)?;
        }
    }
    Ok(())
}

/// With no exit `named`, by any that is open and leads to no death trap.
pub fn flee(world: &mut World, entity: Entity, named: &str) -> Outcome {
    let rules = rules(world)?;
    opponent(world, entity).or_refuse(msg!(world, "flee-no-fight"))?;
    if world.has_tag(entity, "stunned") || !world.cooldown(entity, FLEE).is_zero() {
        return refuse(msg!(world, "flee-too-soon"));
    }
    let Some(Fleeing { percent, .. }) =
        world.emit(Fleeing { entity, percent: rules.flee_percent })?
    else {
        return Ok(());
    };
    let mut exits: Vec<_> = world
        .call(ExitsFor { viewer: entity })?
        .into_iter()
        .filter(|it| it.open && !(named.is_empty() && is_death_trap(world, it.to)))
        .map(|it| it.name)
        .collect();
    if exits.is_empty() {
        return refuse(msg!(world, "flee-no-exit"));
    }
    absence::end_breather(world, entity)?;
    postures::get_up(world, entity)?;
    if !world.chance(f64::from(percent / 100.0).clamp(0.0, 1.0)) {
        world.start_cooldown(entity, FLEE, rules.round)?;
        return world.call(Act::new(entity, msg!(world, "flee-fail")));
    }
    let run = |world: &mut World, exit: String| {
        world.call(Act::new(entity, msg!(world, "flee")))?;
        disengage(world, entity)?;
        world.call(Walk { entity, exit })
    };
    if !named.is_empty() {
        return run(world, named.into());
    }
    let first = world.roll(0..=exits.len() as i64 - 1) as usize;
    exits.rotate_left(first);
    for exit in exits {
        if tried(world, |world| run(world, exit))? {
            return Ok(());
        }
    }
    refuse(msg!(world, "flee-barred"))
}
