//! Commands that write files: whole at any cut, and all there once they have reported success.

use std::{fs, path::Path};

use fastrand::Rng;

use super::{
    disk::{Disk, shim},
    folder_from,
    image::{Image, Luck, Synced},
    luck,
};
use crate::rig::{Server, assert_has, fixtures::tavern};

const SIGNS: &str = "packs/town/data/signs.toml";

/// Runs a command, and returns what a cut in each of its syncs leaves. Once it
/// has ended, a cut must leave the file as it is.
#[track_caller]
fn cuts_in(server: &Server, disk: &mut Disk, command: &[&str], file: &str) -> Vec<Image> {
    let (mut images, mut dice) = (Vec::new(), Rng::with_seed(1));
    let before = fs::read(server.path(file)).ok();
    let cut = |synced: &mut Synced, _: &_| images.push(synced.cut(luck(&mut dice)));
    disk.watching(|| server.run(command), cut).succeeds();
    let after = fs::read(server.path(file)).ok();
    assert!(after != before, "{command:?} did not change {file}");
    let left = disk.synced.cut(Luck::None).remove(Path::new(file));
    assert!(left == after, "{command:?} has ended, and {file} is not on the disk");
    images
}

#[track_caller]
fn assert_replaces_whole(server: &Server, disk: &mut Disk, command: &[&str], file: &str) {
    let before = fs::read(server.path(file)).ok();
    let images = cuts_in(server, disk, command, file);
    let after = fs::read(server.path(file)).ok();
    for left in images.into_iter().map(|mut image| image.remove(Path::new(file))) {
        assert!(left == before || left == after, "a cut in {command:?} tears {file}");
    }
}

fn town() -> Server {
    let server = Server::new();
    server.write("manifests/town.toml", "name = 'town'\nversion = '1.0.0'\n");
    server.write(SIGNS, "[component.Sign]\nwords = ''\n\n[entity.first]\nSign.words = 'Old'\n");
    server
}

#[test]
fn what_a_command_has_written_is_on_the_disk() {
    let mut server = town().started();
    server.ctl("@set first Sign.words New");
    server.create("Ann");
    server.stop();
    let (server, mut disk) = Disk::under(server);
    for (command, file) in [
        (&["export"][..], SIGNS),
        (&["new", "village", "--data"], "manifests/village.toml"),
        (&["backup", "game.tar.gz"], "game.tar.gz"),
    ] {
        assert_replaces_whole(&server, &mut disk, command, file);
    }
    cuts_in(&server, &mut disk, &["account", "role", "Ann", "builder"], "state/accounts.db");
    let copy = folder_from(&disk.synced.cut(Luck::None));
    assert_has(&copy.run(&["account", "list"]).succeeds(), "builder");
}

#[test]
fn an_upgrade_is_on_the_disk() {
    let server = Server::new().with_variable("LD_PRELOAD", shim());
    server.run(&["init", "game", "--no-build"]).succeeds();
    let file = "game/.mudhost/pack-api/src/lib.rs";
    fs::remove_file(server.path(file)).unwrap();
    let (server, mut disk) = Disk::under(server);
    assert_replaces_whole(&server, &mut disk, &["-C", "game", "upgrade", "--no-build"], file);
}

#[test]
fn a_file_that_the_game_has_acted_on_is_on_the_disk() {
    let (mut server, mut disk) = Disk::under(town());
    disk.during(|| {
        server.start();
        server.write(SIGNS, fs::read_to_string(server.path(SIGNS)).unwrap().replace("Old", "New"));
        server.ctl("@reload");
    });
    let copy = folder_from(&disk.synced.cut(Luck::None)).started();
    assert_has(&copy.ctl("@examine first"), "New");
}

#[test]
fn a_restore_that_is_cut_short_leaves_a_whole_game_or_says_so() {
    let mut server = Server::new().with(&tavern("")).started();
    server.ctl("drink");
    server.run(&["backup", "backup"]).succeeds();
    server.ctl("drink");
    server.stop();
    let (server, mut disk) = Disk::under(server);
    let restore = ["restore", "backup", "--force"];
    let mut cut_short = 0;
    for image in cuts_in(&server, &mut disk, &restore, "state/journal.db") {
        let copy = folder_from(&image);
        if copy.path("state/restoring").exists() {
            cut_short += 1;
            assert_has(&copy.refusal_to_start(), "a restore was cut short");
            // Each try takes a while, and they differ little.
            if cut_short % 4 != 1 {
                continue;
            }
            copy.run(&restore).succeeds();
        }
        let drinks = copy.started().ctl("drinks");
        assert!(drinks == "1" || drinks == "2", "there are {drinks} drinks");
    }
    assert!(cut_short > 0);
    assert_eq!(folder_from(&disk.synced.cut(Luck::None)).started().ctl("drinks"), "1");
}
