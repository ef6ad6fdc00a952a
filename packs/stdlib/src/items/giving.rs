//! `give`.

use std::marker::PhantomData;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CarriedItems, Find, Inventory, ItemGiven, Npc, Position, Scope, Someone,
};

use super::{
    carrying::{carried, part_with},
    examining::is_creature,
    money,
    transfer::Transfer,
};
use crate::{
    language::{act, filler, find_one, phrase, refuse_with},
    social::ignoring::ignores,
};

pub fn register(pack: &mut Pack) {
    pack.event::<ItemGiven>();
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
    let is_held = |what: &str| {
        carried(world, actor, what).is_ok() || money::sum(world, actor, what) != Ok(None)
    };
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
    part_with(world, actor, &what, |world, items| {
        let deed = Act::new(actor, msg!(world, "give")).target(receiver);
        let told_after = (!is_choosy).then(|| deed.clone());
        let transfer = Transfer { actor, to: receiver, verb: "give", deed: told_after };
        transfer.run(world, &items, |world, item| {
            let gift = ItemGiven { actor, item, receiver };
            if is_choosy { offer(world, gift, &deed) } else { Ok(world.emit(gift)?.is_some()) }
        })
    })
}

/// A creature with trees for gifts takes only what one of them has a use for. The giving is told of
/// first, since their words answer it.
fn offer(world: &mut World, gift: ItemGiven, deed: &Act) -> Outcome<bool> {
    let ItemGiven { actor, item, receiver } = gift;
    let is_taken = |world: &mut World| {
        let response = world.emit_to(receiver, gift.clone())?;
        if response.ran && !response.succeeded && !response.cancelled {
            let words = msg!(world, "give-no-use");
            return refuse(phrase(world, &Act::new(actor, words).target(receiver).item(item))?);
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
