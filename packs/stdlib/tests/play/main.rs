mod blank;
mod bodies;
mod building;
mod calendar;
mod german;
mod habits;
mod hooks;
mod items;
mod language;
mod mappers;
mod marvels;
mod moderation;
mod nodes;
mod paths;
mod places;
mod players;
mod postures;
mod queueing;
mod reactions;
mod scripts;
mod society;
mod stock;
mod styles;
mod supplies;
mod trading;
mod translation;
mod typing;
mod typos;
mod vanishing;
mod verbs;
mod views;
mod voices;
mod zones;

use mudhost_pack_api::Entity;
use mudhost_testkit::{Build, Game};

/// A data pack named `p`.
fn pack(data: &str) -> Build {
    Build::from_manifest("p", "name = 'p'\nversion = '1.0.0'\ndependencies.stdlib = '1'")
        .data("a.toml", data)
}

/// Ann and Bob in a bare room `yard`, with `data` besides, which may go on with the room's entry.
fn yard(data: &str) -> (Game, Entity, Entity) {
    let data =
        format!("[entity.yard]\nDescription.name = 'A yard'\nRoom.environment = 'mud'\n{data}");
    let config = "packs.stdlib = { starting_room = 'p:yard', starting_items = [] }";
    let mut game = Game::setup().pack("stdlib").build(&pack(&data)).config(config).start();
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    game.read(ann);
    game.read(bob);
    (game, ann, bob)
}
