//! Fighting, for those who are not on their feet.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ChangingPosture, Posture, SetPosture};

use super::opponent;
use crate::rules::numbers;

/// `data/fights.toml` says what it is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct PostureRules {
    easier_percent: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<PostureRules>();
    pack.on(keep_fighters_up).reads_only();
}

/// Sitting is let through, so that a tree can knock somebody down.
fn keep_fighters_up(world: &mut World, change: &mut Event<ChangingPosture>) -> Outcome {
    let lies_down = matches!(change.to, Posture::Resting | Posture::Sleeping);
    match opponent(world, change.entity) {
        Some(_) if lies_down => refuse(msg!(world, "not-in-a-fight")),
        _ => Ok(()),
    }
}

pub fn is_asleep(world: &World, entity: Entity) -> bool {
    Posture::of(world, entity) == Posture::Sleeping
}

/// What is added to the chance of a blow at somebody.
pub fn exposure(world: &World, defender: Entity) -> f32 {
    match Posture::of(world, defender) {
        Posture::Standing => 0.0,
        _ => numbers::<PostureRules>(world, "fight-rules").easier_percent,
    }
}

/// True if they were down, and are up now. A handler, as of a spell of sleep, may keep them down.
fn raise(world: &mut World, entity: Entity, posture: Posture, deed: Text) -> Outcome<bool> {
    crate::tried(world, |world| {
        world.call(SetPosture { entity, posture })?;
        crate::holds(Posture::of(world, entity) == posture)?;
        world.call(Act::new(entity, deed))
    })
}

pub fn wake(world: &mut World, entity: Entity) -> Outcome {
    if is_asleep(world, entity) {
        raise(world, entity, Posture::Sitting, msg!(world, "fight-wake"))?;
    }
    Ok(())
}

/// True if they were down, so that their turn is spent.
pub fn get_up(world: &mut World, entity: Entity) -> Outcome<bool> {
    if Posture::of(world, entity) == Posture::Standing {
        return Ok(false);
    }
    raise(world, entity, Posture::Standing, msg!(world, "fight-get-up")).map(|_| true)
}
