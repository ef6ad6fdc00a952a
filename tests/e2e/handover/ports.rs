//! A restart applies changed addresses and certificates.

use std::{
    fs,
    net::{TcpListener, TcpStream},
};

use super::{assert_refused, free_address, game, restart};
use crate::rig::{Browser, Client, ClientKind, Player, Server, Transport, assert_has};

fn configure(server: &Server, keys: &[(&str, &str)]) {
    let lines = keys.iter().map(|(key, value)| format!("MUDHOST_{key}=\"{value}\"\n"));
    server.write(".env", lines.collect::<String>());
}

#[test]
fn ports_move_close_and_open_while_their_clients_stay() {
    let server = game().started();
    let mut ann = server.create("Ann");
    let mut bob = Client::create(&server, ClientKind::WebSocket, "Bob");
    let web = server.status()["web"].as_str().unwrap().to_string();
    let moved = free_address("127.0.17.1");
    configure(&server, &[("NET__TELNET", &moved), ("NET__WEB", "")]);
    assert_has(&restart(&server), "The config has changed: net.telnet, net.web.");
    assert_eq!(server.status()["telnet"], moved);
    assert_eq!(server.status().get("web"), None);
    for closed in [&server.address, &web] {
        assert!(TcpStream::connect(closed).is_err(), "{closed} is open");
    }
    Player::connect(&moved);

    // The same address under another key, and no plain port at all.
    server.make_certificate("live");
    let tls =
        [("TLS__CERTIFICATE", "live.crt"), ("TLS__KEY", "live.key"), ("TLS__WEB", "127.0.0.1:0")];
    let plain = [("NET__TELNET", ""), ("NET__WEB", ""), ("NET__METRICS", &moved)];
    configure(&server, &[tls, plain].concat());
    restart(&server);
    assert_eq!(server.status()["metrics"], moved);
    assert_eq!(server.status().get("telnet"), None);
    Browser::over(server.dial("tls_web"), false);
    ann.check("drink", "1");
    assert_eq!(bob.ask("drink"), "2");
}

#[test]
fn an_address_can_overlap_the_one_that_it_replaces() {
    let server = game().started();
    // As `0.0.0.0` would, this names the same port again, but only for this machine.
    let overlapping = server.address.replace("127.0.0.1", "[::ffff:127.0.0.1]");
    let has_ipv6 = TcpListener::bind("[::ffff:127.0.0.1]:0").is_ok();
    configure(&server, &[("NET__TELNET", &overlapping)]);
    if has_ipv6 {
        restart(&server);
        assert_eq!(server.status()["telnet"], overlapping);
    } else {
        assert_refused(&server, "cannot listen on");
    }
    server.create("Ann").check("drink", "1");
}

#[test]
fn a_port_in_use_or_a_bad_certificate_changes_nothing() {
    let server = game();
    ["old", "new"].into_iter().for_each(|name| server.make_certificate(name));
    let tls = |certificate, key| {
        [("TLS__TELNET", "127.0.0.1:0"), ("TLS__CERTIFICATE", certificate), ("TLS__KEY", key)]
    };
    configure(&server, &tls("old.crt", "old.key"));
    let server = server.started();
    let (before, world_host) = (server.status(), server.world_host());
    let dial = |trusted| {
        Player::over(Transport::secure(
            before["tls_telnet"].as_str().unwrap(),
            &server.path(trusted),
        ))
    };
    let mut ann = dial("old.crt");
    ann.ask("create Ann swordfish");

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    configure(&server, &[&tls("old.crt", "old.key")[..], &[("NET__WEB", &address)]].concat());
    assert_refused(&server, &format!("cannot listen on {address}: the port is already in use"));
    configure(&server, &tls("new.crt", "old.key"));
    assert_refused(&server, "cannot use the key");
    assert_eq!((server.world_host(), &server.status()["web"]), (world_host, &before["web"]));
    dial("old.crt");

    configure(&server, &tls("new.crt", "new.key"));
    fs::remove_file(server.path("old.key")).unwrap();
    restart(&server);
    dial("new.crt");
    ann.check("drink", "1");
}
