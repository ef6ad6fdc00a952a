//! The processes in which TLS ends.

use std::{fs, time::Duration};

use rustix::{net::sockopt::set_socket_linger, process::Signal};

use super::{game, restart};
use crate::rig::{Player, Process, Server, assert_has, wait_until};

fn relays(server: &Server) -> Vec<Process> {
    let is_relay = |it: &Process| {
        fs::read_to_string(it.file("cmdline")).is_ok_and(|it| it.contains("tls-relay"))
    };
    server.gateway().children().into_iter().filter(is_relay).collect()
}

fn secure_player(server: &Server, login: &str) -> Player {
    let mut player = Player::over(server.dial("tls_telnet"));
    player.ask(&format!("{login} swordfish"));
    player
}

#[test]
fn an_old_relay_ends_with_its_last_connection_and_every_relay_with_the_game() {
    let mut server = game().with_tls().started();
    let ann = secure_player(&server, "create Ann");
    let [first] = relays(&server)[..] else { panic!("{:?}", relays(&server)) };
    restart(&server);
    let mut bob = secure_player(&server, "create Bob");
    restart(&server);
    let mut cat = secure_player(&server, "create Cat");
    assert_eq!(relays(&server).len(), 3);
    drop(ann);
    wait_until("the first to be collected", || !first.file("").exists());

    let rest = relays(&server);
    rest.iter().for_each(|relay| relay.signal(Signal::HUP));
    bob.check("drink", "1");
    server.stop();
    for player in [&mut bob, &mut cat] {
        assert_has(&player.until_closed(), "The game is shutting down.");
    }
    wait_until("the rest to end", || rest.iter().all(|relay| !relay.is_alive()));
}

#[test]
fn a_relay_ends_with_a_killed_game_though_its_client_reads_nothing() {
    let mut server = game().with_tls().set("limits.output_bytes", "1024").started();
    let (_deaf, mut singer) = (secure_player(&server, "create Ann"), server.create("Zed"));
    while !server.log().contains("over limits.output_bytes") {
        singer.ask("sing");
    }
    let _idle = secure_player(&server, "create Bob");
    let relay = relays(&server)[0];
    server.stop_with(Signal::KILL);
    wait_until("the relay to end", || !relay.is_alive());
}

#[test]
fn a_relay_that_dies_takes_only_its_own_clients_and_is_replaced() {
    let server = game().with_tls().started();
    let (mut ann, mut bob) = (secure_player(&server, "create Ann"), server.create("Bob"));
    relays(&server)[0].signal(Signal::KILL);
    ann.until_closed();
    server.wait_for_log("the TLS relay has ended");
    bob.check("drink", "1");
    secure_player(&server, "connect Ann").check("drink", "2");
}

#[test]
fn what_a_broken_tls_link_swallowed_is_shown_at_the_next_login() {
    let server = game().with_tls().started();
    let transport = server.dial("tls_telnet");
    // Closing it then sends a reset.
    set_socket_linger(transport.socket(), Some(Duration::ZERO)).unwrap();
    let mut ann = Player::over(transport);
    ann.ask("create Ann swordfish");
    server.ctl("@announce Last orders.");
    ann.until("Last orders.");
    drop(ann);
    wait_until("her link to be lost", || server.status()["players"] == 0);
    assert_has(&Player::connect(&server.address).ask("connect Ann swordfish"), "Last orders.");
}
