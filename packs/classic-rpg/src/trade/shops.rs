//! `list`, `buy` and `sell`. A deal is one transaction, so none is ever half done.

use mudhost_classic_rpg_types::{Declined, Declining, PriceAt, Pricing, Shop, Shopping, Trading};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CanCarry, CarriedItems, Coins, Find, Item, ListNames, Lookalikes, OfferingActions, Pay,
    Position, Scope, Worn,
};

use super::{balance, make_for};
use crate::{
    combat::{opponent, present},
    telling::{about, is_all, name, refuse_about},
};

const MOST_AT_ONCE: usize = 100;

type Count = Between<1, { MOST_AT_ONCE as u32 }>;

/// An offer for several things. Nothing changes hands until it is accepted.
#[derive(Question, Serialize, Deserialize)]
struct Offer {
    items: Vec<Entity>,
    total: u64,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Shop>();
    pack.event::<Pricing>();
    pack.event::<Trading>();
    pack.event::<Shopping>();
    pack.event::<Declining>();
    pack.function(|world, PriceAt { shop: keeper, customer, item, buying }| {
        let Some(shop) = world.get(keeper) else { return fail() };
        price(world, &(keeper, shop), customer, item, buying)
    });
    pack.question(offer_answered);
    pack.on(offer_goods).priority(Priority::Low);
    pack.action("list", "list {ref}");
    pack.command("list", list);
    pack.typed_command("buy [<count>] <thing>", buy);
    pack.typed_command("sell <thing>", sell);
    pack.typed_command("value <thing>", value);
}

fn offer_goods(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    if world.has::<Shop>(offer.thing) {
        offer.actions.push("list".into());
    }
    Ok(())
}

pub fn shop_here(world: &mut World, customer: Entity) -> Outcome<(Entity, Shop)> {
    let found =
        present(world, customer).into_iter().find_map(|it| Some((it, world.get::<Shop>(it)?)));
    let (keeper, mut shop) = found.or_refuse(msg!(world, "shop-none"))?;
    if opponent(world, keeper).or(opponent(world, customer)).is_some() || !world.work_for(keeper) {
        return refuse(msg!(world, "shop-busy"));
    }
    let visit = world.emit(Shopping { shop: keeper, customer, goods: shop.sells })?;
    shop.sells = visit.or_refuse(msg!(world, "shop-busy"))?.goods;
    shop.sells.retain(|&it| world.has::<Item>(it));
    Ok((keeper, shop))
}

/// Lets a handler put a refusal in the keeper's own words.
fn or_decline<T>(
    world: &mut World,
    deal: Declining,
    work: impl FnOnce(&mut World) -> Outcome<T>,
) -> Outcome<T> {
    let done = work(world);
    if let Err(Stop::Refusal(_)) = done {
        world.emit(deal)?;
    }
    done
}

/// An item that the keeper holds is handed over, and a template is made afresh.
fn hand_over(
    world: &mut World,
    keeper: Entity,
    goods: Entity,
    customer: Entity,
) -> Outcome<Entity> {
    if world.has::<Template>(goods) || world.target::<Position>(goods) != Some(keeper) {
        return make_for(world, customer, goods);
    }
    world.link(goods, Position::default(), customer).map(|()| goods)
}

/// Rounded in the shop's favor, so that no trade there and back makes a profit.
pub fn price(
    world: &mut World,
    (keeper, shop): &(Entity, Shop),
    customer: Entity,
    item: Entity,
    buying: bool,
) -> Outcome<u64> {
    let value = f64::from(world.get::<Item>(item).map_or(0, |it| it.value));
    let price = value * f64::from(if buying { shop.charges } else { shop.pays });
    let price = world
        .emit(Pricing { shop: *keeper, customer, item, buying, price })?
        .map_or(price, |it| it.price);
    // A rate such as 0.4 is not exact in binary.
    let price = (price * 1000.0).round() / 1000.0;
    if buying {
        return Ok((price.ceil() as u64).max(1));
    }
    Ok((price as u64).min(self::price(world, &(*keeper, shop.clone()), customer, item, true)?))
}

fn goods_named(world: &mut World, customer: Entity, shop: &Shop, typed: &str) -> Outcome<Entity> {
    let missing = msg!(world, "shop-not-for-sale");
    match typed.parse::<usize>() {
        Ok(number) => shop.sells.get(number.wrapping_sub(1)).copied().or_refuse(missing),
        Err(_) => Ok(world.call(
            Find::new(customer, typed)
                .within(Scope::Among(shop.sells.clone()))
                .or_say(missing)
                .one(),
        )?[0]),
    }
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let (customer, shop) = (call.actor, shop_here(world, call.actor)?);
    if !call.args.is_empty() && call.args != shop.0.to_string() {
        return show_goods(world, customer, &shop, &call.args);
    }
    if shop.1.sells.is_empty() {
        return refuse_about(world, customer, msg!(world, "shop-only-buys"), shop.0);
    }
    let mut text = about(world, customer, msg!(world, "shop-heading"), shop.0)?;
    for (number, &item) in (1..).zip(&shop.1.sells) {
        let price = Coins(price(world, &shop, customer, item, true)?).text(world);
        let line = msg!(world, "shop-line", number, name = name(world, item), price);
        text.push(Style::PLAIN, format!("\n  {line}"));
    }
    let footer = msg!(world, "shop-footer", coins = Coins(balance(world, customer)).text(world));
    world.tell(customer, text.plain(format!("\n{footer}")));
    Ok(())
}

/// By way of a sample, so that it is shown exactly as `examine` will.
fn show_goods(world: &mut World, customer: Entity, shop: &(Entity, Shop), typed: &str) -> Outcome {
    let goods = goods_named(world, customer, &shop.1, typed)?;
    let sample = hand_over(world, shop.0, goods, customer)?;
    world.perform(customer, &format!("examine {sample}"))?;
    if sample == goods {
        return world.link(goods, Position::default(), shop.0);
    }
    let mut doomed = vec![sample];
    while let Some(thing) = doomed.pop() {
        doomed.extend(world.sources::<Position>(thing));
        world.destroy(thing)?;
    }
    Ok(())
}

fn buy(world: &mut World, customer: Entity, count: Option<Count>, typed: String) -> Outcome {
    let (shop, count) = (shop_here(world, customer)?, count.map_or(1, |it| it.0 as usize));
    let declined = |why| Declining { shop: shop.0, customer, why };
    // The number may be part of the name: `buy 10 foot pole`.
    let (template, count) = match goods_named(world, customer, &shop.1, &format!("{count} {typed}"))
    {
        Ok(template) if count > 1 => (template, 1),
        _ => {
            let named = |world: &mut World| goods_named(world, customer, &shop.1, &typed);
            (or_decline(world, declined(Declined::NotForSale), named)?, count)
        }
    };
    if count > 1 && world.target::<Position>(template) == Some(shop.0) {
        return refuse(msg!(world, "shop-only-one"));
    }
    let total = price(world, &shop, customer, template, true)?.saturating_mul(count as u64);
    or_decline(world, declined(Declined::TooDear), |world| world.call(Pay::by(customer, total)))?;
    let deed = Act::new(customer, msg!(world, "buy"))
        .item(template)
        .count(count)
        .words(Coins(total).text(world));
    world.call(deed.to_actor(msg!(world, "buy-you")))?;
    for _ in 0..count {
        world.call(CanCarry { entity: customer, item: template })?;
        let item = hand_over(world, shop.0, template, customer)?;
        world
            .emit(Trading { shop: shop.0, customer, item, buying: true })?
            .or_refuse(msg!(world, "deal-off"))?;
    }
    Ok(())
}

/// What the shop would pay for one item.
pub fn appraise(
    world: &mut World,
    shop: &(Entity, Shop),
    customer: Entity,
    item: Entity,
) -> Outcome<u64> {
    let deals_in_it =
        shop.1.buys.is_empty() || shop.1.buys.iter().any(|&kind| world.is_a(item, kind));
    let why = match price(world, shop, customer, item, false)? {
        _ if world.target::<Position>(item) != Some(customer) => msg!(world, "sell-gone"),
        _ if world.has::<Worn>(item) => msg!(world, "sell-worn"),
        _ if !world.sources::<Position>(item).is_empty() => msg!(world, "sell-not-empty"),
        price @ 1.. if deals_in_it => return Ok(price),
        _ => {
            world.emit(Declining { shop: shop.0, customer, why: Declined::Unwanted })?;
            if deals_in_it { msg!(world, "sell-worthless") } else { msg!(world, "sell-wrong-kind") }
        }
    };
    refuse_about(world, customer, why, item)
}

/// Of several things named, those that the shop will not take are passed over.
fn offer_for(world: &mut World, customer: Entity, words: &str) -> Outcome<Offer> {
    let shop = shop_here(world, customer)?;
    let lacking = Declining { shop: shop.0, customer, why: Declined::NotCarried };
    let CarriedItems(mut named) =
        or_decline(world, lacking, |world| CarriedItems::read(world, customer, words))?;
    if let [thing] = named[..]
        && appraise(world, &shop, customer, thing).is_err()
    {
        let others = world.call(Lookalikes { actor: customer, words: words.into(), thing })?;
        let wanted = others.into_iter().find(|&it| appraise(world, &shop, customer, it).is_ok());
        named = vec![wanted.unwrap_or(thing)];
    }
    let (mut offer, means_all) = (Offer { items: vec![], total: 0 }, is_all(world, words));
    for &item in &named {
        match appraise(world, &shop, customer, item) {
            Err(Stop::Refusal(_)) if named.len() > 1 => {}
            // Nobody who types `sell all` means to go on in the dark.
            _ if means_all && world.has_tag(item, "luminous") => {}
            price if offer.items.len() < MOST_AT_ONCE => {
                offer.total = offer.total.saturating_add(price?);
                offer.items.push(item);
            }
            _ => break,
        }
    }
    if offer.items.is_empty() { refuse(msg!(world, "sell-none-wanted")) } else { Ok(offer) }
}

fn tell_offer(world: &mut World, customer: Entity, offer: &Offer) -> Outcome {
    let names = world.call(ListNames { things: offer.items.clone() })?;
    world.tell(
        customer,
        msg!(world, "sell-offer", coins = Coins(offer.total).text(world), things = names),
    );
    Ok(())
}

fn value(world: &mut World, customer: Entity, words: String) -> Outcome {
    offer_for(world, customer, &words).and_then(|offer| tell_offer(world, customer, &offer))
}

fn sell(world: &mut World, customer: Entity, words: String) -> Outcome {
    let offer = offer_for(world, customer, &words)?;
    if offer.items.len() == 1 && !is_all(world, &words) {
        return close_deal(world, customer, &offer);
    }
    tell_offer(world, customer, &offer)?;
    let (yes, no) = (world.words("host:input-yes"), world.words("host:input-no"));
    let prompt = msg!(world, "sell-question", yes = yes.first(), no = no.first());
    world.ask(customer, prompt.with_choices([yes.first(), no.first()]), offer)
}

fn offer_answered(world: &mut World, answer: Answer<Offer>) -> Outcome {
    let typed = fold(&answer.line);
    let begins = |id| world.words(id).understood().any(|word| fold(word).starts_with(&typed));
    let (agrees, declines) = (begins("host:input-yes"), begins("host:input-no"));
    // What could be either, as an empty line, sells nothing.
    let agrees = agrees && !declines || world.words("host:input-yes").contains(&typed);
    let dealt = world.attempt(|world| {
        if agrees {
            close_deal(world, answer.player, &answer.question)
        } else {
            refuse(msg!(world, "sell-declined"))
        }
    });
    // A refusal of the answer itself would ask again.
    match dealt {
        Err(Stop::Refusal(reason)) => world.tell(answer.player, reason),
        other => other?,
    }
    if agrees || declines {
        return Ok(());
    }
    // The player has moved on to a command.
    match world.perform(answer.player, &answer.line) {
        Err(Stop::Refusal(reason)) => world.tell(answer.player, reason),
        other => other?,
    }
    Ok(())
}

/// Anything may have happened since the offer, so all of it is worked out again.
fn close_deal(world: &mut World, customer: Entity, offer: &Offer) -> Outcome {
    let (shop, mut total) = (shop_here(world, customer)?, 0u64);
    for &item in &offer.items {
        total = total.saturating_add(appraise(world, &shop, customer, item)?);
    }
    if total < offer.total {
        return refuse(msg!(world, "sell-offer-fallen", coins = Coins(total).text(world)));
    }
    let names = world.call(ListNames { things: offer.items.clone() })?;
    let deed = Act::new(customer, msg!(world, "sell")).words(names);
    world.call(deed.to_actor(msg!(world, "sell-you", coins = Coins(total).text(world))))?;
    for &item in &offer.items {
        world
            .emit(Trading { shop: shop.0, customer, item, buying: false })?
            .or_refuse(msg!(world, "deal-off"))?;
        // A handler may have put it on the shelf.
        if world.target::<Position>(item) != Some(shop.0) {
            world.destroy(item)?;
        }
    }
    world.call(Pay::to(customer, total))
}
