use std::fs;

use mudhost_circle::{Pack, import};
use toml::Table;

use crate::{area, copy_of, imported};

const MILL: &str = "data/zones/400-millbrook.toml";

/// Each line is a dotted path and the TOML value that the file has there.
#[track_caller]
fn check(file: &str, expected: &str) {
    let file = toml::Value::Table(file.parse().unwrap());
    for (path, value) in expected.lines().filter_map(|line| line.trim().split_once(" = ")) {
        let value: Table = format!("it = {value}").parse().unwrap();
        assert_eq!(
            path.split('.').try_fold(&file, |it, key| it.get(key)),
            value.get("it"),
            "{path}"
        );
    }
}

fn reported(pack: &Pack) -> Vec<&str> {
    pack.report.entries().flat_map(|it| it.1).map(String::as_str).collect()
}

#[test]
fn a_tba_world_is_converted() {
    let pack = imported("tba");
    assert_eq!(pack.counts.iter().map(|it| it.1).collect::<Vec<_>>(), [1, 5, 2, 9, 1, 8, 2]);
    check(
        &pack.files[MILL],
        r#"
        entity.zone-400.Zone.respawn = 120
        entity.room-40000.Description.name = "The Mill"
        entity.room-40000.Description.long = "Flour hangs in the air, and settles on everything that stands still for long enough. Write to miller@mill for a price in\n$ or in\n#1 grade wheat."
        entity.room-40000.Room.exits = { north = "room-40001" }
        entity.room-40000.tags = ["safe"]
        entity.room-40002.tags = ["dark", "indoors"]
        entity.room-40001.Room.doors = { north = "door-40001-north", east = "door-40001-east" }
        entity.room-40002.Room.doors = { south = "door-40001-north" }
        entity.room-40003.Stocked.with = [{ template = "mob-40001" }]
        template.mob-40000.templates = ["creature", "in-sanctuary", "shop-40000"]
        template.mob-40000.Level.level = 20
        template.mob-40001.Combat = { min = 1, max = 3, verb = "bite" }
        template.obj-40006.Bonus = { accuracy = 2 }
        template.obj-40006.Description.long = "It is tallow."
        template.shop-40000.Shop.buys = ["weapon", "food", "classic-rpg:weapon"]
        "#,
    );
}

#[test]
fn a_circle_world_is_converted() {
    check(
        &imported("circle").files["data/zones/001-the-caf.toml"],
        r#"
        entity.room-101.Description = { name = "The Café", long = "A red awning. Complaints go to chef@nowhere." }
        entity.room-101.Room.exits = { east = "room-102", down = "room-0" }
        entity.door-101-east.Openable.state = "locked"
        entity.door-102-west.Openable.state = "closed"
        template.mob-100.Health.max = 42
        template.mob-101.templates = ["wanderer", "in-sanctuary"]
        template.mob-101.tags = ["aggressive"]
        template.mob-101.Health.max = 808
        template.mob-101.Combat = { min = 29, max = 55, accuracy = 10, armor = 10 }
        template.obj-100.Bonus = { armor = 5 }
        template.shop-100.Shop = { sells = ["obj-100"], buys = ["armor", "classic-rpg:armor"], charges = 1, pays = 0.9 }
        "#,
    );
}

#[test]
fn what_has_no_equivalent_is_listed() {
    let pack = imported("tba");
    let things = reported(&pack);
    for thing in [
        "mob-40000",
        "40000 (Greeting), of mob-40000",
        "room-40000 west",
        "room-40000 down, to 77",
        "zone 400, line 16: no such creature",
        "obj-40005: spell 29",
        "door-40001-east",
        "quest 40000",
        "401.wld",
    ] {
        assert!(things.contains(&thing), "{thing} is not among {things:#?}");
        assert!(pack.files["not-imported.txt"].contains(thing));
    }
}

#[test]
fn scripts_stand_above_their_owners() {
    let file = &imported("tba").files[MILL];
    assert!(file.contains("#   say Mind the \"wheel\", %actor.name%.\n[template.mob-40000]"));
    assert!(file.contains("#   %echo% Something drips.\n[template.obj-40006]"));
    assert!(file.contains("in this file: Drip\n[entity.room-40001]"));
}

#[test]
fn line_ends_and_latin_1_make_no_difference() {
    for dialect in ["tba", "circle"] {
        let (copy, files) = copy_of(dialect);
        for file in files {
            let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
            fs::write(file, text.chars().map(|it| it as u8).collect::<Vec<_>>()).unwrap();
        }
        assert_eq!(import(copy.path(), "old", None).unwrap().files, imported(dialect).files);
    }
}

#[test]
fn the_start_can_be_chosen() {
    let chosen = |room| import(&area("tba"), "old", Some(room));
    assert!(chosen(40003).unwrap().files["data/gateway.toml"].contains("room-40003"));
    assert_eq!(chosen(5).err().unwrap().problem, "has no room 5 to start in");
    assert_eq!([imported("tba").start, imported("circle").start], [40000, 101]);
}
