//! `@restore` from a backup and `@snoop`, in the stock game.

use std::fs;

use super::refusal;
use crate::rig::{Player, Server, assert_has};

/// Other news may come first.
fn after(player: &mut Player, line: &str, answer: &str) -> String {
    player.send(line);
    player.until(answer)
}

#[test]
fn a_deleted_character_is_restored_from_a_backup_and_that_replays_without_it() {
    let server = Server::new().with_stock("stdlib").started();
    let mut ann = server.create("Ann");
    server.ctl("@set Ann Purse.coins 77");
    server.ctl("@backup");
    server.ctl("@delete Ann forever");
    ann.until_closed();

    let (mut ann, mut eve) = (server.create("Ann"), server.admin("Eve"));
    let listed = server.ctl("@restore");
    let name = listed.split_whitespace().find(|it| it.ends_with(".tar.gz")).unwrap();
    assert_has(&after(&mut eve, "@restore Ann from backup", "Nothing has changed"), "made again");
    assert_has(&server.ctl(&format!("@restore Ann from {name}")), "had another account");
    let file = server.path(&format!("state/backups/{name}"));
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() - 9]).unwrap();
    assert_has(&refusal(&server, "@restore Ann from backup"), "is damaged");
    fs::remove_file(file).unwrap();
    server.ctl("@restore Ann apply");
    ann.until("An admin has restored");
    assert_has(&server.ctl("@json @find is=lantern Position=Ann"), "\"count\":2");
    assert_has(&server.ctl("@examine Ann"), "Purse.coins = 77");
    assert!(!server.path("state/restore.tmp").exists());

    after(&mut eve, "@snoop Ann", "You see what Ann");
    after(&mut ann, "password hunter2", "password");
    let seen = eve.until("Ann> password (hidden)");
    assert!(!seen.contains("hunter2"), "{seen}");
    server.ctl("@role Ann admin");
    server.ctl("@role Eve builder");
    eve.until("has ended: the role");
    assert_has(&server.ctl("@snoop"), "Nobody is snooping");
    server.run(&["replay", "--verify"]).succeeds();
}
