use std::fs;

use mudhost_pack_api::Role;
use mudhost_testkit::Game;
use serde_json::Value as Json;

use super::{TOWN, admin, file, json, rewrite, rules, start, town, value};
use crate::{assert_has, error_of, game};

/// Everything in the town, by key.
fn survey(game: &mut Game) -> Vec<Json> {
    let found = json(game, "@find zone=town")["first"].take();
    let mut keys: Vec<_> =
        found.as_array().unwrap().iter().map(|it| it["handle"].as_str().unwrap()).collect();
    keys.sort();
    let mut all = Vec::new();
    for key in keys {
        let mut thing = json(game, &format!("@examine {key}"))[0].take();
        thing["values"].as_array_mut().unwrap().sort_by_key(Json::to_string);
        all.push(["handle", "sort", "values", "trees"].map(|it| thing[it].take()).into());
    }
    all
}

fn fresh_game_from(exported: &Game) -> Game {
    let names = fs::read_dir(exported.folder().join("packs/town/data")).unwrap();
    let names = names.map(|it| it.unwrap().file_name().into_string().unwrap());
    game(&[&rules(), &names.fold(town(), |town, name| town.data(&name, &file(exported, &name)))])
}

const AREA: &str = r#"
    @template town:troll { templates = ["creature"], Look.name = "a troll", Life.max = 60 }
    @create town:cave
    @set it Look.name The "cave"
    @set it Look.long "Dark.\nDamp."
    @set it Place.exits.up square
    @set square Place.exits.down cave
    @set square Look.name The market
    @create town:ugg troll
    @set ugg At cave
    @tag ugg boss
    @set creature Life.max 25
    @unset goblin Life
    @plant town:oak
    @unset square Place.exits.east
    @destroy mill-yard
    @tree open taunt
    @tree move 2 1
    @tree set 2 text Hello there.
    @tree add add_tag entity=$user tag=taunted
    @tree save
    @tree new town:roar Used.thing troll
    @tree add tell to=$user text=Roar!
    @tree add cancel
    @tree save"#;

#[test]
fn an_area_comes_back_the_same_after_export_into_a_fresh_game() {
    let (mut game, _) = start();
    admin(&mut game, AREA);
    let built = survey(&mut game);
    game.restart();
    assert_eq!(survey(&mut game), built);
    let ugg = game.find("town:ugg");
    assert_eq!(game.export().unwrap().len(), 10);
    assert_eq!(game.admin("@edits").unwrap(), "There are no edits to export.");
    assert_eq!((survey(&mut game), game.find("town:ugg")), (built.clone(), ugg));
    let mut fresh = fresh_game_from(&game);
    assert_eq!(survey(&mut fresh), built);
    assert_eq!(fresh.admin("use grak").unwrap(), "Go away.\nHello there.");
    assert_eq!(fresh.admin("use ugg").unwrap(), "Roar!");
}

#[test]
fn an_export_keeps_comments_order_and_spelling() {
    let (mut game, _) = start();
    admin(&mut game, AREA);
    game.export().unwrap();
    let expected = [
        ("max = 20 }", "max = 25 }"),
        ("Life.now = 15\n", ""),
        ("'The square'", "\"The market\""),
        ("east = \"mill-yard\"", "down = \"cave\""),
        ("[entity.mill-yard]\nLook.name = \"The yard\"\nPlace = {}\n\n", ""),
        ("  # Manners first.\n  { tell = { to = \"$user\", text = \"Hello.\" } },\n", ""),
        (
            "'Go away.' } },\n",
            "'Go away.' } },\n  # Manners first.\n  { tell = { to = \"$user\", text = \"Hello there.\" } },\n  \
             { add_tag = { entity = \"$user\", tag = \"taunted\" } },\n",
        ),
    ];
    let expected =
        expected.iter().fold(TOWN.to_string(), |text, (old, new)| text.replace(old, new));
    assert_eq!(file(&game, "town.toml"), expected);
    assert_has(
        file(&game, "built.toml"),
        &[
            "[entity.ugg]\ntemplates = [\"troll\"]\nAt = \"cave\"\ntags = [\"boss\"]\n",
            "do = [\n  { tell",
        ],
    );
}

#[test]
fn an_export_moves_and_respells_no_line_that_nobody_edited() {
    let written = "[entity.a]\nLife.now = 1\nLook.name = 'a'\n\n# Sturdy.\n\"Life\" . max = 2 # Very.\n\n\
        [entity.b]\nLife.now = 1\nPlace = { exits.up = 'a', exits.down = 'a' }\nLook.name = 'b'\nLife.max = 2\n\n\
        [entity.c]\nLook.name = '''\n[c] = {\n'''\nGold = 1\nLook.long = 'c'";
    let mut game = game(&[&rules(), &town().data("built.toml", written)]);
    admin(&mut game, "@set b Life.max 3\n@set b Look.long Tall.\n@create town:d");
    game.export().unwrap();
    let expected = written.replace("'b'\nLife.max = 2", "'b'\nLook.long = \"Tall.\"\nLife.max = 3");
    assert_eq!(file(&game, "built.toml"), expected + "\n\n[entity.d]\n");
}

#[test]
fn an_export_copes_with_every_way_of_writing_an_entry() {
    for written in [
        "[entity.a.Look]\nname = 'a'\n[entity.b]",
        "entity.a.Look.name = 'a'\nentity.b = {}",
        "entity = { a = { Look = { name = 'a' } }, b = {} }",
        "[entity]\na.Look.name = 'a'\nb = {}",
        "\u{feff}# Heading.\r\n\r\n[entity.b]\r\n[entity.a]\r\nLook.name = 'a'\r\n",
    ] {
        let mut game = game(&[&rules(), &town().data("built.toml", written)]);
        for lines in [
            "@set a Gold 1\n@set a Life { now = 1, max = 2 }\n@create town:c\n@destroy b",
            "@unset a Look\n@unset a Gold\n@unset a Life\n@set c Place.exits.in a",
            "@select a c\n@destroy it",
        ] {
            admin(&mut game, lines);
            game.export().unwrap_or_else(|error| panic!("{written}\n{lines}\n{error}"));
            assert_eq!(json(&mut game, "@edits"), serde_json::json!([]), "{written}");
            assert_eq!(survey(&mut fresh_game_from(&game)), survey(&mut game), "{written}");
        }
        let is_from_windows = |text: &str| text.starts_with("\u{feff}# Heading.\r\n");
        assert_eq!(is_from_windows(&file(&game, "built.toml")), is_from_windows(written));
    }
}

#[test]
fn a_pack_without_files_can_be_built_in() {
    let mut game = game(&[&rules()]);
    admin(
        &mut game,
        "@create rules:rock\n@tree new rules:thud Used.thing rock\n@tree add tell to=$user text=Thud.\n@tree save",
    );
    game.restart();
    assert_eq!(game.admin("use rock").unwrap(), "Thud.");
    game.export().unwrap();
    assert_eq!(json(&mut game, "@examine rock")[0]["file"], "packs/rules/data/built.toml");
    assert_eq!(game.admin("use rock").unwrap(), "Thud.");
}

#[test]
fn a_file_and_an_edit_are_merged_and_where_they_collide_neither_is_lost() {
    let (mut game, bob) = start();
    game.run(bob, "@set grak Look.name Grak the Bold");
    rewrite(&mut game, "At = \"square\"", "At = \"mill-yard\"");
    assert_eq!(
        (game.read(bob), value(&mut game, "grak", "At")),
        ("".into(), "town:mill-yard".into())
    );
    rewrite(&mut game, "\"Grak\"", "\"Grak the Old\"");
    let both = ["entity town:grak, Look.name", "\"Grak the Old\"", "\"Grak the Bold\""];
    assert_has(game.read(bob), &both);
    game.restart();
    let bob = game.join_as("Bob", Role::Builder);
    assert_has(game.read(bob), &both);
    game.run(bob, "@set square Gold 1");
    let before = file(&game, "town.toml");
    assert_has(game.export().unwrap_err(), &both);
    assert_eq!(
        (file(&game, "town.toml"), value(&mut game, "grak", "Look.name")),
        (before, "Grak the Bold".into())
    );
    game.run(bob, "@edits keep grak");
    game.export().unwrap();
    assert_has(file(&game, "town.toml"), &["Grak the Bold", "At = \"mill-yard\""]);

    game.run(bob, "@set grak Look.name Grak the Third");
    rewrite(&mut game, "the Bold", "the Wise");
    game.run(bob, "@edits drop grak");
    assert_eq!(value(&mut game, "grak", "Look.name"), "Grak the Wise");
    assert_eq!(game.export(), Ok(vec![]));
}

#[test]
fn an_export_does_not_write_over_a_change_that_the_game_has_not_seen() {
    let (mut game, _) = start();
    admin(&mut game, "@set grak Look.name Mine");
    let theirs = TOWN.replace("\"Grak\"", "\"Theirs\"");
    fs::write(game.folder().join("packs/town/data/town.toml"), &theirs).unwrap();
    assert_has(game.export().unwrap_err(), &["entity town:grak: its file has a change"]);
    assert_eq!(file(&game, "town.toml"), theirs);
}

#[test]
fn a_file_that_takes_away_what_an_edit_needs_waits_for_the_builder() {
    let (mut game, bob) = start();
    game.run(bob, "@create town:flask potion");
    rewrite(&mut game, "[template.potion]", "[template.brew]");
    let problem = "`town:flask` as edited in the game, packs/town/data/built.toml: `templates`: there is no entity `potion`";
    assert_has(game.read(bob), &[problem]);
    assert_has(error_of(&mut game, "town"), &[problem]);
    game.run(bob, "@set flask templates creature");
    assert_eq!(value(&mut game, "brew", "Look.name"), "a potion");
}

#[test]
fn an_edit_that_would_not_load_from_a_file_is_refused() {
    let (mut game, _) = start();
    admin(&mut game, "@spawn potion\n@set it Gold 1");
    for (line, problem) in [
        ("@destroy mill-yard", "`town:mill-yard` is needed by the entity town:square"),
        ("@destroy goblin", "is needed by the tree town:taunt"),
        ("@set creature Life { now = 1, max = 10 }", "That would spoil `town:goblin`"),
        ("@set creature templates goblin", "would inherit from itself"),
        ("@set grak At it", "has no key"),
        ("@create town:grak", "is taken"),
        ("@create town:a.b", "must be 1 to 100 letters"),
        ("@create nowhere:x", "No pack `nowhere`"),
        ("@create town:x { Look.long = 'x' }", "needs a value for `name`"),
        ("@create rules:x goblin", "add `town` to the [dependencies]"),
        ("@tag grak -alive", "comes from `town:goblin`"),
        ("@unset grak Life", "does not say `Life`"),
    ] {
        assert_has(game.admin(line).unwrap_err(), &[problem]);
    }
    assert_eq!(game.export(), Ok(vec![]));
    admin(&mut game, "@destroy grak\n@edits drop grak");
    assert_eq!(value(&mut game, "grak", "At"), "town:square");
}

#[test]
fn a_thing_keeps_what_its_entry_says_as_templates_come_and_go() {
    let (mut game, _) = start();
    admin(
        &mut game,
        "@set goblin Look.long Green.\n@tag square alive\n@set square templates goblin",
    );
    assert_eq!(value(&mut game, "square", "Look.long"), "Green.");
    admin(&mut game, "@unset square templates");
    let now = ["Look.name", "Look.long", "tag"].map(|path| value(&mut game, "square", path));
    assert_eq!(now, ["The square", "", "alive"]);
}

#[test]
fn whatever_edits_are_accepted_export_to_the_same_town() {
    const THINGS: [&str; 9] =
        ["a", "b", "c", "grak", "square", "mill-yard", "goblin", "creature", "potion"];
    const LINES: [&str; 20] = [
        "@create town:X",
        "@create town:X Y",
        "@template town:X",
        "@template town:X Y",
        "@destroy X",
        "@set X templates Y",
        "@set X made_of Y",
        "@unset X templates",
        "@set X Life.max N",
        "@set X Life { now = N, max = 30 }",
        "@unset X Life.now",
        "@unset X Life",
        "@set X Look.name N",
        "@set X At Y",
        "@set X Place.exits.toN Y",
        "@unset X Place",
        "@tag X tN",
        "@tag X -tN",
        "@set X Gold N",
        "@edits drop X",
    ];
    for seed in 0..8_u64 {
        let (mut game, mut state) = (start().0, seed);
        let mut pick = |sides: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % sides
        };
        let mut accepted = Vec::new();
        for _ in 0..3 {
            for _ in 0..60 {
                let line =
                    LINES[pick(20)].replace('X', THINGS[pick(9)]).replace('Y', THINGS[pick(9)]);
                let line = line.replace('N', ["5", "18", "30"][pick(3)]);
                accepted.extend(game.admin(&line).ok().map(|_| line));
            }
            game.export().unwrap();
            assert_eq!(game.packs()[1].error, None, "{accepted:#?}");
            let (fresh, live) = (survey(&mut fresh_game_from(&game)), survey(&mut game));
            assert_eq!(fresh.len(), live.len(), "{accepted:#?}");
            // A template keeps the last value of a field that it has come to leave to its heirs.
            let entities = fresh.iter().zip(&live).filter(|(it, _)| it[1] == "entity");
            entities.for_each(|(a, b)| assert!(a == b, "{a}\n{b}\n{accepted:#?}"));
        }
        assert!(accepted.len() > 40, "{accepted:#?}");
    }
}
