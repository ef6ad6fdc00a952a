//! Tuppence, of small change: rewards craft and loot, tilts prices and escapes, and forbids heavy
//! gear.

use mudhost_classic_rpg_types::{Crafted, Fleeing, Killed, Pricing};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, ItemEquipped, Purse};

use crate::faith::{reward, terms};

#[derive(Component, Serialize, Deserialize)]
struct Tuppence {
    favor_per_windfall: u32,
    /// The share by which prices move the follower's way.
    #[data(min = 0, max = 0.5)]
    haggle: f64,
    /// The most that anything worn may weigh.
    heaviest: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Tuppence>();
    pack.on(reward_craft).reads_only();
    pack.on(reward_loot).reads_only();
    pack.on(haggle);
    pack.on(open_the_way);
    pack.on(forbid_heavy_gear).reads_only();
}

fn reward_windfall(world: &mut World, player: Entity) -> Outcome {
    let Some(tuppence) = terms::<Tuppence>(world, player) else { return Ok(()) };
    reward(world, player, tuppence.favor_per_windfall, msg!(world, "tuppence-approves"))
}

fn reward_craft(world: &mut World, crafted: &mut Event<Crafted>) -> Outcome {
    reward_windfall(world, crafted.player)
}

fn reward_loot(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    match world.get::<Purse>(killed.victim) {
        Some(Purse { coins: 1.. }) => reward_windfall(world, killed.player),
        _ => Ok(()),
    }
}

fn haggle(world: &mut World, pricing: &mut Event<Pricing>) -> Outcome {
    if let Some(Tuppence { haggle, .. }) = terms(world, pricing.customer) {
        pricing.price *= if pricing.buying { 1.0 - haggle } else { 1.0 + haggle };
    }
    Ok(())
}

fn open_the_way(world: &mut World, fleeing: &mut Event<Fleeing>) -> Outcome {
    if terms::<Tuppence>(world, fleeing.entity).is_some() {
        fleeing.percent = 100.0;
    }
    Ok(())
}

fn forbid_heavy_gear(world: &mut World, equipped: &mut Event<ItemEquipped>) -> Outcome {
    match (terms::<Tuppence>(world, equipped.actor), world.get::<Item>(equipped.item)) {
        (Some(tuppence), Some(item)) if item.weight > tuppence.heaviest => {
            refuse(msg!(world, "tuppence-forbids"))
        }
        _ => Ok(()),
    }
}
