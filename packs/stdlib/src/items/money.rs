//! Coins: a number in a purse, and an item anywhere else.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Container, Description, Item, Pay, Pronouns, Purse, Room, SavingsBrought, SpawnCoins,
};

use crate::{
    language::{Quantity, refuse_with, vocabulary},
    places::put,
};

pub fn register(pack: &mut Pack) {
    pack.event::<SavingsBrought>();
    pack.component::<Purse>();
    pack.function(|world, SpawnCoins { at, coins }| spawn_heap(world, at, coins));
    pack.function(pay);
}

pub fn coins(world: &World, count: u64) -> Text {
    msg!(world, "coins", count)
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
        return refuse(msg!(world, "pay-nobody"));
    }
    if count == 0 {
        return Ok(());
    }
    if let Some(payer) = from {
        let held = balance(world, payer);
        let Some(left) = held.checked_sub(count) else {
            if !world.has::<Account>(payer) {
                let why = msg!(world, "pay-cannot-afford", coins = coins(world, count), count);
                return refuse_with(world, world.main_world(), why, payer);
            }
            return refuse(msg!(world, "pay-short", coins = coins(world, count), count, held));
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
    let coins = balance(world, owner).checked_add(count).or_refuse(msg!(world, "purse-full"))?;
    world.insert(owner, Purse { coins })
}

fn spawn_heap(world: &mut World, at: Entity, count: u64) -> Outcome<Entity> {
    let description = Description {
        name: coins(world, count).into(),
        keywords: words!(world, "input-coins").understood().map(Into::into).collect(),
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

/// Takes a [`sum`] from a purse and gives the heap, in its owner's hands.
pub fn count_out(world: &mut World, owner: Entity, typed: &str) -> Outcome<Option<Entity>> {
    let Some(count) = sum(world, owner, typed)? else { return Ok(None) };
    world.insert(owner, Purse { coins: balance(world, owner) - count })?;
    spawn_heap(world, owner, count).map(Some)
}

/// How many are meant by `5 coins` or `all coins`. It refuses more than somebody has.
pub fn sum(world: &World, owner: Entity, typed: &str) -> Outcome<Option<u64>> {
    let (typed, vocabulary, balance) = (fold(typed), vocabulary(world), balance(world, owner));
    let Some((amount, unit)) = typed.split_once(' ').or_else(|| vocabulary.split_unspaced(&typed))
    else {
        return Ok(None);
    };
    let is_number =
        amount.trim_start_matches(['-', '+']).starts_with(|it: char| it.is_ascii_digit());
    let digits = match vocabulary.quantity(amount) {
        Some(Quantity::All) => balance.to_string(),
        Some(Quantity::UpTo(count)) => count.to_string(),
        _ if is_number => amount.replace(&msg!(world, "input-thousands").to_string(), ""),
        _ => return Ok(None),
    };
    let units = words!(world, "input-coins");
    if !unit.split_whitespace().all(|word| units.contains(word)) {
        return Ok(None);
    }
    let count = match digits.parse::<u64>() {
        _ if balance == 0 => return refuse(msg!(world, "coins-none")),
        Ok(count @ 1..) if count <= balance => count,
        Ok(0) => return refuse(msg!(world, "find-above-zero")),
        _ if amount.starts_with('-') => return refuse(msg!(world, "find-above-zero")),
        _ if !digits.bytes().all(|it| it.is_ascii_digit()) => {
            return refuse(msg!(world, "coins-whole"));
        }
        _ => {
            return refuse(msg!(
                world,
                "coins-only",
                coins = coins(world, balance),
                count = balance
            ));
        }
    };
    Ok(Some(count))
}
