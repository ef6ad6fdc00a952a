use std::fs;

use rustix::process::Signal;

use super::{game, refusal, try_login};
use crate::rig::{Server, assert_has, fixtures::tavern, wait_until};

/// Writes the rig's config with more after it, which is at first in `[packs]`.
fn configure(server: &Server, more: &str) {
    let text = fs::read_to_string(server.path("mudhost.toml")).unwrap();
    let own = text.split("# more").next().unwrap();
    server.write("mudhost.toml", format!("{own}# more\n{more}"));
}

#[test]
fn a_saved_config_takes_effect_and_names_what_cannot() {
    let server = game();
    let (mut eve, _ann) = (server.admin("Eve"), server.create("Ann"));
    configure(&server, "census.toll = 7\n[game]\nregistration = false\n[journal]\nsync = 'normal'");
    eve.hears(
        "[mudhost] The config has changed: game.registration, packs.census.toll. \
         Use `@restart` to change: journal.sync.",
    );
    eve.check("toll", "7");
    assert_eq!(
        try_login(&server, "create Bob swordfish"),
        "This game is not taking new characters."
    );
    assert_has(&try_login(&server, "Bob"), "not taking new characters");
    server.connect("Ann");
    assert_eq!(server.ctl("@config"), "Use `@restart` to change: journal.sync.");
    server.world_host().signal(Signal::KILL);
    assert_eq!(server.ctl("toll"), "7");
}

#[test]
fn a_bad_config_changes_nothing() {
    let server = game();
    configure(&server, "census.toll = 'much'\n[game]\nregistration = false");
    assert_has(&refusal(&server, "@config"), "packs.census.toll");
    configure(&server, "census.toll = 2\n[game]\nregistraton = false");
    assert_has(&refusal(&server, "@config"), "did you mean `game.registration`?");
    server.create("Ann").check("toll", "1");
}

#[test]
fn limits_levels_and_disabled_packs_are_live() {
    let server = game();
    let mut ann = server.create("Ann");
    configure(&server, "disabled = ['census']\n[log]\nlevel = 'debug'\n[game]\nprompt = '% '");
    server.write(".env", "MUDHOST_LIMITS__CONNECTIONS_PER_ADDRESS=1");
    server.ctl("@config");
    assert_eq!(server.pack("census")["state"], "disabled");
    ann.ask("help");
    assert_eq!(ann.prompt, "% ");
    let second = std::net::TcpStream::connect(&server.address).unwrap();
    assert_has(&std::io::read_to_string(second).unwrap(), "Too many connections");
    server.wait_for_log("over limits.connections_per_address");
    server.ctl("@packs");
    server.wait_for_log("audit: (ctl) done: @packs");
}

#[test]
fn a_held_build_waits_for_reload_through_any_restart() {
    let mut server = Server::new().set("packs.auto_reload", "false").with(&tavern("one")).started();
    server.deliver(&tavern("two"));
    server.wait_for_error("tavern", "`@reload tavern` loads it");
    server.world_host().signal(Signal::KILL);
    assert_eq!(server.ctl("sign"), "one");
    server.stop();
    server.start();
    server.wait_for_error("tavern", "is held");
    assert_eq!(server.ctl("sign"), "one");
    server.ctl("@reload");
    assert_eq!(server.ctl("sign"), "two");
    server.deliver(&tavern("one"));
    server.wait_for_error("tavern", "is held");
    assert_eq!(server.ctl("sign"), "two");
}

#[test]
fn a_config_that_has_gone_stays_in_force() {
    let server = game();
    let mut eve = server.admin("Eve");
    configure(&server, "census.toll = 7");
    eve.until("The config has changed");
    fs::remove_file(server.path("mudhost.toml")).unwrap();
    eve.until("mudhost.toml has gone");
    eve.check("toll", "7");
    server.write(".env", "MUDHOST_GAME__MOTD=Hello");
    eve.until("mudhost.toml has gone");
    eve.check("toll", "7");
    server.ctl("@config");
    assert_eq!(server.ctl("toll"), "1");
}

#[test]
fn a_change_that_is_taken_back_straight_after_config_is_seen() {
    let server = game();
    let mut eve = server.admin("Eve");
    configure(&server, "census.toll = 7");
    eve.until("The config has changed");
    configure(&server, "census.toll = 8");
    server.ctl("@config");
    configure(&server, "census.toll = 7");
    wait_until("the first toll", || server.ctl("toll") == "7");
}

#[test]
fn sighup_reads_the_config_and_disconnects_nobody() {
    let server = game();
    let (mut eve, world_host) = (server.admin("Eve"), server.world_host());
    configure(&server, "[journal]\nkeep_hours = 1");
    let waiting = "[mudhost] Use `@restart` to change: journal.keep_hours.";
    eve.hears(waiting);
    // The file has not changed since, so only the signal can have it read again.
    [world_host, server.gateway()].into_iter().for_each(|it| it.signal(Signal::HUP));
    eve.hears(waiting);
    assert_eq!(server.world_host(), world_host);
}

#[test]
fn an_emptied_config_or_a_missing_env_file_does_not_open_a_closed_game() {
    let server = Server::new();
    server.write(".env", "MUDHOST_GAME__REGISTRATION=false");
    let server = server.started();
    fs::remove_file(server.path(".env")).unwrap();
    server.wait_for_log(".env has gone or is empty");
    server.write("mudhost.toml", "");
    server.wait_for_log("mudhost.toml has gone or is empty");
    assert_has(&try_login(&server, "Bob"), "not taking new characters");
}

#[test]
fn a_key_with_one_underscore_for_its_dot_is_not_ignored() {
    let server = Server::new().with_variable("MUDHOST_GAME_OF_MINE", "not a key");
    server.run(&["check"]).succeeds();
    server.write(".env", "MUDHOST_GAME_TICK_RATE=2");
    assert_has(&server.run(&["check"]).fails(), "did you mean MUDHOST_GAME__TICK_RATE?");
}
