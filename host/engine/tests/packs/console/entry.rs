use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Game, json};
use serde_json::Value as Json;

use super::{TOWN, admin, file, rules, start, town, value};
use crate::{assert_has, game};

fn ask(game: &mut Game, who: Entity, line: &str) -> Result<Json, String> {
    let mut reply: Json =
        serde_json::from_str(&game.run(who, &format!("@json @entry {line}"))).unwrap();
    match reply["error"].as_str() {
        Some(error) => Err(error.into()),
        None => Ok(reply["value"].take()),
    }
}

fn save(game: &mut Game, who: Entity, changes: Json) -> Result<Json, String> {
    ask(game, who, &format!("save {}", json!({ "changes": changes })))
}

/// A change of an entry as it now is.
fn edited(game: &mut Game, who: Entity, key: &str, edit: impl FnOnce(&mut Json)) -> Json {
    let mut shown = ask(game, who, &format!("show {key}")).unwrap();
    edit(&mut shown["entry"]);
    json!({ "key": key, "revision": shown["revision"], "entry": shown["entry"] })
}

#[test]
fn entries_that_name_each_other_are_saved_and_undone_together() {
    let (mut game, bob) = start();
    let place = |to: &str| json!({ "Place": { "exits": { "on": to } } });
    let square =
        edited(&mut game, bob, "town:square", |it| it["Place"]["exits"]["up"] = "a".into());
    let changes = json!([
        square,
        { "key": "town:imp", "entry": { "templates": ["sprite"], "At": "b" } },
        { "key": "town:a", "entry": place("b") },
        { "key": "town:b", "entry": place("a") },
        { "key": "town:sprite", "section": "template", "entry": { "Look": { "name": "an imp" } } },
    ]);
    let mut spoilt = changes.clone();
    spoilt[3]["entry"] = place("nowhere");
    assert_has(
        save(&mut game, bob, spoilt).unwrap_err(),
        &["town:b: `Place.exits.on`: there is no"],
    );
    assert_has(game.run(bob, "@edits"), &["no edits"]);

    save(&mut game, bob, changes.clone()).unwrap();
    assert_eq!(value(&mut game, "town:b", "Place.exits"), json!({ "on": "town:a" }));
    assert_eq!(value(&mut game, "imp", "Look.name"), "an imp");
    assert_has(save(&mut game, bob, changes).unwrap_err(), &["has changed since that revision"]);
    let taken = json!([{ "key": "town:a", "entry": {} }]);
    assert_has(save(&mut game, bob, taken).unwrap_err(), &["is taken"]);
    let gone = edited(&mut game, bob, "town:a", |it| *it = Json::Null);
    assert_has(save(&mut game, bob, json!([gone])).unwrap_err(), &["is needed by"]);

    assert_has(game.run(bob, "@undo"), &["Undone"]);
    assert_has(game.run(bob, "@edits"), &["no edits"]);
    game.verify().unwrap();
}

#[test]
fn a_check_finds_each_mistakes_field_and_changes_nothing() {
    let (mut game, bob) = start();
    let mut check = |entry: Json| {
        let request = json!({ "changes": [{ "key": "town:new", "entry": entry }] });
        ask(&mut game, bob, &format!("check {request}")).unwrap()
    };
    for (entry, path) in [
        (json!({ "Look": {} }), json!(["Look", "name"])),
        (json!({ "Life": { "now": 9, "max": 5 } }), json!(["Life", "now"])),
        (json!({ "Life": { "now": 1, "max": "lots" } }), json!(["Life", "max"])),
        (json!({ "Place": { "exits": { "a.b": "sqare" } } }), json!(["Place", "exits", "a.b"])),
        (json!({ "templates": ["gobin"] }), json!(["templates"])),
    ] {
        assert_eq!(check(entry.clone())["mistakes"][0]["path"], path, "{entry}");
    }
    let heir = check(json!({ "templates": ["goblin"], "Life": { "max": "lots" } }));
    let from_afar = json!({ "path": "Life.max", "value": 20, "from": "town:creature" });
    assert!(heir["inherited"][0].as_array().unwrap().contains(&from_afar), "{heir}");

    let visit = json!({ "visitor": { "At": "town:new" }, "lines": ["wave", "@smite"] });
    let request = json!({ "changes": [{ "key": "town:new", "entry": {} }], "visit": visit });
    let told = ask(&mut game, bob, &format!("check {request}")).unwrap()["visit"]["told"].take();
    assert_eq!(told[0][0][0]["text"], "A wave.");
    assert_has(told[1][0][0]["text"].as_str().unwrap(), &["no command"]);
    assert_eq!(super::json(&mut game, "@find sort=character")["count"], 1);
    assert_has(game.run(bob, "@edits"), &["no edits"]);
    assert_has(game.run(bob, "@undo"), &["no change to undo"]);
    game.verify().unwrap();
}

#[test]
fn a_builder_saves_only_in_their_zone_and_keeps_what_they_cannot_read() {
    let data = "[component.Secret]\n_private = true\nword = ''\n[component.Far]\nmiles = 0\n\
        [entity.mill]\nzone = 'mill'\n\
        [entity.safe]\nzone = 'mill'\nSecret.word = 'sesame'\nFar.miles = 9007199254740993\n";
    let mut game = game(&[&rules(), &town().data("town.toml", TOWN).data("mill.toml", data)]);
    let bob = game.join_as("Bob", Role::Builder);
    admin(&mut game, "@grant Bob zone town:mill");
    let square = edited(&mut game, bob, "town:square", |it| it["Gold"] = 1.into());
    let moved = edited(&mut game, bob, "town:safe", |it| it["zone"] = Json::Null);
    let told = edited(&mut game, bob, "town:safe", |it| it["Secret"] = json!({}));
    for (change, why) in [
        (square, "outside your zones"),
        (json!({ "key": "town:imp", "entry": { "At": "square" } }), "outside your zones"),
        (json!({ "key": "rules:imp", "entry": {} }), "outside your zones"),
        (moved, "Only an admin can change the zone"),
        (told, "is private"),
        (json!({ "key": "town:safe" }), "missing field `entry`"),
    ] {
        assert_has(save(&mut game, bob, json!([change])).unwrap_err(), &[why]);
    }

    let listing = r#"list {"zone": "town:mill", "values": ["Secret"]}"#;
    assert_has(ask(&mut game, bob, listing).unwrap_err(), &["is private"]);
    let safe = edited(&mut game, bob, "town:safe", |it| {
        assert_eq!(it["Secret"], Json::Null);
        // As JavaScript would round it.
        it["Far"]["miles"] = 9_007_199_254_740_992_u64.into();
        it["Gold"] = 5.into();
    });
    save(&mut game, bob, json!([safe, { "key": "town:bin", "entry": {} }])).unwrap();
    game.export().unwrap();
    assert_eq!(file(&game, "mill.toml"), format!("{data}Gold = 5\nauthority = \"town:mill\"\n"));

    let mut page = |after: &str| {
        let request = json!({ "zone": "town:mill", "limit": 2, "after": after });
        let page = ask(&mut game, bob, &format!("list {request}")).unwrap();
        let keys = page["entries"].as_array().unwrap().iter().map(|it| it["key"].clone());
        json!([keys.collect::<Json>(), page["next"]])
    };
    assert_eq!(page(""), json!([["town:bin", "town:mill"], "town:mill"]));
    assert_eq!(page("town:mill"), json!([["town:safe"], null]));
}
