//! Depositing and withdrawing items.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CanCarry, CarriedItems, Deliver, Find, Item, ItemDropped, ItemPickedUp, LeftBy, ListNames,
    Phrase, Position, Scope, Worn,
};

use crate::{capacity, check_open, vault};

pub fn register(pack: &mut Pack) {
    pack.typed_command("deposit <things> [in bank]", deposit);
    pack.typed_command("withdraw <things> [from bank]", withdraw);
}

/// An argument: as `CarriedItems`, with a word on coins, since a mistyped number ends up here.
struct HeldItems(Vec<Entity>);

impl Argument for HeldItems {
    const SYNTAX: Syntax = CarriedItems::SYNTAX;

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        let missing = msg!(world, "things-not-carried");
        world.call(Find::new(actor, words).within(Scope::Carried).items().or_say(missing)).map(Self)
    }
}

/// An argument: one thing or more in the actor's vault.
struct StoredItems(Vec<Entity>);

impl Argument for StoredItems {
    const SYNTAX: Syntax = Syntax::Name(&[]);

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        let find = Find::new(actor, words).within(Scope::Among(vault::stored(world, actor)));
        let missing = msg!(world, "things-not-stored");
        world.call(find.or_say(missing)).map(Self)
    }
}

fn deposit(world: &mut World, actor: Entity, HeldItems(items): HeldItems) -> Outcome {
    check_open(world, actor)?;
    move_each(world, actor, "deposit", items, |world, item| {
        check_storable(world, actor, item)?;
        let into = vault::open(world, actor)?;
        // Whatever forbids dropping an item forbids this too. A handler may also take it away.
        let is_allowed = world.emit(ItemDropped { actor, item, into })?.is_some();
        if !is_allowed || world.target::<Position>(item) != Some(actor) {
            return Ok(false);
        }
        world.link(item, Position::default(), into)?;
        // It has not been left lying about, so nothing should send it back.
        world.remove::<LeftBy>(item);
        Ok(true)
    })
}

fn withdraw(world: &mut World, actor: Entity, StoredItems(items): StoredItems) -> Outcome {
    check_open(world, actor)?;
    move_each(world, actor, "withdraw", items, |world, item| {
        let vault = world.target::<Position>(item);
        world.call(CanCarry { entity: actor, item })?;
        let is_allowed = world.emit(ItemPickedUp { actor, item })?.is_some();
        if !is_allowed || world.target::<Position>(item) != vault {
            return Ok(false);
        }
        world.call(Deliver { item, to: actor }).map(|()| true)
    })
}

fn check_storable(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    let things = vault::with_contents(world, vec![item]);
    let stored = vault::with_contents(world, vault::stored(world, actor));
    // A thing with a key is one of a kind, and others may need it.
    let unfit = things.iter().find(|&&it| world.has::<Key>(it) || !world.has::<Item>(it));
    let (why, item) = match unfit {
        Some(&unfit) => (msg!(world, "things-unfit"), unfit),
        None if world.has::<Worn>(item) => (msg!(world, "things-worn"), item),
        None if stored.len() + things.len() > capacity(world) => {
            return refuse(msg!(world, "things-no-room", capacity = capacity(world)));
        }
        None => return Ok(()),
    };
    refuse(world.call(Phrase { act: Act::new(actor, why).item(item) })?)
}

/// `step` says whether an item has moved. One that is refused does not hold up the others.
fn move_each(
    world: &mut World,
    actor: Entity,
    way: &str,
    items: Vec<Entity>,
    step: impl Fn(&mut World, Entity) -> Outcome<bool>,
) -> Outcome {
    let (mut things, mut reasons) = (Vec::new(), Vec::new());
    for item in items {
        // The handlers of an earlier item may have destroyed it.
        match world.attempt(|world| Ok(world.exists(item) && step(world, item)?)) {
            Ok(has_moved) => things.extend(has_moved.then_some(item)),
            Err(Stop::Refusal(reason)) if reasons.contains(&reason) => {}
            Err(Stop::Refusal(reason)) => reasons.push(reason),
            Err(fault) => return Err(fault),
        }
    }
    if let ([], [reason]) = (&things[..], &reasons[..]) {
        return refuse(reason);
    }
    // A heap of coins has gone into the purse, and has no name now.
    if things.extract_if(.., |it| !world.exists(*it)).count() > 0 {
        world.tell(actor, msg!(world, "heap-moved", way));
    }
    if !things.is_empty() {
        let names = world.call(ListNames { things })?;
        world.tell(actor, msg!(world, "things-moved", way, things = names));
    }
    reasons.into_iter().for_each(|reason| world.tell(actor, reason));
    Ok(())
}
