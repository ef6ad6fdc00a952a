//! Items that packs take into their keeping, and hand out again.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Deliver, Escrow, ItemGiven, LeftBy, Position};

use super::{money, transfer::check_loose};
use crate::{
    language::refuse_with,
    places::{outwards, put},
    players::{dispose_of, starting_room},
};

/// How many callbacks may run to learn why a gift was cancelled.
const MOST_STEPS: u32 = 1000;

pub fn register(pack: &mut Pack) {
    pack.function(escrow);
    pack.function(deliver);
}

fn escrow(world: &mut World, Escrow { item, from }: Escrow) -> Outcome {
    let is_carried = |world: &World| world.target::<Position>(item) == Some(from);
    if !is_carried(world) {
        return refuse(msg!(world, "find-not-carried"));
    }
    check_loose(world, from, item, "part")?;
    // Its contents would have nowhere to fall if it were destroyed meanwhile.
    if !world.sources::<Position>(item).is_empty() {
        return refuse_with(world, from, msg!(world, "empty-first"), item);
    }
    let main = world.main_world();
    let gift = ItemGiven { actor: from, item, receiver: main };
    let given = world.attempt(|world| {
        let is_allowed = world.emit(gift.clone())?.is_some();
        crate::holds(is_allowed && is_carried(world))
    });
    if given == fail() {
        return refuse_as_handlers_do(world, gift);
    }
    given?;
    world.unlink::<Position>(item, from);
    world.remove::<LeftBy>(item);
    // Any other world may be destroyed while the pack has it.
    world.move_to_world(item, main)
}

/// Whoever cancels says why, and a refusal would take those words back.
fn refuse_as_handlers_do(world: &mut World, gift: ItemGiven) -> Outcome {
    let ItemGiven { actor, item, .. } = gift;
    let told = world.preview(MOST_STEPS, |preview| {
        let is_kept =
            preview.emit(gift)?.is_none() && preview.target::<Position>(item) == Some(actor);
        Ok(preview.told(actor).pop().filter(|_| is_kept))
    });
    match told {
        Ok(Some(reason)) => refuse(reason),
        _ => refuse_with(world, actor, msg!(world, "move-cannot", verb = "part"), item),
    }
}

pub fn deliver(world: &mut World, Deliver { item, to }: Deliver) -> Outcome {
    if !world.exists(item) {
        return Ok(());
    }
    if !world.exists(to) {
        let room = world.within(world.main_world(), |main| Ok(starting_room(main)))?;
        return dispose_of(world, vec![item], room);
    }
    if outwards(world, to).any(|it| it == item) {
        return fault("an item cannot be delivered to itself, or to what is inside it");
    }
    // A heap that the purse cannot hold is carried.
    if money::pocket(world, item, to) == Ok(true) { Ok(()) } else { put(world, item, to) }
}
