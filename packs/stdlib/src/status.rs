//! `stdlib`'s part of GMCP's `Char.Status`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Purse, Title};

use crate::language::name;

/// No field is ever absent, since Mudlet would keep its last value.
#[derive(View, Serialize, Deserialize)]
struct BasicStatus {
    name: String,
    title: String,
    gold: u64,
}

pub fn register(pack: &mut Pack) {
    pack.view(|world, player| {
        Ok(Some(BasicStatus {
            name: name(world, player),
            title: world.get::<Title>(player).map(|it| it.text).unwrap_or_default(),
            gold: world.get::<Purse>(player).map_or(0, |it| it.coins),
        }))
    })
    .gmcp("Char.Status");
}
