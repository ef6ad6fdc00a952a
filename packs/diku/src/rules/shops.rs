//! What an old world's keepers add to a `Shop`: hours, prejudices, words and second-hand goods.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{Declined, Declining, PriceAt, Pricing, Shop, Shopping, Trading};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, CurrentDate, Description, Item, NameOf, Position, Posture, Worn};

use super::{is_staff, keywords, refuse_with};
use crate::flags::Alignment;

/// The oldest makes room for one more.
const MOST_SECOND_HAND: usize = 30;

/// On a keeper who also sells what it has bought.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(default, yields)]
struct ShopRules {
    /// With none, it never closes.
    hours: Vec<Opening>,
    /// Where it trades. With none, anywhere.
    rooms: Vec<Entity>,
    /// Any of `good`, `neutral` and `evil`.
    refuses_alignments: Vec<String>,
    /// Their templates.
    refuses_classes: Vec<Entity>,
    /// For a kind that is listed here, it buys only what fits one of that kind's patterns.
    wants: Vec<Wanted>,
    /// Its own words for `not_for_sale`, `not_carried`, `unwanted`, `too_dear`, `sold` and `bought`.
    /// `%s` is the customer, and `%d` the price.
    says: BTreeMap<String, String>,
}

#[derive(Data, Serialize, Deserialize)]
struct Opening {
    first: u32,
    last: u32,
}

#[derive(Data, Serialize, Deserialize)]
struct Wanted {
    kind: Entity,
    /// Such as `sword & (long | ^short)`.
    #[data(max_len = 500)]
    keywords: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<ShopRules>();
    pack.on(admit_customer);
    pack.on(price_by_keywords).priority(Priority::Low);
    pack.on(decline_in_own_words).reads_only();
    pack.on(close_the_deal).priority(Priority::Lowest).reads_only();
}

fn second_hand(world: &World, keeper: Entity) -> Vec<Entity> {
    let held = world.query::<&Item>().without::<Worn>().sources::<Position>(keeper);
    held.iter().filter(|it| it.1.value > 0).map(|it| it.0).collect()
}

fn speech(world: &World, keeper: Entity, customer: Entity, words: impl Into<String>) -> Act {
    Act::new(keeper, msg!(world, "keeper-says")).target(customer).words(words).to_others("")
}

fn refuse_saying(world: &mut World, keeper: Entity, customer: Entity, words: String) -> Outcome {
    let act = Act::new(customer, msg!(world, "keeper-refuses")).target(keeper).words(words);
    refuse_with(world, act)
}

fn admit_customer(world: &mut World, visit: &mut Event<Shopping>) -> Outcome {
    let (keeper, customer) = (visit.shop, visit.customer);
    let Some(rules) = world.get::<ShopRules>(keeper) else { return Ok(()) };
    let hour = world.call(CurrentDate {})?.hour;
    let opens = || rules.hours.iter().map(|it| it.first);
    let is_open = rules.hours.iter().any(|it| (it.first..=it.last).contains(&hour));
    let is_in_shop = world.target::<Position>(keeper).is_some_and(|it| rules.rooms.contains(&it));
    let alignment = Alignment::of(world, customer).word();
    let is_unwelcome = rules.refuses_alignments.iter().any(|it| it == alignment)
        || rules.refuses_classes.iter().any(|&it| world.is_a(customer, it));
    let why = match opens().filter(|&it| it > hour).min().or(opens().min()) {
        _ if Posture::of(world, keeper) == Posture::Sleeping => {
            let act = Act::new(customer, msg!(world, "keeper-asleep")).target(keeper);
            return refuse_with(world, act);
        }
        _ if !is_in_shop && !rules.rooms.is_empty() => msg!(world, "keeper-elsewhere"),
        Some(hour) if !is_open => msg!(world, "keeper-closed", hour),
        _ if is_unwelcome && !is_staff(world, customer) => msg!(world, "keeper-unwelcoming"),
        _ => {
            visit.goods.extend(second_hand(world, keeper));
            return Ok(());
        }
    };
    refuse_saying(world, keeper, customer, why.into())
}

fn price_by_keywords(world: &mut World, pricing: &mut Event<Pricing>) -> Outcome {
    let item = pricing.item;
    let Some(ShopRules { mut wants, .. }) = world.get(pricing.shop).filter(|_| !pricing.buying)
    else {
        return Ok(());
    };
    wants.retain(|it| world.is_a(item, it.kind));
    let own = world.get::<Description>(item).unwrap_or_default().keywords;
    let has = |word: &str| own.iter().any(|it| fold(it) == word) || world.has_tag(item, word);
    if !wants.is_empty() && !wants.iter().any(|it| keywords::fit(&fold(&it.keywords), &has)) {
        pricing.price = 0.0;
    }
    Ok(())
}

/// Most start with the customer's name, which was the first word of a `tell`.
fn own_words(world: &mut World, keeper: Entity, customer: Entity, what: &str) -> Option<String> {
    let words = world.get::<ShopRules>(keeper)?.says.remove(what)?;
    let name = world.call(NameOf { entity: customer }).ok()?;
    Some(words.strip_prefix("%s").unwrap_or(&words).trim().replace("%s", &name))
}

fn decline_in_own_words(world: &mut World, deal: &mut Event<Declining>) -> Outcome {
    let what = match deal.why {
        Declined::NotForSale => "not_for_sale",
        Declined::NotCarried => "not_carried",
        Declined::Unwanted => "unwanted",
        Declined::TooDear => "too_dear",
    };
    match own_words(world, deal.shop, deal.customer, what) {
        Some(words) => refuse_saying(world, deal.shop, deal.customer, words),
        None => Ok(()),
    }
}

fn close_the_deal(world: &mut World, deal: &mut Event<Trading>) -> Outcome {
    let Trading { shop: keeper, customer, item, buying } = **deal;
    let Some(shop) = world.get::<Shop>(keeper).filter(|_| world.has::<ShopRules>(keeper)) else {
        return Ok(());
    };
    if let Some(words) = own_words(world, keeper, customer, if buying { "sold" } else { "bought" })
    {
        let price = world.call(PriceAt { shop: keeper, customer, item, buying })?;
        world.call(speech(world, keeper, customer, words.replace("%d", &price.to_string())))?;
    }
    if buying || shop.sells.iter().any(|&it| world.is_a(item, it)) {
        return Ok(());
    }
    let mut held = second_hand(world, keeper);
    held.retain(|&it| !world.has::<Key>(it));
    held.truncate((held.len() + 1).saturating_sub(MOST_SECOND_HAND));
    held.into_iter().try_for_each(|it| world.destroy(it))?;
    world.link(item, Position::default(), keeper)
}
