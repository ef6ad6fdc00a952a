//! Coins: a number in a purse, and an item anywhere else.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Container, Description, Item, Pay, Pronouns, Purse, Room, SpawnCoins};

use crate::{
    language::{counted, refuse_with},
    places::put,
};

const WORDS: [&str; 4] = ["coin", "coins", "gold", "money"];

pub fn register(pack: &mut Pack) {
    pack.component::<Purse>();
    pack.function(|world, SpawnCoins { at, coins }| spawn_heap(world, at, coins));
    pack.function(pay);
}

pub fn coins(count: u64) -> String {
    counted(count, "coin")
}

pub fn balance(world: &World, owner: Entity) -> u64 {
    world.get::<Purse>(owner).map_or(0, |purse| purse.coins)
}

pub fn is_heap(world: &World, item: Entity) -> bool {
    world.has::<Purse>(item) && world.has::<Item>(item)
}

fn pay(world: &mut World, Pay { from, to, coins: count }: Pay) -> Outcome {
    // An item with a purse is a heap, which taking it would destroy.
    if to.is_some_and(|it| world.has::<Item>(it) && !is_heap(world, it)) {
        return fault("an item has no purse to pay into; use `SpawnCoins`");
    }
    let payee = to.filter(|&it| world.exists(it));
    if from.is_some() && payee != to {
        return refuse("There is nobody to pay any more.");
    }
    if count == 0 {
        return Ok(());
    }
    if let Some(payer) = from {
        let held = balance(world, payer);
        let Some(left) = held.checked_sub(count) else {
            if !world.has::<Account>(payer) {
                let why = format!("{{the item}} can't afford {}.", coins(count));
                return refuse_with(world, world.main_world(), &why, payer);
            }
            let held = if held == 0 { "none".into() } else { format!("only {held}") };
            return refuse(format!("You need {}, and have {held}.", coins(count)));
        };
        world.insert(payer, Purse { coins: left })?;
    }
    match payee {
        // A timer that pays must not be refused.
        Some(payee) if from.is_none() && balance(world, payee).checked_add(count).is_none() => {
            spawn_heap(world, payee, count).map(drop)
        }
        _ => payee.map_or(Ok(()), |payee| credit(world, payee, count)),
    }
}

fn credit(world: &mut World, owner: Entity, count: u64) -> Outcome {
    let coins = balance(world, owner).checked_add(count).or_refuse("No purse holds that much.")?;
    world.insert(owner, Purse { coins })
}

fn spawn_heap(world: &mut World, at: Entity, count: u64) -> Outcome<Entity> {
    let description = Description {
        name: coins(count),
        keywords: WORDS.map(Into::into).into(),
        pronouns: if count == 1 { Pronouns::It } else { Pronouns::Plural },
        ..Description::default()
    };
    let heap =
        world.spawn((description, Item { weight: 0.0, value: 0 }, Purse { coins: count }))?;
    put(world, heap, at).map(|()| heap)
}

/// Adds a heap to a creature's purse, and says whether it was one.
pub fn pocket(world: &mut World, item: Entity, owner: Entity) -> Outcome<bool> {
    if !is_heap(world, item) || world.has::<Room>(owner) || world.has::<Container>(owner) {
        return Ok(false);
    }
    credit(world, owner, balance(world, item))?;
    world.destroy(item).map(|()| true)
}

/// For `5 coins` or `all coins`, takes them from a purse and gives the heap, in its owner's hands.
pub fn count_out(world: &mut World, owner: Entity, typed: &str) -> Outcome<Option<Entity>> {
    let (typed, balance) = (typed.to_lowercase(), balance(world, owner));
    let Some((amount, unit)) = typed.split_once(' ') else { return Ok(None) };
    let is_number =
        amount.trim_start_matches(['-', '+']).starts_with(|it: char| it.is_ascii_digit());
    if !unit.split_whitespace().all(|word| WORDS.contains(&word)) || !is_number && amount != "all" {
        return Ok(None);
    }
    let digits = amount.replace(',', "");
    let count = match digits.parse::<u64>() {
        _ if balance == 0 => return refuse("You have no coins."),
        _ if amount == "all" => balance,
        Ok(count @ 1..) if count <= balance => count,
        Ok(0) => return refuse("You need to give a number above zero."),
        _ if amount.starts_with('-') => return refuse("You need to give a number above zero."),
        _ if !digits.bytes().all(|it| it.is_ascii_digit()) => {
            return refuse("Coins come only whole.");
        }
        _ => return refuse(format!("You have only {}.", coins(balance))),
    };
    world.insert(owner, Purse { coins: balance - count })?;
    spawn_heap(world, owner, count).map(Some)
}
