//! A builder's loop: change the running game over telnet, and export that to the files.

use std::fs;

use crate::rig::{Server, assert_has, wait_until};

const FILE: &str = "packs/town/data/signs.toml";
const SIGNS: &str =
    "[component.Sign]\nwords = ''\n\n# By the gate.\n[entity.first]\nSign.words = 'Old'\n";

fn with_town(data: &str) -> Server {
    let server = Server::new();
    server.write("manifests/town.toml", "name = 'town'\nversion = '1.0.0'\n");
    server.write(FILE, data);
    server
}

#[test]
fn edits_are_exported_from_a_running_game_and_from_a_stopped_one() {
    let mut server = with_town(SIGNS).started();
    let read = |server: &Server| fs::read_to_string(server.path(FILE)).unwrap();
    let mut eve = server.admin("Eve");
    assert_has(&eve.ask("@set first Sign.words New"), "Changed town:first.");
    let change = "packs/town/data/signs.toml: changed entity town:first";
    assert_has(&server.run(&["export", "--dry-run"]).succeeds(), change);
    assert_eq!(read(&server), SIGNS);
    assert_has(&server.run(&["pack", "bundle", "town"]).fails(), "run `mudhost export` first");
    assert_has(&server.run(&["export"]).succeeds(), change);
    server.run(&["pack", "bundle", "town"]).succeeds();
    assert_eq!(read(&server), SIGNS.replace("'Old'", "\"New\""));
    assert_has(&server.ctl("@edits"), "There are no edits");

    server.ctl("@set first Sign.words Ours");
    server.write(FILE, SIGNS.replace("Old", "Theirs"));
    eve.until("collide");
    assert_has(&server.run(&["export"]).fails(), "has \"Theirs\", and the game has \"Ours\"");
    server.ctl("@edits keep first");
    server.stop();
    assert_has(&server.run(&["export"]).succeeds(), change);
    server.start();
    assert_has(&server.ctl("@edits"), "There are no edits");
    let fresh = with_town(&read(&server)).started();
    assert_has(&fresh.ctl("@examine first"), "Sign.words = \"Ours\"");
}

#[test]
fn a_new_tick_rate_does_not_wait_for_the_old_ones_next_tick() {
    let server = Server::new().set("game.tick_rate", "0.01").started();
    let tick = || server.status()["tick"].as_u64().unwrap();
    server.ctl("@tick rate 200");
    wait_until("many ticks", || tick() > 20);
    server.ctl("@tick pause");
    let paused_at = tick();
    server.ctl("@tick step 2");
    assert_eq!(tick(), paused_at + 2);
}
