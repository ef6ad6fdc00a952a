//! Health and mana coming back. A mark on whoever lacks some lets the system pass over the rest.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Drained, Health, Hurt, Mana, Posture, REGENERATION};

#[derive(Settings, Serialize, Deserialize)]
#[data(yields)]
struct Recovery {
    /// How many times as fast health and mana come back to somebody who sits.
    #[data(default = 1.5, min = 1)]
    sitting_regeneration: f32,
    /// The same, for somebody who rests.
    #[data(default = 2.0, min = 1)]
    resting_regeneration: f32,
    /// The same, for a sleeper.
    #[data(default = 3.0, min = 1)]
    sleeping_regeneration: f32,
}

pub fn register(pack: &mut Pack) {
    pack.settings::<Recovery>();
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
    })?;
    reward_rest(world, seconds)
}

/// Apart from the rest, which stays one plain pass over any number of creatures.
fn reward_rest(world: &mut World, seconds: f32) -> Outcome {
    let extra = |world: &World, posture| {
        let recovery = world.settings::<Recovery>();
        let factor = match posture {
            Posture::Standing => 1.0,
            Posture::Sitting => recovery.sitting_regeneration,
            Posture::Resting => recovery.resting_regeneration,
            Posture::Sleeping => recovery.sleeping_regeneration,
        };
        (factor - 1.0) * seconds
    };
    let hurt = world.query::<(&Posture, &Health)>().with::<Hurt>().without_tag("fighting");
    for (entity, (posture, health)) in hurt {
        let current = health.current + health.regeneration * extra(world, posture);
        world.insert(entity, Health { current: current.min(health.max), ..health })?;
    }
    for (entity, (posture, mana)) in world.query::<(&Posture, &Mana)>().with::<Drained>() {
        let current = mana.current + mana.regeneration * extra(world, posture);
        world.insert(entity, Mana { current: current.min(mana.max), ..mana })?;
    }
    Ok(())
}
