//! `%damage%`, `dg_cast` and `dg_affect`.

use mudhost_classic_rpg_types::Level;
use mudhost_diku_types::{Affect, CastSpell, EndAffects};
use mudhost_stdlib_types::{Damage, Heal, Health};

use super::found;
use crate::{
    language::words::{first_word, number, words},
    running::{Done, Run, problem},
};

/// Of the spells of objects and rooms.
const SPELL_LEVEL: u32 = 25;
/// The hours that a builder's affect may last. That is an hour of real time, as for a tree's.
const BUILDERS_HOURS: i64 = 48;
/// A spell lasts longer with its level, and at this one it is within those hours.
const BUILDERS_LEVEL: u32 = 30;

/// tbaMUD leaves a victim alive this far below no health, and its traps count on that.
const STUNNED_DOWN_TO: f32 = -10.0;

/// No armor lessens it, and it starts no fight. Less than nothing heals.
pub fn damage(run: &mut Run, rest: &str) -> Done {
    let ([word, amount], _) = words(rest);
    let (target, amount) = (run.victim(word)?, number(amount) as f32);
    run.check_visitor(target)?;
    if amount < 0.0 {
        return run.call(Heal { target, amount: -amount, source: None }).map(drop);
    }
    let amount = match run.world.get::<Health>(target) {
        Some(Health { current, .. }) if current.ceil() - amount >= STUNNED_DOWN_TO => {
            amount.min(current - 1.0).max(0.0)
        }
        _ => amount,
    };
    run.call(Damage { target, amount, kind: "script".into(), source: None, weapon: None }).map(drop)
}

/// `'SPELL' TARGET`.
pub fn cast(run: &mut Run, rest: &str) -> Done {
    let Some((spell, rest)) = rest.split_once('\'').and_then(|it| it.1.split_once('\'')) else {
        return problem("the spell's name must stand in single quotes");
    };
    let target = match first_word(rest).0 {
        "" => None,
        word => Some(found(run.creature_near(word).or_else(|| run.object_near(word)), word)?),
    };
    run.check_spell(spell, target)?;
    let (caster, spell) = (run.holder, spell.into());
    let level = run.world.get::<Level>(caster).map_or(SPELL_LEVEL, |it| it.level);
    let level = if run.is_builders() { level.min(BUILDERS_LEVEL) } else { level };
    run.call(CastSpell { caster, spell, target, level })
}

/// `TARGET PROPERTY VALUE HOURS`. The value `off` ends all such affects.
pub fn affect(run: &mut Run, rest: &str) -> Done {
    let ([word, property, value, hours], _) = words(rest);
    let (entity, hours) = (found(run.creature_near(word), word)?, number(hours));
    run.check_visitor(entity)?;
    if hours <= 0 {
        return problem("it takes a target, a property, a value and a number of hours");
    }
    if value.eq_ignore_ascii_case("off") {
        return run.call(EndAffects { entity });
    }
    let hours = hours.min(if run.is_builders() { BUILDERS_HOURS } else { i32::MAX.into() }) as u32;
    let value = number(value).clamp(-10_000, 10_000) as i32;
    run.call(Affect { entity, property: property.into(), value, hours })
}
