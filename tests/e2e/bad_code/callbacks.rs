//! Every misdeed in every kind of callback.

use super::{Scene, blame};
use crate::rig::{
    APOLOGY, Server,
    fixtures::{Library, mischief, mischief_v2},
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
        let fate = if place == "timer" { "set aside" } else { "paused" };
        scene.server.wait_for_log(&format!("{callback} is {fate} after 3 faults in a row"));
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
fn jobs_that_never_end_fail_and_a_new_world_host_frees_their_threads() {
    // Without its cue, the job waits for ever.
    let server = Server::new().with(&mischief("")).set("limits.job_seconds", "0.05").started();
    let (mut ann, first_host) = (server.create("Ann"), server.world_host());
    for _ in 0..32 {
        ann.send("job");
        ann.until("The job failed.");
    }
    server.wait_for_log("mischief:job Errand failed: it ran for more than 0.05 s");
    wait_until("the world host to be replaced", || !first_host.is_alive());
    ann.check("raise", "1");
}
