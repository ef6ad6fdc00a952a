//! Gives a world that 1.0 saved the records that 1.0 did not keep.

use mudhost_pack_api::prelude::*;

use crate::{items::left_behind, places::stock};

/// Set once [`migrate`] has run.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Migrated(bool);

pub fn register(pack: &mut Pack) {
    pack.resource::<Migrated>();
}

pub fn migrate(world: &mut World) -> Outcome {
    if world.resource::<Migrated>().0 {
        return Ok(());
    }
    stock::link_creatures_stock(world)?;
    left_behind::mark_loose_items(world)?;
    world.set_resource(Migrated(true))
}
