//! Seeing what is for sale, and bidding for it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, NameOf, Position, RoomOf};

use crate::{
    lots::{self, Lot, OpenLot, send_news},
    purging, stakes,
};

/// How many callbacks `examine` may run.
const MOST_STEPS: u32 = 1000;

pub fn register(pack: &mut Pack) {
    pack.typed_command("auction [list]", list).yields();
    pack.typed_command("auction show [lot] <number>", show);
    pack.typed_command("bid [on] [lot] <number> <amount> [coins]", bid).yields();
    pack.typed_command(
        "bid <amount> [coins] on|for [lot] <number>",
        |world: &mut World, bidder, amount: Coins, open: OpenLot| bid(world, bidder, open, amount),
    );
}

fn list(world: &mut World, viewer: Entity) -> Outcome {
    let mut lots = lots::all(world);
    lots.retain(|it| it.item.is_some());
    lots.sort_by_key(|it| it.lot.number);
    if lots.is_empty() {
        return refuse(msg!(world, "list-empty"));
    }
    lots.iter().try_for_each(|open| tell_terms(world, viewer, open))
}

fn tell_terms(world: &mut World, viewer: Entity, open: &OpenLot) -> Outcome {
    let (title, seller) = (open.title(world)?, world.call(NameOf { entity: open.lot.seller })?);
    let state = match open.bid {
        Some((entity, coins)) => {
            let name = world.call(NameOf { entity })?;
            msg!(world, "state-bid", name, coins = Coins(coins).text(world))
        }
        None => msg!(world, "state-no-bid", coins = Coins(open.lot.price).text(world)),
    };
    let left = match world.time_left(open.lot.closing).as_secs() {
        seconds @ ..60 => msg!(world, "left-seconds", count = seconds),
        seconds @ ..7200 => msg!(world, "left-minutes", count = seconds / 60),
        seconds => msg!(world, "left-hours", count = seconds / 3600),
    };
    let terms = match world.exists(open.lot.seller) {
        true => msg!(world, "terms", lot = title, seller, state, left),
        false => msg!(world, "terms-no-seller", lot = title, state, left),
    };
    world.tell(viewer, terms);
    Ok(())
}

/// In a preview, so that it is shown exactly as `examine` will.
fn show(world: &mut World, viewer: Entity, open: OpenLot) -> Outcome {
    let item = open.item.or_refuse(msg!(world, "show-gone"))?;
    let room = world.call(RoomOf { entity: viewer })?;
    let seen = world.preview(MOST_STEPS, |preview| {
        // Not in the viewer's hands, where a builder's item could seem to act on them.
        preview.link(item, Position::default(), room)?;
        preview.perform(viewer, &format!("examine {item}"))?;
        Ok(preview.told(viewer))
    })?;
    seen.into_iter().for_each(|text| world.tell(viewer, text));
    tell_terms(world, viewer, &open)
}

fn bid(world: &mut World, bidder: Entity, open: OpenLot, amount: Coins) -> Outcome {
    let (title, lot) = (open.title(world)?, open.lot);
    if bidder == lot.seller {
        return refuse(msg!(world, "bid-own"));
    }
    match open.bid {
        None if amount.0 < lot.price => {
            return refuse(msg!(world, "bid-below-price", coins = Coins(lot.price).text(world)));
        }
        Some((_, top)) if amount.0 <= top => {
            return refuse(msg!(world, "bid-too-low", coins = Coins(top).text(world)));
        }
        // A refusal below undoes this too.
        Some((beaten, top)) => {
            stakes::pay_out(world, beaten, lot.number, beaten)?;
            if beaten != bidder {
                let news = msg!(world, "outbid", lot = title, coins = Coins(top).text(world));
                send_news(world, beaten, news)?;
            }
        }
        None => {}
    }
    stakes::pay_in(world, bidder, lot.number, amount.0)?;
    purging::note_bid(world, open.entity, Some((bidder, amount.0)))?;
    world.tell(bidder, msg!(world, "bid-made", lot = title, coins = amount.text(world)));
    world.tell(lot.seller, msg!(world, "bid-received", lot = title, coins = amount.text(world)));
    world.insert(open.entity, Lot { bidder: Some(bidder), ..lot })
}
