use std::time::Duration;

use serde_json::json;

use super::{admin, json, start, value};
use crate::assert_has;

#[test]
fn examine_says_where_each_value_comes_from() {
    let (mut game, bob) = start();
    let grak = game.find("town:grak");
    game.check(&format!(
        r#"
        Bob> @ex grak
        town:grak (Grak): entity {grak}, from packs/town/data/town.toml
          templates = ["town:goblin"]
          tag = "alive"  (from town:creature)
          Look.name = "Grak"
          Look.long = ""  (from town:goblin)
          Look.mood = nothing  (from town:goblin)
          Life.now = 15  (from town:goblin)
          Life.max = 20  (from town:creature)
          At = "town:square"
          Trees: town:taunt
        Bob> @examine grk
        Nothing is called `grk`. Did you mean `grak`?
        "#
    ));
    assert_has(game.run(bob, "@examine home"), &["The At of: town:grak (Grak)"]);
    game.run(bob, "@poke grak Life.now 3");
    assert_has(game.run(bob, &format!("@examine {grak}")), &["Life.now = 3\n"]);
    game.run(bob, "@poke grak -Life.now");
    assert_eq!(value(&mut game, "grak", "Life.now"), 15);
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
}

#[test]
fn set_is_typed_and_validated_with_or_without_a_key() {
    let (mut game, _) = start();
    game.admin("@spawn goblin").unwrap();
    for what in ["grak", "it"] {
        for (rest, problem) in [
            ("Life.now many", "`Life.now` must be a whole number"),
            ("Life.now 21", "must be at most `max` (20), not 21"),
            ("Life.nwo 1", "`Life` has no field `nwo`; it has [now, max]"),
            ("Lief.now 1", "did you mean `Life`?"),
            ("Gold 70000", "from 0 to 65535"),
            ("Look.mood sad", "must be one of calm, very_cross"),
            ("Place.exits.up nowhere", "Nothing is called `nowhere`"),
            ("Place.exits { up = ", "not TOML"),
            ("At goblin", "is a template, and nothing can be inside it"),
            ("templates square", "is not a template"),
            ("Key.key x", "Only the host writes `Key`"),
            ("Life.now", "Usage: @set"),
        ] {
            assert_has(game.admin(&format!("@set {what} {rest}")).unwrap_err(), &[problem]);
        }
        for (path, typed, expected) in [
            ("Look.long", "42 \"teeth\", # or so", json!("42 \"teeth\", # or so")),
            (
                "Look.mood",
                "{ very_cross.why = 'rain' }",
                json!({ "very_cross": { "why": "rain" } }),
            ),
            ("Gold", "= 7", json!(7)),
            ("At", "mill-yard", json!("town:mill-yard")),
            ("Place.exits", "{ up = 'town:square' }", json!({ "up": "town:square" })),
        ] {
            admin(&mut game, &format!("@set {what} {path} {typed}"));
            assert_eq!(value(&mut game, what, path), expected);
        }
        admin(&mut game, &format!("@set {what} Life {{ max = 50 }}\n@unset {what} Gold"));
        let now = ["Life.now", "Life.max", "Gold"].map(|path| value(&mut game, what, path));
        assert_eq!(now, [json!(15), json!(50), json!(null)]);
    }
}

#[test]
fn a_selection_changes_whole_or_not_at_all() {
    let (mut game, _) = start();
    admin(&mut game, "@spawn goblin 3\n@set it Life.now 5\n@tag it weak -alive");
    for (terms, count) in [
        ("is=creature sort=entity", 4),
        ("Life.now<=5 tag=weak", 3),
        ("tag=alive !sort=template", 1),
        ("Look.name~GOB", 4),
        ("Look.name=\"the yard\"", 1),
        ("At=square", 1),
        ("zone=town:mill Place", 1),
        ("yard", 1),
        ("bob", 1),
    ] {
        assert_eq!(json(&mut game, &format!("@find {terms}"))["count"], count, "{terms}");
    }
    assert_has(game.admin("@find Look.name<3").unwrap_err(), &["cannot be compared"]);
    admin(&mut game, "@select where is=goblin");
    assert_has(game.admin("@set it Life.max 10").unwrap_err(), &["Nothing was changed. town:grak"]);
    assert_eq!(json(&mut game, "@find Life.max=10")["count"], 0);
    admin(&mut game, "@enrich it");
    assert_eq!(json(&mut game, "@find Gold=99")["count"], 4);
    admin(&mut game, "@select where tag=weak\n@destroy it");
    assert_eq!(json(&mut game, "@find is=goblin")["count"], 1);
    assert_has(game.admin("@examine").unwrap_err(), &["Nothing is selected"]);
}

#[test]
fn an_offline_character_can_be_changed_but_not_destroyed() {
    let (mut game, _) = start();
    let ann = game.join("Ann");
    game.run(ann, "quit");
    admin(&mut game, "@set ann Gold 12\n@set *Ann At square");
    game.restart();
    assert_has(
        game.admin("@examine Ann").unwrap(),
        &["offline", "Gold = 12", "At = \"town:square\""],
    );
    assert_has(game.admin("@destroy Ann").unwrap_err(), &["cannot be destroyed"]);
    game.join("Grak");
    assert_has(
        game.admin("@set grak Gold 1").unwrap_err(),
        &["Which `grak`: town:grak (Grak), or *Grak?"],
    );
}

#[test]
fn time_stands_still_while_the_tick_is_paused() {
    let (mut game, bob) = start();
    admin(&mut game, "ring\n@tick pause");
    game.tick_after(Duration::from_secs(60));
    game.restart_world();
    game.ticks(8);
    assert_eq!(game.admin("@tick step 3").unwrap(), "Tick 3, paused, at 4 a second.");
    assert!(!game.read(bob).contains("Dong."));
    admin(&mut game, "@tick step");
    assert_eq!(game.read(bob), "Dong.");
    admin(&mut game, "@tick resume\n@tick rate 10");
    game.ticks(1);
    assert_eq!(json(&mut game, "@tick"), json!({ "tick": 5, "paused": false, "rate": 10.0 }));
    assert_eq!(json(&mut game, "@systems")["packs"][0]["runs"], 5);
    for wrong in ["rate 0", "rate NaN", "step 101", "step -1", "stop"] {
        game.admin(&format!("@tick {wrong}")).unwrap_err();
    }
    admin(&mut game, "@tick pause");
    game.restart();
    assert_eq!(game.admin("@tick").unwrap(), "Tick 5, running, at 4 a second.");
}

#[test]
fn json_is_one_line_of_ascii_whatever_happens() {
    let (mut game, _) = start();
    admin(&mut game, r#"@set grak Look.long "é\u202e\n😀""#);
    assert!(game.admin("@json @examine grak").unwrap().is_ascii());
    assert_eq!(value(&mut game, "grak", "Look.long"), "é\u{202e}\n😀");
    assert_eq!(json(&mut game, "@packs")[1]["dependencies"][0]["name"], "rules");
    let refusal = game.admin("@json @examine nobody").unwrap_err();
    assert_eq!(refusal, r#"{"error":"Nothing is called `nobody`.","ok":false}"#);
}
