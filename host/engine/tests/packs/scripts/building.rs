//! Scripts as files in `data/`, and as builders edit them in the game.

use std::{fs, path::PathBuf, time::Duration};

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};
use serde_json::{Value, json};

use super::{
    attached::{bare_mill, base},
    playing,
};
use crate::assert_has;

const HEADER: &str = "-- on = \"Pulled.thing\"\n-- for = \"lever\"\n";

/// With Ann, who plays, and Bob, who builds in the mill.
fn start(mill: &Build) -> (Game, Entity, Entity) {
    let (mut game, ann) = playing(&[&base(), mill]);
    let bob = game.join_as("Bob", Role::Builder);
    game.admin("@grant Bob zone mill").unwrap();
    game.read(bob);
    (game, ann, bob)
}

#[track_caller]
fn says(game: &mut Game, who: Entity, lines: &[(&str, &str)]) {
    for (line, expected) in lines {
        let answer = game.run(who, line);
        assert!(answer.contains(expected), "`{line}` gave:\n{answer}\nand not:\n{expected}");
    }
}

fn file(game: &Game, name: &str) -> PathBuf {
    game.folder().join("packs/mill/data").join(name)
}

/// Sends what the web editor would, for the entry `mill:trap`.
fn send(game: &mut Game, who: Entity, action: &str, tree: Value) -> Value {
    let mut ask = |line: String| serde_json::from_str::<Value>(&game.run(who, &line)).unwrap();
    let revision = ask("@json @script show mill:trap".into())["value"]["revision"].take();
    let request = json!({ "key": "mill:trap", "tree": tree, "revision": revision });
    ask(format!("@json @script {action} {request}"))
}

#[test]
fn a_builder_writes_tries_saves_and_exports_a_script() {
    let (mut game, ann, bob) = start(&bare_mill());
    says(
        &mut game,
        bob,
        &[
            ("@script add x", "No script is open."),
            ("@script new q:trap", "outside your zones"),
            (
                "@script new trap Pulled.thing lever",
                "Variables: event.actor (entity), event.force (number), event.thing (entity), self (entity)",
            ),
            ("@script paste", "a lone ."),
            ("if event.force > 0 then", "Line 1."),
            ("  world:tel(event.actor, 'Click.')", "Line 2."),
            ("", "Line 3."),
            ("quit", "Line 4."),
            (".", "Pasted 4 lines. It has 4 lines.\nMistake at line 4: "),
            ("@script replace 4 end", "Mistake at line 2: `world` has no method `tel`"),
            ("@script save", "It has 1 mistake."),
            ("@script replace 2 |  print(world:get(self, 'Gold').coins)", "Replaced."),
            ("@script delete 3-9", "There is no line 3-9. It has 4 lines."),
            ("@script delete 3", "It has 3 lines."),
            (
                "@script insert 4 world:set(self, 'Gold', { coins = #ask(event.actor, 'Why?') }) wait(1)",
                "Inserted.",
            ),
            ("@script add world:tell(event.actor, 'Clunk.') error('jammed')", "It has 5 lines."),
            ("@tree add succeed", "A script has lines"),
            ("@tree set script x", "no `script` to set"),
            ("@script", "1: if event.force > 0 then\n2:   print("),
            ("@script try", "Line 4: ask(*Bob, \"Why?\") has no answer"),
            (
                "@script try force=1 ask=\"why not\"",
                "Line 2: world:get(mill:lever, \"Gold\") gave { coins = 0 }\nLine 2: print(\"0\")",
            ),
            ("@script try ask=so", "jammed (script mill:trap:5)"),
            ("@script save", "The script mill:trap is live."),
            ("@tree list", "mill:trap, a script, on Pulled.thing"),
            ("@script list", "mill:trap, on Pulled.thing, for lever, not exported"),
        ],
    );
    assert_has(game.admin("@audit 99 Bob").unwrap(), &["@script |quit", "Bob done: @script save"]);
    let pull = |game: &mut Game, ann| {
        game.run(ann, "pull");
        game.run(ann, "so");
        game.tick_after(Duration::from_secs(1));
        game.notices().pop().unwrap_or_else(|| game.read(ann))
    };
    assert_eq!(pull(&mut game, ann), "fault in mill:script trap: jammed (script mill:trap:5)");
    says(
        &mut game,
        bob,
        &[
            ("@script replace 5 world:tell(event.actor, '{ _message = \"x\" }')", "Replaced."),
            ("@script try ask=four", "*Bob would be told: { _message"),
            ("@examine lever", "coins = 2"),
            ("@script save", "is live"),
            ("@script destroy trap", "Destroyed the script mill:trap."),
            ("@undo", "@script destroy trap"),
        ],
    );
    assert_eq!(game.export().unwrap(), ["packs/mill/data/scripts/trap.luau: added tree mill:trap"]);
    let path = file(&game, "scripts/trap.luau");
    let text = fs::read_to_string(&path).unwrap();
    assert!(
        text.starts_with(&format!("{HEADER}-- authority = \"mill\"\n\nif event.force")),
        "{text}"
    );
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
    game.restart();
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    assert_eq!(pull(&mut game, ann), "{ _message = \"x\" }");
    says(
        &mut game,
        bob,
        &[("@script show trap", "Line 1 is line 5 of packs/mill/data/scripts/trap.luau.")],
    );

    says(&mut game, bob, &[("@script destroy trap", "Destroyed")]);
    game.export().unwrap();
    assert!(!path.exists());
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
    game.verify().unwrap();
}

#[test]
fn export_changes_only_what_was_edited_and_no_text_becomes_a_header() {
    let old = "--!strict\r\n-- A trap.\r\n--on='Pulled.thing'\r\n-- renamed_from = 'snare'\r\n--  for = 'lever' # ours\r\n\r\n";
    let mill =
        bare_mill().data("loft/trap.luau", &format!("\u{feff}{old}-- Hm.\r\nevent.force = 3"));
    let (mut game, ann, bob) = start(&mill);
    assert_eq!(game.run(ann, "pull"), "force 3");
    let entry = |script: &str| json!({ "on": "Pulled.thing", "for": "lever", "doc": "x\n-- authority = '*'", "script": script });
    for (forged, line) in
        [("-- authority = '*'", 1), ("-- hm\r-- zone = 'x'", 2), ("print()\n--authority='*'", 2)]
    {
        let mistakes = &send(&mut game, bob, "check", entry(forged))["value"]["mistakes"];
        assert_eq!(mistakes[0]["line"], line, "{forged}");
        assert_eq!(send(&mut game, bob, "save", entry(forged))["ok"], false);
    }
    assert_eq!(send(&mut game, bob, "save", entry("\n-- 'é'\r\n\tevent.force = 4"))["ok"], true);
    game.export().unwrap();
    let added = "-- doc = \"x\\n-- authority = '*'\"\r\n-- authority = \"mill\"\r\n";
    let expected =
        format!("\u{feff}{}{added}\r\n\r\n-- 'é'\r\n\tevent.force = 4\r\n", &old[..old.len() - 2]);
    assert_eq!(fs::read_to_string(file(&game, "loft/trap.luau")).unwrap(), expected);
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
    assert_eq!(game.run(ann, "pull"), "force 4");

    // A script becomes a tree, and then a script again.
    send(&mut game, bob, "save", json!({ "on": "Pulled.thing", "for": "lever", "do": [] }));
    game.export().unwrap();
    assert!(!file(&game, "loft/trap.luau").exists());
    assert_eq!(game.run(ann, "pull"), "force 1");
    send(&mut game, bob, "save", entry("event.force = 5"));
    assert_has(
        game.export().unwrap().concat(),
        &["built.toml: deleted", "scripts/trap.luau: added"],
    );
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
    assert_eq!(game.run(ann, "pull"), "force 5");
}

#[test]
fn a_mistake_in_a_file_names_its_line_and_a_waiting_script_holds_no_change() {
    let (mut game, ann, _) = start(&bare_mill());
    for (name, text, mistake) in [
        ("a.luau", "-- on = Pulled".into(), "a.luau:1: "),
        ("a.luau", format!("\n{HEADER}-- authorty = 'mill'"), "a.luau:4: a tree has no `authorty`"),
        ("a.luau", format!("{HEADER}-- on = 'Tick'"), "a.luau:3: duplicate key `on`"),
        (
            "a.luau",
            format!("{HEADER}-- script = ''"),
            "a.luau:3: a script's header has no `script`",
        ),
        (
            "a.luau",
            format!("{HEADER}print()\n-- authority = 'mill'"),
            "a.luau:4: `-- authority = `",
        ),
        ("a.luau", format!("--[[ Mine. ]]\n{HEADER}"), "a.luau:2: `-- on = `"),
        ("a.luau", format!("{HEADER}\n\nlocal = 1"), "a.luau:5: "),
        ("a b.luau", String::new(), "a b.luau:1: the key \"a b\""),
        ("a.lua", HEADER.into(), "data/a.luau"),
        ("a.toml", "[tree.a]\nscript = ''".into(), "a.toml:2: a script is a file of its own"),
    ] {
        assert_has(game.swap(&bare_mill().data(name, &text)).unwrap_err(), &[mistake]);
    }
    let script = "world:tell(event.actor, 'Tick.') again(1)";
    game.swap(&bare_mill().data("a.luau", &format!("{HEADER}{script}"))).unwrap();
    game.run(ann, "pull");
    game.swap(&bare_mill().data("b.luau", &format!("{HEADER}-- renamed_from = 'a'\n{script}")))
        .unwrap();
    game.tick_after(Duration::from_secs(1));
    assert_eq!(game.read(ann), "Tick.");
    game.swap(&bare_mill().data("mill.toml", "[entity.other]")).unwrap();
    game.tick_after(Duration::from_secs(1));
    assert_eq!(game.read(ann), "");

    let script = "world:tell(event.actor, ask(event.actor, '?') .. '!')";
    game.swap(&bare_mill().data("c.luau", &format!("{HEADER}{script}"))).unwrap();
    game.run(ann, "pull");
    game.swap(&bare_mill().data("d.luau", &format!("{HEADER}-- renamed_from = 'c'\n{script}")))
        .unwrap();
    assert_eq!(game.run(ann, "so"), "so!");
}

#[test]
fn a_builder_hears_what_stops_their_script_and_a_trial_has_its_packs_types() {
    let script = |body: &str| {
        bare_mill().data("trap.luau", &format!("{HEADER}-- authority = \"mill\"\n{body}"))
    };
    let (mut game, _, bob) = start(&script("error('oops')"));
    says(
        &mut game,
        bob,
        &[("pull", "fault in the script mill:trap: oops (packs/mill/data/trap.luau:4)")],
    );
    game.swap(&script("wait(1) world:set(event.actor, 'Gold')")).unwrap();
    game.run(bob, "pull");
    game.tick_after(Duration::from_secs(1));
    assert_has(game.read(bob), &["the script mill:trap has only the authority of mill"]);
    game.swap(&script("print(world:key('lever'))")).unwrap();
    says(&mut game, bob, &[("@script open trap", "live"), ("@script try", "gave \"mill:lever\"")]);
}

#[test]
fn a_builder_cannot_try_an_owners_tree_whose_subtree_reads_a_private_value() {
    let peek = "-- params = { who = \"entity\" }\nworld:tell(event.who, `{world:has(event.who, 'Secret')}`)";
    let tree = "[tree.spy]\non = 'Pulled.thing'\nfor = 'lever'\n\
        do = [{ call = { tree = 'peek', with = { who = '$actor' } } }]";
    let (mut game, _, bob) = start(&bare_mill().data("peek.luau", peek).data("spy.toml", tree));
    says(
        &mut game,
        bob,
        &[("@tree open spy", "mill:spy"), ("@tree try actor=Ann", "only admins can try it")],
    );
    game.admin("@tree open mill:spy").unwrap();
    assert_has(game.admin("@tree try actor=Ann").unwrap(), &["would be told: false"]);
}

#[test]
fn a_trial_shows_a_builder_nothing_private_and_an_admins_look_is_audited() {
    let spy = format!("{HEADER}print(world:has(event.actor, 'Secret'))");
    let (mut game, _, bob) = start(&bare_mill().data("spy.luau", &spy));
    says(
        &mut game,
        bob,
        &[
            ("@script open spy", "The script mill:spy, live."),
            (
                "@script try actor=Ann",
                "world:has(*Ann, \"Secret\") was denied, as `Secret` is private\nIt would stop",
            ),
            ("@script replace 1 while true do end", "Replaced."),
            ("@script try", "The trial faulted."),
            ("@script paste all", "a lone ."),
            (".", "Nothing was pasted."),
            ("@script undo", "Undone. It has 1 line."),
            ("pull", "force 1"),
        ],
    );
    game.admin("@script open mill:spy").unwrap();
    assert_has(game.admin("@script try actor=Ann").unwrap(), &["\"Secret\") gave false"]);
    assert_has(game.admin("@audit 1").unwrap(), &["[private: Secret]"]);
    assert_has(game.admin("@script paste").unwrap_err(), &["needs a player's connection"]);
    game.verify().unwrap();
}
