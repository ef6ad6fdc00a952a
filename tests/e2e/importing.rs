//! Players who come with `mudhost import`. tbaMUD wrote their files.

use std::fs;

use crate::rig::{Player, Server, assert_has, checkout};

fn game() -> Server {
    ["stdlib", "classic-rpg", "diku", "dg-scripts"]
        .into_iter()
        .fold(Server::new(), Server::with_stock)
}

fn import(server: &Server, flags: &[&str]) -> String {
    let lib = checkout().join("host/circle/tests/areas/lib");
    let command = ["import", "circle", lib.to_str().unwrap(), "--name", "old"];
    server.run(&[&command, flags].concat()).succeeds()
}

fn log_in(server: &Server, name_and_password: &str) -> (Player, String) {
    let mut player = Player::connect(&server.address);
    let answer = player.ask(&format!("connect {name_and_password}"));
    (player, answer)
}

#[test]
fn a_character_from_tbamud_logs_in_with_its_password_and_belongings() {
    let mut server = game();
    assert_has(&import(&server, &[]), "mudhost account role Maren admin");
    assert!(!server.run(&["account", "list"]).succeeds().contains("admin"));
    server.start();
    assert!(!log_in(&server, "Wren tide").1.contains("Net Lane"));
    let (mut wren, greeting) = log_in(&server, "Wren tide$pool9");
    assert_has(&greeting, "Net Lane");
    assert_has(&wren.ask("equipment"), "a gaff");
    assert_has(&wren.ask("drop creel"), "You drop");
    let accounts = fs::read(server.path("state/accounts.db")).unwrap();
    assert!(!accounts.windows(13).any(|it| it == b"WrjP8zO1xV8Yo"));
    assert!(!server.log().contains("your oar") && !server.ctl("@audit").contains("your oar"));

    server.ctl("@rename Wren Tern");
    server.ctl("@delete Osk forever");
    assert_has(&import(&server, &["--replace"]), "left alone: Osk, Wren.");
    server.kill();
    server.start();
    let (mut tern, _) = log_in(&server, "Tern tide$pool9");
    assert!(!tern.ask("inventory").contains("creel"));
    assert_eq!(server.run(&["account", "list"]).succeeds().lines().count(), 2);
}

#[test]
fn a_running_game_takes_them_in_and_keeps_its_own_accounts() {
    let server = game().started();
    let mut own = server.create("Wren");
    import(&server, &[]);
    let report = fs::read_to_string(server.path("packs/old/not-imported.txt")).unwrap();
    assert_has(&report, "taken or not allowed here (1)\n  Wren: ");
    assert!(!own.ask("inventory").contains("creel"));
    assert_has(&log_in(&server, "Osk oar").1, "The Quay");
}
