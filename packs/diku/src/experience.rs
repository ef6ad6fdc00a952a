//! Experience as an old server counts it: a running total, in its own units.

use mudhost_classic_rpg_types::{AwardExperience, Level, LevelCost};
use mudhost_pack_api::prelude::*;

use crate::{attributes::KeptAttributes, flags::DikuCreature};

/// What the units here are too coarse to hold is kept under this name.
const REMAINDER: &str = "exp";

/// About what a warrior needed to leave a level.
pub fn old_cost(level: u32) -> f64 {
    match level {
        ..=9 => 1000.0 * 2f64.powi(level.max(2) as i32 - 1),
        _ => 250_000.0 + 12_000.0 * f64::from(level - 9),
    }
}

/// What the level and the progress towards the next would have been worth.
fn earned(world: &mut World, entity: Entity) -> Outcome<i64> {
    let Level { level, experience } = world.get(entity).unwrap_or_default();
    let part =
        world.call(LevelCost { level })?.map_or(0.0, |cost| experience as f64 / cost.max(1) as f64);
    Ok(((1..level.min(1000)).map(old_cost).sum::<f64>() + part * old_cost(level)) as i64)
}

pub fn total(world: &mut World, entity: Entity) -> Outcome<i64> {
    if let Some(creature) = world.get::<DikuCreature>(entity) {
        return Ok(creature.experience.into());
    }
    let kept = world.get::<KeptAttributes>(entity).unwrap_or_default().above_usual;
    Ok((earned(world, entity)? + kept.get(REMAINDER).unwrap_or(&0)).max(0))
}

/// A loss never costs a level.
pub fn set_total(world: &mut World, entity: Entity, new: i64) -> Outcome {
    let new = new.clamp(0, i32::MAX.into());
    if world.has::<DikuCreature>(entity) {
        return world.update(entity, |it: &mut DikuCreature| it.experience = new as u32);
    }
    let Level { level, experience } = world.get(entity).unwrap_or_default();
    let mut kept = world.get::<KeptAttributes>(entity).unwrap_or_default();
    let gain = (new - total(world, entity)?) as f64;
    let cost = world.call(LevelCost { level })?.unwrap_or(0);
    let amount = (gain.abs() / old_cost(level) * cost as f64).round() as u64;
    // Classes differed in what a level cost, so the total that comes with a level cannot raise it.
    let comes_with_level =
        level > 1 && experience == 0 && !kept.above_usual.contains_key(REMAINDER);
    if gain < 0.0 {
        world.insert(entity, Level { level, experience: experience.saturating_sub(amount) })?;
    } else if comes_with_level {
        world.insert(entity, Level { level, experience: amount.min(cost.saturating_sub(1)) })?;
    } else if amount > 0 {
        world.call(AwardExperience { to: entity, amount })?;
    }
    kept.above_usual.insert(REMAINDER.into(), new - earned(world, entity)?);
    world.insert(entity, kept)
}
