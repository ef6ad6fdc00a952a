//! Every misdeed in every kind of callback.
//!
//! Each check takes the very next output, so a player who is disconnected, or a line that gets
//! no answer or two, fails the test.

use crate::rig::{
    APOLOGY, Player, Server, assert_has,
    fixtures::{Library, mischief, mischief_v2, tavern},
    wait_until,
};

macro_rules! for_every_misdeed {
    ($($place:ident)*) => {$(
        mod $place {
            for_every_misdeed!(@ $place: panic segfault abort exit overflow hang);
        }
    )*};
    (@ $place:ident: $($misdeed:ident)*) => {$(
        #[test]
        fn $misdeed() {
            super::$place(stringify!($misdeed));
        }
    )*};
}

for_every_misdeed!(command handler system timer load_hook unload_hook migration);

struct Scene {
    server: Server,
    ann: Player,
    /// Plays with an innocent pack.
    bob: Player,
}

impl Scene {
    /// The tally starts at 1.
    fn new(misdeed: &str, library: &Library) -> Self {
        let server = Server::new().with(library).with(&tavern("")).set("game.tick_rate", "20");
        let hang_seconds = if misdeed == "hang" { "1" } else { "30" };
        let server = server.set("limits.hang_seconds", hang_seconds).started();
        let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
        ann.check("raise", "1");
        bob.check("drink", "1");
        Self { server, ann, bob }
    }

    #[track_caller]
    fn wait_for_blame(&self, callback: &str, misdeed: &str) {
        self.server.wait_for_log(&blame(callback, misdeed));
    }

    #[track_caller]
    fn assert_restarts(&self, count: usize) {
        let restarts = || self.server.log().matches("the world host has been restarted").count();
        wait_until("the restarts to be logged", || restarts() >= count);
        assert_eq!(restarts(), count);
    }

    #[track_caller]
    fn ends_with(mut self, mark: &str, tally: &str) {
        self.ann.check("mark", mark);
        self.ann.check("tally", tally);
        self.bob.check("drink", "2");
        self.bob.check("loads", "1");
        assert_eq!(self.server.status()["players"], 2);
    }
}

/// How admins are told of a misdeed.
fn blame(callback: &str, misdeed: &str) -> String {
    let how = match misdeed {
        "panic" => {
            return format!("fault in mischief:{callback}: panicked: on purpose (src/lib.rs:");
        }
        "segfault" => "crashed with a segmentation fault",
        "abort" | "overflow" => "aborted or overflowed its stack",
        "exit" => "ended the process with status 0",
        _ => "hung for more than 1 s",
    };
    format!("mischief:{callback} {how}")
}

fn command(misdeed: &str) {
    line_is_given_up(misdeed, "command", "command command");
}

fn handler(misdeed: &str) {
    line_is_given_up(misdeed, "handler", "handler Knock");
}

fn line_is_given_up(misdeed: &str, place: &str, callback: &str) {
    let mark = format!("{misdeed} {place}");
    let mut scene = Scene::new(misdeed, &mischief(&mark));
    // Typed ahead, so that the others are waiting when it strikes.
    scene.ann.send(&format!("raise\r\n{place}\r\nraise"));
    ["2", APOLOGY, "3"].into_iter().for_each(|answer| scene.ann.hears(answer));
    scene.wait_for_blame(callback, misdeed);
    scene.assert_restarts(if misdeed == "panic" { 0 } else { 2 });
    scene.server.swap(&mischief("mended"));
    scene.ann.check(place, "Done.");
    scene.ends_with("mended", "4");
}

fn system(misdeed: &str) {
    stopped_until_mended(misdeed, "system", "system clockwork");
}

fn timer(misdeed: &str) {
    stopped_until_mended(misdeed, "timer", "timer Fuse");
}

/// With no earlier build to go back to.
fn stopped_until_mended(misdeed: &str, place: &str, callback: &str) {
    let mut scene = Scene::new(misdeed, &mischief(&format!("{misdeed} {place}")));
    scene.ann.check(place, "Started.");
    scene.wait_for_blame(callback, misdeed);
    if misdeed == "panic" {
        scene.server.wait_for_log(&format!("{callback} is paused after 3 faults in a row"));
        scene.ann.check("tally", "1");
    } else {
        scene.server.wait_for_state("mischief", "set-aside");
        scene.assert_restarts(4);
        scene.server.wait_for_log("starting another in 100ms");
    }
    scene.server.swap(&mischief("mended"));
    wait_until("the mended build to do the work", || scene.ann.ask("tally") != "1");
    scene.ends_with("mended", "2");
}

fn load_hook(misdeed: &str) {
    swap_is_refused(misdeed, &mischief(&format!("{misdeed} load")), "load hook");
}

fn migration(misdeed: &str) {
    let library = mischief_v2(&format!("{misdeed} migration"));
    swap_is_refused(misdeed, &library, "migration Tally 1 to 2");
}

fn swap_is_refused(misdeed: &str, library: &Library, callback: &str) {
    let mut scene = Scene::new(misdeed, &mischief("good"));
    scene.server.deliver(library);
    let reason =
        if misdeed == "panic" { "panicked: on purpose".into() } else { blame(callback, misdeed) };
    scene.server.wait_for_error("mischief", &reason);
    scene.ann.check("mark", "good");
    scene.ann.check("tally", "1");
    scene.assert_restarts(usize::from(misdeed != "panic"));
    scene.server.swap(&mischief_v2("mended"));
    scene.ends_with("mended", "1");
}

/// A build cannot keep itself from being replaced.
fn unload_hook(misdeed: &str) {
    let scene = Scene::new(misdeed, &mischief(&format!("{misdeed} unload")));
    scene.server.swap(&mischief("next"));
    scene.wait_for_blame("unload hook", misdeed);
    scene.assert_restarts(usize::from(misdeed != "panic"));
    scene.ends_with("next", "1");
}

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
fn a_job_that_crashes_is_set_aside_and_finished_by_the_next_build() {
    let mut scene = Scene::new("segfault", &mischief("segfault job"));
    scene.ann.check("job", "Started.");
    scene.server.write("cue", "");
    scene.wait_for_blame("job Errand", "segfault");
    scene.server.wait_for_state("mischief", "set-aside");
    scene.server.swap(&mischief("mended"));
    scene.ann.hears("The job is done.");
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
    scene.server.wait_for_state("mischief", "set-aside");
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
fn a_panic_on_a_packs_own_thread_is_only_logged() {
    let scene = Scene::new("panic", &mischief("panic thread"));
    scene.server.write("cue", "");
    scene.server.wait_for_log("[mischief] a thread panicked: on purpose");
    scene.assert_restarts(0);
    scene.ends_with("panic thread", "1");
}
