//! A backup of a game that was played in 1.0, restored and opened with today's stock libraries.

use std::{fs::File, path::Path};

use flate2::read::GzDecoder;
use mudhost_testkit::Build;
use serde_json::Value;

use super::{STASHED, packs::built_on_v1, v1};
use crate::{
    rig::{Player, Server, assert_has},
    stock::LIBRARIES,
};

/// It has not ticked, and keeps its play however long ago that was.
pub fn restored(backup: &Path) -> Server {
    let server = Server::new().set("game.tick_rate", "0.01").set("journal.keep_hours", "1000000");
    server.run(&["restore", "--force", backup.to_str().unwrap()]).succeeds();
    let is_in_game = |name: &&str| server.path(&format!("manifests/{name}.toml")).exists();
    for name in LIBRARIES.into_iter().filter(is_in_game) {
        let build = Build::of(name);
        server.write(&format!("packs/lib{}.so", name.replace('-', "_")), build.library());
        // The library has today's.
        std::fs::remove_file(server.path(&format!("manifests/{name}.toml"))).unwrap();
    }
    let server = server.with(built_on_v1()).started();
    server.ctl("@tick pause");
    server
}

fn json(admin: &mut Player, line: &str) -> Value {
    let mut answer: Value = serde_json::from_str(&admin.ask(&format!("@json {line}"))).unwrap();
    answer["value"].take()
}

/// Every entity by its UUID, with all that `@examine` shows of it.
pub fn entities(server: &Server) -> Value {
    let mut admin = server.connect("Keeper");
    admin.set_width(60_000);
    let count = json(&mut admin, "@find !tag=no-such-tag")["count"].as_u64().unwrap() as usize;
    let mut all = serde_json::Map::new();
    for index in 0..10 * count {
        let found = json(&mut admin, &format!("@examine #{index}"));
        let Some(entity) = found.get(0) else { continue };
        let values = entity["values"].as_array().unwrap().iter();
        let values = values.map(|it| format!("{} = {}", it["path"], it["value"]));
        all.insert(entity["uuid"].as_str().unwrap().into(), values.collect());
        if all.len() == count {
            break;
        }
    }
    all.into()
}

#[test]
fn every_entity_has_every_value_that_it_had() {
    let server = restored(&v1("game.tar.gz"));
    let saved = GzDecoder::new(File::open(v1("entities.json.gz")).unwrap());
    let (then, now): (Value, _) = (serde_json::from_reader(saved).unwrap(), entities(&server));
    assert!(then.as_object().unwrap().len() > 400);
    for (uuid, values) in then.as_object().unwrap() {
        let kept = now[uuid].as_array().unwrap_or_else(|| panic!("{uuid} is gone: {values}"));
        for value in values.as_array().unwrap() {
            assert!(kept.contains(value), "{uuid} has lost {value}, and has {kept:#?}");
        }
    }
}

#[test]
fn accounts_records_and_all_that_was_waiting_are_there() {
    let server = restored(&v1("game.tar.gz"));
    for pack in server.status()["packs"].as_array().unwrap() {
        assert_eq!((&pack["state"], &pack["error"]), (&"active".into(), &Value::Null), "{pack}");
    }
    for (line, part) in [
        ("@role", "Bob"),
        ("@grant Bob", "keepsake"),
        ("@grant Wren", "@examine"),
        ("@ban", "192.0.2.0/24"),
        ("@mute", "Shouting"),
        ("@audit 50 Bob", "Polish.shine 5"),
        ("@edits", "keepsake:thimble"),
        ("@history keepsake", "loaded 1.0.0"),
        ("@reports", "The well is too deep."),
        ("@why keepsake:locket Polish", "Bob typed `shine 5`"),
    ] {
        assert_has(&server.ctl(line), part);
    }

    let mut bob = Player::connect(&server.address);
    bob.ask("connect Bob swordfish");
    assert_eq!(bob.prompt, "Motto? ");
    bob.check("Onward", "Motto 3: Onward");
    for (line, part) in [
        ("settings", "900"),
        ("@alias", "shine"),
        ("@select", "keepsake:locket"),
        ("@tree show", "keepsake:sparkle"),
        ("@undo", "keepsake:thimble"),
    ] {
        assert_has(&bob.ask(line), part);
    }

    let mut wren = server.connect("Wren");
    wren.check("recount", STASHED);
    for (line, part) in [
        ("mail read 1", "Welcome to the village."),
        ("alias", "gg = get all"),
        ("score", "dwarf warrior"),
        ("equipment", "leather cap"),
        ("quests", "Rats in the Cellar"),
    ] {
        assert_has(&wren.ask(line), part);
    }
    server.ctl("@tick step 7");
    let later = wren.until("The locket runs down.");
    for news in ["It chimes 11 times.", "It snaps shut.", "It chimes 101 times."] {
        assert_has(&later, news);
    }
    assert!(!server.log().contains("fault"), "{}", server.log());
}
