//! Builders' work in the live game.

use std::fs;

use super::{SIGNS, deploy, files, refusal, signs, town, words};
use crate::rig::{Server, assert_has, fixtures::tavern};

#[test]
fn an_edit_in_the_game_is_merged_or_refuses_the_release() {
    let live = town(&[("gate", "Old"), ("inn", "Ale")]).started();
    live.ctl("@set gate Sign.words Ours");
    let source = town(&[("gate", "Old"), ("inn", "Wine")]);
    assert_has(&deploy(&live, &source, &[]).succeeds(), "kept     1: entity town:gate");
    assert_eq!((words(&live, "gate"), words(&live, "inn")), ("Ours".into(), "Wine".into()));

    let collision = "has \"Theirs\", and the game has \"Ours\"";
    for (source, why) in [
        (town(&[("gate", "Theirs"), ("inn", "Mead")]), collision),
        (town(&[("inn", "Mead")]), "has nothing, and the game has"),
        (Server::new().with(&tavern("")), "entity town:gate: its pack would be removed"),
    ] {
        let flags = ["--overwrite", "--accept-losses"];
        let said = refusal(&live, || deploy(&live, &source, &flags));
        assert_has(&said, why);
        assert_has(&said, "`@edits drop KEY`");
    }
    assert_eq!(words(&live, "gate"), "Ours");
}

#[test]
fn an_exported_edit_stays_until_the_source_has_it() {
    let live = town(&[("gate", "Old"), ("inn", "Ale")]).started();
    live.ctl("@set gate Sign.words Ours");
    live.run(&["export"]).succeeds();
    let source = town(&[("gate", "Old"), ("inn", "Wine")]);
    let said = refusal(&live, || deploy(&live, &source, &[]));
    assert_has(&said, "exported here:\n  packs/town/data/signs.toml: entity gate\n");

    // In another file, and under another key.
    source.write(SIGNS, signs(&[("inn", "Wine")]));
    let moved = "[entity.door]\nrenamed_from = 'gate'\nSign.words = 'Ours'\n";
    source.write("packs/town/data/doors.toml", moved);
    deploy(&live, &source, &[]).succeeds();
    source.write("packs/town/data/doors.toml", moved.replace("Ours", "Later"));
    deploy(&live, &source, &[]).succeeds();

    live.ctl("@set inn Sign.words Cider");
    live.run(&["export"]).succeeds();
    refusal(&live, || deploy(&live, &source, &[]));
    assert_has(&deploy(&live, &source, &["--overwrite"]).succeeds(), "state/releases/replaced/");
    assert_eq!((files(&live), words(&live, "inn")), (files(&source), "Wine".into()));
    let copy = fs::read_to_string(live.path("state/releases/replaced").join(SIGNS));
    assert_has(&copy.unwrap(), "Cider");
}

#[test]
fn an_exported_script_stays_until_the_source_has_it() {
    let live = town(&[("gate", "Old")]).started();
    live.ctl("@script new town:creak Tick gate");
    live.ctl("@script add print(1)");
    live.ctl("@script save");
    live.run(&["export"]).succeeds();
    let said = refusal(&live, || deploy(&live, &town(&[("gate", "New")]), &[]));
    assert_has(&said, "packs/town/data/scripts/creak.luau");
}

#[test]
fn an_undo_keeps_what_has_been_exported_since() {
    let live = town(&[("gate", "Old"), ("mill", "Flour"), ("inn", "Ale")]).started();
    let source = town(&[("gate", "New"), ("mill", "Flour"), ("inn", "Ale")]);
    deploy(&live, &source, &[]).succeeds();
    live.ctl("@set inn Sign.words Cider");
    live.run(&["export"]).succeeds();
    live.run(&["deploy", "--undo"]).succeeds();
    assert_eq!((words(&live, "gate"), words(&live, "inn")), ("Old".into(), "Cider".into()));
    assert_has(&refusal(&live, || deploy(&live, &source, &[])), "entity inn");

    deploy(&live, &source, &["--overwrite"]).succeeds();
    live.ctl("@set gate Sign.words Ours");
    live.run(&["export"]).succeeds();
    assert_has(&refusal(&live, || live.run(&["deploy", "--undo"])), "do not merge");
}

#[test]
fn an_entry_that_has_moved_to_another_file_is_no_exported_edit() {
    let live = town(&[("gate", "Old"), ("inn", "Ale")]).started();
    live.ctl("@set gate Sign.words Ours");
    live.run(&["export"]).succeeds();
    let inn = "[entity.inn]\nSign.words = 'Ale'\n";
    live.write("packs/town/data/inn.toml", inn);
    live.write(SIGNS, signs(&[("gate", "Ours")]));
    let source = town(&[("gate", "Ours"), ("inn", "Wine")]);
    deploy(&live, &source, &[]).succeeds();
    assert_eq!(words(&live, "inn"), "Wine");
}

#[test]
fn a_first_deploy_keeps_a_copy_of_what_it_replaces() {
    let live = town(&[("gate", "Only here")]).started();
    let said = deploy(&live, &town(&[("gate", "New")]), &[]).succeeds();
    assert_has(&said, &format!("state/releases/replaced/: {SIGNS}"));
    let said = deploy(&live, &town(&[("gate", "Newer")]), &[]).succeeds();
    assert!(!said.contains("keeps a copy"), "{said}");
    let copy = fs::read_to_string(live.path("state/releases/replaced").join(SIGNS));
    assert_has(&copy.unwrap(), "Only here");
}
