//! Things: carrying, wearing, examining and using them.

pub mod carrying;
pub mod equipment;
mod escrow;
pub mod examining;
mod giving;
mod junking;
pub mod left_behind;
mod lights;
mod load;
mod money;
mod transfer;
pub mod using;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Belongings, CanCarry, Container, Inventory, Item, Position, Worn};

use crate::places::put;

pub fn register(pack: &mut Pack) {
    pack.component::<Item>();
    pack.component::<Inventory>();
    pack.component::<Container>();
    pack.function(|world, Belongings { entity, item }| Ok(belongings(world, entity, item)));
    pack.function(|world, CanCarry { entity, item }| {
        load::Load::of(world, entity, entity).admit(world, item)
    });
    pack.on_change(empty_former_container);
    carrying::register(pack);
    giving::register(pack);
    equipment::register(pack);
    escrow::register(pack);
    examining::register(pack);
    left_behind::register(pack);
    money::register(pack);
    using::register(pack);
    lights::register(pack);
    junking::register(pack);
}

/// Nobody could take anything out of an item that has ceased to be a container.
fn empty_former_container(world: &mut World, change: Change<Container>) -> Outcome {
    let item = change.entity;
    let is_stuck = change.new.is_none() && world.has::<Item>(item) && !world.has::<Inventory>(item);
    let Some(outside) = world.target::<Position>(item).filter(|_| is_stuck) else { return Ok(()) };
    world.sources::<Position>(item).into_iter().try_for_each(|it| put(world, it, outside))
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
