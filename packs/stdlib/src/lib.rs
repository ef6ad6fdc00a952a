//! Rooms, things, speech and health, for a game of any genre.

mod effects;
mod health;
mod items;
mod look;
mod movement;
mod names;
mod nodes;
mod players;
mod speech;
mod using;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    // A prefix goes to the command that was registered first.
    movement::register(pack);
    look::register(pack);
    speech::register(pack);
    items::register(pack);
    health::register(pack);
    players::register(pack);
    using::register(pack);
    names::register(pack);
    nodes::register(pack);
    effects::register(pack);
}

export_pack!(register);
