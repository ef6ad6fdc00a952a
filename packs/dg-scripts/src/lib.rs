//! Runs DG Scripts, the triggers of tbaMUD's worlds, as they were written.
//!
//! `firing` turns the game's events into runs of triggers. `running` takes a run through its lines,
//! which `language` reads. `fields` answers its variables, and `commands` does what it asks.

mod attaching;
mod authority;
mod checking;
mod commands;
mod data;
mod fields;
mod finding;
mod firing;
mod language;
mod running;
mod staff;
mod things;

use mudhost_pack_api::prelude::*;

/// tbaMUD's hour, in which scripts count timers and long waits.
const HOUR: Duration = Duration::from_secs(75);

fn register(pack: &mut Pack) {
    data::register(pack);
    running::register(pack);
    firing::register(pack);
    commands::register(pack);
    checking::register(pack);
    authority::register(pack);
    staff::register(pack);
    pack.on(running::variables::bring_along);
}

export_pack!(register);
