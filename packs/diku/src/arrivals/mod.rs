//! What an old game brings besides its world: characters, houses, notes, help, socials and quests.

mod characters;
mod help;
mod houses;
mod orders;
mod quests;
mod records;
mod socials;
mod things;

use mudhost_pack_api::prelude::*;

use crate::{attributes::level_of, rules::is_staff};

/// In the old game's levels.
const IMMORTAL: u32 = 31;

pub fn register(pack: &mut Pack) {
    orders::register(pack);
    characters::register(pack);
    houses::register(pack);
    help::register(pack);
    socials::register(pack);
    quests::register(pack);
}

/// Staff have every level, and nobody else has an immortal's.
fn has_level(world: &World, actor: Entity, least: u32) -> bool {
    least <= 1 || is_staff(world, actor) || least < IMMORTAL && level_of(world, actor) >= least
}
