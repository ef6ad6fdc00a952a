use mudhost_pack_api::Role;
use mudhost_testkit::Game;
use serde_json::json;

use super::{TOWN, admin, json, rules, start, town, value};
use crate::{assert_has, game};

const CURSES: &str = r#"
    [tree.redirect]
    on = "Used.thing"
    for = "potion"
    priority = "high"
    do = [{ alter = { field = "thing", value = "grak" } }]
    [tree.bruise]
    on = "Used.thing"
    for = "grak"
    priority = "low"
    do = [{ write = { entity = "$self", component = "Life", field = "now", value = "$self.Life.now - 1" } }, { cancel = true }]
    [entity.vial]
    templates = ["potion"]
"#;

fn cursed() -> Game {
    game(&[&rules(), &town().data("town.toml", TOWN).data("z.toml", CURSES)])
}

#[test]
fn a_trace_shows_each_handler_with_what_it_altered_or_cancelled() {
    let mut game = cursed();
    let bob = game.join_as("Bob", Role::Builder);
    let trace = game.run(bob, "@trace use town:vial");
    let expected = r#"
rules's command use
  Used { thing = "town:vial", user = "*Bob" }
    town's tree redirect (high): altered thing: "town:vial" -> "town:grak"
    town's tree taunt (normal)
    town's tree bruise (low): cancelled it
It has run."#;
    assert!(trace.starts_with("Hello.\nGo away.") && trace.ends_with(expected), "{trace}");
    assert_eq!(value(&mut game, "grak", "Life.now"), 14);
    assert_eq!(game.run(bob, "@undo"), "You have no change to undo.");
    assert_has(game.run(bob, "@trace as grak wave"), &["outside your zones"]);
    assert_has(game.run(bob, "@trace @smite"), &["refused"]);
}

#[test]
fn a_preview_lists_events_and_changes_and_makes_none() {
    let mut game = cursed();
    let bob = game.join_as("Bob", Role::Builder);
    game.check(
        r#"
        Bob> @preview use town:grak
        Events:
        Used { thing = "town:grak", user = "*Bob" }
        Changes:
        town:grak Life: now: 15 -> 14
        Told:
        *Bob: Hello.
        *Bob: Go away.
        It would succeed. Nothing has changed.
        "#,
    );
    assert_has(game.run(bob, "@preview ring"), &["+ rules:Bell, for later"]);
    game.ticks(8);
    assert_eq!((game.read(bob), value(&mut game, "grak", "Life.now")), (String::new(), json!(15)));
}

#[test]
fn why_lists_changes_with_their_causes_across_a_restart_and_keeps_lines_private() {
    let mut game = cursed();
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    for _ in 0..3 {
        game.run(ann, "use town:grak");
    }
    game.run(bob, "@preview use town:grak");
    admin(&mut game, "@poke grak Life.now 3\n@poke grak At mill-yard\n@tag grak cross");
    game.restart_world();
    let expected = "
Life of town:grak (Grak), the latest first:
0 s ago, ctl ran `@poke grak Life.now 3`: { now = 3, max = 20 } (was { now = 12, max = 20 })
0 s ago, *Ann typed `use town:grak`, in town's tree bruise, 3 times: { now = 12, max = 20 } (was { now = 15, max = 20 })
0 s ago, packs or their data were loaded: { now = 15, max = 20 }
That is all since it was made.";
    assert_eq!(game.admin("@why grak Life").unwrap(), expected.trim());
    assert_has(game.run(bob, "@why grak Life"), &["*Ann typed `use …`"]);
    assert_has(
        game.run(bob, "@why grak At"),
        &["`@poke grak At mill-yard`: -town:square +town:mill-yard"],
    );
    assert_has(game.run(bob, "@why grak tag=cross"), &["`@tag grak cross`: added"]);
}

#[test]
fn each_kind_of_change_is_undone_in_turn_across_a_restart() {
    let (mut game, bob) = start();
    let picture = |game: &mut Game| {
        admin(game, "@select where sort=entity\n");
        let things = json(game, "@examine it");
        (things, json(game, "@examine goblin"), json(game, "@edits"), json(game, "@tree list"))
    };
    let lines = [
        "@set grak Look.name Grak the Bold",
        "@set goblin Life.max 50",
        "@tag goblin green",
        "@create town:imp goblin",
        "@set imp At square",
        "@spawn goblin 3",
        "@enrich grak",
        "@destroy grak",
        "@spawn potion",
        "@tree destroy town:taunt",
    ];
    let mut pictures = Vec::new();
    for line in lines {
        pictures.push(picture(&mut game));
        game.run(bob, line);
        assert_ne!(pictures.last(), Some(&picture(&mut game)), "{line}");
    }
    game.run(bob, "@examine imp");
    game.restart_world();
    for line in lines.iter().rev() {
        assert_eq!(game.run(bob, "@undo"), format!("Undone: {line}"));
        assert_eq!(pictures.pop(), Some(picture(&mut game)), "{line}");
    }
    assert_eq!(game.run(bob, "@undo"), "You have no change to undo.");
    assert_eq!(game.run(bob, "use town:grak"), "Hello.\nGo away.");
}

#[test]
fn an_undo_is_refused_where_something_later_touched_the_same_data_and_says_what() {
    let mut game = cursed();
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    admin(&mut game, "@grant Bob zone town");
    for line in ["@set square Look.name Plaza", "@create town:box", "@poke grak Life.now 9"] {
        game.run(bob, line);
    }
    game.run(ann, "use town:grak");
    assert_has(
        game.run(bob, "@undo"),
        &["cannot be undone", "town:grak Life (*Ann typed `use …`, in town's tree bruise)"],
    );
    assert_eq!(value(&mut game, "grak", "Life.now"), 8);
    assert_eq!(game.run(bob, "@undo skip"), "`@poke grak Life.now 9` stays done.");

    admin(&mut game, "@poke vial At box");
    assert_has(game.run(bob, "@undo"), &["town:vial At town:box (ctl ran `@poke vial At box`)"]);
    admin(&mut game, "@undo\n@set square Place.exits.in box");
    assert_has(game.run(bob, "@undo"), &["`town:box` is needed by the entity town:square."]);
    admin(&mut game, "@undo\n@revoke Bob all");
    assert_has(game.run(bob, "@undo"), &["you have since lost"]);
    admin(&mut game, "@undo");
    assert_eq!(game.run(bob, "@undo"), "Undone: @create town:box");
    assert_eq!(game.run(bob, "@undo list"), "@set square Look.name Plaza");
}

#[test]
fn undoing_a_templates_change_reaches_instances_made_or_hurt_since() {
    let (mut game, bob) = start();
    game.run(bob, "@set creature Life.max 90");
    let late = json(&mut game, "@spawn goblin")[0].as_str().unwrap().to_string();
    admin(&mut game, "@poke grak Life.now 2");
    assert_eq!(game.run(bob, "@undo"), "Undone: @set creature Life.max 90");
    assert_eq!([&late, "grak", "goblin"].map(|it| value(&mut game, it, "Life.max")), [20, 20, 20]);
    assert_eq!(value(&mut game, "grak", "Life.now"), 2);
}

#[test]
fn an_admin_undoes_anybodys_change_and_a_builder_only_their_own() {
    let (mut game, bob) = start();
    let cat = game.join_as("Cat", Role::Builder);
    for line in ["@set grak Gold 1", "@set square Look.name Plaza", "@undo skip"] {
        game.run(bob, line);
    }
    let listed = json(&mut game, "@undo list all");
    assert_eq!([&listed[0]["author"], &listed[1]["line"]], ["Bob", "@set grak Gold 1"]);
    let undo_gold = format!("@undo {}", listed[1]["number"]);
    for line in ["@undo Bob", "@undo list Bob", "@undo list all", "@undo ctl"] {
        assert_eq!(game.run(cat, line), "Only admins list or undo the changes of others.");
    }
    assert_has(game.run(cat, &undo_gold), &["You can undo no change with the number"]);
    assert_eq!(game.admin(&undo_gold).unwrap(), "Undone, of Bob's changes: @set grak Gold 1");
    assert_eq!(game.read(bob), "(ctl) has undone your change: @set grak Gold 1");
    assert_eq!(value(&mut game, "grak", "Gold"), json!(null));
    admin(&mut game, "@undo Bob");
    assert_eq!(value(&mut game, "square", "Look.name"), "The square");
    assert_eq!(game.admin("@undo Bob").unwrap_err(), "Bob has no change to undo.");
}

#[test]
fn exported_changes_are_undone_and_the_next_export_mends_the_files() {
    let (mut game, bob) = start();
    let picture = |game: &mut Game| {
        let things = ["grak", "goblin", "square", "potion"]
            .map(|it| json(game, &format!("@examine {it}"))[0]["values"].take());
        (
            things,
            json(game, "@find sort=entity")["count"].take(),
            json(game, "@tree show town:taunt")["tree"].take(),
        )
    };
    let before = picture(&mut game);
    let lines = [
        "@set square Look.name Plaza",
        "@set square Look.name Piazza",
        "@set goblin Life.max 50",
        "@create town:imp goblin",
        "@destroy grak",
        "@destroy potion",
        "@tree destroy town:taunt",
    ];
    lines.iter().for_each(|line| _ = game.run(bob, line));
    game.export().unwrap();
    assert_has(super::file(&game, "town.toml"), &["Piazza"]);
    for line in lines.iter().rev() {
        assert_eq!(game.admin("@undo Bob").unwrap(), format!("Undone, of Bob's changes: {line}"));
    }
    assert_eq!(picture(&mut game), before);
    game.export().unwrap();
    assert_has(game.admin("@edits").unwrap(), &["There are no edits"]);
    assert_eq!(picture(&mut game), before);
    let files = super::file(&game, "town.toml") + &super::file(&game, "built.toml");
    assert_has(&files, &["The square", "[entity.grak]", "[tree.taunt]"]);
    assert!(!files.contains("imp") && !files.contains("50"), "{files}");

    game.run(bob, "@set mill-yard Gold 7");
    game.export().unwrap();
    super::rewrite(&mut game, "The yard", "The court");
    assert_has(game.admin("@undo Bob").unwrap_err(), &["since changed", "town:mill-yard"]);
    game.verify().unwrap();
}
