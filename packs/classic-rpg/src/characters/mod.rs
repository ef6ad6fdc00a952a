//! Players' characters: made, grown, grouped and thought of.

pub mod creation;
pub mod groups;
pub mod levels;
pub mod reputation;
pub mod sharing;
pub mod training;

use mudhost_pack_api::prelude::*;

pub fn register(pack: &mut Pack) {
    creation::register(pack);
    levels::register(pack);
    groups::register(pack);
    reputation::register(pack);
    sharing::register(pack);
    training::register(pack);
}
