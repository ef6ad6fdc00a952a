//! Rooms, things, speech and health, for a game of any genre.

mod bodies;
mod building;
mod calendar;
mod items;
mod language;
mod migration;
mod nodes;
mod places;
mod players;
mod social;
mod triggers;
mod views;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    // A prefix goes to the command that was registered first.
    places::register(pack);
    social::speech::register(pack);
    items::register(pack);
    bodies::register(pack);
    places::register_rarer(pack);
    social::register_rarer(pack);
    building::register(pack);
    players::register(pack);
    language::register(pack);
    nodes::register(pack);
    calendar::register(pack);
    triggers::register(pack);
    views::register(pack);
    migration::register(pack);
    pack.on_load(|world, load| {
        migration::migrate(world)?;
        if load == Load::Install {
            calendar::follow_pace(world)?;
        }
        players::catch_up(world)
    });
}

/// For a node or a function that is only a condition.
fn holds(condition: bool) -> Outcome {
    if condition { Ok(()) } else { fail() }
}

/// What was typed after a command, which must be something.
fn needed<'c>(call: &'c Call, question: &str) -> Outcome<&'c str> {
    Some(call.args.as_str()).filter(|it| !it.is_empty()).or_refuse(question)
}

export_pack!(register);
