//! `pick` at a lock. The word is `get`'s, so a lock has it only where `get` and the verbs do not.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Closure, Openable, PickingLock};

use super::{directions::direction_named, doors::chosen, sight};
use crate::language::within_reach;

pub fn register(pack: &mut Pack) {
    pack.event::<PickingLock>();
}

pub fn after_get(
    world: &mut World,
    call: &Call,
    get: impl FnOnce(&mut World) -> Outcome,
) -> Outcome {
    if call.word == "get" || !words!(world, "input-pick").contains(&call.word) {
        return get(world);
    }
    let outcome = world.attempt(get);
    if let Err(Stop::Refusal(_)) = outcome
        && let Some(thing) = lock_named(world, call.actor, &call.args)
        && world.emit(PickingLock { actor: call.actor, thing })?.is_none()
    {
        return Ok(());
    }
    outcome
}

/// Reads `chest`, `north`, `the lock of the chest`, and `lock` for the first in reach.
fn lock_named(world: &World, actor: Entity, typed: &str) -> Option<Entity> {
    let (mut words, lock) = (Vec::from_iter(typed.split_whitespace()), words!(world, "input-lock"));
    // `pick up anvil` is not about a hatch overhead.
    let is_up = |word: &&str| direction_named(world, word).is_some_and(|it| it.name == "up");
    if words.is_empty() || words.len() > 1 && words.iter().any(is_up) {
        return None;
    }
    words.retain(|word| !lock.contains(word));
    if !words.is_empty() {
        return chosen(world, actor, &words.join(" ")).ok().filter(|&it| world.has::<Openable>(it));
    }
    let is_locked =
        |&it: &Entity| world.get::<Openable>(it).is_some_and(|it| it.state == Closure::Locked);
    within_reach(world, actor).into_iter().find(is_locked).filter(|_| sight::can_see(world, actor))
}
