//! Harm and healing.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Damage, DamageDealt, Died, Heal, Healing, Health, Mana};

use super::postures;

/// Gives back mana, up to the maximum. Fails for something that has none.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = f32, safe)]
struct RestoreMana {
    /// Whose.
    target: Entity,
    /// By how much at most. The result is by how much in fact.
    #[data(min = 0)]
    amount: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Health>();
    pack.component::<Mana>();
    pack.event::<DamageDealt>();
    pack.event::<Healing>();
    pack.event::<Died>();
    pack.function(heal);
    pack.function(damage);
    pack.function(restore_mana);
    pack.on(spare_the_invulnerable).priority(Priority::Highest).reads_only();
}

fn heal(world: &mut World, Heal { target, amount, source }: Heal) -> Outcome<f32> {
    crate::holds(world.has::<Health>(target))?;
    let healing = world.emit(Healing { source, target, amount })?;
    let Some((health, healing)) =
        healing.and_then(|it| Some((world.get::<Health>(it.target)?, it)))
    else {
        return Ok(0.0);
    };
    let current = (health.current + healing.amount).min(health.max);
    world.insert(healing.target, Health { current, ..health })?;
    Ok(current - health.current)
}

fn damage(world: &mut World, damage: Damage) -> Outcome<f32> {
    let Damage { target, amount, kind, source, weapon } = damage;
    crate::holds(world.has::<Health>(target))?;
    let dealt = world.emit(DamageDealt { source, target, amount, kind, weapon })?;
    // Handlers may have spared the target, or turned the blow on another.
    let Some((health, dealt)) = dealt.and_then(|it| Some((world.get::<Health>(it.target)?, it)))
    else {
        return Ok(0.0);
    };
    let taken = dealt.amount.min(health.current);
    world.insert(dealt.target, Health { current: health.current - taken, ..health })?;
    if taken > 0.0 && taken == health.current {
        world.emit(Died { victim: dealt.target, killer: dealt.source })?;
    } else if taken > 0.0 && postures::is_asleep(world, dealt.target) {
        postures::startle(world, dealt.target)?;
    }
    Ok(taken)
}

fn restore_mana(world: &mut World, RestoreMana { target, amount }: RestoreMana) -> Outcome<f32> {
    let Some(mana) = world.get::<Mana>(target) else { return fail() };
    let current = (mana.current + amount).min(mana.max);
    world.insert(target, Mana { current, ..mana })?;
    Ok(current - mana.current)
}

fn spare_the_invulnerable(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    if world.has_tag(hit.target, "invulnerable") {
        hit.cancel();
    }
    Ok(())
}
