use std::fs;

use super::{deploy, files, refusal, town, words};
use crate::rig::{
    Server, assert_has,
    fixtures::{Library, mischief, mischief_v2, tavern},
};

#[test]
fn each_undo_goes_one_release_further_back_with_the_world_as_it_is() {
    let live = town(&[("gate", "First")]).with(&mischief("")).with(&tavern("")).started();
    let (first, mut ann) = (files(&live), live.create("Ann"));
    let undo = || live.run(&["deploy", "--undo"]);
    assert_has(&refusal(&live, undo), "there is no earlier release");
    ann.check("raise", "1");
    // A file that the game has refused is no part of the release that runs.
    live.deliver(&Library { name: "tavern", bytes: b"junk".into() });
    live.wait_for_error("tavern", "is not");
    let second = town(&[("gate", "Second")]).with(&mischief_v2(""));
    deploy(&live, &second, &[]).succeeds();
    ann.check("raise", "2");
    let third = town(&[("gate", "Third"), ("mill", "Flour")]).with(&mischief_v2("third"));
    deploy(&live, &third, &[]).succeeds();
    live.ctl("@poke mill Sign.words Empty");

    assert_has(&refusal(&live, undo), "`mill`: play has changed");
    live.run(&["deploy", "--undo", "--accept-losses", "--dry-run"]).succeeds();
    assert_eq!(files(&live), files(&third));
    live.run(&["deploy", "--undo", "--accept-losses"]).succeeds();
    assert_eq!((files(&live), words(&live, "gate")), (files(&second), "Second".into()));
    ann.check("raise", "3");
    assert_has(&undo().succeeds(), "1 rows of mischief:Tally migrated");
    assert_eq!((files(&live), words(&live, "gate")), (first, "First".into()));
    assert_eq!(live.pack("tavern")["build"], tavern("").hash());
    ann.check("raise", "4");
    assert_has(&refusal(&live, undo), "there is no earlier release");
    assert_has(&live.run(&["replay", "--verify"]).succeeds(), "The same state and output");

    let one_way = town(&[("gate", "Fourth")]).with(&mischief_v2("panic retreat"));
    deploy(&live, &one_way, &[]).succeeds();
    assert_has(&refusal(&live, undo), "on purpose");
    ann.check("raise", "5");
}

#[test]
fn five_earlier_releases_are_kept_and_share_their_files() {
    let live = town(&[("gate", "0")]).started();
    for number in 1..=7 {
        deploy(&live, &town(&[("gate", &number.to_string())]), &[]).succeeds();
    }
    // One manifest, and a data file for each release.
    assert_eq!(fs::read_dir(live.path("state/releases/files")).unwrap().count(), 1 + 6);
    (0..5).for_each(|_| _ = live.run(&["deploy", "--undo"]).succeeds());
    assert_eq!(words(&live, "gate"), "2");
    live.run(&["deploy", "--undo"]).fails();
}

#[test]
fn a_release_goes_back_across_a_version_by_way_of_a_build_that_has_the_steps() {
    let (first, live) = (Server::new().with(&mischief("")), Server::new());
    deploy(&live, &first, &[]).succeeds();
    let undo = live.run(&["deploy", "--undo"]).fails();
    assert_has(&undo, "there is no earlier release");
    let live = live.started();
    let mut ann = live.create("Ann");
    ann.check("raise", "1");
    deploy(&live, &Server::new().with(&mischief_v2("panic retreat")), &[]).succeeds();
    assert_has(&live.run(&["deploy", "--undo"]).fails(), "by its git ref or folder");
    deploy(&live, &Server::new().with(&mischief_v2("")), &[]).succeeds();
    deploy(&live, &first, &[]).succeeds();
    assert_eq!(live.pack("mischief")["build"], mischief("").hash());
    ann.check("raise", "2");
}
