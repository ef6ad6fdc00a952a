//! The ways in which a good file arrives.

use std::{
    fs::{self, File},
    io::Write,
    process::Command,
};

use crate::rig::{Ran, Server, fixtures::tavern, wait_until};

const FILE: &str = "packs/libtavern.so";

fn shell(server: &Server, script: &str) {
    Ran::of(Command::new("sh").args(["-ec", script]).current_dir(server.path(""))).succeeds();
}

#[test]
fn every_tool_delivers() {
    let server = Server::new().with(&tavern("first")).started();
    let (mut ann, world_host) = (server.create("Ann"), server.world_host());
    // As rsync does it, for a machine that has none.
    let rsync = "if command -v rsync; then rsync -I new.so packs/libtavern.so; else
        cp new.so packs/.libtavern.so.x7Yq2b; mv packs/.libtavern.so.x7Yq2b packs/libtavern.so; fi";
    let ways = [
        ("cp", "cp new.so packs/libtavern.so"),
        ("mv", "mv new.so packs/libtavern.so"),
        ("rsync", rsync),
        ("cargo", "rm packs/libtavern.so; ln new.so packs/libtavern.so"),
        ("an old date", "touch -d 2001-01-01 new.so; cp -p new.so packs/libtavern.so"),
        ("a link", "mv new.so linked.so; ln -sf ../linked.so packs/libtavern.so"),
        ("behind the link", "cp new.so linked.so"),
        ("a new folder", "rm -r packs; mkdir packs; cp new.so packs/libtavern.so"),
        ("into the new folder", "cp new.so packs/libtavern.so"),
    ];
    for (drinks, (way, script)) in (1..).zip(ways) {
        let library = tavern(way);
        server.write("new.so", &library.bytes);
        shell(&server, script);
        server.wait_for_build(&library);
        ann.check("sign", way);
        ann.check("drink", &drinks.to_string());
    }
    assert_eq!(server.world_host(), world_host);
}

#[test]
fn a_slow_copy_over_the_running_file_goes_live_when_it_ends() {
    let server = Server::new().with(&tavern("old")).started();
    let (mut ann, world_host, new) = (server.create("Ann"), server.world_host(), tavern("new"));
    let mut file = File::create(server.path(FILE)).unwrap();
    for part in new.bytes.chunks(new.bytes.len() / 4) {
        ann.check("sign", "old");
        if file.metadata().unwrap().len() > 0 {
            server.wait_for_error("tavern", "still being written");
        }
        file.write_all(part).unwrap();
    }
    server.wait_for_build(&new);
    ann.check("sign", "new");
    assert!(server.pack("tavern")["error"].is_null());
    assert_eq!(server.world_host(), world_host);
}

#[test]
fn an_identical_file_causes_no_swap() {
    let library = tavern("same");
    let server = Server::new().with(&library).started();
    server.deliver(&library);
    shell(&server, "touch packs/libtavern.so");
    // It answers only once every file has been read again.
    assert_eq!(server.ctl("@reload"), "Every pack is up to date.");
    assert_eq!(server.ctl("loads"), "1");
    server.swap(&tavern("other"));
    assert_eq!(server.ctl("loads"), "2");
}

#[test]
fn reading_a_file_does_not_make_the_watcher_read_it_again() {
    let server = Server::new().with(&tavern("old")).set("game.tick_rate", "10").started();
    server.swap(&tavern("new"));
    let io = server.world_host().file("io");
    let reads = || -> u64 {
        let io = fs::read_to_string(&io).unwrap();
        io.lines().find_map(|line| line.strip_prefix("syscr: ")).unwrap().parse().unwrap()
    };
    let tick = || server.status()["tick"].as_u64().unwrap();
    let (before, start) = (reads(), tick());
    wait_until("ten ticks", || tick() >= start + 10);
    assert!(reads() - before < 1000, "{} reads", reads() - before);
}

#[test]
fn only_private_copies_are_mapped_and_none_is_closed() {
    let builds = [tavern("first"), tavern("second")];
    let server = Server::new().with(&builds[0]).started();
    server.swap(&builds[1]);
    let maps = fs::read_to_string(server.world_host().file("maps")).unwrap();
    assert!(!maps.contains("libtavern.so"), "{maps}");
    for build in builds {
        assert!(maps.contains(&format!("state/builds/{}.so", build.hash())), "{maps}");
    }
}

#[test]
fn a_retired_build_gives_back_the_memory_of_its_code() {
    let old = tavern("old");
    let server = Server::new().with(&old).started();
    let resident_kilobytes = || -> u64 {
        let smaps = fs::read_to_string(server.world_host().file("smaps")).unwrap();
        let is_code = |line: &&str| line.contains(" r-xp ") && line.contains(&old.hash());
        let mut mapping = smaps.lines().skip_while(|line| !is_code(line));
        let size = mapping.find_map(|line| line.strip_prefix("Rss:")).unwrap();
        size.trim().trim_end_matches(" kB").parse().unwrap()
    };
    let running = resident_kilobytes();
    server.swap(&tavern("new"));
    wait_until("its pages to go", || resident_kilobytes() < running / 2);
}
