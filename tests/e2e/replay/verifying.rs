use std::fs;

use mudhost_testkit::Build;
use rustix::process::Signal;

use super::{
    crowd::{Crowd, LIBRARIES, stock_game},
    settle, shop, verify,
};
use crate::rig::{
    APOLOGY, Server, assert_has,
    fixtures::{Library, curios, mischief, mischief_v2, tavern},
    wait_until,
};

#[test]
fn bots_play_the_stock_game_through_swaps_a_migration_and_crashes_and_it_verifies() {
    let mut server = stock_game().with(&mischief("")).set("game.tick_rate", "20").started();
    let (mut crowd, mut eve) = (Crowd::arrive(&server, 4, 1), server.admin("Eve"));
    let mut play = || (0..6).for_each(|_| crowd.play_round());
    play();
    server.ctl("raise");
    let bytes = [Build::of("stdlib").library(), b"another build"].concat();
    server.swap(&Library { name: "stdlib", bytes });
    play();
    server.swap(&mischief_v2("segfault command"));
    server.wait_for_log("mischief:Tally");
    server.world_host().signal(Signal::KILL);
    play();
    // It crashes twice and is given up; the next crash sends the build back, by a migration.
    eve.send("command");
    eve.until(APOLOGY);
    eve.send("command");
    eve.until("Done.");
    server.wait_for_build(&mischief(""));
    play();

    server.write("cue", "");
    eve.send("job");
    eve.until("The job is done.");
    let village = fs::read_to_string(server.path("packs/starter/data/village.toml")).unwrap();
    server.write("packs/starter/data/village.toml", village + "\n[entity.pebble]\n");
    server.wait_for_log("made pebble");
    let config = fs::read_to_string(server.path("mudhost.toml")).unwrap();
    server.write("mudhost.toml", config + "stdlib.starting_items = []\n");
    eve.until("The config has changed");
    for line in [
        "@set starter:pebble Description.name pebble",
        "@systems",
        "@why starter:pebble Description",
        "@undo",
        "@reload gods",
        "@tick step 3",
        "@tick resume",
        "@rename Botaa Alder",
        "@role Botab builder",
        "@restart",
    ] {
        server.ctl(line);
    }
    play();
    server.ctl("@delete Botac forever");
    server.stop_with(Signal::KILL);
    server.start();
    server.connect("Alder").ask("look");
    settle(&server);

    let said = verify(&server);
    assert_has(&said, &format!("{} builds and 7 starts, from tick 0 ", LIBRARIES.len() + 3));
    assert!(!said.contains("Not run"), "{said}");
    let stdlib = server.path("packs/libstdlib.so");
    let said = server.run(&["rehearse", stdlib.to_str().unwrap()]).succeeds();
    assert_has(&said, "6 players");
    assert_has(&said, "Players would have seen no difference.");
}

#[test]
fn a_pack_that_reads_the_clock_is_named_and_not_the_one_that_it_calls() {
    let (server, mut ann) = talkers();
    verify(&server);
    ann.send("hour");
    ann.until("It is ");
    settle(&server);
    let said = server.run(&["replay", "--verify"]).fails();
    assert_has(&said, "The first transaction that differs is Ann's line `hour`, after tick ");
    assert_has(&said, "First to act differently: curios:command hour");
    assert_has(&said, "error: curios is not deterministic");
}

fn talkers() -> (Server, crate::rig::Player) {
    let server = Server::new().with_stock("stdlib").with(&curios("")).started();
    let ann = server.create("Ann");
    (server, ann)
}

#[test]
fn a_pack_that_keeps_a_static_is_named() {
    let (server, mut ann, _) = shop(Server::new());
    ann.check("visit", "Visit 0.");
    settle(&server);
    let said = server.run(&["replay", "--verify"]).fails();
    assert_has(&said, "Ann's line `visit`");
    assert_has(&said, "curios is not deterministic: it replays once but not twice");
}

#[test]
fn a_trimmed_journal_verifies_from_where_it_begins_with_builds_that_have_left() {
    let server = Server::new().with(&tavern("0")).set("packs.keep_builds", "0");
    let server = server.set("journal.keep_megabytes", "1").started();
    let mut ann = server.create("Ann");
    let kept =
        |sign: &str| server.path(&format!("state/history/{}.so", tavern(sign).hash())).exists();
    server.swap(&tavern("1"));
    assert!(kept("0"));
    wait_until("the first build to expire", || !ann.ask("scrawl").is_empty() && !kept("0"));
    server.swap(&tavern("2"));
    ann.ask("scrawl");
    server.swap(&tavern("3"));
    assert_has(&verify(&server), "3 builds and 0 starts");
}

#[test]
fn play_verifies_across_a_full_disk() {
    let server = Server::new().with(&tavern("")).started();
    let (mut ann, bob, world_host) =
        (server.create("Ann"), server.create("Bob"), server.world_host());
    world_host.limit_file_size(Some(0));
    assert_has(&ann.ask("drink"), "cannot save");
    drop(bob);
    ann.ask("drinks");
    world_host.limit_file_size(None);
    server.wait_for_log("the journal can be written again");
    ann.check("drink", "1");
    assert_has(&server.run(&["replay", "--player", "Ann"]).succeeds(), "> drink\n1");
    verify(&server);
}
