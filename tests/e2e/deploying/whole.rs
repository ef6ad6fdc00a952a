//! Releases that go live.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    thread,
};

use super::{SIGNS, deploy, files, signs, town, words};
use crate::rig::{
    Server, assert_has,
    fixtures::{curios, mischief, mischief_v2, tavern},
    wait_until,
};

#[test]
fn code_data_and_assets_go_live_together_as_the_plan_says() {
    let live = town(&[("gate", "Old"), ("inn", "Ale"), ("well", "Deep")]);
    let live = live.with(&mischief("")).with(&tavern("")).set("rehearsal.required", "true");
    let live = live.set("packs.auto_reload", "false").started();
    let (mut ann, mut eve) = (live.create("Ann"), live.admin("Eve"));
    ann.check("raise", "1");
    let source = town(&[]).with(&mischief_v2("")).with(&curios(""));
    let entries = signs(&[("gate", "New"), ("mill", "Flour"), ("pub", "Ale")]);
    source.write(SIGNS, entries + "renamed_from = 'inn'\n");
    source.write("packs/town/assets/map.txt", "You are here.");
    for secret in [".env", "state/accounts.db", "packs/town/.env", "mudhost.toml"] {
        source.write(secret, "# The source's own\n");
    }

    let (before, config) = (files(&live), fs::read(live.path("mudhost.toml")).unwrap());
    let plan = deploy(&live, &source, &["--dry-run"]).succeeds();
    for line in [
        "added    curios ",
        "swapped  mischief ",
        "removed  tavern ",
        "1 rows of mischief:Tally migrated",
        "added    1: town:mill",
        "changed  1: town:gate",
        "renamed  1: town:inn to pub",
        "removed  1: town:well",
        "Players would lose:\n  commands: ",
        "Players would have seen no difference.",
        "added    2: packs/libcurios.so, packs/town/assets/map.txt",
        "mudhost.toml differs",
    ] {
        assert_has(&plan, line);
    }
    assert_eq!((files(&live), words(&live, "gate")), (before, "Old".into()));
    assert!(!live.path("state/releases").exists() && eve.is_silent());

    assert_has(&deploy(&live, &source, &[]).succeeds(), " is live.");
    // One batch, and so one write to the admin.
    let news = eve.next();
    for part in ["tavern unloaded", "mischief swapped", "curios loaded", "town reread", "is live"] {
        assert_has(&news, part);
    }
    ann.check("raise", "2");
    assert_eq!((words(&live, "gate"), words(&live, "pub")), ("New".into(), "Ale".into()));
    fs::remove_file(source.path("packs/town/.env")).unwrap();
    assert_eq!(files(&live), files(&source));
    assert_eq!(fs::read(live.path("mudhost.toml")).unwrap(), config);
    assert!(!live.path(".env").exists());
    assert_eq!(live.ctl("@reload"), "Every pack is up to date.");
    assert_has(&live.ctl("@audit"), "(ctl) done: mudhost deploy /");
    assert_has(&deploy(&live, &source, &[]).succeeds(), "Nothing to deploy");
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");

    live.run(&["backup", "game.tar.gz"]).succeeds();
    let copy = Server::new();
    copy.run(&["restore", live.path("game.tar.gz").to_str().unwrap()]).succeeds();
    let copy = copy.started();
    assert_eq!((files(&copy), copy.ctl("tally")), (files(&source), "2".into()));
}

#[test]
fn a_stopped_game_and_one_that_has_never_run_take_a_release() {
    let (mut live, first) = (Server::new(), town(&[("gate", "Old")]).with(&mischief("")));
    assert_has(&deploy(&live, &first, &["--dry-run"]).succeeds(), "added    town 1.0.0");
    assert!(!live.path("state/journal.db").exists());
    assert_has(&deploy(&live, &first, &[]).succeeds(), "runs when the game starts");
    live.start();
    assert_eq!(live.ctl("raise"), "1");
    live.stop();

    let second = town(&[("gate", "New")]).with(&mischief_v2("panic migration"));
    assert_has(&deploy(&live, &second, &[]).fails(), "on purpose");
    assert_eq!(files(&live), files(&first));
    second.deliver(&mischief_v2(""));
    assert_has(&deploy(&live, &second, &[]).succeeds(), "1 rows of mischief:Tally migrated");
    assert_eq!(files(&live), files(&second));
    live.start();
    assert_eq!((live.ctl("raise"), words(&live, "gate")), ("2".into(), "New".into()));
    live.stop();

    live.run(&["deploy", "--undo"]).succeeds();
    assert_eq!(files(&live), files(&first));
    live.start();
    assert_eq!((live.ctl("raise"), words(&live, "gate")), ("3".into(), "Old".into()));
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}

#[test]
fn a_release_without_a_packs_data_removes_its_entries() {
    let live = Server::new().with(&tavern("")).with(&curios("")).started();
    live.ctl("@unload curios");
    let source = Server::new().with(&tavern("")).with(&curios("reworded"));
    source.write("packs/tavern/data/signs.toml", signs(&[("gate", "New")]));
    assert_has(&deploy(&live, &source, &[]).succeeds(), "stay disabled or unloaded:\n  curios");
    assert_eq!(words(&live, "gate"), "New");
    assert_eq!(live.pack("curios")["state"], "unloaded");
    fs::remove_dir_all(source.path("packs/tavern")).unwrap();
    assert_has(&deploy(&live, &source, &[]).succeeds(), "removed  2: tavern:gate");
    live.run(&["ctl", "@examine gate"]).fails();
    assert!(!live.path("packs/tavern").exists());

    live.ctl("@load curios");
    live.create("Ann").check("pocket spoon", "Pocketed.");
    let plan = deploy(&live, &Server::new().with(&tavern("")), &["--dry-run"]).succeeds();
    assert_has(&plan, "the use of curios:Pockets, which 1 character has");
}

#[test]
fn a_folder_that_cannot_be_written_is_not_read_until_it_is_whole() {
    let mut live = town(&[("gate", "Old")]).with(&mischief("")).started();
    let source = town(&[("gate", "New")]).with(&mischief("new"));
    // In the way of the data file, which is written after the library.
    let obstacle = live.path("packs/town/data/.deploy.tmp");
    fs::create_dir(&obstacle).unwrap();
    assert_has(&deploy(&live, &source, &[]).fails(), "is live, but this folder lacks a part of it");
    live.wait_for_log("is not watched until that is mended");
    assert_ne!(files(&live), files(&source));
    assert_eq!(live.ctl("@reload"), "Every pack is up to date.");
    assert_eq!((live.ctl("mark"), words(&live, "gate")), ("new".into(), "New".into()));
    live.stop();
    assert_has(&live.refusal_to_start(), "cannot finish the deploy");

    fs::remove_dir(&obstacle).unwrap();
    live.start();
    assert_eq!(files(&live), files(&source));
    fs::create_dir(&obstacle).unwrap();
    live.run(&["deploy", "--undo"]).fails();
    fs::remove_dir(&obstacle).unwrap();
    wait_until("the game to finish it", || !live.path("state/releases/pending.json").exists());
    assert_eq!(fs::read_to_string(live.path(SIGNS)).unwrap(), signs(&[("gate", "Old")]));
}

#[test]
fn whoever_has_heard_of_a_release_gets_its_assets() {
    let (live, source) = (town(&[("gate", "Old")]).started(), town(&[("gate", "New")]));
    // The last of these is written well after the swap.
    (100..200).for_each(|number| source.write(&format!("packs/town/assets/{number}.txt"), "A map"));
    let (mut eve, address) =
        (live.admin("Eve"), live.status()["web"].as_str().unwrap().to_string());
    thread::scope(|scope| {
        scope.spawn(|| deploy(&live, &source, &[]).succeeds());
        eve.until("is live");
        let (mut web, mut response) = (TcpStream::connect(&address).unwrap(), String::new());
        write!(web, "GET /assets/town/199.txt HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
        web.read_to_string(&mut response).unwrap();
        assert!(response.ends_with("\r\n\r\nA map"), "{response}");
    });
}

#[test]
fn a_release_brings_its_messages_and_an_undo_takes_them_back() {
    let worded = |file: &str, words: &str| {
        let server = town(&[]);
        server.write(SIGNS, signs(&[]) + "[entity.gate]\nSign.words = { _message = 'gate' }\n");
        server.write("packs/town/locales/en/signs.ftl", "gate = First\n");
        server.write(file, words);
        server
    };
    let live = worded("locales/en/host.ftl", "").started();
    deploy(&live, &worded("locales/en/town.ftl", "gate = Second\n"), &[]).succeeds();
    assert_eq!(words(&live, "gate"), "Second");
    assert!(live.path("locales/en/town.ftl").exists());
    live.run(&["deploy", "--undo"]).succeeds();
    assert_eq!(words(&live, "gate"), "First");
    assert!(!live.path("locales/en/town.ftl").exists());
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}
