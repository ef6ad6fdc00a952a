//! Offering an item, and taking it back.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CarriedItem, Coins, Escrow, Ignores, NameOf, Position};

use crate::{
    Options,
    lots::{self, Close, Lot, OpenLot},
    purging,
};

const ANNOUNCED: &str = "auction:announced";

/// No number is used twice, so a late bid cannot land on another lot.
#[derive(Resource, Default, Serialize, Deserialize)]
struct LastLot {
    number: u64,
}

pub fn register(pack: &mut Pack) {
    pack.resource::<LastLot>();
    pack.typed_command("auction cancel [lot] <number>", cancel);
    pack.typed_command("auction sell <item> [for] <price> [coins]", sell);
}

fn sell(
    world: &mut World,
    seller: Entity,
    CarriedItem(item): CarriedItem,
    price: Coins,
) -> Outcome {
    let (options, lots) = (world.settings::<Options>(), lots::all(world));
    if world.has_tag(seller, "fighting") {
        return refuse(msg!(world, "sell-in-fight"));
    } else if lots.iter().filter(|it| it.lot.seller == seller).count()
        >= options.lots_per_seller as usize
    {
        return refuse(msg!(world, "sell-too-many"));
    } else if lots.len() >= options.most_lots as usize {
        return refuse(msg!(world, "sell-full"));
    }
    world.call(Escrow { item, from: seller })?;
    // The seller may be in a copy of a world, whose end would be the lot's too.
    let number = world.within(world.main_world(), |world| {
        let (number, lot) = (world.resource::<LastLot>().number + 1, world.spawn(())?);
        world.set_resource(LastLot { number })?;
        let end = world.unix_time() + Duration::from_secs(options.seconds);
        let closing = world.at(end, Close { lot })?;
        world.insert(lot, Lot { number, seller, price: price.0, bidder: None, closing })?;
        world.link(item, Position::default(), lot)?;
        purging::note_item(world, lot, item, seller).map(|()| number)
    })?;
    let name = world.call(NameOf { entity: item })?;
    world.tell(seller, msg!(world, "offered", name, number, price = price.text(world)));
    let who = world.call(NameOf { entity: seller })?;
    announce(
        world,
        seller,
        msg!(world, "offer-announced", seller = who, name, number, amount = price.0),
    )
}

fn announce(world: &mut World, speaker: Entity, news: Text) -> Outcome {
    if !world.cooldown(speaker, ANNOUNCED).is_zero() {
        return Ok(());
    }
    for listener in world.players() {
        if listener != speaker && !world.call(Ignores { listener, speaker })? {
            world.tell(listener, news.in_style(Color::Yellow));
        }
    }
    world.start_cooldown(speaker, ANNOUNCED, Duration::from_mins(1))
}

fn cancel(world: &mut World, actor: Entity, open: OpenLot) -> Outcome {
    if open.lot.seller != actor {
        return refuse(msg!(world, "cancel-not-yours"));
    } else if open.bid.is_some() {
        return refuse(msg!(world, "cancel-too-late"));
    }
    open.call_off(world, "withdrawn")
}
