//! `give`.

use std::marker::PhantomData;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CarriedItems, CoinsGiven, Deliver, Find, Following, Inventory, ItemGiven, Npc, Position,
    Scope, Someone, TAKES_GIFTS,
};

use super::{
    carrying::{is_held, part_with},
    escrow::deliver,
    examining::is_creature,
    money::balance,
    transfer::Transfer,
};
use crate::{
    language::{act, filler, find_one, phrase, refuse_with},
    places::stock::is_stock,
    social::ignoring::ignores,
};

pub fn register(pack: &mut Pack) {
    pack.event::<ItemGiven>();
    pack.event::<CoinsGiven>();
    pack.typed_command("give <thing> [to] <somebody>", give);
}

/// The words for an argument, which `give` reads itself: they may be `5 coins`, or in the other order.
struct Unread<A>(String, PhantomData<A>);

impl<A: Argument> Argument for Unread<A> {
    const SYNTAX: Syntax = A::SYNTAX;

    fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(words.into(), PhantomData))
    }
}

/// How many words may name a receiver who comes first, or with no word such as `to`.
const LONGEST_NAME: usize = 6;

/// Reads `sword to ann`, `ann the sword`, and `den Apfel dem alten Wirt`.
fn gift_and_receiver(
    world: &World,
    actor: Entity,
    what: String,
    whom: &str,
) -> Outcome<(String, Entity)> {
    let named =
        |typed: &str| find_one(world, Find::new(actor, typed).within(Scope::Room).creatures());
    let creature = |typed: &str| named(typed).ok().filter(|&it| is_creature(world, it));
    let is_held = |what: &str| is_held(world, actor, what);
    let as_split = named(whom);
    if let Ok(receiver) = as_split
        && is_creature(world, receiver)
        && is_held(&what)
    {
        return Ok((what, receiver));
    }
    let (line, filler) = (format!("{what} {whom}"), filler(world));
    let words: Vec<_> = line.split_whitespace().collect();
    let lengths = (1..words.len().min(LONGEST_NAME + 1)).rev();
    let reading = |what: &[&str], whom: &[&str]| {
        let is_cut =
            [what, whom].iter().any(|it| it.len() > 1 && filler.has(&fold(it[it.len() - 1])));
        Some((what.join(" "), creature(&whom.join(" ")).filter(|_| !is_cut)?))
    };
    let first: Vec<_> =
        lengths.clone().filter_map(|it| reading(&words[it..], &words[..it])).collect();
    let last =
        lengths.filter_map(|it| reading(&words[..words.len() - it], &words[words.len() - it..]));
    match (last.chain(first.iter().cloned()).find(|it| is_held(&it.0)), as_split) {
        (Some(found), _) => Ok(found),
        (None, Ok(receiver)) => Ok((what, receiver)),
        (None, Err(missing)) => first.into_iter().next().ok_or(missing),
    }
}

fn give(
    world: &mut World,
    actor: Entity,
    Unread(what, _): Unread<CarriedItems>,
    Unread(whom, _): Unread<Someone>,
) -> Outcome {
    let (what, receiver) = gift_and_receiver(world, actor, what, &whom)?;
    if receiver == actor {
        return refuse(msg!(world, "give-self"));
    }
    // A creature with a tree for gifts is meant to take them.
    let is_choosy = world.has::<Npc>(receiver) && world.handles::<ItemGiven>(receiver);
    if is_choosy && !world.has::<Inventory>(receiver) {
        world.insert(receiver, Inventory::default())?;
    }
    if !is_creature(world, receiver)
        || !world.has::<Inventory>(receiver)
        || ignores(world, receiver, actor)
    {
        return refuse_with(world, actor, msg!(world, "give-refused"), receiver);
    }
    // A player can get back what another player has, or a creature that follows them.
    let is_for_good = world.has::<Account>(actor)
        && !world.has::<Account>(receiver)
        && world.target::<Following>(receiver) != Some(actor);
    let (takes_any, had) = (world.has_tag(receiver, TAKES_GIFTS), balance(world, receiver));
    let mut is_money = false;
    part_with(world, actor, &what, |world, items| {
        is_money = items.iter().all(|&it| balance(world, it) > 0);
        let deed = Act::new(actor, msg!(world, "give")).target(receiver);
        let told_after = (!is_choosy).then(|| deed.clone());
        let transfer = Transfer { actor, to: receiver, verb: "give", deed: told_after };
        transfer.run(world, &items, |world, item| {
            let gift = ItemGiven { actor, item, receiver };
            let hand_over = |world: &mut World| {
                if is_choosy {
                    return offer(world, gift.clone(), &deed);
                }
                if is_for_good && !takes_any && !is_answered(world, &gift)? {
                    return refuse_as_useless(world, &gift);
                }
                Ok(world.emit(gift.clone())?.is_some())
            };
            if is_for_good {
                emptied_if_possible(world, &gift, hand_over)
            } else {
                hand_over(world)
            }
        })
    })?;
    match balance(world, receiver).saturating_sub(had) {
        coins @ 1.. if is_money => world.emit(CoinsGiven { actor, receiver, coins }).map(drop),
        _ => Ok(()),
    }
}

/// The callbacks that one gift may set off.
const MOST_FORESEEN: u32 = 10_000;

/// Whether the item's own trees, or a pack's handler, make anything of a gift.
fn is_answered(world: &mut World, gift: &ItemGiven) -> Outcome<bool> {
    world.preview(MOST_FORESEEN, |world| {
        let response = world.emit_to(gift.item, gift.clone())?;
        Ok(response.cancelled || response.succeeded || !world.told(gift.actor).is_empty())
    })
}

fn refuse_as_useless<T>(world: &World, gift: &ItemGiven) -> Outcome<T> {
    let words = Act::new(gift.actor, msg!(world, "give-no-use"));
    refuse(phrase(world, &words.target(gift.receiver).item(gift.item))?)
}

/// The giver keeps what they have put in a bag, unless the bag is wanted only with that in it.
fn emptied_if_possible(
    world: &mut World,
    &ItemGiven { actor, item, .. }: &ItemGiven,
    hand_over: impl Fn(&mut World) -> Outcome<bool>,
) -> Outcome<bool> {
    let mut own = world.sources::<Position>(item);
    own.retain(|&it| !is_stock(world, it));
    if own.is_empty() {
        return hand_over(world);
    }
    let emptied = world.attempt(|world| {
        world.tell(actor, phrase(world, &Act::new(actor, msg!(world, "give-emptied")).item(item))?);
        own.iter().try_for_each(|&item| deliver(world, Deliver { item, to: actor }))?;
        match hand_over(world)? {
            false if world.target::<Position>(item) == Some(actor) => fail(),
            is_taken => Ok(is_taken),
        }
    });
    match emptied {
        Err(Stop::Refusal(_)) => hand_over(world),
        other => other,
    }
}

/// A creature with trees for gifts takes only what one of them has a use for. The giving is told of
/// first, since their words answer it.
fn offer(world: &mut World, gift: ItemGiven, deed: &Act) -> Outcome<bool> {
    let ItemGiven { item, receiver, .. } = gift;
    let is_taken = |world: &mut World| {
        let response = world.emit_to(receiver, gift.clone())?;
        if response.ran && !response.succeeded && !response.cancelled {
            return refuse_as_useless(world, &gift);
        }
        Ok(!response.cancelled)
    };
    let (from, mut is_kept) = (world.target::<Position>(item), false);
    let told = world.attempt(|world| {
        act(world, deed.clone().item(item))?;
        let is_taken = is_taken(world)?;
        is_kept = !is_taken && world.exists(item) && world.target::<Position>(item) == from;
        if is_kept { fail() } else { Ok(is_taken) }
    });
    // It was not given after all, so that is played again without the sentence.
    if is_kept { is_taken(world) } else { told }
}
