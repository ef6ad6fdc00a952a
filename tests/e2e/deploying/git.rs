//! Git refs, and sources that have to be built.

use std::{fs, process::Command};

use super::{SIGNS, deploy, files, refusal, signs, town, words};
use crate::rig::{Ran, Server, assert_has, checkout, crates, fixtures::tavern};

#[track_caller]
fn git(server: &Server, script: &str) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(server.path(""));
    for who in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{who}_NAME"), "Test");
        shell.env(format!("GIT_{who}_EMAIL"), "test@example.invalid");
    }
    Ran::of(shell.env("GIT_CONFIG_GLOBAL", "/dev/null")).succeeds()
}

fn start_repository(server: &Server) {
    server.write(".gitignore", crates::read("host/templates/gitignore"));
    git(server, "git init -qb main; git add -A; git commit -qm First");
}

/// The stock `hello` as `howdy`, since the tests' libraries share a target folder.
fn add_crate(server: &Server) {
    let stock = Server::new();
    crates::copy_hello(&stock.path(""), "hello", &checkout().join("pack-api"));
    for file in files(&stock).into_keys() {
        let text = fs::read_to_string(stock.path(&file)).unwrap();
        server.write(&file.replace("hello", "howdy"), text.replace("hello", "howdy"));
    }
}

#[test]
fn a_ref_is_built_and_becomes_what_git_has_checked_out() {
    let live = town(&[("gate", "Old")]);
    start_repository(&live);
    git(&live, "git switch -qc next");
    add_crate(&live);
    live.write(SIGNS, signs(&[("gate", "New")]));
    live.write("tools/greet", "#!/bin/sh\n");
    git(&live, "chmod +x tools/greet; git add -A; git commit -qm Second; git switch -q main");
    let live = live.started();
    let run = |arguments: &[&str]| crates::run(&live, &live.path(""), arguments);
    assert_has(&refusal(&live, || run(&["deploy", "nest"])), "git has no such ref");

    live.write(SIGNS, signs(&[("gate", "By hand")]));
    live.write("notes.txt", "Nobody's business");
    let said = refusal(&live, || run(&["deploy", "next"]));
    assert_has(&said, "uncommitted changes here:\n  packs/town/data/signs.toml\n");
    git(&live, "git restore packs");
    live.ctl("@reload");

    assert_has(&run(&["deploy", "next"]).succeeds(), "git's HEAD is detached at ");
    assert_eq!(live.ctl("howdy"), "Hello from the howdy pack.");
    assert_eq!(words(&live, "gate"), "New");
    assert_eq!(
        git(&live, "git status --porcelain; git log -1 --format=%s"),
        "?? notes.txt\nSecond"
    );

    assert_has(&run(&["deploy", "--undo"]).succeeds(), "git's HEAD is on main.");
    assert_eq!(git(&live, "git status --porcelain; git log -1 --format=%s"), "?? notes.txt\nFirst");
    assert_eq!(live.pack("howdy")["state"], "absent");
    assert!(!live.path("packs/libhowdy.so").exists());
}

#[test]
fn the_library_of_a_pack_that_git_has_removed_is_left_out() {
    let source = town(&[("gate", "Old")]).with(&tavern(""));
    source.write("manifests/tavern.toml", "name = 'tavern'\nversion = '1.0.0'\n");
    start_repository(&source);
    let live = Server::new().started();
    deploy(&live, &source, &[]).succeeds();
    assert_eq!(live.pack("tavern")["state"], "active");
    git(&source, "git rm -q manifests/tavern.toml; git commit -qm Second");
    assert_has(&deploy(&live, &source, &[]).succeeds(), "packs/libtavern.so is left out");
    assert_eq!(live.pack("tavern")["state"], "absent");
    assert_has(&deploy(&live, &source, &[]).succeeds(), "Nothing to deploy");

    // The source's history shows that it has had this export, and has since gone further.
    live.ctl("@set gate Sign.words Ours");
    live.run(&["export"]).succeeds();
    source.write(SIGNS, signs(&[("gate", "Later")]));
    refusal(&live, || deploy(&live, &source, &[]));
    source.write(SIGNS, fs::read(live.path(SIGNS)).unwrap());
    git(&source, "git commit -qam Exported");
    source.write(SIGNS, signs(&[("gate", "Later")]));
    deploy(&live, &source, &[]).succeeds();
    assert_eq!(words(&live, "gate"), "Later");
}
