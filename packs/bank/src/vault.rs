//! Where deposits are kept.
//!
//! A vault is a part of its owner, so `@restore` counts what is in it as belongings, and no builder's
//! tree can reach in. It is made only of tags and other packs' types, so that `@purge bank` leaves
//! it whole for the pack's return.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Position, Purse};

use crate::coins::Savings;

const VAULT: &str = "bank-vault";
/// On a character who has had savings.
const CUSTOMER: &str = "bank-customer";

pub fn register(pack: &mut Pack) {
    pack.on_change(|world, change: Change<Savings>| keep_coins(world, change.entity));
    pack.on_load(|world, load| if load == Load::Install { recover_savings(world) } else { Ok(()) });
    pack.on(forget_later_savings);
    pack.on(destroy_deposits);
}

/// There is a second where `@restore` has brought back a deleted character's.
fn vaults(world: &World, owner: Entity) -> Vec<Entity> {
    world.query::<()>().sources::<PartOf>(owner).with_tag(VAULT).entities()
}

/// Somebody's vault, which is made if they have none.
pub fn open(world: &mut World, owner: Entity) -> Outcome<Entity> {
    if let Some(&vault) = vaults(world, owner).first() {
        return Ok(vault);
    }
    let name = msg!(world, "vault-name").into();
    let vault = world.spawn(Description { name, ..Description::default() })?;
    world.tag(vault, VAULT)?;
    world.link(vault, PartOf, owner).map(|()| vault)
}

pub fn stored(world: &World, owner: Entity) -> Vec<Entity> {
    vaults(world, owner).into_iter().flat_map(|vault| world.sources::<Position>(vault)).collect()
}

/// Each thing comes before what is inside it.
pub fn with_contents(world: &World, mut things: Vec<Entity>) -> Vec<Entity> {
    let mut next = 0;
    while let Some(&thing) = things.get(next) {
        things.extend(world.sources::<Position>(thing));
        next += 1;
    }
    things
}

/// Makes the purse of a vault follow its owner's savings, whatever changes those.
fn keep_coins(world: &mut World, owner: Entity) -> Outcome {
    for vault in vaults(world, owner) {
        world.remove::<Purse>(vault);
    }
    let Some(Savings { coins }) = world.get(owner) else { return Ok(()) };
    let vault = open(world, owner)?;
    world.insert(vault, Purse { coins })?;
    world.tag(owner, CUSTOMER)
}

fn recover_savings(world: &mut World) -> Outcome {
    for (vault, Purse { coins }) in world.query::<&Purse>().with_tag(VAULT).in_every_world() {
        if let Some(owner) = world.target::<PartOf>(vault).filter(|&it| world.has::<Account>(it)) {
            world.insert(owner, Savings { coins })?;
        }
    }
    Ok(())
}

/// A restore leaves alone a type that its moment lacked, but takes away a later tag. The savings must
/// go too, since the purse is as it was before they were deposited.
fn forget_later_savings(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    if restored.is_whole && !world.has_tag(restored.player, CUSTOMER) {
        world.remove::<Savings>(restored.player);
    }
    // A vault that is made again has the coins of its moment.
    keep_coins(world, restored.player)
}

/// They go with their owner, as what is carried does. Otherwise they would fall out of the vault.
fn destroy_deposits(world: &mut World, deleted: &mut Event<CharacterDeleted>) -> Outcome {
    let things = with_contents(world, stored(world, deleted.player));
    things.into_iter().rev().try_for_each(|thing| world.destroy(thing))
}
