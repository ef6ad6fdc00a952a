//! Levels, fights, magic, quests and shops, on `stdlib`.

mod abilities;
mod appraising;
mod buttons;
mod characters;
mod combat;
mod creatures;
mod gauges;
mod knacks;
mod marks;
mod pets;
mod quests;
mod rules;
mod scrolls;
mod telling;
mod trade;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    // A prefix goes to the command that was registered first.
    rules::register(pack);
    combat::register(pack);
    abilities::register(pack);
    quests::register(pack);
    trade::register(pack);
    knacks::register(pack);
    pets::register(pack);
    scrolls::register(pack);
    appraising::register(pack);
    characters::register(pack);
    creatures::register(pack);
    gauges::register(pack);
    buttons::register(pack);
}

/// For a node that is only a condition.
fn holds(condition: bool) -> Outcome {
    if condition { Ok(()) } else { fail() }
}

/// Runs something that may be refused, and says whether it was done.
fn tried(world: &mut World, work: impl FnOnce(&mut World) -> Outcome) -> Outcome<bool> {
    match world.attempt(work) {
        Err(Stop::Refusal(_)) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Each entity that has a component, in every world.
fn all<C: Component>(world: &World) -> Vec<(Entity, C)> {
    world.query::<&C>().in_every_world().collect()
}

export_pack!(register);
