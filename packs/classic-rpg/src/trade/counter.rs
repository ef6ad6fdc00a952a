//! A shop as a client shows it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Find, Position, Scope};

use super::shops::{appraise, price, shop_here};
use crate::{buttons::Row, characters::creation::Unfinished};

/// In each list.
const MOST_ROWS: usize = 100;

#[derive(View, Serialize, Deserialize)]
struct ShopView {
    nearby: bool,
    for_sale: Option<Vec<Row>>,
    you_can_sell: Option<Vec<Row>>,
}

pub fn register(pack: &mut Pack) {
    pack.view(shop);
    pack.action("buy", "buy {ref}");
    pack.action("sell", "sell {ref}");
    pack.action("inspect", "list {ref}");
}

/// A refusal hides it: where there is no shop, or its keeper is busy or cannot be seen.
fn shop(world: &mut World, customer: Entity) -> Outcome<Option<ShopView>> {
    let shop = shop_here(world, customer)?;
    world.call(Find::new(customer, &shop.0.to_string()).within(Scope::Room))?;
    let (mut for_sale, mut wanted) = (vec![], Vec::<Row>::new());
    for &item in shop.1.sells.iter().take(MOST_ROWS) {
        let price = Coins(price(world, &shop, customer, item, true)?).text(world);
        for_sale.push(Row::new(world, item, Some(price), &["buy", "inspect"]));
    }
    for item in world.sources::<Position>(customer).into_iter().take(MOST_ROWS) {
        let price = match appraise(world, &shop, customer, item) {
            Err(Stop::Refusal(_)) => continue,
            price => Coins(price?).text(world),
        };
        let row = Row::new(world, item, Some(price), &["sell"]);
        match wanted.iter_mut().find(|it| it.name == row.name && it.note == row.note) {
            Some(alike) => alike.count += 1,
            None => wanted.push(row),
        }
    }
    let [for_sale, you_can_sell] = [for_sale, wanted].map(|it| (!it.is_empty()).then_some(it));
    let view = ShopView { nearby: true, for_sale, you_can_sell };
    Ok((!world.has::<Unfinished>(customer)).then_some(view))
}
