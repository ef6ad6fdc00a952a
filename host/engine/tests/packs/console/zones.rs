use std::fs;

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::Game;
use serde_json::Value as Json;

use super::{admin, file, json, rules, town};
use crate::{assert_has, game};

const ZONES: &str = r#"
[entity.zone-3]
[entity.zone-30]
[entity.zone-3-annex]
[entity.well]
zone = "zone-3"
[template.rat]
zone = "zone-3"
[template.fat-rat]
templates = ["rat"]
[entity.gate]
zone = "zone-30"
[entity.zone-3-sign]
zone = "zone-30"
[tree.creak]
zone = "zone-30"
do = []
[tree.law]
do = []
"#;

/// With Cat, who has `zone-3`.
fn start() -> (Game, Entity) {
    let mut game = game(&[&rules(), &town().data("town.toml", ZONES)]);
    let cat = game.join_as("Cat", Role::Builder);
    assert_has(game.admin("@grant Cat zone town:zone-3").unwrap(), &["a zone, with 3 entries"]);
    (game, cat)
}

fn zone(game: &mut Game, what: &str) -> Json {
    json(game, &format!("@examine {what}"))[0]["zone"].take()
}

fn save_tree(key: &str, header: &str) -> String {
    format!(r#"@tree save {{"key": "town:{key}", "tree": {{{header} "do": []}}}}"#)
}

#[test]
fn a_zones_grant_covers_what_states_it_and_is_no_prefix() {
    let (mut game, cat) = start();
    for line in ["@set well Gold 1", "@set zone-3 Gold 1", "@spawn rat", "@set it Gold 1"] {
        assert!(!game.run(cat, line).contains("outside"), "{line}");
    }
    assert_eq!(json(&mut game, "@find Gold=1")["count"], 3);
    assert_eq!(json(&mut game, "@find zone=town:zone-3")["count"], 3);
    for what in ["zone-30", "zone-3-annex", "zone-3-sign", "gate", "fat-rat"] {
        assert_has(game.run(cat, &format!("@set {what} Gold 1")), &["outside your zones"]);
    }
    assert_has(game.run(cat, "@tree destroy creak"), &["outside your zones"]);
    // The start of keys gives only those that state no zone, and a whole pack gives all.
    assert_has(game.admin("@grant Cat zone town:zone").unwrap(), &["is no zone", "1 entry"]);
    assert_has(game.run(cat, "@set zone-3-annex Gold 1"), &["Changed"]);
    assert_has(game.run(cat, "@set zone-30 Gold 1"), &["outside your zones"]);
    assert_has(game.admin("@grant Cat zone town:zone-4").unwrap(), &["Warning", "none yet"]);
    assert_has(game.admin("@grant Cat zone town").unwrap(), &["10 entries"]);
    assert_has(game.run(cat, "@set gate Gold 1"), &["Changed"]);
    assert_has(game.run(cat, "@set gate zone zone-3"), &["Only an admin"]);
}

#[test]
fn what_a_builder_makes_goes_into_their_zone_and_is_exported_with_it() {
    let (mut game, cat) = start();
    for line in ["@create town:pail", "@template town:mouse", "@plant town:oak"] {
        game.run(cat, line);
        assert_eq!(zone(&mut game, line.rsplit(' ').next().unwrap()), "town:zone-3");
    }
    assert_has(game.run(cat, "@create town:x { zone = 'zone-30' }"), &["outside your zones"]);
    assert_has(game.run(cat, "@create town:x { zone = 'well' }"), &["no zone `town:well`"]);
    assert_has(game.run(cat, "@create town:x { zone = 'x' }"), &["no zone `town:x`"]);
    admin(&mut game, "@grant Cat zone town:zone-30");
    assert_has(game.run(cat, "@create town:x"), &["Which zone", "{ zone = \"zone-3\" }"]);
    assert_has(game.run(cat, &save_tree("t", "")), &["Which zone", "@tree set zone"]);
    game.run(cat, "@create town:x { zone = 'zone-30' }");
    game.run(cat, &save_tree("t", r#""on": "Used.thing", "for": "gate","#));
    game.export().unwrap();
    let built = file(&game, "built.toml");
    assert_has(&built, &["[entity.pail]\nzone = \"zone-3\"", "[tree.t]\nzone = \"zone-30\""]);
    game.restart_world();
    admin(&mut game, "@revoke Cat zone town:zone-30");
    assert_has(game.run(cat, "@tree destroy t"), &["outside your zones"]);
    assert_has(game.run(cat, "@destroy x"), &["outside your zones"]);
    assert_has(game.run(cat, "@destroy pail"), &["Destroyed"]);
}

#[test]
fn a_builder_takes_no_key_of_another_zone_and_moves_nothing() {
    let (mut game, cat) = start();
    admin(&mut game, "@destroy gate");
    game.export().unwrap();
    game.rescan();
    admin(&mut game, "@destroy zone-3-annex\n@set zone-3-sign zone zone-3");
    for key in ["gate", "zone-3-annex", "law", "creak", "fat-rat"] {
        assert_has(game.run(cat, &format!("@create town:{key}")), &["outside your zones"]);
        assert_has(game.run(cat, &save_tree(key, "")), &["outside your zones"]);
    }
    for line in [
        "@set well zone zone-30",
        "@unset well zone",
        "@edits drop zone-3-sign",
        "@destroy zone-3",
        "@set zone-3 closed true",
        &save_tree("well", r#""zone": "zone-30","#),
    ] {
        assert_has(game.run(cat, line).to_lowercase(), &["only an admin"]);
    }
    assert_eq!(zone(&mut game, "zone-3-sign"), "town:zone-3");
    admin(&mut game, "@undo");
    assert_eq!(zone(&mut game, "zone-3-sign"), "town:zone-30");
}

#[test]
fn a_zone_is_an_entity_of_the_same_pack_and_keeps_its_grants_when_renamed() {
    let (mut game, cat) = start();
    for (line, problem) in [
        ("@set well zone rat", "is a template"),
        ("@set rat zone gate", "is in the zone `town:zone-30`"),
        ("@set zone-3 zone zone-30", "so it cannot be in another"),
        ("@set well closed true", "a zone's own entry"),
        ("@create town:creak { zone = 'zone-3' }", "give them one zone"),
        ("@create town:x { zone = 'zone-4' }", "there is no entity `zone-4`"),
        ("@create town:x { zone = ['zone-3'] }", "takes one key"),
        ("@destroy zone-3", "is needed by"),
    ] {
        assert_has(game.admin(line).unwrap_err(), &[problem]);
    }
    let with = |text: &str| town().data("town.toml", text);
    let nested = ZONES.replace("zone = \"zone-30\"\ndo", "zone = \"well\"\ndo");
    assert_has(game.swap(&with(&nested)).unwrap_err(), &["town.toml:15: `town:well` is in the"]);
    let renamed = ZONES
        .replace("\"zone-3\"", "\"farm\"")
        .replace("[entity.zone-3]", "[entity.farm]\nrenamed_from = 'zone-3'");
    fs::write(game.folder().join("packs/town/data/town.toml"), renamed).unwrap();
    game.rescan();
    assert_has(game.run(cat, "@set well Gold 1"), &["Changed"]);
    assert_has(game.run(cat, "@set zone-3-annex Gold 1"), &["You have town:farm."]);
}
