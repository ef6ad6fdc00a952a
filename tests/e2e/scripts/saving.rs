use std::{fs, io::Write};

use super::{MAIN, MANIFEST, game, pond, verify, wait_for_mark};
use crate::rig::{Server, assert_has, fixtures::tavern, wait_until};

/// Returns after the watcher has scanned the folder as it is now, and the world has acted on that.
fn wait_for_a_scan(server: &Server, number: u32) {
    server.write("manifests/clock.toml", format!("name = 'clock'\nversion = '{number}.0.0'\n"));
    wait_until("a scan", || server.pack("clock")["version"] == format!("{number}.0.0"));
}

#[test]
fn every_way_to_save_swaps_once_and_loads_no_half_of_it() {
    let server = game(&pond("first"));
    server.write("packs/clock/data/clock.toml", "[entity.clock]");
    let server = server.started();
    let mut ann = server.create("Ann");
    std::os::unix::fs::symlink("ann@host.1", server.path("packs/pond/scripts/.#main.luau"))
        .unwrap();
    server.write(MAIN, pond("renamed"));
    wait_for_mark(&mut ann, "renamed");
    fs::write(server.path(MAIN), format!("\u{feff}{}", pond("in place").replace('\n', "\r\n")))
        .unwrap();
    wait_for_mark(&mut ann, "in place");

    // Its first line alone would run.
    let (text, mut file) = (pond("slow"), fs::File::create(server.path(MAIN)).unwrap());
    let (start, rest) = text.split_once('\n').unwrap();
    writeln!(file, "{start}").unwrap();
    (1..=2).for_each(|number| wait_for_a_scan(&server, number));
    ann.check("mark", "in place");
    file.write_all(rest.as_bytes()).unwrap();
    drop(file);
    wait_for_mark(&mut ann, "slow");

    // As git does it: what goes is deleted first, and then each file is made and filled.
    fs::remove_file(server.path(MAIN)).unwrap();
    fs::create_dir(server.path("packs/pond/scripts/words")).unwrap();
    fs::write(server.path("packs/pond/scripts/words/init.luau"), "return 'split'").unwrap();
    let split = pond("split").replace("\"split\"", "word");
    fs::write(server.path(MAIN), format!("local word = require('./words')\n{split}")).unwrap();
    wait_for_mark(&mut ann, "split");
    let history = server.ctl("@history pond");
    assert_eq!(
        (history.matches("swapped to").count(), history.lines().count()),
        (4, 6),
        "{history}"
    );
    assert_has(&(server.ctl("@packs pond") + "\n"), "command mark, handler tally, command fish\n");
    assert_has(&server.ctl("@rollback pond"), "until a new build arrives");
    ann.check("mark", "slow");
    verify(&server);
}

#[test]
fn files_in_the_wrong_place_are_named_and_the_running_build_goes_on() {
    let server = game(&pond("good")).started();
    let mut ann = server.create("Ann");
    // In a pack of data it may be for a client.
    server.write("packs/maps/data/maps.toml", "[entity.map]");
    server.write("packs/maps/scripts/mapper.lua", "");
    server.write("manifests/maps.toml", "name = 'maps'\nversion = '1.0.0'");
    server.wait_for_state("maps", "active");
    let check = || server.run(&["check"]).fails();
    for (from, to) in [
        (MAIN, "packs/pond/scripts/main.lua"),
        (MAIN, "packs/pond/scripts/main.luau.txt"),
        (MAIN, "packs/pond/main.luau"),
        (MAIN, "packs/pond.luau"),
        ("packs/pond/scripts", "packs/pond/Scripts"),
    ] {
        fs::rename(server.path(from), server.path(to)).unwrap();
        let message = format!("{to} is not read under that name; rename it to {from}");
        assert_has(&check(), &message);
        assert_has(&server.run(&["ctl", "@reload pond"]).fails(), &message);
        ann.check("mark", "good");
        fs::rename(server.path(to), server.path(from)).unwrap();
    }
    for (rival, bytes) in
        [("packs/libpond.so", tavern("").bytes), ("packs/pond/Cargo.toml", vec![])]
    {
        server.write(rival, bytes);
        assert_has(&check(), &format!("pond: it has both {rival} and packs/pond/scripts"));
        fs::remove_file(server.path(rival)).unwrap();
    }
    fs::remove_file(server.path(MANIFEST)).unwrap();
    assert_has(&check(), "pond: its scripts need manifests/pond.toml");
    server.wait_for_state("pond", "absent");
    assert_has(&server.ctl("@packs"), "its scripts need manifests/pond.toml");
}

#[test]
fn a_pack_loses_and_gains_scripts_and_keeps_its_data() {
    let server = game(&pond("first")).started();
    let mut ann = server.create("Ann");
    ann.check("fish", "Cast.");
    fs::remove_file(server.path(MAIN)).unwrap();
    server.wait_for_state("pond", "absent");
    assert_has(&server.ctl("@packs"), "there is no script in packs/pond/scripts/ any more");
    server.write(MAIN, pond("second"));
    server.write("packs/pond/data/pond.toml", "[entity.jetty]");
    wait_for_mark(&mut ann, "second");
    assert_has(&server.ctl("@examine *Ann"), "Catch.count = 1");

    // With data it would go on, but what its scripts have stored must be dealt with first.
    fs::remove_dir_all(server.path("packs/pond/scripts")).unwrap();
    server.wait_for_error("pond", "add `pack.retire(\"Catch\")`");
    ann.check("mark", "second");
    server.write(MAIN, "pack.retire('Catch')");
    server.wait_for_log("1 rows of pond:Catch retired");
    fs::remove_file(server.path(MAIN)).unwrap();
    wait_until("a pack of data", || server.pack("pond")["build"].is_null());
    assert_eq!(server.pack("pond")["state"], "active");
    server.write(MAIN, pond("third"));
    wait_for_mark(&mut ann, "third");
    server.ctl("@examine jetty");
    verify(&server);
}

#[test]
fn check_gives_mistakes_and_migrations_in_luau() {
    let rest = r#"pack.on("Cast", { name = "charm", manual = true }, function() end)
        pack.command("charm", {}, function(world, call)
            world:attach(call.actor, "charm") world:tell(call.actor, "Charmed.")
        end)"#;
    let fields = r#"{ count = 0, mood = { choices = { "very_calm" }, default = "very_calm" },
        best = { list_of = { by = "optional entity" } } }"#;
    let with = |catch: &str| pond("first").replacen("{ count = 0 }", catch, 1) + rest;
    let mut server = game(&with(fields)).started();
    let mut ann = server.create("Ann");
    ann.check("fish", "Cast.");
    ann.check("charm", "Charmed.");
    server.stop();
    let check = |script: String| {
        server.write(MAIN, script);
        server.run(&["check"])
    };
    assert_has(&check(with("{ count = }")).fails(), "packs/pond/scripts/main.luau:2: ");
    assert_has(
        &check(with(fields).replace("\"Catch\"", "\"Haul\"")).fails(),
        "give it back its name",
    );
    let said = check(with(fields).replace("name = \"charm\"", "name = \"spell\"")).fails();
    assert_has(&said, "mark it with the option `name = \"charm\"`");
    let said = check(with("{ count = 'none', size = 'number' }")).fails();
    assert_has(&said, "~ count = \"number\" is now \"text\"");
    assert_has(&said, "+ size = \"number\" (has no default; with one it needs no migration)");
    assert_has(&said, "Give it the option `version = 2`, and add:");

    // What it says to add is taken as it is.
    let step = &said[said.find("pack.migrate(").unwrap()..];
    let step = step[..step.find("end)").unwrap() + 4].replace("...", "size = old.count");
    let second = with("{ size = 'number' }, { version = 2 }") + "\n" + &step;
    assert_has(&check(second).succeeds(), "1 rows of pond:Catch migrated");
    server.start();
    let said = server.run(&["ctl", "@rollback pond"]).fails();
    assert_has(&said, "no way back, `pack.migrate_back(\"Catch\", 2, ...)`");
}
