//! Standing, sitting, resting and sleeping.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ChangingPosture, Posture, SetPosture};

pub fn register(pack: &mut Pack) {
    pack.component::<Posture>();
    pack.event::<ChangingPosture>();
    pack.function(|world, SetPosture { entity, posture }| change(world, entity, posture).map(drop));
}

/// False if a handler has kept them as they were.
fn change(world: &mut World, entity: Entity, to: Posture) -> Outcome<bool> {
    crate::holds(world.exists(entity))?;
    let from = Posture::of(world, entity);
    if from != to && world.emit(ChangingPosture { entity, from, to })?.is_none() {
        return Ok(false);
    }
    world.remove::<Posture>(entity);
    if Posture::of(world, entity) != to {
        world.insert(entity, to)?;
    }
    Ok(true)
}
