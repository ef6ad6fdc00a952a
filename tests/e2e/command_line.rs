//! What an owner or a script sees of the commands.

use std::{fs::File, net::TcpListener};

use serde_json::json;

use crate::rig::{Ran, Server, assert_has, crates, fixtures::tavern};

#[test]
fn status_describes_a_game_only_while_it_runs() {
    let library = tavern("");
    let mut server = Server::new().with(&library);
    assert_has(&server.run(&["status", "--json"]).fails(), "no game is running");
    server.start();
    let _ann = server.create("Ann");
    let status = server.status();
    let keys: Vec<_> = status.as_object().unwrap().keys().collect();
    assert!(
        ["packs", "players", "telnet", "tick", "version", "web", "world_pid"]
            .iter()
            .all(|key| { keys.iter().any(|it| it == key) })
    );
    let pack = json!({
        "name": "tavern", "version": "1.0.0", "build": library.hash(), "state": "active", "error": null,
        "awaits_reload": false
    });
    assert_eq!((&status["players"], &status["packs"]), (&json!(1), &json!([pack])));
    assert!(status["tick"].is_u64() && !status["web"].as_str().unwrap().ends_with(":0"));
    assert_eq!(server.gateway().children(), [server.world_host()]);
    server.wait_for_log(&format!("telnet {}", server.address.replace(':', " ")));
    server.wait_for_log("There is no admin yet");
    server.stop();
    server.run(&["status", "--json"]).fails();
}

#[test]
fn ctl_fails_when_its_line_does() {
    let mut server = Server::new().with(&tavern(""));
    server.run(&["ctl", "@packs"]).fails();
    server.start();
    assert_has(&server.ctl("@packs"), "tavern");
    assert_has(&server.ctl("@reload tavern"), "reloaded");
    assert_has(&server.run(&["ctl", "@reload tavren"]).fails(), "tavern");
    assert_has(&server.run(&["ctl", "@pakcs"]).fails(), "@packs");
    assert_has(&server.run(&["ctl", "@rollback tavern"]).fails(), "no earlier build");
}

#[test]
fn check_fails_on_any_error_and_leaves_no_state() {
    let server = Server::new().with_stock("stdlib");
    assert_has(&server.run(&["check"]).succeeds(), "stdlib 1.0.0");
    for (file, text, complaint) in [
        ("packs/libjunk.so", "junk", "packs/libjunk.so is not a library"),
        ("manifests/junk.toml", "name = 'junk'\nversion =", "manifests/junk.toml:2"),
        ("packs/stdlib/data/junk.toml", "[entity.a]\nItme = {}", "junk.toml:2"),
        (".env", "MUDHOST_GAME__TICK_RATE=fast", "game.tick_rate"),
    ] {
        server.write(file, text);
        assert_has(&server.run(&["check"]).fails(), complaint);
        std::fs::remove_file(server.path(file)).unwrap();
    }
    assert!(!server.path("state").exists());
}

#[test]
fn build_fails_when_the_game_refuses_it() {
    let server = Server::new().started();
    let cargo_toml = "[package]\nname = 'hollow'\n[lib]\ncrate-type = ['cdylib']\n[workspace]";
    server.write("packs/hollow/Cargo.toml", cargo_toml);
    server.write("packs/hollow/src/lib.rs", "");
    assert_has(&crates::build(&server, &server.path("")).fails(), "hollow: refused: ");
}

#[test]
fn a_listing_that_is_not_whole_fails() {
    let server = Server::new();
    let full = File::options().write(true).open("/dev/full").unwrap();
    assert_has(&Ran::of(server.command(&["schema"]).stdout(full)).fails(), "cannot write");
    server.write("packs/libjunk.so", "junk");
    assert_has(&server.run(&["nodes"]).fails(), "sequence (host)");
    assert_has(&server.run(&["schema"]).fails(), "definitions");
    assert_has(&server.run(&["pack", "graph"]).fails(), "libjunk.so");
}

#[test]
fn a_second_server_in_the_folder_is_refused() {
    let server = Server::new().with(&tavern("")).started();
    let mut ann = server.create("Ann");
    assert_has(&server.refusal_to_start(), "a game is already running");
    ann.check("drink", "1");
    assert_eq!(server.ctl("drinks"), "1");
}

#[test]
fn a_taken_port_or_a_bad_value_is_one_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    for (key, value) in [("net.telnet", &*address), ("net.web", &address), ("game.tick_rate", "0")]
    {
        let said = Server::new().set(key, value).refusal_to_start();
        assert_has(&said, key);
        assert_eq!(said.lines().count(), 1, "{said}");
    }
}

#[test]
fn an_unloaded_pack_stays_so_until_it_is_loaded() {
    let mut server = Server::new().with(&tavern("old")).started();
    server.ctl("drink");
    server.ctl("@unload tavern");
    server.deliver(&tavern("new"));
    server.ctl("@reload");
    assert_eq!(server.pack("tavern")["state"], "unloaded");
    server.stop();
    server.start();
    assert_eq!(server.pack("tavern")["state"], "unloaded");
    server.run(&["ctl", "sign"]).fails();
    server.ctl("@load tavern");
    assert_eq!([server.ctl("sign"), server.ctl("drinks")], ["new", "1"]);
}

#[test]
fn a_disabled_pack_does_not_run_and_keeps_its_data() {
    let mut server = Server::new().with(&tavern("")).started();
    server.ctl("drink");
    server.stop();
    server.write(".env", "MUDHOST_PACKS__DISABLED=tavern");
    server.start();
    assert_eq!(server.pack("tavern")["state"], "disabled");
    assert_has(&server.run(&["ctl", "@load tavern"]).fails(), "packs.disabled");
    server.stop();
    server.write(".env", "");
    server.start();
    assert_eq!(server.ctl("drinks"), "1");
}
