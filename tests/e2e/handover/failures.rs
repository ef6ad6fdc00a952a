//! A binary that cannot take over changes nothing.

use std::fs;

use super::{
    assert_refused, game, install, install_text, install_wrapped, restart, start_installed,
};
use crate::rig::{Client, ClientKind, assert_has, binary};

#[test]
fn a_binary_that_fails_its_trial_does_not_even_stop_the_world() {
    let server = start_installed(game());
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    let bad = [
        ("#!/bin/sh\necho No library. >&2; exit 1", "status 1, saying \"No library.\""),
        (
            "#!/bin/sh\nprintf 'mudhost\\0\\1\\0\\0\\0' >&0; kill -SEGV $$",
            "was killed by signal 11",
        ),
    ];
    for (drinks, (program, reason)) in (1..).zip(bad) {
        install_text(&server, program);
        assert_refused(&server, reason);
        ann.check("drink", &drinks.to_string());
    }
    fs::remove_file(server.path("mudhost")).unwrap();
    assert_refused(&server, "No such file");
    assert_eq!(server.world_host(), world_host);
}

#[test]
fn a_binary_that_fails_after_its_trial_gives_the_game_back() {
    let server = start_installed(game().with_tls());
    let mut clients =
        ClientKind::ALL.map(|kind| Client::create(&server, kind, &format!("A{kind:?}")));
    let mut drinks = 1..;
    let mut all_play_on = || {
        for (client, count) in clients.iter_mut().zip(&mut drinks) {
            assert_eq!(client.ask("drink"), count.to_string());
        }
    };

    install_wrapped(&server, "chmod a-x mudhost", "true");
    assert_refused(&server, "Permission denied");
    all_play_on();

    install_wrapped(&server, "true", "mv live.key gone.key");
    assert_refused(&server, "cannot read `tls.key`");
    all_play_on();
    Client::create(&server, ClientKind::Tls, "Bob");
    fs::rename(server.path("gone.key"), server.path("live.key")).unwrap();

    install_wrapped(&server, "true", "rm state/activity; mkdir state/activity");
    assert_refused(&server, "its world host cannot start");
    fs::remove_dir(server.path("state/activity")).unwrap();
    all_play_on();
    for process in [server.gateway(), server.world_host()] {
        assert_has(&fs::read_link(process.file("exe")).unwrap().to_string_lossy(), "(deleted)");
    }
    assert_eq!(fs::read_to_string(server.gateway().file("comm")).unwrap(), "mudhost\n");

    install(&server, binary());
    restart(&server);
    all_play_on();
}

#[test]
fn files_that_a_start_would_trip_on_stop_a_restart() {
    let server = game().started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    let config = fs::read_to_string(server.path("mudhost.toml")).unwrap();
    server.write("mudhost.toml", format!("{config}\n[game]\ntick_rate = 0"));
    assert_refused(&server, "`game.tick_rate` cannot be 0");
    server.write("mudhost.toml", "");
    assert_refused(&server, "mudhost.toml has gone or is empty");
    server.write("mudhost.toml", config);
    server.write("state/accounts.db", "damaged ".repeat(100));
    assert_refused(&server, "state/accounts.db");
    ann.check("drink", "1");
    assert_eq!(server.world_host(), world_host);
}
