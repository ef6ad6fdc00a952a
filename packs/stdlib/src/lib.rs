//! Rooms, things, speech and health, for a game of any genre.

/// What was typed after a command, which must be something. The message asks for it.
macro_rules! needed {
    ($world:expr, $call:expr, $id:literal) => {
        match $call.args.as_str() {
            "" => refuse(msg!($world, $id)),
            typed => Ok(typed),
        }
    };
}

mod bodies;
mod building;
mod calendar;
mod habits;
mod items;
mod language;
mod liquids;
mod migration;
mod music;
mod nodes;
mod places;
mod players;
mod preferences;
mod social;
mod status;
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
    liquids::register(pack);
    preferences::register(pack);
    habits::register(pack);
    social::socials::register_last(pack);
    views::register(pack);
    status::register(pack);
    music::register(pack);
    places::numbers::register(pack);
    migration::register(pack);
    pack.on_load(|world, load| {
        migration::migrate(world)?;
        places::numbers::keep_old_numbers(world)?;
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

/// As `needed!`, for a question that is at hand.
fn needed(call: &Call, question: impl Into<Text>) -> Outcome<&str> {
    Some(call.args.as_str()).filter(|it| !it.is_empty()).or_refuse(question)
}

export_pack!(register);
