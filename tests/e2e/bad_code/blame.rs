//! Who is blamed for a death, and what becomes of them.

use rustix::process::Signal;

use super::{Scene, blame};
use crate::rig::{
    APOLOGY, assert_has,
    fixtures::{mischief, mischief_v2, tavern},
    wait_until,
};

#[test]
fn a_new_build_that_keeps_crashing_goes_back_through_its_migration() {
    let mut scene = Scene::new("segfault", &mischief("good"));
    scene.server.swap(&mischief_v2("segfault system"));
    scene.ann.check("raise", "2");
    scene.ann.check("system", "Started.");
    scene.server.wait_for_error("mischief", "was rolled back");
    scene.assert_restarts(3);
    wait_until("the old build to do the work", || scene.ann.ask("tally") != "2");
    scene.ends_with("good", "3");
}

#[test]
fn a_crash_on_the_way_back_fails_the_rollback_and_no_more() {
    let scene = Scene::new("segfault", &mischief("good"));
    scene.server.swap(&mischief_v2("segfault retreat"));
    assert_has(&scene.server.run(&["ctl", "@rollback mischief"]).fails(), "Tally 2 to 1");
    scene.ends_with("segfault retreat", "1");
}

#[test]
fn a_build_that_crashed_is_tried_again_only_on_request() {
    let mut scene = Scene::new("abort", &mischief("good"));
    scene.server.deliver(&mischief("abort load"));
    scene.server.wait_for_error("mischief", "`@reload mischief` tries it again");
    scene.server.run(&["ctl", "@reload"]).fails();
    scene.assert_restarts(1);
    assert_has(&scene.server.run(&["ctl", "@reload mischief"]).fails(), "load hook aborted");
    scene.assert_restarts(2);
    scene.ann.check("mark", "good");

    scene.server.stop();
    scene.server.start();
    assert_eq!(scene.server.ctl("mark"), "good");
    scene.assert_restarts(0);
}

#[test]
fn an_admin_in_the_game_hears_who_crashed() {
    let mut scene = Scene::new("segfault", &mischief("segfault command"));
    let mut admin = scene.server.admin("Zed");
    scene.ann.check("command", APOLOGY);
    admin.until(&blame("command command", "segfault"));
}

#[test]
fn a_job_that_crashes_twice_fails_and_its_pack_goes_on() {
    let mut scene = Scene::new("segfault", &mischief("segfault job"));
    scene.ann.check("job", "Started.");
    scene.server.write("cue", "");
    scene.wait_for_blame("job Errand", "segfault");
    scene.ann.until("The job failed.");
    assert_eq!(scene.server.log().matches("has been restarted").count(), 2);
    assert_eq!(scene.server.pack("mischief")["state"], "active");
    scene.server.swap(&mischief("mended"));
    scene.ends_with("mended", "1");
}

/// The innocent pack is both the newest build and the one whose callback is running.
fn another_thread_strikes(misdeed: &str, place: &str) {
    let mut scene = Scene::new(misdeed, &mischief(&format!("{misdeed} {place}")));
    if place == "job" {
        scene.ann.check("job", "Started.");
    }
    let innocent = tavern("newest");
    scene.server.swap(&innocent);
    scene.bob.send("doze");
    wait_until("the callback to run", || scene.server.path("dozing").exists());
    scene.server.write("cue", "");
    scene.server.wait_for_log("has been restarted");
    scene.server.write("wake", "");
    scene.bob.hears("You wake.");
    if place == "job" {
        scene.server.wait_for_log("a job was given up");
    } else {
        scene.server.wait_for_state("mischief", "set-aside");
    }
    assert_eq!(scene.server.pack("tavern")["build"], innocent.hash());

    scene.server.swap(&mischief("mended"));
    scene.bob.check("drinks", "2");
    let log = scene.server.log();
    let mut restarts = log.lines().filter(|line| line.contains("has been restarted"));
    assert!(restarts.all(|line| line.contains("nothing lost: mischief")), "{log}");
}

#[test]
fn a_crash_in_a_job_is_not_laid_on_the_running_callback() {
    ["abort", "overflow"].into_iter().for_each(|misdeed| another_thread_strikes(misdeed, "job"));
}

#[test]
fn a_crash_on_a_packs_own_thread_is_laid_on_that_pack() {
    for misdeed in ["segfault", "abort", "exit"] {
        another_thread_strikes(misdeed, "thread");
    }
}

#[test]
fn a_crash_is_noted_without_waiting_for_the_loader() {
    let scene = Scene::new("segfault", &mischief("segfault during dlopen thread"));
    rustix::fs::mkfifoat(rustix::fs::CWD, scene.server.path("pipe"), 0o600.into()).unwrap();
    scene.server.write("cue", "");
    scene.server.wait_for_log("mischief crashed with a segmentation fault while running a thread");
}

#[test]
fn a_panic_on_a_packs_own_thread_is_only_logged() {
    let scene = Scene::new("panic", &mischief("panic thread"));
    scene.server.write("cue", "");
    scene.server.wait_for_log("[mischief] a thread panicked: on purpose");
    scene.assert_restarts(0);
    scene.ends_with("panic thread", "1");
}

fn make_tavern_depend_on_mischief(scene: &Scene) {
    let manifest = "name = 'tavern'\nversion = '1.0.0'\n[dependencies]\nmischief = '^1'\n";
    scene.server.write("manifests/tavern.toml", manifest);
    scene.server.ctl("@reload");
}

#[test]
fn a_pack_that_others_stand_on_only_has_its_callback_paused() {
    let mut scene = Scene::new("abort", &mischief("abort system"));
    make_tavern_depend_on_mischief(&scene);
    scene.ann.check("system", "Started.");
    scene.server.wait_for_log("mischief:system clockwork is paused for ending the world host");
    scene.assert_restarts(4);
    scene.ends_with("abort system", "1");
}

#[test]
fn a_thread_cannot_be_paused_so_its_pack_goes_whoever_stands_on_it() {
    let mut scene = Scene::new("abort", &mischief("abort thread"));
    make_tavern_depend_on_mischief(&scene);
    scene.server.write("cue", "");
    scene.server.wait_for_state("mischief", "set-aside");
    assert_has(&scene.ann.ask("help"), "quit");
    scene.server.swap(&mischief("mended"));
    scene.server.wait_for_state("tavern", "active");
    scene.ann.check("tally", "1");
    scene.bob.check("drink", "2");
}

#[test]
fn a_new_build_whose_thread_crashes_goes_back() {
    let scene = Scene::new("segfault", &mischief("good"));
    scene.server.swap(&mischief("segfault thread"));
    scene.server.write("cue", "");
    scene.server.wait_for_error("mischief", "`@reload mischief` tries it again");
    scene.server.wait_for_build(&mischief("good"));
    scene.ends_with("good", "1");
}

#[test]
fn the_thread_of_a_retired_build_counts_against_no_other() {
    let scene = Scene::new("segfault", &mischief("segfault thread"));
    scene.server.swap(&mischief("next"));
    scene.server.write("cue", "");
    scene.assert_restarts(1);
    assert_has(&scene.server.run(&["ctl", "@rollback mischief"]).fails(), "no earlier build");
    scene.ends_with("next", "1");
}

#[test]
fn a_crash_at_every_login_locks_nobody_out() {
    let scene = Scene::new("segfault", &mischief("segfault login"));
    scene.server.write("cue", "");
    let mut cat = scene.server.create("Cat");
    cat.check("drink", "2");
    scene.server.wait_for_state("mischief", "set-aside");
    assert_eq!(scene.server.status()["players"], 3);
}

#[test]
fn a_line_that_is_running_at_two_kills_is_given_up_and_its_pack_is_not_blamed() {
    let mut scene = Scene::new("kill", &mischief("good"));
    scene.bob.send("doze");
    for _ in 0..2 {
        wait_until("the callback to run", || {
            std::fs::remove_file(scene.server.path("dozing")).is_ok()
        });
        scene.server.gateway().children()[0].signal(Signal::KILL);
    }
    scene.bob.hears(APOLOGY);
    scene.assert_restarts(2);
    assert!(!scene.server.ctl("@history tavern").contains("killed"));
    scene.ends_with("good", "1");
}
