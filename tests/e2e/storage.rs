//! A full disk, a damaged save, and the size of `state/`.

use std::{collections::BTreeMap, fs};

use rusqlite::Connection;
use rustix::process::Signal;

use crate::rig::{Player, Server, assert_has, fixtures::tavern, wait_until};

const NOT_SAVED: &str = "The game cannot save just now, so that did not happen. Try again soon.";
const JOURNAL: &str = "state/journal.db";
const LOG: &str = "state/journal.db-wal";
const CHECKPOINT: &str = "state/checkpoint";

#[test]
fn a_full_disk_acknowledges_nothing_and_play_resumes() {
    let mut server = Server::new().with(&tavern("old")).started();
    let (mut ann, bob) = (server.create("Ann"), server.create("Bob"));
    let (mut admin, world_host) = (server.admin("Zed"), server.world_host());
    ann.check("drink", "1");

    world_host.limit_file_size(Some(0));
    ann.check("drink", NOT_SAVED);
    admin.until("the journal cannot be written");
    ann.check("drinks", "1");
    assert_eq!(server.run(&["ctl", "drink"]).fails(), NOT_SAVED);
    let mut late = Player::connect(&server.address);
    late.send("create Cat swordfish");
    assert_has(&late.until_closed(), NOT_SAVED);
    drop(bob);
    server.deliver(&tavern("new"));
    server.wait_for_error("tavern", "cannot be copied");
    ann.check("sign", "old");

    world_host.limit_file_size(None);
    admin.until("the journal can be written again");
    server.wait_for_build(&tavern("new"));
    ann.check("drink", "2");
    server.connect("Cat").check("drink", "3");
    assert_eq!(server.world_host(), world_host);

    server.kill();
    server.start();
    assert_eq!(server.ctl("drinks"), "3");
}

#[test]
fn a_row_that_was_half_written_is_not_there_after_a_kill() {
    let mut server = Server::new().with(&tavern("")).set("game.tick_rate", "0.01").started();
    let mut ann = server.create("Ann");
    ann.check("drink", "1");
    let written = fs::metadata(server.path(LOG)).unwrap().len();
    server.world_host().limit_file_size(Some(written + 20_000));
    ann.check("scrawl", NOT_SAVED);
    server.kill();
    server.start();
    assert_eq!(server.ctl("drinks"), "1");
}

#[test]
fn a_fight_loses_no_round_to_a_full_disk() {
    let server = Server::new().with(&tavern("")).set("game.tick_rate", "50").started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    ann.send("fight");
    let mut fight = ann.until("Round 2.");
    world_host.limit_file_size(Some(0));
    server.wait_for_log("the journal cannot be written");
    world_host.limit_file_size(None);
    server.wait_for_log("the journal can be written again");
    server.ctl("peace");
    fight = fight + "\n" + &ann.until("The fight is over.");
    let rounds: Vec<_> = fight.lines().filter(|line| line.starts_with("Round")).collect();
    assert_eq!(rounds, (1..=rounds.len()).map(|it| format!("Round {it}.")).collect::<Vec<_>>());
}

fn ask_journal(server: &Server, figure: &str) -> i64 {
    let journal = Connection::open(server.path(JOURNAL)).unwrap();
    journal.query_row(&format!("SELECT {figure} FROM journal"), [], |row| row.get(0)).unwrap()
}

/// A stopped game with a checkpoint and a few rows after it, at 22 drinks.
fn saved_game(stop: Signal) -> Server {
    let mut server = Server::new().with(&tavern("")).set("journal.keep_megabytes", "0.5").started();
    let mut ann = server.create("Ann");
    (1..=20).for_each(|drinks| ann.check("scrawl", &drinks.to_string()));
    wait_until("a checkpoint and a trim", || ask_journal(&server, "min(number)") > 1);
    server.stop();
    server = server.set("journal.keep_megabytes", "64").started();
    server.ctl("drink");
    server.ctl("drink");
    if stop == Signal::KILL {
        server.kill()
    } else {
        server.stop()
    }
    server
}

/// Every file that holds some of the world. An empty log holds none.
fn save_files(server: &Server) -> BTreeMap<&'static str, Vec<u8>> {
    let files = [JOURNAL, LOG, CHECKPOINT].into_iter();
    files.map(|file| (file, fs::read(server.path(file)).unwrap_or_default())).collect()
}

#[track_caller]
fn assert_refused_untouched(server: &Server, harm: impl FnOnce(), reason: &str) {
    let good = save_files(server);
    harm();
    let harmed = save_files(server);
    assert_has(&server.refusal_to_start(), reason);
    assert!(save_files(server) == harmed, "the files were changed after: {reason}");
    let _ = fs::remove_file(server.path("state/journal.db-shm"));
    good.iter().for_each(|(file, bytes)| server.write(file, bytes));
}

fn edit(server: &Server, file: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(server.path(file)).unwrap();
    change(&mut bytes);
    server.write(file, bytes);
}

#[test]
fn a_damaged_or_newer_journal_is_refused_untouched() {
    let mut server = saved_game(Signal::TERM);
    let sql = |sql| Connection::open(server.path(JOURNAL)).unwrap().execute_batch(sql).unwrap();
    for (statement, reason) in [
        ("PRAGMA user_version = 99", "has format 99"),
        ("PRAGMA application_id = 7", "not a mudhost journal"),
        ("UPDATE journal SET crc = 1 WHERE number = (SELECT max(number) FROM journal)", "checksum"),
        ("DELETE FROM journal WHERE number = (SELECT max(number) - 1 FROM journal)", "neither"),
        ("DELETE FROM journal", "it ends before row"),
    ] {
        assert_refused_untouched(&server, || sql(statement), reason);
    }
    let harms: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes[..100].fill(b'x'),
        |bytes| bytes[4096..8192].fill(0xff),
        |bytes| bytes.truncate(bytes.len() / 2),
        Vec::clear,
    ];
    for harm in harms {
        assert_refused_untouched(&server, || edit(&server, JOURNAL, harm), "journal.db is damaged");
    }
    server.start();
    assert_eq!(server.ctl("drinks"), "22");
}

#[test]
fn a_damaged_or_newer_checkpoint_is_refused_untouched() {
    let mut server = saved_game(Signal::KILL);
    let harms: [fn(&mut Vec<u8>); 4] =
        [|bytes| bytes[8] = 99, |bytes| bytes[999] ^= 1, |bytes| bytes.truncate(999), Vec::clear];
    let reasons = ["has format 99", "checksum", "checksum", "not a checkpoint"];
    for (harm, reason) in harms.into_iter().zip(reasons) {
        assert_refused_untouched(&server, || edit(&server, CHECKPOINT, harm), reason);
    }
    let lose = || fs::remove_file(server.path(CHECKPOINT)).unwrap();
    assert_refused_untouched(&server, lose, "row 1 is neither in it nor in state/checkpoint");
    server.start();
    assert_eq!(server.ctl("drinks"), "22");
}

#[test]
fn the_journal_is_trimmed_to_its_setting() {
    let server = Server::new().with(&tavern("")).set("journal.keep_megabytes", "1");
    let mut server = server.set("game.tick_rate", "50").started();
    let mut ann = server.create("Ann");
    (1..=400).for_each(|drinks| ann.check("scrawl", &drinks.to_string()));
    wait_until("20 MB to be trimmed to 1", || ask_journal(&server, "sum(length(body))") <= 1 << 20);
    server.kill();
    server.start();
    assert_eq!(server.ctl("drinks"), "400");
}

#[test]
fn kept_builds_are_trimmed_to_their_setting() {
    let server = Server::new().with(&tavern("0")).set("packs.keep_builds", "2").started();
    (1..=6).for_each(|number| server.swap(&tavern(&number.to_string())));
    let mut wanted = ["4", "5", "6"].map(|sign| tavern(sign).hash() + ".so");
    wanted.sort();
    wait_until("three builds to be left", || {
        let files = fs::read_dir(server.path("state/builds")).unwrap().flatten();
        let mut names: Vec<_> = files.map(|it| it.file_name().into_string().unwrap()).collect();
        names.sort();
        names == wanted
    });
    server.ctl("@rollback tavern");
    server.ctl("@rollback tavern");
    assert_eq!(server.ctl("sign"), "4");
}

#[test]
fn a_lost_journal_or_lost_accounts_are_not_taken_for_a_new_game() {
    let mut server = Server::new().with(&tavern("")).started();
    server.create("Ann").check("drink", "1");
    server.stop();
    for file in [JOURNAL, "state/accounts.db"] {
        let good = fs::read(server.path(file)).unwrap();
        fs::remove_file(server.path(file)).unwrap();
        assert_has(&server.refusal_to_start(), &format!("{file} is damaged (it is missing"));
        server.write(file, "");
        assert_has(&server.refusal_to_start(), &format!("{file} is damaged (it is missing"));
        server.write(file, good);
    }
    server.start();
    server.connect("Ann").check("drink", "2");
}

#[test]
fn nothing_is_acknowledged_while_the_save_is_not_in_its_place() {
    let server = Server::new().with(&tavern("")).started();
    let mut ann = server.create("Ann");
    ann.check("drink", "1");
    fs::rename(server.path("state"), server.path("away")).unwrap();
    ann.check("drink", NOT_SAVED);
    server.wait_for_log("has been moved, replaced or deleted");
    let _ = fs::remove_dir_all(server.path("state"));
    fs::rename(server.path("away"), server.path("state")).unwrap();
    ann.check("drink", "2");
}

#[test]
fn a_new_world_host_does_not_start_an_empty_world_under_its_players() {
    let server = Server::new().with(&tavern("")).started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    ann.check("drink", "1");
    let files = ["journal.db", "journal.db-wal", "journal.db-shm"];
    let shift = |from: &str, to: &str| {
        for file in files.into_iter().rev() {
            fs::rename(server.path(from).join(file), server.path(to).join(file)).unwrap();
        }
    };
    shift("state", "");
    world_host.signal(Signal::KILL);
    server.wait_for_log("it is missing or empty");
    shift("", "state");
    ann.check("drink", "2");
}

#[test]
fn a_log_that_has_lost_rows_is_reported_and_not_taken_for_its_end() {
    let mut server = saved_game(Signal::TERM).started();
    let mut ann = server.connect("Ann");
    let kept = fs::metadata(server.path(LOG)).unwrap().len() as usize;
    ann.check("drink", "23");
    ann.check("drink", "24");
    server.kill();
    let lost = "state/journal.db has lost rows";
    assert_refused_untouched(&server, || edit(&server, LOG, |it| it.truncate(kept)), lost);
    let flip = || edit(&server, LOG, |bytes| bytes[kept + 100] ^= 1);
    assert_refused_untouched(&server, flip, lost);

    flip();
    assert_has(&server.run(&["backup", "backup"]).fails(), lost);
    assert_has(&server.refusal_to_start(), "delete state/journal.mark");
    fs::remove_file(server.path("state/journal.mark")).unwrap();
    server.start();
    assert_eq!(server.ctl("drinks"), "22");
}

#[test]
fn nothing_is_acknowledged_once_the_log_has_been_deleted() {
    let mut server = Server::new().with(&tavern("")).started();
    let mut ann = server.create("Ann");
    ann.check("drink", "1");
    fs::remove_file(server.path(LOG)).unwrap();
    ann.check("drink", NOT_SAVED);
    server.stop();
    server.start();
    assert_eq!(server.ctl("drinks"), "1");
}

#[test]
fn the_journal_may_be_a_symbolic_link() {
    let mut server = Server::new().with(&tavern("")).set("journal.keep_megabytes", "0.5").started();
    server.stop();
    fs::create_dir(server.path("volume")).unwrap();
    fs::rename(server.path(JOURNAL), server.path("volume/world.db")).unwrap();
    std::os::unix::fs::symlink("../volume/world.db", server.path(JOURNAL)).unwrap();
    server.start();
    let mut ann = server.create("Ann");
    (1..=20).for_each(|drinks| ann.check("scrawl", &drinks.to_string()));
    wait_until("a checkpoint and a trim", || {
        assert!(!server.log().contains("a checkpoint failed"));
        ask_journal(&server, "min(number)") > 1
    });
    server.kill();
    server.start();
    assert_eq!(server.ctl("drinks"), "20");

    server.run(&["backup", "backup"]).succeeds();
    server.ctl("drink");
    server.kill();
    server.run(&["restore", "backup", "--force"]).succeeds();
    assert!(server.path(JOURNAL).is_symlink());
    server.start();
    assert_eq!(server.ctl("drinks"), "20");
}

#[test]
fn a_trim_that_fails_is_reported_and_tried_again() {
    let mut server = Server::new().with(&tavern("")).started();
    let mut ann = server.create("Ann");
    (1..=20).for_each(|drinks| ann.check("scrawl", &drinks.to_string()));
    server.stop();
    let sql = |path, sql| Connection::open(path).unwrap().execute_batch(sql).unwrap();
    let refusal = "CREATE TRIGGER no BEFORE DELETE ON journal BEGIN SELECT RAISE(FAIL, 'no'); END";
    sql(server.path(JOURNAL), refusal);
    server = server.set("journal.keep_megabytes", "0.5").started();
    server.wait_for_log("expired play cannot be deleted, and will be tried again: no");
    sql(server.path(JOURNAL), "DROP TRIGGER no");
    wait_until("the trim", || ask_journal(&server, "min(number)") > 1);
}

#[test]
fn a_game_that_has_lost_its_journal_fails_its_backup() {
    let mut server = Server::new().with(&tavern("")).started();
    server.stop();
    fs::remove_file(server.path(JOURNAL)).unwrap();
    assert_has(&server.run(&["backup", "backup"]).fails(), "journal.db is damaged (it is missing");
}
