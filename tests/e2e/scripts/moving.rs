//! Deploys, backups and bundles.

use std::fs;

use super::{MAIN, MANIFEST, game, pass_a_minute, pond, verify};
use crate::{
    deploying::{deploy, files},
    rig::{APOLOGY, Ran, Server, assert_has, fixtures::tavern},
};

const TEST: &str = "packs/pond/tests/fishing.luau";

fn with_a_test(server: Server) -> Server {
    server.write(TEST, "-- To be written.\n");
    server.write("packs/pond/scripts/parts/hooks.luau", "return {}\r\n");
    server
}

#[test]
fn scripts_are_deployed_without_rust_and_an_undo_ends_those_of_the_undone_build() {
    let live = with_a_test(game(&pond("perch"))).started();
    let (first, mut ann, mut bob) = (files(&live), live.create("Ann"), live.create("Bob"));
    ann.check("fish", "Cast.");
    // What the game has refused is no part of the release that runs.
    live.write("packs/pond/scripts/broken.luau", "local");
    live.write(MAIN, pond("never"));
    live.write(MANIFEST, "name = 'pond'\nversion = '1.1.0'\n");
    live.wait_for_error("pond", "broken.luau:1");

    let (source, before) = (game(&pond("pike")), files(&live));
    source.write("packs/pond/tests/pike.luau", "-- To be written.\n");
    source.write("packs/pond/scripts/broken.luau", "wiat(1)");
    assert_has(&deploy(&live, &source, &[]).fails(), "packs/pond/scripts/broken.luau:1: ");
    fs::remove_file(source.path("packs/pond/scripts/broken.luau")).unwrap();
    assert_has(&deploy(&live, &source, &["--dry-run"]).succeeds(), "swapped  pond 1.0.0");
    assert_eq!(files(&live), before);
    let mut command = live.command(&["deploy", source.path("").to_str().unwrap()]);
    Ran::of(command.env("PATH", "").env_remove("CARGO")).succeeds();
    assert_eq!(files(&live), files(&source));
    bob.check("mark", "pike");
    bob.check("fish", "Cast.");

    live.run(&["deploy", "--undo"]).succeeds();
    assert_eq!(files(&live), first);
    ann.check("mark", "perch");
    pass_a_minute(&live);
    ann.hears("A perch bites.");
    bob.hears(APOLOGY);
    live.wait_for_log("as its build was rolled back");
    verify(&live);
}

#[test]
fn a_waiting_script_outlasts_a_handover_and_goes_on_in_a_restored_backup() {
    let server = with_a_test(game(&pond("perch"))).started();
    let mut ann = server.create("Ann");
    ann.check("fish", "Cast.");
    server.write(MAIN, pond("pike"));
    super::wait_for_mark(&mut ann, "pike");
    let copy = Server::new().set("game.tick_rate", "1");
    let file = copy.path("game.tar.gz");
    for link in ["scripts/tool", "tests/gone.luau"] {
        std::os::unix::fs::symlink("nowhere", server.path("packs/pond").join(link)).unwrap();
    }
    server.run(&["backup", file.to_str().unwrap()]).succeeds();
    assert_has(&server.ctl("@restart"), "restarted from");
    pass_a_minute(&server);
    ann.hears("A perch bites.");

    copy.run(&["restore", "--force", file.to_str().unwrap()]).succeeds();
    assert_eq!(files(&copy), files(&server));
    let copy = copy.started();
    let mut ann = copy.connect("Ann");
    pass_a_minute(&copy);
    ann.hears("A perch bites.");
    copy.ctl("@rollback pond");
    ann.check("mark", "perch");
    verify(&copy);
}

#[test]
fn a_bundle_carries_scripts_and_tests_and_says_whether_it_has_native_code() {
    let (author, owner) = (with_a_test(game(&pond("perch"))), Server::new());
    fs::create_dir(owner.path("packs")).unwrap();
    let owner = owner.started();
    let add = |from: &Server, name: &str| {
        from.run(&["pack", "bundle", name, "-o", "it.mudpack"]).succeeds();
        owner.run(&["pack", "add", from.path("it.mudpack").to_str().unwrap()]).succeeds()
    };
    let said = add(&author, "pond");
    assert_eq!(said, "pond has no native code, so it can reach only the game.\npond 1.0.0: live");
    let mut installed = files(&owner);
    installed.remove("packs/pond/.bundle.toml");
    assert_eq!(installed, files(&author));
    author.write(MAIN, pond("pike"));
    add(&author, "pond");
    assert_eq!(owner.ctl("mark"), "pike");

    owner.write(MAIN, pond("edited"));
    assert_has(&owner.run(&["pack", "remove", "pond"]).fails(), "main.luau has changed");
    owner.write(MAIN, pond("pike"));
    owner.run(&["pack", "remove", "pond"]).succeeds();
    assert!(files(&owner).is_empty());

    assert_has(&add(&Server::new().with(&tavern("")), "tavern"), "tavern has native code");
    let receipt = fs::read_to_string(owner.path("packs/tavern/.bundle.toml")).unwrap();
    assert_has(&receipt, "format = 1");
}
