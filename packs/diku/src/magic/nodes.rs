//! The nodes that spells' trees share.

use mudhost_classic_rpg_types::{InGroup, PetOf};
use mudhost_pack_api::{ToMessageValue, prelude::*};
use mudhost_stdlib_types::{Act, Damage, Health, Player, Position, RoomOf, TimedEffect, Zone};

use crate::attributes::{self, level_of};

/// Rolls damage, halves it for a saving throw, and tells the room.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct SpellDamage {
    /// Who or what casts it.
    caster: Entity,
    /// On whom.
    target: Entity,
    /// How many dice.
    #[data(max = 100)]
    dice: u32,
    /// How many sides each has.
    #[data(min = 1)]
    sides: u32,
    /// What is added.
    #[data(default, min = 0)]
    plus: f32,
    /// The type of damage.
    kind: String,
    /// As for `act`, with the target as the actor.
    text: String,
}

/// Succeeds, and tells the room, if somebody makes their saving throw against a spell.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct ResistsSpell {
    /// Who or what casts it.
    caster: Entity,
    /// On whom.
    target: Entity,
    /// The tag of those who always do.
    #[data(default)]
    immune: String,
}

/// Lists a caster, and those of their group and its pets who are in the room.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, reads_only, yields)]
struct SpellAllies {
    /// Who.
    caster: Entity,
}

/// Lists whom a spell on a whole room strikes: creatures if a character casts it, and otherwise
/// characters and their pets.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, reads_only, yields)]
struct SpellEnemies {
    /// Who or what casts it.
    caster: Entity,
}

/// Gives a zone the climate `climate:arid` for a time. Fails in a game that lacks it.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct DryWeather {
    /// Anything in the zone.
    at: Entity,
    /// For how long.
    seconds: Duration,
}

pub fn register(pack: &mut Pack) {
    pack.function(damage);
    pack.function(|world, ResistsSpell { caster, target, immune }| {
        let is_immune = !immune.is_empty() && world.has_tag(target, &immune);
        if !is_immune && !saves(world, caster, target)? {
            return fail();
        }
        world.call(Act::new(target, msg!(world, "cast-resisted")))
    });
    pack.function(|world, SpellAllies { caster }| {
        let mut allies = living_near(world, caster)?;
        allies.retain(|&it| is_ally(world, caster, it));
        Ok(allies)
    });
    pack.function(|world, SpellEnemies { caster }| {
        let plays = |world: &World, it| world.has::<Player>(side_of(world, it));
        let mut enemies = living_near(world, caster)?;
        enemies.retain(|&it| plays(world, it) != plays(world, caster));
        Ok(enemies)
    });
    pack.function(|world, DryWeather { at, seconds }| {
        let room = world.call(RoomOf { entity: at })?;
        let Some((target, template)) = Zone::of_room(world, room).zip(world.find("climate:arid"))
        else {
            return fail();
        };
        world.call(TimedEffect { target, template, seconds, source: None })
    });
}

fn living_near(world: &mut World, entity: Entity) -> Outcome<Vec<Entity>> {
    let room = world.call(RoomOf { entity })?;
    Ok(world.query::<&Health>().sources::<Position>(room).entities())
}

fn side_of(world: &World, entity: Entity) -> Entity {
    world.target::<PetOf>(entity).unwrap_or(entity)
}

pub fn is_ally(world: &mut World, one: Entity, other: Entity) -> bool {
    let (entity, other) = (side_of(world, one), side_of(world, other));
    entity == other || world.call(InGroup { entity, with: Some(other) }).is_ok()
}

/// Nobody resists what they drink.
pub fn saves(world: &mut World, caster: Entity, target: Entity) -> Outcome<bool> {
    let by_level = 13 + 2 * i64::from(level_of(world, target));
    let percent = (by_level - attributes::get(world, target, "saving_spell")?).clamp(1, 90);
    Ok(caster != target && world.roll(1..=100) <= percent)
}

fn damage(world: &mut World, spell: SpellDamage) -> Outcome {
    let SpellDamage { caster, target, dice, sides, plus, kind, text } = spell;
    let rolled = (0..dice).map(|_| world.roll(1..=sides.into())).sum::<i64>() as f32 + plus;
    let amount = if saves(world, caster, target)? { rolled / 2.0 } else { rolled };
    let dealt = world.call(Damage { target, amount, kind, source: Some(caster), weapon: None })?;
    let amount = [("amount", dealt.ceil().to_message_value())];
    let told = format!(
        "{text} {}",
        world.translate("classic-rpg:blow-dealt", &amount).unwrap_or_default()
    );
    let act = Act::new(target, text).to_actor(Text::new().styled(Color::Red, &told));
    world.call(if caster == target { act } else { act.target(caster).to_target(told) })
}
