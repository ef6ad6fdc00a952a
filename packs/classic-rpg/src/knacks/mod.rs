//! What anybody can try, and practice makes likelier.

pub mod hiding;
mod locks;
mod stealing;
mod tracking;

use mudhost_classic_rpg_types::{Knack, TryKnack};
use mudhost_pack_api::prelude::*;

use crate::{
    characters::training::rank,
    combat::{opponent, postures::is_asleep},
};

pub fn register(pack: &mut Pack) {
    pack.component::<Knack>();
    pack.function(try_knack);
    hiding::register(pack);
    stealing::register(pack);
    locks::register(pack);
    tracking::register(pack);
}

pub fn check_able(world: &World, entity: Entity) -> Outcome {
    match entity {
        _ if is_asleep(world, entity) => refuse(msg!(world, "not-while-asleep")),
        _ if world.has_tag(entity, "stunned") => refuse(msg!(world, "ability-dazed")),
        _ => Ok(()),
    }
}

fn check_at_peace(world: &World, entity: Entity) -> Outcome {
    opponent(world, entity).map_or(Ok(()), |_| refuse(msg!(world, "not-in-a-fight")))
}

fn skill(world: &World, entity: Entity, lesson: Entity, knack: &Knack) -> f32 {
    let is_gifted = knack.gifted.iter().any(|&class| world.is_a(entity, class));
    let gift = if is_gifted { knack.gift } else { 0.0 };
    knack.percent + gift + knack.per_rank * rank(world, entity, lesson) as f32
}

/// How likely a knack is to work where nothing makes it harder.
pub fn percent(world: &World, entity: Entity, lesson: Entity, knack: &Knack) -> f32 {
    skill(world, entity, lesson, knack).clamp(0.0, 100.0)
}

fn roll(world: &mut World, entity: Entity, lesson: Entity, difficulty: f32) -> bool {
    let skill = world.get(lesson).map_or(0.0, |knack| skill(world, entity, lesson, &knack));
    world.chance(f64::from((skill - difficulty) / 100.0).clamp(0.0, 1.0))
}

fn try_knack(world: &mut World, TryKnack { entity, knack, difficulty }: TryKnack) -> Outcome<bool> {
    let Some(Knack { cooldown, .. }) = world.get(knack) else { return fail() };
    check_able(world, entity)?;
    let name = format!("classic-rpg:{knack}");
    let seconds = world.cooldown(entity, &name).as_secs_f32().ceil();
    if seconds > 0.0 {
        return refuse(msg!(world, "knack-cooling", seconds));
    }
    world.start_cooldown(entity, &name, cooldown)?;
    Ok(roll(world, entity, knack, difficulty))
}

/// Tries one of this pack's knacks. A game may have deleted it.
pub fn attempt(world: &mut World, entity: Entity, key: &str, difficulty: f32) -> Outcome<bool> {
    let knack = world.find(key).or_refuse(msg!(world, "knack-unknown"))?;
    world.call(TryKnack { entity, knack, difficulty })
}
