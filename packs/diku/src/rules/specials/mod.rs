//! Special procedures: what an old server's code made some creatures and rooms do.

mod casters;
mod guards;
mod townsfolk;

use mudhost_classic_rpg_types::{Attacked, PetOf};
use mudhost_pack_api::prelude::*;

use crate::flags::SpecialProcedure;

/// What a creature does in its turn, given its room. True if that spends the turn.
type Idle = fn(&mut World, Entity, Entity) -> Outcome<bool>;
/// What a creature does after each blow, given its foe.
type InFight = fn(&mut World, Entity, Entity) -> Outcome;

const IDLE: [(&str, Idle); 11] = [
    ("cast_adept", casters::bless_a_novice),
    ("cityguard", guards::keep_the_peace),
    ("executioner", guards::punish),
    ("fido", townsfolk::eat_a_corpse),
    ("guard", guards::keep_the_peace),
    ("janitor", townsfolk::tidy),
    ("ogre_member", |world, it, _| guards::feud(world, it, "troll_member")),
    ("patrolman", guards::break_up_fights),
    ("puff", townsfolk::muse),
    ("thief", townsfolk::pick_a_pocket),
    ("troll_member", |world, it, _| guards::feud(world, it, "ogre_member")),
];
const IN_FIGHT: [(&str, InFight); 14] = [
    ("breath_acid", |world, it, foe| casters::breathe(world, it, foe, &["acid"])),
    ("breath_any", |world, it, foe| casters::breathe(world, it, foe, &casters::BREATHS)),
    ("breath_fire", |world, it, foe| casters::breathe(world, it, foe, &["fire"])),
    ("breath_frost", |world, it, foe| casters::breathe(world, it, foe, &["frost"])),
    ("breath_gas", |world, it, foe| casters::breathe(world, it, foe, &["poison"])),
    ("breath_lightning", |world, it, foe| casters::breathe(world, it, foe, &["lightning"])),
    ("cast_cleric", |world, it, foe| casters::cast_any(world, it, foe, &casters::CLERIC)),
    ("cast_judge", |world, it, foe| casters::cast_any(world, it, foe, &[(0, "fireball")])),
    ("cast_mage", |world, it, foe| casters::cast_any(world, it, foe, &casters::MAGE)),
    ("cast_undead", |world, it, foe| casters::cast_any(world, it, foe, &casters::UNDEAD)),
    ("magic_user", casters::cast_by_level),
    ("nasty", townsfolk::slash_a_purse),
    ("poison", casters::bite),
    ("snake", casters::bite),
];
/// Those that a handler sees to, or another component that the importer writes.
const OTHERS: [&str; 9] = [
    "bank",
    "cryogenicist",
    "dump",
    "gen_board",
    "guild",
    "guild_guard",
    "pet_shops",
    "postmaster",
    "receptionist",
];

pub fn register(pack: &mut Pack) {
    guards::register(pack);
    townsfolk::register(pack);
    pack.on(fight_specially).reads_only();
    pack.on(check_special);
}

pub fn is_special(world: &World, entity: Entity, name: &str) -> bool {
    world.get::<SpecialProcedure>(entity).is_some_and(|it| it.name == name)
}

fn procedure<T: Copy>(world: &World, entity: Entity, among: &[(&str, T)]) -> Option<T> {
    let SpecialProcedure { name } = world.get(entity)?;
    among.iter().find(|it| it.0 == name).map(|it| it.1)
}

pub fn take_turn(world: &mut World, creature: Entity, room: Entity) -> Outcome<bool> {
    procedure(world, creature, &IDLE).map_or(Ok(false), |act| act(world, creature, room))
}

fn fight_specially(world: &mut World, blow: &mut Event<Attacked>) -> Outcome {
    let (creature, foe) = (blow.attacker, blow.defender);
    match procedure(world, creature, &IN_FIGHT) {
        Some(act) if world.target::<PetOf>(creature).is_none() => {
            super::tried(world, |world| act(world, creature, foe)).map(drop)
        }
        _ => Ok(()),
    }
}

fn check_special(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    if checked.component == "diku:SpecialProcedure"
        && let Some(SpecialProcedure { name }) = world.get(checked.entity)
    {
        let known = IDLE.map(|it| it.0).into_iter().chain(IN_FIGHT.map(|it| it.0)).chain(OTHERS);
        let known: Vec<_> = known.collect();
        if !known.contains(&name.as_str()) {
            let known = known.join(", ");
            checked.problems.push(format!("{name:?} is no special procedure; these are: {known}"));
        }
    }
    Ok(())
}
