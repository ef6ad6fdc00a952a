//! `@snoop`, `@timers`, `@jobs`, and resources.

use std::time::Duration;

use mudhost_pack_api::Role;
use mudhost_testkit::Game;
use serde_json::json;

use super::{
    admin, json,
    restoring::{hoard, keeping},
    value,
};
use crate::{assert_has, game};

const DATA: &str = "
[world.annex]
[tree.wait]
on = 'Fetched'
do = [{ after = { seconds = 30, tree = 'later', with = { words = 'hush' } } }]
[tree.later]
params = { words = 'text' }
do = []
";

fn start() -> Game {
    game(&[&keeping(1), &hoard(DATA)])
}

#[test]
fn a_snoop_shows_no_password_is_not_recorded_and_ends_when_either_leaves() {
    let mut game = start();
    let [ann, eve] = ["Ann", "Eve"].map(|name| game.join_as(name, Role::Admin));
    assert_has(game.run(eve, "@snoop Eve"), &["yourself"]);
    assert_has(game.admin("@snoop Ann").unwrap_err(), &["must be connected"]);
    game.run(ann, "@snoop Eve");
    game.run(eve, "@snoop Ann");
    let withheld = "Ann> (a line that no command took)";
    for (line, seen) in [
        ("echo one/Eve> two", "Ann> echo one/Eve> two\nAnn| one\nAnn| Eve> two"),
        ("hunter2", withheld),
        ("pasword hunter2", withheld),
        ("hunter2 huh", withheld),
        ("connect Ann hunter2", withheld),
        ("@force Ann hunter2", withheld),
        ("confide moonlight", "Ann> (private)"),
    ] {
        let own = game.run(ann, line);
        assert_eq!(game.read(eve), seen, "{line}");
        assert!(!own.contains("Eve|"), "{own}");
    }
    game.run(eve, "@snoop Ann private");
    game.restart_world();
    game.run(ann, "confide starlight");
    assert_eq!(game.read(eve), "Ann> confide starlight\nAnn| You write starlight.");
    game.run(ann, "hunter2");
    assert_eq!(game.read(eve), withheld);
    assert_eq!(
        json(&mut game, "@snoop")[1],
        json!({"admin": "Eve", "target": "Ann", "private": true})
    );
    game.verify().unwrap();
    for file in ["journal.db", "journal.db-wal"] {
        let bytes = std::fs::read(game.folder().join("state").join(file)).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("Ann| "), "{file}");
    }

    game.drop_link(ann);
    assert_eq!(game.read(eve), "Your snoop of *Ann has ended: *Ann left.");
    assert_eq!(json(&mut game, "@snoop"), json!([]));
    assert_has(
        game.admin("@audit snoop").unwrap(),
        &[
            "Eve done: @snoop Ann\n",
            "[private: the private lines of *Ann]",
            "Ann done: (the snoop of *Eve has ended",
        ],
    );
}

#[test]
fn timers_and_jobs_are_listed_and_cancelled() {
    let mut game = start();
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    for line in ["daze", "confide moonlight", "fetch"] {
        game.run(ann, line);
    }
    game.finish_jobs();
    game.run(bob, "daze");
    admin(&mut game, "@grant Bob @timers");
    assert_eq!(
        game.run(bob, "@timers"),
        "4 timers:\n4. in 30s: hoard:later (a tree)\n1. in 1m: keeping:Recover { who = \"*Ann\" }\n\
         5. in 1m: keeping:Recover { who = \"*Bob\" }\n2. in 15m: keeping:Reminder (private)"
    );
    assert_eq!(json(&mut game, "@timers reminder")["first"][0]["value"]["words"], "moonlight");
    assert_has(game.admin("@audit private").unwrap(), &["[private: Reminder]"]);
    assert_has(game.admin("@timers cancel 4 9").unwrap_err(), &["number 9"]);
    assert_eq!(game.admin("@timers cancel 4").unwrap(), "Cancelled 1 timer.");
    assert_eq!(json(&mut game, "@timers cancel all recover for Ann"), json!([1]));
    assert_eq!(json(&mut game, "@timers")["count"], 2);
    admin(&mut game, "@undo\n@timers cancel 5");
    game.read(ann);
    game.tick_after(Duration::from_secs(60));
    assert_eq!(game.read(ann), "Recovered.");
    assert_has(game.admin("@find Dazed").unwrap(), &["*Bob"]);

    game.run(ann, "fetch");
    assert_eq!(game.admin("@jobs").unwrap(), "1 job:\n6. running: keeping:Fetch 7");
    admin(&mut game, "@jobs cancel 6");
    game.finish_jobs();
    assert_eq!(game.read(ann), "Failed: an admin cancelled it");
    assert_eq!(json(&mut game, "@jobs")["count"], 0);
    game.verify().unwrap();
}

#[test]
fn a_resource_is_examined_set_and_undone_as_a_component_is() {
    let mut game = start();
    let bob = game.join_as("Bob", Role::Builder);
    admin(
        &mut game,
        "@grant Bob zone hoard\n@set world Weather { wind = 3 }\n@set world Weather.sky dull grey",
    );
    admin(&mut game, "@set world Plot.villain Iago\n@set annex Weather.wind 8");
    assert_eq!(game.run(bob, "wind"), "3");
    assert_eq!(value(&mut game, "annex", "Weather.wind"), 8);
    assert_has(game.admin("@edits").unwrap(), &["There are no edits"]);
    assert_has(game.admin("@examine world").unwrap(), &["Weather.sky = \"dull grey\"", "Iago"]);
    let seen = game.run(bob, "@examine world");
    assert!(seen.contains("Weather.wind = 3") && !seen.contains("Plot"), "{seen}");
    assert_has(game.run(bob, "@set world Weather.wind 1"), &["outside your zones"]);
    assert_has(game.run(bob, "@set annex Plot.villain Bob"), &["is private"]);
    assert_has(game.admin("@set world Weather.wind 13").unwrap_err(), &["12"]);
    assert_has(game.admin("@set world Weather.wnd 1").unwrap_err(), &["has no field `wnd`"]);
    assert_has(game.admin("@set Bob Weather.wind 1").unwrap_err(), &["only a world has"]);
    admin(&mut game, "@unset world Weather");
    assert_eq!(game.run(bob, "wind"), "0");
    admin(&mut game, "@undo");
    assert_eq!(game.run(bob, "wind"), "3");

    let eve = game.join_as("Eve", Role::Admin);
    assert_has(game.run(eve, "@undo list ctl"), &["@set world Plot.villain Iago"]);
    assert_has(
        game.admin("@audit private").unwrap(),
        &["Eve done: @undo list ctl [private: a line of"],
    );
}
