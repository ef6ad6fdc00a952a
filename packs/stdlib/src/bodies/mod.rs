//! Health, mana, effects, and the numbers that a game's rules work with.

pub mod effects;
mod health;
pub mod postures;
mod rating;
mod regeneration;
pub mod score;
mod sleeping;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Npc;

pub fn register(pack: &mut Pack) {
    pack.component::<Npc>();
    health::register(pack);
    regeneration::register(pack);
    effects::register(pack);
    rating::register(pack);
    score::register(pack);
    postures::register(pack);
    sleeping::register(pack);
}
