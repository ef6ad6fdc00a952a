//! What a lot is, and how it ends.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Deliver, NameOf, Position, TellOrMail};

use crate::stakes;

/// On an entity in the main world, which holds the item.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
pub struct Lot {
    pub number: u64,
    pub seller: Entity,
    /// The least first bid.
    pub price: u64,
    /// Who bid last. They hold the amount, in their `Stakes`.
    pub bidder: Option<Entity>,
    pub closing: TimerId<Close>,
}

#[derive(Timer, Serialize, Deserialize)]
pub struct Close {
    pub lot: Entity,
}

/// A lot as it stands now. As an argument, it is typed by its number.
pub struct OpenLot {
    pub entity: Entity,
    pub lot: Lot,
    /// Another pack or an admin may have destroyed it, or taken it out.
    pub item: Option<Entity>,
    /// The top bidder and their coins, unless they have been deleted, or restored to before it.
    pub bid: Option<(Entity, u64)>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Lot>();
    pack.timer(close);
    // An admin may cancel a lot's timer, or destroy the lot.
    pack.system("overdue", close_overdue).every(Duration::from_mins(1));
    pack.on(give_back_destroyed).priority(Priority::Highest);
    // Nobody's goods or coins should wait for a pack that may never come back.
    pack.on_unload(|world, why| {
        let mut ending = all(world).into_iter().filter(|_| why == Unload::Remove);
        ending.try_for_each(|open| open.call_off(world, "shut"))
    });
}

pub fn all(world: &World) -> Vec<OpenLot> {
    let lots = world.query::<&Lot>().in_every_world();
    lots.iter().map(|(entity, lot)| OpenLot::new(world, entity, lot)).collect()
}

fn close(world: &mut World, Close { lot: entity }: Close) -> Outcome {
    let Some(lot) = world.get(entity) else { return Ok(()) };
    let open = OpenLot::new(world, entity, lot);
    let Some(item) = open.item else { return open.call_off(world, "gone") };
    let Some((winner, coins)) = open.bid else {
        return open.call_off(world, "unsold");
    };
    let (title, name) = (open.title(world)?, world.call(NameOf { entity: winner })?);
    world.call(Deliver { item, to: winner })?;
    stakes::pay_out(world, winner, open.lot.number, open.lot.seller)?;
    let price = Coins(coins).text(world);
    send_news(world, winner, msg!(world, "lot-won", lot = title, price))?;
    send_news(world, open.lot.seller, msg!(world, "lot-sold", lot = title, name, price))?;
    open.end(world)
}

fn close_overdue(world: &mut World, _: Tick) -> Outcome {
    for (entity, lot) in world.query::<&Lot>() {
        if world.time_left(lot.closing).is_zero() {
            world.isolate(|world| close(world, Close { lot: entity }));
        }
    }
    Ok(())
}

fn give_back_destroyed(world: &mut World, destroyed: &mut Event<EntityDestroyed>) -> Outcome {
    let Some(lot) = world.get(destroyed.entity) else { return Ok(()) };
    OpenLot::new(world, destroyed.entity, lot).give_back(world, "destroyed")
}

pub fn send_news(world: &mut World, to: Entity, news: Text) -> Outcome {
    world.call(TellOrMail::new(to, msg!(world, "mail-subject"), news))
}

impl OpenLot {
    fn new(world: &World, entity: Entity, lot: Lot) -> Self {
        let bid = lot.bidder.and_then(|it| Some((it, stakes::of(world, it, lot.number)?)));
        Self { entity, lot, bid, item: world.sources::<Position>(entity).pop() }
    }

    /// As in `Lot 3 (a brass lantern)`.
    pub fn title(&self, world: &mut World) -> Outcome<Text> {
        let number = self.lot.number;
        let Some(entity) = self.item else { return Ok(msg!(world, "lot", number)) };
        let name = world.call(NameOf { entity })?;
        Ok(msg!(world, "lot-with-item", number, name))
    }

    /// `why` is one of the choices in the message `lot-ended`.
    pub fn call_off(self, world: &mut World, why: &str) -> Outcome {
        self.give_back(world, why)?;
        self.end(world)
    }

    fn give_back(&self, world: &mut World, why: &str) -> Outcome {
        let (seller, lot) = (self.lot.seller, self.title(world)?);
        if let Some((bidder, coins)) = self.bid {
            stakes::pay_out(world, bidder, self.lot.number, bidder)?;
            send_news(
                world,
                bidder,
                msg!(world, "lot-ended-refund", lot, why, coins = Coins(coins).text(world)),
            )?;
        }
        let Some(item) = self.item else {
            return send_news(world, seller, msg!(world, "lot-ended", lot, why));
        };
        world.call(Deliver { item, to: seller })?;
        send_news(world, seller, msg!(world, "lot-ended-return", lot, why))
    }

    fn end(self, world: &mut World) -> Outcome {
        world.cancel_timer(self.lot.closing);
        // Or `give_back_destroyed` would take it for an admin's doing.
        world.remove::<Lot>(self.entity);
        world.destroy(self.entity)
    }
}

impl Argument for OpenLot {
    const SYNTAX: Syntax = u64::SYNTAX;

    fn read(world: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        let number: u64 = words.parse()?;
        let found = world.query::<&Lot>().in_every_world().find(|_, lot| lot.number == number);
        let open = found.map(|(entity, lot)| Self::new(world, entity, lot));
        open.filter(|it| it.item.is_some() && !world.time_left(it.lot.closing).is_zero())
            .or_refuse(msg!(world, "lot-not-open", number))
    }
}
