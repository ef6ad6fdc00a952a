//! `@purge auction` deletes this pack's types. So each lot also says who is owed what in a tag and in
//! `stdlib`'s types, and the pack gives that back when it returns.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Deliver, LeftBy, Pay, Position, Purse};

use crate::lots::{self, send_news};

const LOT: &str = "auction-lot";

pub fn note_item(world: &mut World, lot: Entity, item: Entity, seller: Entity) -> Outcome {
    world.tag(lot, LOT)?;
    world.insert(item, LeftBy { character: Some(seller) })
}

pub fn note_bid(world: &mut World, lot: Entity, bid: Option<(Entity, u64)>) -> Outcome {
    let (character, coins) = bid.unzip();
    world.insert(lot, (LeftBy { character }, Purse { coins: coins.unwrap_or(0) }))
}

pub fn note_all_bids(world: &mut World) -> Outcome {
    lots::all(world).into_iter().try_for_each(|open| note_bid(world, open.entity, open.bid))
}

pub fn give_all_back(world: &mut World) -> Outcome {
    let news = msg!(world, "cleared");
    for (lot, bid) in world.query::<(Option<&LeftBy>, Option<&Purse>)>().with_tag(LOT) {
        if let (Some(LeftBy { character: Some(bidder) }), Some(Purse { coins })) = bid {
            world.call(Pay::to(bidder, coins))?;
            send_news(world, bidder, news.clone())?;
        }
        for (item, left) in world.query::<&LeftBy>().sources::<Position>(lot) {
            let Some(to) = left.character else { continue };
            world.call(Deliver { item, to })?;
            send_news(world, to, news.clone())?;
        }
        world.destroy(lot)?;
    }
    Ok(())
}
