//! The stock game is the same after its files have gone and come back.

use std::{fs, path::PathBuf, time::Duration};

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Position};
use mudhost_testkit::Game;

fn files(folder: PathBuf) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.is_dir() {
        true => files(path),
        false => vec![(path.clone(), fs::read_to_string(path).unwrap())],
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

/// Changes the files of some packs, or with `None` deletes them, and then puts them back. Returns
/// what admins were warned of.
fn round_trip(
    game: &mut Game,
    packs: &[&str],
    change: impl Fn(&str, &str) -> Option<String>,
) -> String {
    let homes = packs.iter().map(|pack| game.folder().join("packs").join(pack).join("data"));
    let all: Vec<_> = homes.flat_map(files).collect();
    for (path, text) in &all {
        match change(path.file_name().unwrap().to_str().unwrap(), text) {
            Some(text) => fs::write(path, text).unwrap(),
            None => fs::remove_file(path).unwrap(),
        }
    }
    game.rescan();
    game.restart_world();
    let warnings = game.notices().concat();
    all.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    game.rescan();
    assert!(game.packs().iter().all(|it| it.error.is_none()));
    warnings
}

fn names_in(game: &mut Game, place: &str) -> Vec<String> {
    let place = game.find(place);
    game.world(|world| {
        let things = world.sources::<Position>(place).into_iter();
        let mut names: Vec<_> =
            things.map(|it| world.get::<Description>(it).unwrap().name).collect();
        names.sort();
        Ok(names)
    })
}

fn state(game: &mut Game) -> (String, Vec<String>, String) {
    let shown = ["*Ann", "notice-board", "starter:stranger", "starter:wat"];
    let examined = shown.map(|it| game.admin(&format!("@examine {it}")).unwrap()).concat();
    (examined, names_in(game, "stdlib:square"), game.admin("@find is=token").unwrap())
}

fn renamed(key: &str, text: &str) -> String {
    let text = text.replace(&format!("[template.{key}]"), &format!("[template.{key}2]"));
    ["template", "grants", "for", "item", "pass", "key"].iter().fold(text, |text, field| {
        text.replace(&format!("{field} = \"{key}\""), &format!("{field} = \"{key}2\""))
    })
}

#[test]
fn what_players_have_done_outlasts_a_missing_key() {
    let mut game = Game::new(&["starter"]);
    let ann = game.join_as("Ann", Role::Admin);
    for line in [
        "talk to wat",
        "@spawn token",
        "get token",
        "north",
        "board post Hello",
        "Anybody?",
        ".",
        "south",
    ] {
        game.run(ann, line);
    }
    let before = state(&mut game);
    assert!(before.0.contains("Anybody?") && before.0.contains("QuestLog"), "{}", before.0);
    let mut try_it = |packs: &[&str], change: &dyn Fn(&str, &str) -> Option<String>, loss: &str| {
        let warnings = round_trip(&mut game, packs, change);
        assert!(warnings.contains(loss), "{loss:?} is not in:\n{warnings}");
        assert_eq!(state(&mut game), before, "{loss}");
    };
    let quest = "`stranger`: the QuestLog of *Ann refers to it";
    try_it(&["starter"], &|file, text| (file != "1-stranger.toml").then(|| text.into()), quest);
    try_it(&["starter"], &|file, text| (file == "help.toml").then(|| text.into()), quest);
    try_it(
        &["starter"],
        &|_, text| Some(text.replace("\"token\"", "\"token2\"").replace(".token]", ".token2]")),
        "(a watch token) with *Ann",
    );
    let warrior = |_: &str, text: &str| {
        Some(renamed("warrior", text).replace("[\"warrior\"", "[\"warrior2\""))
    };
    try_it(&["classic-rpg"], &warrior, "`warrior`: it is a template of *Ann");
    let no_board = |_: &str, text: &str| {
        Some(
            text.split("\n\n")
                .filter(|it| !it.contains("[entity.notice-board]"))
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
    };
    try_it(&["stdlib"], &no_board, "`notice-board`: play has changed its Pinned");

    assert_eq!(round_trip(&mut game, &["starter"], |_, text| Some(renamed("wat", text))), "");
    game.tick_after(Duration::from_secs(600));
    assert_eq!(
        names_in(&mut game, "stdlib:square").iter().filter(|it| *it == "Old Wat").count(),
        1
    );
}

#[test]
fn a_deleted_zone_takes_its_stock() {
    let all_names = |game: &mut Game| {
        let mut names = Vec::new();
        game.world(|world| {
            world.query::<&Description>().for_each(|_, it| names.push(it.name.clone()));
            Ok(())
        });
        names.sort();
        names
    };
    let mut bare = Game::new(&["classic-rpg", "marvels"]);
    let mut game = Game::new(&["starter"]);
    let (square, stranger) = (names_in(&mut game, "stdlib:square"), game.find("starter:stranger"));
    let only_help = |file: &str, text: &str| (file == "help.toml").then(|| text.into());
    assert_eq!(round_trip(&mut game, &["starter"], only_help), "");
    assert_eq!(
        (names_in(&mut game, "stdlib:square"), game.find("starter:stranger")),
        (square, stranger)
    );

    for (path, _) in files(game.folder().join("packs/starter/data")) {
        fs::write(path, "# Gone.").unwrap();
    }
    game.rescan();
    assert_eq!(all_names(&mut game), all_names(&mut bare));
}
