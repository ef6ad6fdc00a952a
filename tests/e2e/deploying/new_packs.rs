//! Packs that are made in the live game.

use std::fs;

use super::{deploy, refusal, town, words};
use crate::rig::{Server, assert_has, fixtures::tavern};

fn with_mill() -> Server {
    let live = town(&[("gate", "Old")]).started();
    live.ctl("@zone new mill");
    let create = "@create mill:board { Sign.words = 'Flour' }";
    assert_has(&live.run(&["ctl", create]).fails(), "`@zone need mill town`");
    live.ctl("@zone need mill town");
    live.ctl(create);
    live
}

#[test]
fn a_pack_made_in_the_game_outlasts_a_kill_and_a_deploy_until_the_source_has_it() {
    let mut live = with_mill();
    live.kill();
    live.start();
    live.ctl("@reload");
    let source = town(&[("gate", "New")]);
    assert_has(&deploy(&live, &source, &[]).succeeds(), "manifest mill:dependencies");
    assert_eq!((words(&live, "gate"), words(&live, "board")), ("New".into(), "Flour".into()));
    assert_has(
        &refusal(&live, || deploy(&live, &Server::new().with(&tavern("")), &[])),
        "mill needs town",
    );

    assert_has(&live.run(&["export"]).succeeds(), "manifests/mill.toml: added the pack mill");
    assert_has(&live.ctl("@edits"), "There are no edits");
    live.run(&["check"]).succeeds();
    assert_has(&refusal(&live, || deploy(&live, &source, &[])), "built.toml: entity board");
    for file in ["manifests/mill.toml", "packs/mill/data/built.toml"] {
        source.write(file, fs::read(live.path(file)).unwrap());
    }
    deploy(&live, &source, &[]).succeeds();
    live.run(&["replay", "--verify"]).succeeds();
    let fresh = source.started();
    assert_has(&fresh.ctl("@zone"), "mill:zone: 2 entries, closed");
}

#[test]
fn an_export_that_was_cut_short_is_finished_by_the_next() {
    let mut live = with_mill();
    live.ctl("@zone new spare");
    live.ctl("@zone need town spare");
    let empty = Server::new().with(&tavern(""));
    live.ctl("@unload mill");
    assert_has(&refusal(&live, || deploy(&live, &empty, &[])), "`@zone need town -spare`");
    live.ctl("@load mill");
    live.ctl("@zone need town -spare");
    live.ctl("@unload spare");
    live.ctl("@purge spare");
    live.ctl("@zone new spare");
    live.ctl("@destroy spare:zone");
    live.ctl("@zone need town spare");
    live.stop();
    live.run(&["export"]).succeeds();
    fs::remove_file(live.path("manifests/mill.toml")).unwrap();
    live.start();
    assert_eq!(words(&live, "board"), "Flour");
    assert_eq!(live.run(&["export"]).succeeds().trim(), "manifests/mill.toml: added the pack mill");
    assert_has(&live.ctl("@edits"), "There are no edits");
    assert_has(&live.run(&["check"]).succeeds(), "spare 0.1.0");
    assert_has(&fs::read_to_string(live.path("manifests/town.toml")).unwrap(), "spare = \"^0.1\"");
}
