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
    pack.typed_command("auction [list]", list)
        .help("Lists what players have for sale, shows a lot, sells an item or takes it back.")
        .yields();
    pack.typed_command("auction show [lot] <number>", show);
    pack.typed_command("bid [on] [lot] <number> <amount> [coins]", bid)
        .help("Bids at the `auction`.\nYou pay now, and get the coins back if you are outbid.")
        .yields();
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
        return refuse("Nothing is for sale. `auction sell ITEM for PRICE` offers something.");
    }
    lots.iter().try_for_each(|open| tell_terms(world, viewer, open))
}

fn tell_terms(world: &mut World, viewer: Entity, open: &OpenLot) -> Outcome {
    let (title, seller) = (open.title(world)?, world.call(NameOf { entity: open.lot.seller })?);
    let state = match open.bid {
        Some((entity, coins)) => {
            format!("{} bids {}", world.call(NameOf { entity })?, Coins(coins))
        }
        None => format!("bids start at {}", Coins(open.lot.price)),
    };
    let left = match world.time_left(open.lot.closing).as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    };
    let from =
        if world.exists(open.lot.seller) { format!(" from {seller}") } else { String::new() };
    world.tell(viewer, format!("{title}{from}: {state}. {left} left."));
    Ok(())
}

/// In a preview, so that it is shown exactly as `examine` will.
fn show(world: &mut World, viewer: Entity, open: OpenLot) -> Outcome {
    let item = open.item.or_refuse("It is gone.")?;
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
        return refuse("You can't bid for your own lot.");
    }
    match open.bid {
        None if amount.0 < lot.price => {
            return refuse(format!("Bids start at {}.", Coins(lot.price)));
        }
        Some((_, top)) if amount.0 <= top => {
            return refuse(format!("You must bid more than {}.", Coins(top)));
        }
        // A refusal below undoes this too.
        Some((beaten, top)) => {
            stakes::pay_out(world, beaten, lot.number, beaten)?;
            if beaten != bidder {
                let news = format!("{title} has a higher bid. You get {} back.", Coins(top));
                send_news(world, beaten, news)?;
            }
        }
        None => {}
    }
    stakes::pay_in(world, bidder, lot.number, amount.0)?;
    purging::note_bid(world, open.entity, Some((bidder, amount.0)))?;
    world.tell(bidder, format!("{title}: you bid {amount}."));
    world.tell(lot.seller, format!("{title} has a bid of {amount}."));
    world.insert(open.entity, Lot { bidder: Some(bidder), ..lot })
}
