//! Fights with an old world's creatures, which keep their own health and dice.
//!
//! Blows land as often as they did. What differs is how much health a character has and what a
//! level costs, so damage and experience are converted to match.

use mudhost_classic_rpg_types::{
    AbilityUsed, Aiming, ExperienceFor, Growth, LevelCost, StartFight,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, DamageDealt, Health, Posture, Rate};

use super::{Options, level_of, refuse_with};
use crate::{experience::old_cost, flags::DikuCreature};

/// Each class, with the hit roll and the health that a level gave it in CircleMUD.
const CLASSES: [(&str, f32, f32); 4] = [
    ("classic-rpg:warrior", 1.0, 13.3),
    ("classic-rpg:cleric", 0.65, 7.5),
    ("classic-rpg:rogue", 0.5, 10.0),
    ("classic-rpg:mage", 0.33, 5.5),
];
/// A character's usual health before its first level, there and here. The first includes what came
/// back during a fight, as none does here.
const BASE_HEALTH: (f32, f32) = (16.0, 30.0);
/// Taken off a character's roll, since strength and critical blows add more damage here.
const HANDICAP: i32 = 4;
/// A warrior's aim stopped growing well before the last level.
const MOST_FROM_LEVELS: f32 = 22.0;
/// `classic-rpg`'s usual rule, by which armor softens blows.
const ARMOR_TO_HALVE: f32 = 20.0;
const MOST_EXPERIENCE: f64 = 100_000.0;

pub fn register(pack: &mut Pack) {
    pack.on(aim_as_of_old).priority(Priority::High);
    pack.on(convert_damage).priority(Priority::Low).before("classic-rpg:resist");
    pack.on(withstand_skills).priority(Priority::High);
    pack.replace_function(convert_experience);
    pack.replace_function(extend_levels);
}

/// Any other class counts as a warrior.
fn class_of(world: &World, entity: Entity) -> (&'static str, f32, f32) {
    let is_own = |it: &(&str, f32, f32)| world.find(it.0).is_some_and(|it| world.is_a(entity, it));
    CLASSES.into_iter().find(is_own).unwrap_or(CLASSES[0])
}

/// A roll of 1 to 20, with the attacker's skill and the defender's armor class, must reach 22.
fn aim_as_of_old(world: &mut World, aim: &mut Event<Aiming>) -> Outcome {
    let (attacker, defender) = (aim.attacker, aim.defender);
    let (is_old, old_defender) =
        (world.has::<DikuCreature>(attacker), world.get::<DikuCreature>(defender));
    if !is_old && old_defender.is_none() {
        return Ok(());
    }
    let (own, other) =
        (world.call(Rate { entity: attacker })?, world.call(Rate { entity: defender })?);
    let mut skill =
        own.combat.accuracy.clamp(-1000, 1000) + (own.stats.strength.clamp(0, 30) - 10) / 4;
    if !is_old {
        let levels = level_of(world, attacker).clamp(1, 1000) - 1;
        skill +=
            (levels as f32 * class_of(world, attacker).1).min(MOST_FROM_LEVELS) as i32 - HANDICAP;
    }
    let armor = other.combat.armor.clamp(0, 40);
    let bare = match old_defender {
        Some(it) => it.armor_class / 10,
        None => 10 - (other.stats.agility.clamp(0, 21) - 9) / 2,
    };
    let percent = match Posture::of(world, defender) {
        Posture::Sleeping => 100,
        _ => 5 * (skill + (bare - armor / 2).max(-10) - 1).clamp(1, 19),
    };
    // Armor will soften the blow as well, so more must land for the same harm.
    aim.percent = percent as f32 * (1.0 + armor as f32 / ARMOR_TO_HALVE);
    Ok(())
}

fn convert_damage(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    let is_old = hit.source.is_some_and(|it| world.has::<DikuCreature>(it));
    if is_old && hit.kind == "physical" && world.has::<Account>(hit.target) {
        let level = level_of(world, hit.target) as f32;
        let growth = world.get::<Growth>(hit.target).unwrap_or_default().health as f32;
        let there = BASE_HEALTH.0 + class_of(world, hit.target).2 * level;
        let amount = hit.amount * (BASE_HEALTH.1 + growth * level) / there;
        // Damage is whole, and blows of 1 or 2 would otherwise always round the same way.
        hit.amount = amount.floor() + f32::from(world.chance(f64::from(amount.fract())));
    }
    Ok(())
}

/// The same part of a level as there, where each point of damage earned some too.
fn convert_experience(world: &mut World, kill: ExperienceFor) -> Outcome<f64> {
    let Some(DikuCreature { experience, .. }) = world.get(kill.victim) else {
        return world.call_replaced_function(kill);
    };
    let (own, other) = (level_of(world, kill.player), level_of(world, kill.victim));
    let daring = 1.0 + f64::from(other.saturating_sub(own).min(8)) / 8.0;
    let health = world.get::<Health>(kill.victim).map_or(0.0, |it| f64::from(it.max));
    let earned = (f64::from(experience) / 3.0 * daring).min(MOST_EXPERIENCE)
        + (f64::from(other) * health).min(MOST_EXPERIENCE);
    let cost = world.call(LevelCost { level: own })?.unwrap_or(0);
    Ok(earned / old_cost(own) * cost as f64)
}

/// Each further level costs what the last did.
fn extend_levels(world: &mut World, LevelCost { level }: LevelCost) -> Outcome<Option<u64>> {
    let lowest = if level < world.settings::<Options>().highest_level { 1 } else { level };
    for level in (lowest..=level).rev() {
        if let Some(cost) = world.call_replaced_function(LevelCost { level })? {
            return Ok(Some(cost));
        }
    }
    Ok(None)
}

fn withstand_skills(world: &mut World, used: &mut Event<AbilityUsed>) -> Outcome {
    let (user, target, ability) = (used.user, used.target, used.ability);
    let meets = |tag, key| world.has_tag(target, tag) && world.find(key) == Some(ability);
    if meets("no-bash", "classic-rpg:bash") || meets("no-blind", "classic-rpg:blind") {
        return refuse_with(world, Act::new(user, msg!(world, "skill-useless")).target(target));
    }
    if meets("aware", "classic-rpg:backstab")
        && Posture::of(world, target) != Posture::Sleeping
        && !world.has_tag(user, "fighting")
    {
        used.cancel();
        world.call(Act::new(target, msg!(world, "backstab-noticed")).target(user))?;
        world.call(StartFight { attacker: user, defender: target })?;
    }
    Ok(())
}
