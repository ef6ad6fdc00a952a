//! A sync that is slow, and one that fails.

use std::fs;

use super::{disk::Disk, folder_from, image::Luck};
use crate::rig::{
    Player, Server, assert_has,
    fixtures::{mischief, tavern},
    wait_until,
};

/// With no ticks, so that only the test's lines make rows.
fn quiet_game(server: Server) -> (Server, Disk, [Player; 3]) {
    let (mut server, mut disk) = Disk::under(server.set("game.tick_rate", "0.01"));
    let players = disk.during(|| {
        server.start();
        let mut players = ["Ann", "Bob", "Cat"].map(|name| server.create(name));
        // An answer waits for all earlier rows, so no sync of a login's is left to come.
        players.iter_mut().for_each(|player| drop(player.ask("nothing")));
        players
    });
    (server, disk, players)
}

fn last_row(server: &Server) -> i64 {
    let journal = rusqlite::Connection::open(server.path("state/journal.db")).unwrap();
    journal.query_row("SELECT max(number) FROM journal", [], |row| row.get(0)).unwrap()
}

#[test]
fn play_runs_on_while_output_waits_and_one_sync_covers_many_rows() {
    let (server, mut disk, [mut ann, mut bob, mut cat]) =
        quiet_game(Server::new().with(&tavern("")));
    // Nobody grants a sync here, and a look at a quiet world needs none.
    ann.check("drinks", "0");
    ann.send("drink");
    let first = disk.hold_the_log();
    for player in [&mut bob, &mut cat] {
        let before = last_row(&server);
        player.send("drink");
        wait_until("its row to be written", || last_row(&server) > before);
    }
    assert!(ann.is_silent() && bob.is_silent() && cat.is_silent());

    disk.grant(first);
    ann.hears("1");
    let second = disk.hold_the_log();
    assert!(bob.is_silent() && cat.is_silent());
    disk.grant(second);
    bob.hears("2");
    cat.hears("3");
}

#[test]
fn a_job_does_not_start_until_its_request_is_on_the_disk() {
    let server = Server::new().with(&mischief("abort job"));
    server.write("cue", "");
    let (server, mut disk, [mut ann, mut bob, mut cat]) = quiet_game(server);
    ann.send("job");
    let request = disk.hold_the_log();
    // Had the job started, it would have ended the world host before these two rows.
    for player in [&mut bob, &mut cat] {
        let before = last_row(&server);
        player.send("raise");
        wait_until("its row to be written", || {
            assert!(!server.log().contains("starting another"));
            last_row(&server) > before
        });
    }
    disk.grant(request);
    disk.during(|| server.wait_for_log("starting another"));
}

#[test]
fn a_failed_sync_ends_the_world_host_and_the_next_writes_the_log_again() {
    let (server, mut disk, [mut ann, ..]) = quiet_game(Server::new().with(&tavern("old")));
    disk.during(|| server.swap(&tavern("on probation")));
    let log = || {
        let metadata = fs::metadata(server.path("state/journal.db-wal")).unwrap();
        (metadata.len(), metadata.modified().unwrap())
    };
    ann.send("drink");
    let failing = disk.hold_the_log();
    let (length, written_at) = log();
    drop(failing);
    server.wait_for_log("cannot sync state/journal.db: Input/output error");

    let first_of_the_next = disk.hold_the_log();
    assert!(log().0 == length && log().1 > written_at, "the log was not written over");
    assert!(ann.is_silent());
    disk.grant(first_of_the_next);
    disk.during(|| {
        ann.hears("1");
        ann.check("drink", "2");
        assert!(!server.ctl("@history tavern").contains("status 74"));
    });
    assert_has(&server.log(), "nothing lost: it could not sync the journal");
    assert_eq!(folder_from(&disk.synced.cut(Luck::None)).started().ctl("drinks"), "2");
}
