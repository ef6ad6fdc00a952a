//! Things: carrying, wearing, examining and using them.

mod carrying;
pub mod equipment;
pub mod examining;
pub mod left_behind;
mod load;
mod money;
mod transfer;
mod using;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Belongings, CanCarry, Container, Inventory, Item, Position, Worn};

pub use money::coins;

pub fn register(pack: &mut Pack) {
    pack.component::<Item>();
    pack.component::<Inventory>();
    pack.component::<Container>();
    pack.function(|world, Belongings { entity, item }| Ok(belongings(world, entity, item)));
    pack.function(|world, CanCarry { entity, item }| {
        load::Load::of(world, entity, entity).admit(world, item)
    });
    carrying::register(pack);
    equipment::register(pack);
    examining::register(pack);
    left_behind::register(pack);
    money::register(pack);
    using::register(pack);
}

/// Everything inside something, however deep, the outermost first.
pub fn all_inside(world: &World, holder: Entity) -> Vec<Entity> {
    let (mut all, mut next) = (world.sources::<Position>(holder), 0);
    while let Some(&thing) = all.get(next) {
        all.extend(world.sources::<Position>(thing));
        next += 1;
    }
    all
}

pub fn belongings(world: &World, owner: Entity, kind: Entity) -> Vec<Entity> {
    let mut all = all_inside(world, owner);
    all.retain(|&held| held == kind || world.is_a(held, kind));
    all
}

/// What somebody carries and does not wear.
pub fn in_hand(world: &World, carrier: Entity) -> Vec<Entity> {
    let mut carried = world.sources::<Position>(carrier);
    carried.retain(|&item| !world.has::<Worn>(item));
    carried
}
