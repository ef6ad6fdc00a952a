//! The world host is replaced, and players do not notice.

use std::{
    fs,
    process::{Command, Stdio},
};

use rustix::process::Signal;

use crate::handover::install;
use crate::rig::{
    APOLOGY, Player, Server, assert_has, binary,
    fixtures::{mischief, tavern},
    wait_for, wait_until,
};

fn kill_world_host(server: &Server) {
    let old = server.world_host();
    old.signal(Signal::KILL);
    wait_until("a new world host", || server.world_host() != old);
}

fn nobody_notices(restart: impl Fn(&Server)) {
    let server = Server::new().with_stock("stdlib").with(&tavern(""));
    let server = server.set("game.tick_rate", "50").set("game.motd", "Mind the well.").started();
    let mut fighter = server.create("Ann");
    fighter.ask("north");
    let mut drinker = server.create("Bob");
    drinker.ask("east");
    let mut narrow = server.create("Cat");
    narrow.set_width(30);
    let view = narrow.ask("look");
    assert!(view.lines().all(|line| line.len() <= 30), "{view}");
    let mut stranger = Player::connect(&server.address);
    stranger.ask("Ann");
    drinker.ask("order pint");
    fighter.send("fight");
    let mut fight = fighter.until("Round 2.");

    for _ in 0..3 {
        let old = server.world_host();
        restart(&server);
        assert_ne!(server.world_host(), old);
        fighter.send("drink");
        fight = fight + "\n" + &fighter.until("Round");
    }

    server.ctl("peace");
    fight = fight + "\n" + &fighter.until("The fight is over.");
    let (rounds, rest): (Vec<_>, Vec<_>) = fight.lines().partition(|it| it.starts_with("Round"));
    assert_eq!(rounds, (1..=rounds.len()).map(|it| format!("Round {it}.")).collect::<Vec<_>>());
    let mut rest: Vec<_> = rest.into_iter().map(String::from).collect();
    while rest.len() < 5 {
        rest.push(fighter.next());
    }
    rest.sort();
    assert_eq!(rest, ["1", "2", "3", "The fight is over.", "You attack."]);
    assert_eq!(drinker.prompt, "Of what? ");
    drinker.check("ale", "A pint of ale.");
    narrow.check("look", &view);
    narrow.check("loads", "1");
    stranger.check("look", "Wrong name or password.");
    narrow.check("who", "3 players:\n  Ann\n  Bob\n  Cat");
}

#[test]
fn nobody_notices_a_kill() {
    nobody_notices(kill_world_host);
}

#[test]
fn nobody_notices_an_admins_restart() {
    nobody_notices(|server| assert_has(&server.ctl("@restart"), "restarted"));
}

#[test]
fn a_line_that_was_running_at_a_kill_runs_once() {
    let server = Server::new().with(&tavern("")).started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    ann.send("doze\r\ndrinks");
    wait_until("the callback to run", || server.path("dozing").exists());
    world_host.signal(Signal::KILL);
    wait_until("its end", || !world_host.is_alive());
    server.write("wake", "");
    ann.hears("You wake.");
    ann.hears("1");
}

#[test]
fn a_login_during_a_restart_waits_for_the_world() {
    let server = Server::new().with_stock("stdlib").started();
    let (mut ann, world_host) = (Player::connect(&server.address), server.world_host());
    world_host.signal(Signal::STOP);
    ann.send("create Ann swordfish\r\ninventory");
    server.wait_for_log("Ann logged in");
    world_host.signal(Signal::KILL);
    assert_has(&ann.next(), "The village square");
    ann.hears("You are carrying:\n  a brass lantern");
}

#[test]
fn restart_moves_to_a_new_binary_only_if_that_works() {
    let mut server = Server::new().with(&tavern(""));
    install(&server, binary());
    server.binary = server.path("mudhost");
    server.start();
    server.binary = binary().into();
    let (mut ann, mut admin) = (server.create("Ann"), server.admin("Zed"));
    let running = || fs::read_link(server.world_host().file("exe")).unwrap();

    let bad = [
        ("\x7fELF junk", "Cannot restart"),
        ("#!/bin/sh\nexit 1", "ended without answering"),
        ("#!/bin/sh\nprintf 'mudhost\\0\\143\\0\\0\\0' >&0", "speaks protocol 99"),
        ("#!/bin/sh\nprintf 'mudhost\\0\\1\\0\\0\\0' >&0; exit 3", "exited with status 3"),
    ];
    for (drinks, (program, reason)) in (1..).zip(bad) {
        server.write("program", program);
        install(&server, &server.path("program"));
        let said = server.run(&["ctl", "@restart"]).fails();
        assert_has(&said, reason);
        assert_has(&said, "The old binary goes on.");
        ann.check("drink", &drinks.to_string());
    }
    kill_world_host(&server);
    ann.check("drink", "5");
    assert_has(&running().to_string_lossy(), "(deleted)");

    install(&server, binary());
    admin.send("@restart");
    admin.until("The world host restarted from");
    assert_eq!(running(), server.path("mudhost").canonicalize().unwrap());
    ann.check("drink", "6");
    ann.check("loads", "1");
}

#[test]
fn sigterm_tells_players_and_finishes_the_running_line() {
    let mut server = Server::new().with(&tavern("")).started();
    let (mut ann, mut stranger) = (server.create("Ann"), Player::connect(&server.address));
    let world_host = server.world_host();
    ann.send("doze");
    wait_until("the callback to run", || server.path("dozing").exists());
    server.gateway().signal(Signal::TERM);
    server.wait_for_log("shutting down");
    server.write("wake", "");
    let said = ann.until_closed();
    assert_has(&said, "The game is shutting down.");
    assert_has(&said, "You wake.");
    assert_has(&stranger.until_closed(), "The game is shutting down.");
    drop((ann, stranger));
    server.stop();
    assert!(!world_host.is_alive());
    server.start();
    assert_eq!(server.ctl("drinks"), "1");
}

#[test]
fn no_world_host_or_probe_outlives_its_gateway() {
    let mut server = Server::new().with(&tavern("")).started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    server.deliver(&mischief("hang register"));
    wait_until("a probe", || !world_host.children().is_empty());
    let probe = world_host.children()[0];
    // Stuck in a callback, it will never notice that its socket has closed.
    ann.send("doze");
    wait_until("the callback to run", || server.path("dozing").exists());
    server.stop_with(Signal::KILL);
    wait_until("both to end", || !world_host.is_alive() && !probe.is_alive());
}

#[test]
fn a_child_whose_parent_ended_while_it_was_starting_ends_too() {
    let (server, hanging) = (Server::new(), mischief("hang register"));
    server.deliver(&hanging);
    let library = server.path(&hanging.file());
    let mut parent = Command::new("true").spawn().unwrap();
    parent.wait().unwrap();
    for arguments in [&["probe", library.to_str().unwrap()][..], &["replay-child"]] {
        let mut command = server.command(arguments);
        // Left alone, the one would hang in the pack, and the other wait for its errand.
        command.args(["--parent", &parent.id().to_string()]).stdin(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let status = wait_for("the child to end", || child.try_wait().unwrap());
        assert_eq!(status.code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn the_world_host_is_replaced_after_400_loads() {
    let server = Server::new().with(&tavern("0")).started();
    let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
    let first = server.world_host();
    bob.ask("order pint");
    for number in 1..=405 {
        if number == 399 {
            assert_eq!(server.world_host(), first);
        }
        let sign = number.to_string();
        server.deliver(&tavern(&sign));
        wait_until("the swap", || ann.ask("sign") == sign);
        ann.check("drink", &sign);
    }
    assert_ne!(server.world_host(), first);
    wait_until("the first to be collected", || !first.file("").exists());
    ann.check("loads", "406");
    bob.check("ale", "A pint of ale.");
    assert!(!server.log().contains("has been restarted"));
}

#[test]
fn panics_leak_no_debug_information() {
    let mut server = Server::new().with(&mischief("panic command"));
    server = server.with_variable("RUST_BACKTRACE", "1").started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    ann.check("command", APOLOGY);
    server.wait_for_log("panicked: on purpose");
    assert!(!server.log().contains("stack backtrace"));
    assert_eq!(server.world_host(), world_host);
}
