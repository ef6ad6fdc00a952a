//! Creatures that cast, bite or breathe.

use mudhost_classic_rpg_types::{Fighting, Strike};
use mudhost_diku_types::CastSpell;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health};

use crate::{
    flags::Alignment,
    rules::{creatures::seen_by, is_mortal, level_of, one_in, pick, tried},
};

/// Spells, each with the least level that casts it.
type Spells = [(u32, &'static str)];

pub const BREATHS: [&str; 5] = ["acid", "fire", "frost", "lightning", "poison"];
pub const CLERIC: [(u32, &str); 6] = [
    (0, "blindness"),
    (3, "chill touch"),
    (7, "earthquake"),
    (10, "dispel evil"),
    (12, "curse"),
    (15, "harm"),
];
pub const MAGE: [(u32, &str); 5] = [
    (0, "blindness"),
    (3, "chill touch"),
    (11, "color spray"),
    (13, "energy drain"),
    (15, "fireball"),
];
pub const UNDEAD: [(u32, &str); 6] = [
    (0, "curse"),
    (6, "chill touch"),
    (9, "blindness"),
    (12, "poison"),
    (15, "energy drain"),
    (18, "harm"),
];
const MISSILES: [(u32, &str); 7] = [
    (0, "magic missile"),
    (6, "chill touch"),
    (8, "burning hands"),
    (10, "shocking grasp"),
    (12, "lightning bolt"),
    (14, "color spray"),
    (18, "fireball"),
];
const BLESSINGS: [&str; 5] = ["armor", "bless", "cure blind", "cure light", "remove poison"];
const LAST_NOVICE_LEVEL: u32 = 10;

fn work(world: &mut World, caster: Entity, target: Entity, spell: &str) -> Outcome {
    let (spell, level) = (spell.into(), level_of(world, caster));
    world.call(CastSpell { caster, spell, target: Some(target), level })
}

fn cast(world: &mut World, caster: Entity, target: Entity, spell: &str) -> Outcome {
    world.call(Act::new(caster, msg!(world, "special-casts")).target(target))?;
    work(world, caster, target, spell)
}

fn known(world: &World, caster: Entity, spells: &Spells) -> Vec<&'static str> {
    spells.iter().filter(|it| it.0 <= level_of(world, caster)).map(|it| it.1).collect()
}

pub fn cast_any(world: &mut World, caster: Entity, foe: Entity, spells: &Spells) -> Outcome {
    let known = known(world, caster, spells);
    match pick(world, &known).filter(|_| one_in(world, 4)) {
        Some(spell) => cast(world, caster, foe, spell),
        None => Ok(()),
    }
}

/// Mostly the strongest missile that it knows, and now and then something meaner.
pub fn cast_by_level(world: &mut World, caster: Entity, foe: Entity) -> Outcome {
    let (level, alignment) = (level_of(world, caster), Alignment::of(world, caster));
    let spell = match level {
        14.. if one_in(world, 11) => Some("poison"),
        8.. if one_in(world, 9) => Some("blindness"),
        13.. if alignment.is_evil() && one_in(world, 13) => Some("energy drain"),
        13.. if alignment.is_good() && one_in(world, 13) => Some("dispel evil"),
        _ => known(world, caster, &MISSILES).pop().filter(|_| one_in(world, 5)),
    };
    spell.map_or(Ok(()), |spell| cast(world, caster, foe, spell))
}

pub fn bite(world: &mut World, snake: Entity, foe: Entity) -> Outcome {
    if one_in(world, level_of(world, snake).saturating_add(1)) {
        world.call(Act::new(snake, msg!(world, "special-bites")).target(foe))?;
        work(world, snake, foe, "poison")?;
    }
    Ok(())
}

/// It weakens as the creature does. Gas reaches all who fight it.
pub fn breathe(world: &mut World, attacker: Entity, foe: Entity, kinds: &[&str]) -> Outcome {
    let Some(kind) = pick(world, kinds).filter(|_| one_in(world, 8)) else { return Ok(()) };
    let health = world.get::<Health>(attacker).map_or(0, |it| it.current as i64);
    let mut targets = vec![foe];
    if kind == "poison" {
        targets.extend(world.sources::<Fighting>(attacker).into_iter().filter(|&it| it != foe));
    }
    for target in targets {
        let amount = world.roll(health / 16 + 1..=health / 8 + 1) as f32;
        let text = msg!(world, "special-breathes", kind).into();
        let breath = Strike { attacker, target, amount, kind: kind.into(), text, weapon: None };
        tried(world, |world| world.call(breath).map(drop))?;
    }
    Ok(())
}

pub fn bless_a_novice(world: &mut World, adept: Entity, _: Entity) -> Outcome<bool> {
    let mut novices = seen_by(world, adept);
    novices.retain(|&it| is_mortal(world, it) && level_of(world, it) <= LAST_NOVICE_LEVEL);
    match pick(world, &novices).zip(pick(world, &BLESSINGS)) {
        Some((novice, spell)) => tried(world, |world| cast(world, adept, novice, spell)),
        None => Ok(false),
    }
}
