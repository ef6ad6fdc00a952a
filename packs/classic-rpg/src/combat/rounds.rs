//! Each fighter's blow, once a round.

use mudhost_classic_rpg_types::{Aiming, Attacked, Strike};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health, Rate, Rating};

use super::{
    absence::has_breather, death, heavy_blows, is_alive, leaving::find_next_foe, opponent,
    postures, together, wimpy,
};
use crate::{
    characters::levels::level_of,
    rules::{Rules, is_due, rules},
    telling::about,
    tried,
};

pub const COMBAT: System = System::new("combat");
const OPENING_BLOW: &str = "classic-rpg:opening-blow";

/// What one fighter can expect of a blow at another.
pub struct Odds {
    pub percent: f32,
    pub least: u32,
    pub most: u32,
}

pub fn register(pack: &mut Pack) {
    pack.event::<Aiming>();
    pack.event::<Attacked>();
    pack.system(COMBAT, fight_round).priority(20);
}

pub fn odds(
    world: &World,
    rules: &Rules,
    attacker: (Entity, &Rating),
    defender: (Entity, &Rating),
) -> Odds {
    let skill = |(who, rating): (Entity, &Rating)| {
        rating.stats.agility as f32 + level_of(world, who) as f32
    };
    let edge = skill(attacker) + attacker.1.combat.accuracy as f32 - skill(defender);
    let (might, combat) = (attacker.1.stats.strength.saturating_sub(10) / 2, &attacker.1.combat);
    Odds {
        percent: (rules.hit_percent + edge * rules.percent_per_point).clamp(10.0, 95.0),
        least: combat.min.saturating_add_signed(might).max(combat.max.min(1)),
        most: combat.max.saturating_add_signed(might).max(combat.max.min(1)),
    }
}

/// It takes the place of the first round's, so that running out and in again gains nothing.
pub fn open_with_a_blow(world: &mut World, attacker: Entity) -> Outcome {
    let rules = rules(world)?;
    take_turn(world, &rules, attacker)?;
    if world.exists(attacker) { give_up_a_blow(world, attacker) } else { Ok(()) }
}

pub fn give_up_a_blow(world: &mut World, fighter: Entity) -> Outcome {
    world.start_cooldown(fighter, OPENING_BLOW, rules(world)?.round)
}

fn fight_round(world: &mut World, tick: Tick) -> Outcome {
    let fighters = world.query::<()>().with_tag("fighting").entities();
    if fighters.is_empty() {
        return Ok(());
    }
    let rules = rules(world)?;
    if is_due(world, &tick, rules.round) {
        for &fighter in &fighters {
            if world.work_for(fighter) {
                world.isolate(|world| take_turn(world, &rules, fighter));
            }
        }
        for fighter in fighters {
            if world.work_for(fighter) {
                world.isolate(|world| {
                    tell_standing(world, fighter).and_then(|()| wimpy::lose_nerve(world, fighter))
                });
            }
        }
    }
    Ok(())
}

fn take_turn(world: &mut World, rules: &Rules, attacker: Entity) -> Outcome {
    let Some(defender) = opponent(world, attacker) else { return Ok(()) };
    if !is_alive(world, defender) || !together(world, attacker, defender) {
        return find_next_foe(world, attacker, defender);
    }
    if !is_alive(world, attacker) || !world.cooldown(attacker, OPENING_BLOW).is_zero() {
        return Ok(());
    }
    if has_breather(world, attacker) || has_breather(world, defender) {
        return Ok(());
    }
    if world.has_tag(attacker, "stunned") {
        heavy_blows::stop_if_stunned(world, attacker)?;
        return world.call(Act::new(attacker, msg!(world, "blow-dazed")));
    }
    if postures::get_up(world, attacker)? {
        return Ok(());
    }
    if heavy_blows::take_turn(world, attacker, defender)? {
        return death::settle(world);
    }
    let (own, other) =
        (world.call(Rate { entity: attacker })?, world.call(Rate { entity: defender })?);
    let Odds { percent, least, most } = odds(world, rules, (attacker, &own), (defender, &other));
    if most == 0 {
        return Ok(());
    }
    let percent = percent + postures::exposure(world, defender);
    let percent = world.emit(Aiming { attacker, defender, percent })?.map_or(0.0, |it| it.percent);
    let hit = world.chance(f64::from(percent.clamp(0.0, 100.0)) / 100.0);
    if hit {
        let is_critical = world.chance(f64::from(rules.critical_percent) / 100.0);
        let times = if is_critical { 2 } else { 1 };
        let amount = (world.roll(least.into()..=most.into()) * times) as f32;
        let text = msg!(world, "blow", verb = own.combat.verb, is_critical);
        let blow = Strike {
            attacker,
            target: defender,
            amount,
            kind: own.combat.kind,
            text: text.into(),
            weapon: own.weapon,
        };
        tried(world, |world| world.call(blow).map(drop))?;
    } else {
        world.call(Act::new(attacker, msg!(world, "blow-miss")).target(defender))?;
    }
    if is_alive(world, defender) && together(world, attacker, defender) {
        world.emit(Attacked { attacker, defender, hit })?;
    }
    death::settle(world)
}

/// A plain prompt shows no health, and this is when it matters.
pub fn tell_standing(world: &mut World, fighter: Entity) -> Outcome {
    let Some(foe) = opponent(world, fighter).filter(|_| world.has::<InPlay>(fighter)) else {
        return Ok(());
    };
    let (Some(own), Some(other)) = (world.get::<Health>(fighter), world.get::<Health>(foe)) else {
        return Ok(());
    };
    let is_low = own.current < own.max / 4.0;
    let foe = about(world, fighter, msg!(world, "fight-foe"), foe)?;
    let percent = (other.current / other.max * 100.0).ceil();
    let (health, most) = (own.current.floor().max(1.0), own.max.floor());
    let line = msg!(world, "fight-standing", health, most, foe, percent, is_low);
    world.tell(fighter, line.in_style(if is_low { Color::Red } else { Color::Cyan }));
    Ok(())
}
