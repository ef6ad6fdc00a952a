use super::{settle, shop, verify};
use crate::rig::{
    Ran, Server, assert_has,
    fixtures::{Library, curios, mischief, mischief_v2, tavern},
};

fn rehearse(server: &Server, library: &Library) -> Ran {
    server.write("candidate.so", &library.bytes);
    server.run(&["rehearse", "candidate.so", "--set", "limits.hang_seconds=5"])
}

#[test]
fn a_build_that_panics_on_one_players_item_never_reaches_that_player() {
    let (server, mut ann, _bob) = shop(Server::new().set("rehearsal.required", "true"));
    let bad = curios("panic");
    let said = rehearse(&server, &bad).fails();
    assert_has(&said, "      1x curios:command appraise: ");
    assert_has(&said, "first in Ann's line `appraise`");
    assert_has(&said, "1x appraise (Ann): \"Your idol is worth 4.\" -> \"Sorry");
    let elsewhere = Server::new().with(&bad);
    elsewhere.run(&["check"]).succeeds();

    server.deliver(&bad);
    assert_has(&server.wait_for_error("curios", "failed its rehearsal"), "an idol has no price");
    ann.check("appraise", "Your idol is worth 4.");
    assert_has(&server.run(&["ctl", "@reload curios"]).fails(), "failed its rehearsal");
    // It keeps no other build out, and its own mended one goes in.
    server.swap(&tavern(""));
    ann.check("appraise", "Your idol is worth 4.");
    server.swap(&curios("reworded"));
    ann.check("appraise", "Your idol fetches 4.");
    assert_has(&server.run(&["replay"]).succeeds(), "No faults.");
    verify(&server);
}

#[test]
fn differences_are_grouped_and_slower_systems_named() {
    let (server, mut ann, mut bob) = shop(Server::new());
    for _ in 0..20 {
        ann.ask("appraise");
        bob.ask("appraise");
        server.ctl("@tick step");
    }
    ann.ask("curtsy");
    settle(&server);
    let said = rehearse(&server, &curios("")).succeeds();
    assert_has(&said, "2 players. Skipped, as they do not apply any more: 0.");
    assert_has(&said, "\nPlayers would have seen no difference.");
    assert!(!said.contains("Slower"), "{said}");

    let said = rehearse(&server, &curios("reworded")).succeeds();
    assert_has(
        &said,
        "42x appraise (2 players): \"Your spoon is worth 5.\" -> \"Your spoon fetches 5.\"",
    );
    assert_has(&said, "Skipped, as they do not apply any more: 1.\n    skipped ");
    assert_has(&said, "runs:\n    curios:system dusting: ");
    // Play from before a swap is compared with the build that runs, not with the one that ran.
    server.swap(&curios("reworded"));
    assert_has(&rehearse(&server, &curios("reworded")).succeeds(), "no difference");
}

#[test]
fn a_crash_a_hang_and_a_bad_file_fail_the_rehearsal() {
    let (server, mut ann, _bob) = shop(Server::new());
    assert_has(&rehearse(&server, &curios("abort")).fails(), "curios:command appraise aborted");
    assert_has(&rehearse(&server, &curios("hang")).fails(), "curios:command appraise hung for 5s");
    let text = Library { name: "curios", bytes: b"not a library".into() };
    assert_has(&rehearse(&server, &text).fails(), "candidate.so is not");
    assert_has(&server.run(&["rehearse", "missing.so"]).fails(), "cannot read");
    server.write("one.so", &curios("").bytes);
    server.write("two.so", &curios("reworded").bytes);
    assert_has(&server.run(&["rehearse", "one.so", "two.so"]).fails(), "both builds of curios");
    ann.check("appraise", "Your idol is worth 4.");
}

#[test]
fn the_real_world_is_migrated_in_a_copy() {
    let server = Server::new().with(&mischief("")).started();
    let mut ann = server.create("Ann");
    ann.check("raise", "1");
    let said = rehearse(&server, &mischief_v2("panic migration")).fails();
    assert_has(&said, "A copy of the world does not take it.");
    assert_has(&said, "on purpose");
    assert_has(&rehearse(&server, &mischief_v2("")).succeeds(), "no difference");
    assert_eq!(server.pack("mischief")["build"], mischief("").hash());
    ann.check("raise", "2");
}

#[test]
fn play_that_cannot_be_run_is_reported_with_the_reason() {
    let server = super::crowd::stock_game().started();
    server.ctl("@tick step");
    server.write("packs/stdlib/data/village.toml", "[broken");
    server.wait_for_error("stdlib", "village.toml");
    let said = rehearse(&server, &tavern("")).fails();
    assert_has(&said, "The play from before the last swap was not run.");
    assert_has(&said, "stdlib:");
    server.run(&["rehearse", "candidate.so", "--set", "rehearsal.minutes=0"]).succeeds();
}
