//! The coins that players have bid. They are a value of the character, as the purse is, so that
//! `@restore` takes the two back together.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Pay};

use crate::lots::{Lot, send_news};

#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved)]
struct Stakes {
    /// By the number of each lot.
    #[data(coins)]
    lots: BTreeMap<u64, Stake>,
}

#[derive(Data, Serialize, Deserialize)]
struct Stake {
    coins: u64,
    /// By the wall clock.
    time: Duration,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Stakes>();
    pack.on(follow_restore);
}

/// For when the pack starts, as a character may have been restored while it was not running.
pub fn refund_all_beaten(world: &mut World) -> Outcome {
    let bidders = world.query::<&Stakes>().in_every_world().entities();
    bidders.into_iter().try_for_each(|bidder| refund_beaten(world, bidder))
}

pub fn of(world: &World, bidder: Entity, lot: u64) -> Option<u64> {
    Some(world.get::<Stakes>(bidder)?.lots.get(&lot)?.coins)
}

pub fn pay_in(world: &mut World, bidder: Entity, lot: u64, coins: u64) -> Outcome {
    world.call(Pay::by(bidder, coins))?;
    let mut stakes: Stakes = world.get(bidder).unwrap_or_default();
    stakes.lots.insert(lot, Stake { coins, time: world.unix_time() });
    world.insert(bidder, stakes)
}

/// `to` is the seller, or for a refund the bidder.
pub fn pay_out(world: &mut World, bidder: Entity, lot: u64, to: Entity) -> Outcome {
    let stake = world.update(bidder, |stakes: &mut Stakes| stakes.lots.remove(&lot))?;
    world.call(Pay::to(to, stake.map_or(0, |it| it.coins)))
}

fn follow_restore(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    // A restore to before the game had this pack leaves its values alone, but refills the purse.
    if restored.is_whole && world.has::<Stakes>(restored.player) {
        let is_earlier = |stake: &Stake| stake.time <= restored.as_of;
        world.update(restored.player, |it: &mut Stakes| it.lots.retain(|_, it| is_earlier(it)))?;
    }
    refund_beaten(world, restored.player)
}

fn refund_beaten(world: &mut World, bidder: Entity) -> Outcome {
    for (number, Stake { coins, .. }) in world.get::<Stakes>(bidder).unwrap_or_default().lots {
        let lots = world.query::<&Lot>().in_every_world();
        if lots.find(|_, lot| lot.number == number && lot.bidder == Some(bidder)).is_none() {
            pay_out(world, bidder, number, bidder)?;
            let news = msg!(world, "bid-over", number, coins = Coins(coins).text(world));
            send_news(world, bidder, news)?;
        }
    }
    Ok(())
}
