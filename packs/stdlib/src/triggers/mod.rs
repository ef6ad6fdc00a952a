//! What sets off the trees of rooms, things and creatures: verbs, and what creatures notice.

pub mod reactions;
pub mod unreachable;
pub mod verbs;

use mudhost_pack_api::{EventType, prelude::*};

/// Emits an event that a player has aimed at a thing, and says whether it has gone unanswered.
pub fn is_ignored<E: EventType>(world: &mut World, thing: Entity, event: E) -> Outcome<bool> {
    let has_handler = world.handles::<E>(thing);
    let response = world.emit_to(thing, event)?;
    // A pack's own handler, which is no tree, is trusted to answer.
    Ok(!response.cancelled && !response.told && (response.ran || !has_handler))
}

/// As [`is_ignored`], and tells the player if so.
pub fn set_off<E: EventType>(world: &mut World, actor: Entity, thing: Entity, event: E) -> Outcome {
    if is_ignored(world, thing, event)? {
        world.tell(actor, msg!(world, "nothing-happens"));
    }
    Ok(())
}

pub fn register(pack: &mut Pack) {
    reactions::register(pack);
    unreachable::register(pack);
    verbs::register(pack);
}
