//! The rules that worlds from the Diku family of servers assume, beyond those of `classic-rpg`.

mod affects;
mod applies;
mod arrivals;
mod attributes;
mod experience;
mod flags;
mod magic;
mod objects;
mod rules;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    flags::register(pack);
    rules::register(pack);
    affects::register(pack);
    applies::register(pack);
    attributes::register(pack);
    magic::register(pack);
    objects::register(pack);
    arrivals::register(pack);
    pack.event::<mudhost_diku_types::Casting>();
    pack.event::<mudhost_diku_types::CharacterImported>();
}

export_pack!(register);
