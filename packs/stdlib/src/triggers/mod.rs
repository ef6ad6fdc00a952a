//! What sets off the trees of rooms, things and creatures: verbs, and what creatures notice.

pub mod reactions;
mod unreachable;
pub mod verbs;

use mudhost_pack_api::prelude::*;

pub fn register(pack: &mut Pack) {
    reactions::register(pack);
    unreachable::register(pack);
    verbs::register(pack);
}
