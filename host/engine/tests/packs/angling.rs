//! What the stock pack `angling` does that its own tests, in Luau, cannot see.

use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_testkit::{Build, Game, json};

const POND: &str = r#"
[entity.wet]
Climate.weathers = [{ weather = "climate:rain" }]

[entity.pond]
Room = {}
Description.name = "A pond"
Water = { species = ["dace", "rudd"], stock = 100 }
Stocked.with = [{ template = "angling:rod" }, { template = "angling:worm", count = 70 }]

[template.dace]
is_a = ["angling:fish"]
Species = { takes = ["angling:worm"], likes = "rain" }
Description.name = "a dace"

[template.rudd]
is_a = ["angling:fish"]
Species.takes = ["angling:worm"]
Description.name = "a rudd"
"#;
const CONFIG: &str = "[packs]\nstdlib.starting_room = 'p:pond'\nclimate.usual_climate = 'p:wet'";

fn start() -> (Game, Entity) {
    let manifest = "name = 'p'\nversion = '1.0.0'\n\
        dependencies = { stdlib = '1', climate = '1', angling = '1' }";
    let pond = Build::from_manifest("p", manifest).data("pond.toml", POND);
    let mut game =
        Game::setup().pack("climate").pack("angling").build(&pond).config(CONFIG).start();
    let ann = game.join("Ann");
    game.run(ann, "get rod");
    (game, ann)
}

fn cast_until_a_bite(game: &mut Game, ann: Entity) {
    game.run(ann, "get worm");
    game.run(ann, "fish");
    let has_bitten = (0..3).any(|_| {
        game.tick_after(Duration::from_secs(4));
        game.read(ann).contains("goes under")
    });
    assert!(has_bitten);
}

#[test]
fn a_client_watches_the_float_and_the_rain_brings_up_the_fish_that_like_it() {
    let (mut game, ann) = start();
    let mut dace = 0;
    for _ in 0..60 {
        cast_until_a_bite(&mut game, ann);
        assert_eq!(game.view(ann, "fishing.float.name"), "It has gone under!");
        let landed = game.act(ann, "reel", json!({ "ref": "in" }));
        assert!(landed.starts_with("You land"), "{landed}");
        dace += usize::from(landed.contains("dace"));
        game.run(ann, if landed.contains("dace") { "eat dace" } else { "eat rudd" });
    }
    // Four in five are to be expected, and half if the rain did not count.
    assert!(dace >= 40, "{dace}");
    game.verify().unwrap();
}

#[test]
fn a_lost_link_costs_no_bait_and_nothing_is_written_once_the_water_is_full_again() {
    let (mut game, ann) = start();
    cast_until_a_bite(&mut game, ann);
    game.drop_link(ann);
    game.tick_after(Duration::from_secs(10));
    let ann = game.join("Ann");
    assert!(game.run(ann, "inventory").contains("a worm"));
    game.run(ann, "quit");

    (0..2).for_each(|_| game.tick_after(Duration::from_secs(300)));
    let before = game.world(|world| Ok(world.tick()));
    (0..6).for_each(|_| game.tick_after(Duration::from_secs(300)));
    let past = mudhost_journal::Past::read(&game.folder().join("state")).unwrap();
    let rows = (0..past.row_count()).map(|index| past.row(index).unwrap());
    let idle: Vec<_> = rows.filter(|row| row.clock.tick > before).collect();
    assert!(idle.len() >= 6 && idle.iter().all(|row| row.changes.is_empty()));
}
