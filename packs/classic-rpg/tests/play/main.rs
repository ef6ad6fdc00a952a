mod abilities;
mod absence;
mod balance;
mod building;
mod characters;
mod clicking;
mod combat;
mod creatures;
mod gauges;
mod habits;
mod language;
mod links;
mod quests;
mod restoring;
mod round_trips;
mod starter;
mod trade;
mod triggers;
mod volunteers;
mod zones;

use std::time::Duration;

use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::Entity;
use mudhost_stdlib_types::{Find, Health};
use mudhost_testkit::{Build, Game};

const ROUND: Duration = Duration::from_secs(2);

/// A straw man never strikes back, and an ogre kills with one blow.
const COMMON: &str = r#"
    [template.straw]
    Npc = {}
    Health = { current = 1000, max = 1000, regeneration = 0 }
    Combat = { min = 0, max = 0 }
    Description.name = "a straw man"
    [template.ogre]
    Npc = {}
    Health = { current = 1000, max = 1000 }
    Combat = { min = 500, max = 500, accuracy = 100 }
    Description.name = "an ogre"
    [entity.lane]
    Room.exits.south = "yard"
    Description.name = "A lane"
    [entity.yard]
    Room.exits.north = "lane"
    Description.name = "A yard"
"#;

fn pack(data: &str) -> Build {
    let manifest =
        "name = 'p'\nversion = '1.0.0'\ndependencies = { stdlib = '1', classic-rpg = '1' }";
    Build::from_manifest("p", manifest).data("a.toml", &format!("{COMMON}{data}"))
}

/// Ann, a warrior, in a room `yard`, with `data` besides, which may go on with the room's entry.
fn yard(data: &str) -> (Game, Entity) {
    let config = "packs.stdlib = { starting_room = 'p:yard', starting_items = [] }";
    let mut game = Game::setup().pack("classic-rpg").build(&pack(data)).config(config).start();
    let ann = game.join("Ann");
    game.read(ann);
    (game, ann)
}

fn here(game: &mut Game, viewer: Entity, words: &str) -> Entity {
    game.world(|world| world.call(Find::new(viewer, words)))[0]
}

fn health(game: &mut Game, entity: Entity) -> f32 {
    game.get::<Health>(entity).unwrap().current
}

fn set_health(game: &mut Game, entity: Entity, health: f32) {
    game.world(|world| world.update(entity, |it: &mut Health| it.current = health));
}

fn foe_of(game: &mut Game, fighter: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Fighting>(fighter)))
}

/// Types a line that works by luck, until it does.
#[track_caller]
fn retry(game: &mut Game, player: Entity, line: &str, words: &str) {
    let mut told = String::new();
    let works = (0..60).any(|_| {
        game.tick_after(2 * ROUND);
        told = game.run(player, line);
        told.contains(words)
    });
    assert!(works, "`{line}` never gave {words:?}, but {told:?}");
}

/// All that a player is told, a round at a time, up to some words.
#[track_caller]
fn until(game: &mut Game, player: Entity, words: &str) -> String {
    let mut told = game.read(player);
    for _ in 0..200 {
        if told.contains(words) {
            return told;
        }
        game.tick_after(ROUND);
        told = told + "\n" + &game.read(player);
    }
    panic!("{words:?} never came:\n{told}");
}
