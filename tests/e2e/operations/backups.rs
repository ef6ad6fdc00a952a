use std::{
    fs,
    os::unix::fs::PermissionsExt,
    sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    thread,
    time::{Duration, SystemTime},
};

use super::refusal;
use crate::rig::{Server, assert_has, fixtures::tavern, wait_for, wait_until};

fn back_up(server: &Server, name: &str) -> String {
    let file = server.path(name).display().to_string();
    server.run(&["backup", &file]).succeeds();
    file
}

#[test]
fn a_backup_of_a_busy_game_runs_in_an_empty_folder() {
    // Small enough for checkpoints and trims to fall among the backups.
    let server = Server::new().with(&tavern("one")).set("journal.keep_megabytes", "0").started();
    server.swap(&tavern("two"));
    server.ctl("@ban name troll");
    let (mut ann, told, is_over) =
        (server.create("Ann"), AtomicU32::new(0), AtomicBool::new(false));
    let backups = thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(SeqCst) && told.load(SeqCst) < 5000 {
                told.store(ann.ask("scrawl").parse().unwrap(), SeqCst);
            }
        });
        wait_until("a checkpoint", || server.path("state/checkpoint").exists());
        let backups = ["a", "b", "c"]
            .map(|name| (told.load(SeqCst), back_up(&server, name), told.load(SeqCst) + 1));
        is_over.store(true, SeqCst);
        backups
    });
    for (before, file, after) in backups {
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
        let mut copy = Server::new();
        fs::remove_file(copy.path("mudhost.toml")).unwrap();
        copy.run(&["restore", &file]).succeeds();
        copy.start();
        let mut ann = copy.connect("Ann");
        let drinks = ann.ask("drinks").parse().unwrap();
        assert!((before..=after).contains(&drinks), "{before} <= {drinks} <= {after}");
        ann.check("sign", "two");
        assert_has(&copy.ctl("@ban"), "troll");
        copy.ctl("@rollback tavern");
        ann.check("sign", "one");
    }
}

#[test]
fn nothing_is_overwritten_unasked_or_lost_when_asked() {
    let mut server = Server::new().with(&tavern("one"));
    assert_has(&server.run(&["backup", "early"]).fails(), "nothing to back up");
    server.write("packs/tavern/data/a.toml", "# old");
    server.start();
    server.ctl("drink");
    let file = back_up(&server, "backup");
    assert_has(&server.run(&["backup", &file]).fails(), "--force");
    assert_has(&server.run(&["restore", &file, "--force"]).fails(), "already running");
    server.ctl("drink");
    server.stop();
    server.write("packs/tavern/data/a.toml", "# new");
    let data =
        |server: &Server| fs::read_to_string(server.path("packs/tavern/data/a.toml")).unwrap();
    let said = server.run(&["restore", &file]).fails();
    for part in ["state/journal.db", "packs/tavern/data/a.toml", "--force"] {
        assert_has(&said, part);
    }
    server.start();
    assert_eq!(server.ctl("drinks"), "2");
    server.stop_with(rustix::process::Signal::KILL);

    server.run(&["restore", &file, "--force", "--state-only"]).succeeds();
    assert_eq!(data(&server), "# new");
    let said = server.run(&["restore", &file, "--force"]).succeeds();
    let aside = said.split_once("Moved to ").unwrap().1.split_once(':').unwrap().0;
    let kept = fs::read_to_string(server.path(aside).join("packs/tavern/data/a.toml")).unwrap();
    assert_eq!([data(&server), kept], ["# old", "# new"]);
    server.start();
    assert_eq!(server.ctl("drinks"), "1");
}

#[test]
fn a_damaged_backup_names_the_file_and_restores_nothing() {
    let mut server = Server::new().with(&tavern("")).started();
    server.stop();
    let whole = fs::read(back_up(&server, "backup")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 4] ^= 0xff;
    let copy = Server::new();
    for (bytes, named) in [
        (&flipped[..], "packs/libtavern.so in it fails its checksum"),
        (&whole[..whole.len() * 3 / 4], "state/builds/"),
        (b"something else", "not a backup"),
    ] {
        copy.write("given", bytes);
        let said = copy.run(&["restore", "given", "--force"]).fails();
        assert_has(&said, "given is damaged");
        assert_has(&said, named);
        assert!(!copy.path("packs").exists() && !copy.path("state/accounts.db").exists());
    }
    server.write("state/checkpoint", "not one");
    assert_has(&server.run(&["backup", "another"]).fails(), "state/checkpoint is damaged");
    assert!(!server.path("another").exists());
}

#[test]
fn scheduled_backups_keep_the_newest_and_spare_other_files() {
    let mut server = Server::new().set("backup.every_hours", "0.0001").set("backup.keep", "2");
    server.write("state/backups/backup-mine.tar.gz", "");
    server.start();
    wait_until("four backups", || server.log().matches("wrote state/backups/").count() >= 4);
    let log = server.log();
    let first = log.split("wrote ").nth(1).unwrap().lines().next().unwrap();
    assert!(
        !server.path(first).exists() && server.path("state/backups/backup-mine.tar.gz").exists()
    );
    let newest = wait_for("only two to be left", || {
        let files = fs::read_dir(server.path("state/backups")).unwrap().flatten();
        let mut files: Vec<_> = files.map(|it| it.path().display().to_string()).collect();
        files.retain(|it| it.ends_with("Z.tar.gz"));
        (files.len() == 2).then(|| fs::read(files.iter().max()?).ok())?
    });
    let copy = Server::new();
    copy.write("given", newest);
    copy.run(&["restore", "given"]).succeeds();
}

#[test]
fn an_admin_makes_a_backup_or_hears_why_not() {
    let server = Server::new().set("backup.folder", "vault").started();
    server.write("vault", "a file is in the way");
    assert_has(&refusal(&server, "@backup"), "cannot make vault");
    fs::remove_file(server.path("vault")).unwrap();
    let said = server.admin("Eve").ask("@backup");
    assert!(server.path(said.strip_prefix("Wrote ").unwrap().trim_end_matches('.')).is_file());
}

#[test]
fn a_game_with_no_room_of_its_own_is_still_backed_up() {
    let server = Server::new().with(&tavern("")).started();
    server.ctl("drink");
    server.write("state/backup.tmp", "in the way");
    let file = back_up(&server, "backup");
    let mut copy = Server::new();
    copy.run(&["restore", "--force", &file]).succeeds();
    copy.start();
    assert_eq!(copy.ctl("drinks"), "1");
}

#[test]
fn a_new_world_keeps_the_backups_of_the_one_before() {
    let mut server = Server::new().set("backup.folder", "vault").set("backup.keep", "1").started();
    let back_up = |server: &Server| {
        let said = server.ctl("@backup");
        server.path(said.strip_prefix("Wrote ").unwrap().trim_end_matches('.'))
    };
    let last_of_the_old = back_up(&server);
    server.stop();
    fs::remove_dir_all(server.path("state")).unwrap();
    server.start();
    let files = [last_of_the_old, back_up(&server), back_up(&server)];
    assert_eq!(files.map(|it| it.exists()), [true, false, true]);
}

/// A stopped game with the default config, whose world is a day old.
fn day_old_game() -> Server {
    let mut server = Server::new().started();
    server.stop();
    let founded = fs::File::open(server.path("state/founded")).unwrap();
    founded.set_modified(SystemTime::now() - Duration::from_secs(25 * 3600)).unwrap();
    server
}

#[test]
fn a_game_is_backed_up_by_default_and_a_killed_backup_is_cleared_away() {
    let server = day_old_game();
    let litter = "state/backups/.backup-2020-01-01T00_00_00.000Z.tar.gz.a1B2c3";
    server.write(litter, "");
    let server = server.started();
    server.wait_for_log("wrote state/backups/");
    assert!(!server.path(litter).exists());
}

#[test]
fn a_backup_from_the_future_does_not_make_one_due_for_ever() {
    let server = day_old_game();
    server.write("state/backups/backup-2200-01-01T00_00_00.000Z.tar.gz", "");
    let server = server.started();
    server.wait_for_log("wrote state/backups/");
    // The config is looked at as often as the schedule, and a change takes two looks.
    server.write(".env", "MUDHOST_GAME__MOTD=later");
    server.wait_for_log("The config has changed");
    assert_eq!(server.log().matches("wrote state/backups/").count(), 1);
}

#[test]
fn a_scheduled_backup_does_not_fill_the_games_disk() {
    let server = day_old_game();
    let last = "state/backups/backup-2020-01-01T00_00_00.000Z.tar.gz";
    server.write(last, "");
    let disk = rustix::fs::statvfs(server.path(last)).unwrap();
    // It is all a hole, and so takes no room.
    let file = fs::File::options().write(true).open(server.path(last)).unwrap();
    file.set_len(disk.f_blocks * disk.f_frsize).unwrap();
    server.started().wait_for_log("make room, or set `backup.folder` to another disk");
}

#[test]
fn a_backup_fails_if_it_cannot_tell_whether_accounts_and_world_agree() {
    let mut server = Server::new().started();
    server.stop();
    let accounts = rusqlite::Connection::open(server.path("state/accounts.db")).unwrap();
    accounts.execute_batch("ALTER TABLE untold RENAME TO damaged").unwrap();
    assert_has(&server.run(&["backup", "backup"]).fails(), "state/accounts.db");
}

#[test]
fn a_private_config_is_restored_as_private() {
    let mut server = Server::new().started();
    server.stop();
    fs::set_permissions(server.path("mudhost.toml"), fs::Permissions::from_mode(0o600)).unwrap();
    let copy = Server::new();
    fs::remove_file(copy.path("mudhost.toml")).unwrap();
    copy.run(&["restore", &back_up(&server, "backup")]).succeeds();
    let mode = fs::metadata(copy.path("mudhost.toml")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}
