//! Picking locks. The word `pick` is `stdlib`'s, which passes on what it has no use for.

use mudhost_classic_rpg_types::Pickable;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Closure, OfferingActions, Openable, Operating, PickingLock, SetDoor,
};

use super::{attempt, check_at_peace};
use crate::telling::refuse_about;

pub fn register(pack: &mut Pack) {
    pack.component::<Pickable>();
    pack.on(pick_lock).priority(Priority::Low);
    pack.on(offer_picking);
    pack.action("pick", "pick lock {ref}");
}

fn is_locked(world: &World, thing: Entity) -> bool {
    world.get::<Openable>(thing).is_some_and(|it| it.state == Closure::Locked)
}

fn offer_picking(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    if world.has::<Pickable>(offer.thing) && is_locked(world, offer.thing) {
        offer.actions.push("pick".into());
    }
    Ok(())
}

fn pick_lock(world: &mut World, picking: &mut Event<PickingLock>) -> Outcome {
    let PickingLock { actor, thing } = **picking;
    picking.cancel();
    check_at_peace(world, actor)?;
    let difficulty = match world.get(thing) {
        _ if !is_locked(world, thing) => {
            return refuse_about(world, actor, msg!(world, "pick-not-locked"), thing);
        }
        None => return refuse_about(world, actor, msg!(world, "pick-impossible"), thing),
        Some(Pickable { difficulty }) => difficulty,
    };
    if !attempt(world, actor, "knack-pick", difficulty)? {
        return world.call(Act::new(actor, msg!(world, "pick-fail")).item(thing));
    }
    // A trap or a guard that minds a key minds this too.
    let goes_ahead = world.emit(Operating { actor, thing, verb: "unlock".into() })?.is_some();
    if goes_ahead && is_locked(world, thing) {
        world.call(Act::new(actor, msg!(world, "pick")).item(thing))?;
        world.call(SetDoor { door: thing, state: Closure::Closed })?;
    }
    Ok(())
}
