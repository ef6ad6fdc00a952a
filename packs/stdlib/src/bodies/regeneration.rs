//! Health and mana coming back. A mark on whoever lacks some lets the system pass over the rest.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Drained, Health, Hurt, Mana, REGENERATION};

pub fn register(pack: &mut Pack) {
    pack.component::<Hurt>();
    pack.component::<Drained>();
    pack.on_change(|world, change| mark(world, change, |it: &Health| it.current < it.max, Hurt))
        .named("mark_the_hurt");
    pack.on_change(|world, change| mark(world, change, |it: &Mana| it.current < it.max, Drained))
        .named("mark_the_drained");
    pack.system(REGENERATION, regenerate).priority(50);
}

fn mark<P: Component, M: Component>(
    world: &mut World,
    change: Change<P>,
    is_low: fn(&P) -> bool,
    mark: M,
) -> Outcome {
    if change.old.as_ref().is_some_and(is_low) == change.new.as_ref().is_some_and(is_low) {
        return Ok(());
    }
    // An earlier observer may have changed it again.
    if world.get(change.entity).as_ref().is_some_and(is_low) {
        return world.insert(change.entity, mark);
    }
    world.remove::<M>(change.entity);
    Ok(())
}

fn regenerate(world: &mut World, tick: Tick) -> Outcome {
    let seconds = tick.seconds();
    world.query_mut::<&mut Health>().with::<Hurt>().without_tag("fighting").for_each(
        |_, health, _| {
            health.current = (health.current + health.regeneration * seconds).min(health.max);
        },
    )?;
    world.query_mut::<&mut Mana>().with::<Drained>().for_each(|_, mana, _| {
        mana.current = (mana.current + mana.regeneration * seconds).min(mana.max);
    })
}
