//! Which triggers a thing holds.

use mudhost_pack_api::prelude::*;

use crate::{data::DgAttached, running::waiting};

pub fn attached(world: &World, holder: Entity) -> Vec<Entity> {
    world.get::<DgAttached>(holder).unwrap_or_default().triggers
}

pub fn attach(world: &mut World, holder: Entity, trigger: Entity) -> Outcome {
    let mut triggers = attached(world, holder);
    if !triggers.contains(&trigger) {
        triggers.push(trigger);
    }
    world.insert(holder, DgAttached { triggers })
}

/// It ends the trigger's run too.
pub fn detach(world: &mut World, holder: Entity, trigger: Entity) -> Outcome {
    let mut triggers = attached(world, holder);
    triggers.retain(|&it| it != trigger);
    world.insert(holder, DgAttached { triggers })?;
    waiting::forget(world, holder, trigger)
}
