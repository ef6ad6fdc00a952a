//! Releases that change nothing.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::{fs::symlink, net::UnixListener},
    thread,
};

use super::{SIGNS, deploy, files, refusal, signs, town, words};
use crate::rig::{
    Server, assert_has,
    fixtures::{Library, curios, mischief, mischief_v2},
};

#[test]
fn one_bad_part_refuses_the_whole_release() {
    let live = town(&[("gate", "Old")]).with(&mischief("")).with(&curios("")).started();
    let mut ann = live.create("Ann");
    ann.check("pocket idol", "Pocketed.");
    ann.ask("appraise");
    ann.check("raise", "1");
    let good = || town(&[("gate", "New")]).with(&mischief("new")).with(&curios("reworded"));
    let with_file = |file: &str, text: &str| {
        let source = good();
        source.write(file, text);
        source
    };
    for (source, why) in [
        (good().with(&mischief_v2("panic migration")), "the migration of `mischief:Tally` failed"),
        (good().with(&mischief("segfault load")), "mischief:load hook"),
        (good().with(&curios("panic")), "an idol has no price"),
        (good().with(&Library { name: "curios", bytes: b"junk".into() }), "libcurios.so is not"),
        (with_file("packs/town/data/more.toml", "[entity.x]\nSing.words = ''"), "more.toml:2"),
        (with_file("packs/town/assets/map.png", "text"), "does not hold what `.png` says"),
        (with_file("packs/town/data/more.toml.txt", ""), "rename it to packs/town/data/more.toml"),
        (with_file("manifests/inn.toml", "name = 'inn'\nversion = '1.0.0'"), "no packs/libinn.so"),
    ] {
        assert_has(&refusal(&live, || deploy(&live, &source, &[])), why);
    }
    assert_eq!(words(&live, "gate"), "Old");
    ann.check("raise", "2");
    deploy(&live, &good(), &[]).succeeds();
    ann.check("appraise", "Your idol fetches 4.");
}

#[test]
fn what_only_the_running_game_refuses_changes_nothing_either() {
    let live = town(&[("gate", "Old")]).with(&mischief("")).started();
    let mut ann = live.create("Ann");
    ann.check("raise", "1");
    // The setting keeps the bad pack out of the checks, and the game does not have it.
    let source = town(&[("gate", "New")]).with(&mischief_v2("panic migration"));
    let flags = ["--set", "packs.disabled=['mischief']"];
    assert_has(&refusal(&live, || deploy(&live, &source, &flags)), "on purpose");
    assert_eq!(live.ctl("@reload"), "Every pack is up to date.");
    assert_eq!(words(&live, "gate"), "Old");
    ann.check("raise", "2");
    assert_has(&live.ctl("@audit"), "(ctl) failed: mudhost deploy /");
    let stale = live.run(&["ctl", "mudhost deploy it, as release 0"]).fails();
    assert_has(&stale, "no such release is waiting");
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}

#[test]
fn what_play_has_touched_goes_only_when_that_is_meant() {
    let live = town(&[("gate", "Old"), ("inn", "Ale"), ("well", "Deep")]).started();
    live.ctl("@poke well Sign.words Dry");
    live.ctl("@poke inn Sign.words Shut");
    let source = town(&[("gate", "New"), ("inn", "Ale")]);
    let said = refusal(&live, || deploy(&live, &source, &[]));
    assert_has(&said, "Players would lose:\n  town: ");
    assert_has(&said, "`well`: play has changed its");
    source.write(SIGNS, "removed = ['well']\n".to_string() + &signs(&[("inn", "Ale")]));
    deploy(&live, &source, &[]).succeeds();

    source.write(SIGNS, signs(&[]));
    assert_has(&refusal(&live, || deploy(&live, &source, &[])), "--accept-losses");
    assert_has(&deploy(&live, &source, &["--accept-losses"]).succeeds(), "`inn`: play has changed");
    live.run(&["ctl", "@examine inn"]).fails();
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}

#[test]
fn a_wrong_source_a_link_and_a_second_deploy_are_explained() {
    let (live, source) = (town(&[("gate", "Old")]), town(&[("gate", "New")]));
    let (before, empty) = (files(&live), Server::new());
    assert_has(&live.run(&["deploy", "nowhere"]).fails(), "there is no folder nowhere");
    assert_has(&live.run(&["deploy", "."]).fails(), "this game's own folder");
    assert_has(&live.run(&["deploy"]).fails(), "<SOURCE>");
    assert_has(&deploy(&live, &empty, &[]).fails(), "has no packs/ or manifests/");
    fs::create_dir(empty.path("packs")).unwrap();
    assert_has(&deploy(&live, &empty, &[]).fails(), "has no packs; is it a game?");

    let first = fs::File::create(live.path("state/deploy.lock")).unwrap();
    first.lock().unwrap();
    assert_has(&deploy(&live, &source, &[]).fails(), "another deploy is under way");
    first.unlock().unwrap();

    fs::rename(live.path("packs/town"), empty.path("town")).unwrap();
    symlink(empty.path("town"), live.path("packs/town")).unwrap();
    assert_has(&deploy(&live, &source, &[]).fails(), "packs/town is a link");
    fs::remove_file(live.path("packs/town")).unwrap();
    fs::rename(empty.path("town"), live.path("packs/town")).unwrap();

    fs::create_dir(source.path("packs/town/assets")).unwrap();
    symlink(source.path("mudhost.toml"), source.path("packs/town/assets/a.txt")).unwrap();
    assert_has(&deploy(&live, &source, &[]).fails(), "a.txt is a link");
    assert_eq!(files(&live), before);
}

#[test]
fn a_folder_that_is_no_game_is_left_as_it_is() {
    let elsewhere = town(&[]);
    for path in ["packs", "manifests"] {
        std::fs::remove_dir_all(elsewhere.path(path)).unwrap();
    }
    std::fs::remove_file(elsewhere.path("mudhost.toml")).unwrap();
    let said = deploy(&elsewhere, &town(&[("gate", "Old")]), &[]).fails();
    assert_has(&said, "is no game's folder");
    assert_eq!(std::fs::read_dir(elsewhere.path("")).unwrap().count(), 0);
}

#[test]
fn a_game_that_runs_on_1_0_has_to_be_stopped_first() {
    let mut live = town(&[("gate", "Old")]).started();
    let mut status = live.status();
    live.stop();
    // 1.0 answers the same, but for this.
    status.as_object_mut().unwrap().remove("version").unwrap();
    let socket = UnixListener::bind(live.path("state/control.sock")).unwrap();
    thread::spawn(move || {
        let (mut stream, _) = socket.accept().unwrap();
        BufReader::new(&stream).read_line(&mut String::new()).unwrap();
        writeln!(stream, "{}", serde_json::json!({ "Ok": status })).unwrap();
    });
    let before = files(&live);
    assert_has(&deploy(&live, &town(&[("gate", "New")]), &[]).fails(), "runs on mudhost 1.0");
    assert_eq!(files(&live), before);
}
