//! `junk`, which destroys what a player no longer wants.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ItemDropped, Position};

use super::{carrying::carried, transfer::check_loose};
use crate::language::{act, heaps, refuse_with, vocabulary};

pub fn register(pack: &mut Pack) {
    pack.command("junk", junk).exact().yields();
}

fn junk(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed!(world, call, "junk-what")?);
    // One slip must not cost a player all that they have.
    if vocabulary(world).parse(typed).words.is_empty() {
        return refuse(msg!(world, "junk-all"));
    }
    let (mut doomed, mut reasons) = (Vec::new(), Vec::<Text>::new());
    for item in carried(world, actor, typed)? {
        match world.attempt(|world| may_go(world, actor, item)) {
            Ok(may_go) => doomed.extend(may_go.then_some(item)),
            Err(Stop::Refusal(reason)) if reasons.contains(&reason) => {}
            Err(Stop::Refusal(reason)) => reasons.push(reason),
            Err(fault) => return Err(fault),
        }
    }
    // A handler may have moved any of them.
    doomed.retain(|&it| world.target::<Position>(it) == Some(actor));
    if let ([], [reason]) = (&doomed[..], &reasons[..]) {
        return refuse(reason);
    }
    for heap in heaps(world, &doomed) {
        act(world, Act::new(actor, msg!(world, "junk")).item(heap.first).count(heap.count))?;
    }
    reasons.into_iter().for_each(|reason| world.tell(actor, reason));
    doomed.into_iter().try_for_each(|item| world.destroy(item))
}

/// False if a handler has cancelled it, and so has said why.
fn may_go(world: &mut World, actor: Entity, item: Entity) -> Outcome<bool> {
    check_loose(world, actor, item, "part")?;
    if world.has::<Key>(item) {
        return refuse_with(world, actor, msg!(world, "junk-unique"), item);
    }
    if !world.sources::<Position>(item).is_empty() {
        return refuse_with(world, actor, msg!(world, "empty-first"), item);
    }
    // Not into the room, whose trees would take it for an offering.
    let into = world.main_world();
    Ok(world.emit(ItemDropped { actor, item, into })?.is_some())
}
