use std::time::Duration;

use mudhost_testkit::Game;

use crate::{game, imported};

/// Each step is a line to type and a part of its answer, or a number of seconds to wait.
#[track_caller]
pub fn play(game: &mut Game, steps: &str) {
    let ann = game.join("Ann");
    for step in steps.lines().map(str::trim).filter(|it| !it.is_empty()) {
        match step.split_once(" -> ") {
            Some((line, expected)) => {
                game.read(ann);
                let answer = game.run(ann, line);
                assert!(answer.contains(expected), "{step}\n{answer}");
            }
            None => {
                (0..step.parse().unwrap()).for_each(|_| game.tick_after(Duration::from_secs(1)))
            }
        }
    }
}

#[test]
fn a_player_walks_fights_unlocks_and_shops() {
    play(
        &mut game(&imported("tba"), "stdlib:square"),
        r"
        old -> A gateway
        north -> The Mill
        look map -> +--\ ~~~~ /--+
        look west -> The wheel turns
        north -> The Yard
        open north -> The oak door is locked.
        kill vermin -> rat
        90
        loot -> an iron key
        open door -> You unlock the oak door with an iron key.
        north -> Darkness
        south -> The Yard
        get candle -> You take
        hold candle -> candle
        north -> The Store
        open coffer -> You open
        get all from coffer -> 50 coins
        look in coffer -> empty
        125
        get all from coffer -> 50 coins
        south -> You can't go that way: the oak door is closed.
        open south -> You open
        south -> A rat is here.
        south -> The miller waits
        buy bun -> 15 coins
        buy tonic -> 30 coins
        sell flail -> 50 coins
        list -> You have 205 coins.
        eat bun -> You eat a bun.
        drink tonic -> You fade from sight.
        drink tonic -> can't see
        gateway -> A gateway
        ",
    );
}

#[test]
fn flasks_and_wands_run_out() {
    play(
        &mut game(&imported("tba"), "old:room-40001"),
        "
        get all -> a flask
        drink flask -> You drink water from the flask.
        drink flask -> is empty.
        use wand on rat -> bursts over the rat
        use wand on me -> Its power is spent.
        ",
    );
}

#[test]
fn hidden_and_one_way_exits_and_death_traps_work() {
    play(
        &mut game(&imported("tba"), "old:room-40001"),
        "
        search -> a hidden way: east
        open bushes -> You open the bushes.
        east -> There are no obvious exits.
        ",
    );
    play(
        &mut game(&imported("tba"), "old:room-40001"),
        "
        northeast -> The water takes you.
        1
        look -> The Yard
        ",
    );
}

#[test]
fn one_grant_covers_all_of_a_zone_and_nothing_else() {
    let pack = imported("tba");
    let mut game = game(&pack, "stdlib:square");
    let bob = game.join_as("Bob", mudhost_pack_api::Role::Builder);
    let file = &pack.files["data/zones/400-millbrook.toml"];
    let entries =
        file.lines().filter(|it| it.starts_with("[entity.") || it.starts_with("[template."));
    let granted = game.admin("@grant Bob zone old:zone-400").unwrap();
    assert!(granted.contains(&format!("a zone, with {} entries", entries.count())), "{granted}");
    for key in ["room-40000", "door-40001-north", "mob-40001", "obj-40006", "shop-40000"] {
        assert_eq!(game.run(bob, &format!("@tag {key} mine")), format!("Changed old:{key}."));
    }
    for key in ["gateway", "old:creature"] {
        assert!(game.run(bob, &format!("@tag {key} mine")).contains("outside your zones"));
    }
}
