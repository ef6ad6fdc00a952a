use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Damage, DamageDealt, Died, Heal, Health, Hurt};

use crate::names::subject;

pub fn register(pack: &mut Pack) {
    pack.component::<Health>();
    pack.component::<Hurt>();
    pack.event::<DamageDealt>();
    pack.event::<Died>();
    pack.function(heal);
    pack.function(damage);
    pack.on(spare_the_invulnerable).priority(Priority::Highest).reads_only();
    pack.on_change(mark_the_hurt);
    pack.system("regeneration", regenerate).priority(50);
    pack.command("score", score).alias("health").help("Shows how you are.");
}

fn heal(world: &mut World, Heal { target, amount }: Heal) -> Outcome<f32> {
    let Some(health) = world.get::<Health>(target) else { return fail() };
    let current = (health.current + amount).min(health.max);
    world.insert(target, Health { current, ..health })?;
    Ok(current - health.current)
}

fn damage(world: &mut World, Damage { target, amount, kind, source }: Damage) -> Outcome<f32> {
    if !world.has::<Health>(target) {
        return fail();
    }
    let dealt = world.emit(DamageDealt { source, target, amount, kind })?;
    // Handlers may have spared the target, or turned the blow on another.
    let Some((health, dealt)) = dealt.and_then(|it| Some((world.get::<Health>(it.target)?, it)))
    else {
        return Ok(0.0);
    };
    let taken = dealt.amount.min(health.current);
    world.insert(dealt.target, Health { current: health.current - taken, ..health })?;
    if taken > 0.0 && taken == health.current {
        world.emit(Died { victim: dealt.target, killer: dealt.source })?;
    }
    Ok(taken)
}

fn spare_the_invulnerable(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    if world.has_tag(hit.target, "invulnerable") {
        hit.cancel();
    }
    Ok(())
}

fn is_hurt(health: &Health) -> bool {
    health.current < health.max
}

/// The mark is what lets regeneration pass over everybody who is well.
fn mark_the_hurt(world: &mut World, change: Change<Health>) -> Outcome {
    if change.old.as_ref().is_some_and(is_hurt) == change.new.as_ref().is_some_and(is_hurt) {
        return Ok(());
    }
    // An earlier observer may have changed it again.
    if world.get(change.entity).as_ref().is_some_and(is_hurt) {
        return world.insert(change.entity, Hurt);
    }
    world.remove::<Hurt>(change.entity);
    Ok(())
}

fn regenerate(world: &mut World, tick: Tick) -> Outcome {
    let seconds = tick.seconds();
    world.query_mut::<&mut Health>().with::<Hurt>().for_each(|_, health, _| {
        health.current = (health.current + health.regeneration * seconds).min(health.max);
    })
}

fn score(world: &mut World, call: &Call) -> Outcome {
    let health = world.get::<Health>(call.actor).or_refuse("You have no body.")?;
    let color = if health.current < health.max / 3.0 { Color::Red } else { Color::Green };
    // Rounded down, so that full health is shown only when it is so.
    let shown = format!("{}/{}", health.current.floor(), health.max.floor());
    let text = Text::from(format!("{}\nHealth: ", subject(world, call.actor))).styled(color, shown);
    world.tell(call.actor, text);
    Ok(())
}
