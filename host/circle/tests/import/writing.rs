use std::fs;

use mudhost_circle::{Options, import};

use crate::{area, check, check_listed, copy_of, import_as, imported, zones};

#[test]
fn a_tba_world_is_converted() {
    let pack = imported("tba");
    assert_eq!(pack.counts.iter().map(|it| it.1).collect::<Vec<_>>(), [1, 5, 2, 9, 1, 2, 8, 2]);
    check(
        &pack,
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
        template.mob-40000.templates = ["creature", "shop-40000", "diku:affect-sanctuary"]
        template.mob-40000.Level.level = 30
        template.mob-40001.Combat = { min = 1, max = 2, accuracy = 0, verb = "bite" }
        template.obj-40006.Applies.to = { hitroll = 2 }
        template.obj-40006.Description.long = "It is tallow."
        template.shop-40000.Shop.buys = ["weapon", "food", "classic-rpg:weapon"]
        "#,
    );
}

#[test]
fn a_circle_world_is_converted() {
    check(
        &imported("circle"),
        r#"
        entity.room-101.Description = { name = "The Café", long = "A red awning. Complaints go to chef@nowhere." }
        entity.room-101.Room.exits = { east = "room-102", down = "room-0" }
        entity.door-101-east.Openable.state = "locked"
        entity.door-102-west.Openable.state = "closed"
        template.mob-100.Health.max = 65
        template.mob-101.templates = ["wanderer", "diku:affect-sanctuary"]
        template.mob-101.tags = ["hostile"]
        template.mob-101.Health.max = 30505
        template.mob-101.Combat = { min = 20, max = 400, accuracy = 20 }
        template.obj-100.Applies.to = { armor = -14, cha = 1 }
        template.shop-100.Shop = { sells = ["obj-100"], buys = ["armor", "classic-rpg:armor"], charges = 1, pays = 1 }
        "#,
    );
}

#[test]
fn what_has_no_equivalent_is_listed() {
    check_listed(
        &imported("tba"),
        "
        exits to nowhere -> room-40000 west
        exits to nowhere -> room-40000 down, to 77
        cannot run -> 400.zon:16: no such creature
        no index lists -> 401.wld
        must `search` -> room-40001 east
        ",
    );
}

#[test]
fn triggers_keep_their_source_and_their_owners() {
    check(
        &imported("tba"),
        r#"
        entity.trigger-40000.zone = "zone-400"
        entity.trigger-40000.DgTrigger = { name = "Greeting", holder = "mob", on = ["greet"], number = 100 }
        entity.trigger-40000.DgSource.text = "say Mind the \"wheel\", %actor.name%.\n"
        template.mob-40000.DgAttached.triggers = ["trigger-40000"]
        template.obj-40006.DgAttached.triggers = ["trigger-40001"]
        "#,
    );
}

#[test]
fn line_ends_and_latin_1_make_no_difference() {
    for dialect in ["tba", "circle"] {
        let (copy, files) = copy_of(dialect);
        for file in files {
            let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
            fs::write(file, text.chars().map(|it| it as u8).collect::<Vec<_>>()).unwrap();
        }
        assert_eq!(zones(&import_as(dialect, copy.path()).unwrap()), zones(&imported(dialect)));
    }
}

#[test]
fn the_start_can_be_chosen() {
    let chosen =
        |room| import(&area("tba"), "old", &Options { start: Some(room), ..<_>::default() });
    assert!(chosen(40003).unwrap().files["data/gateway.toml"].contains("room-40003"));
    assert_eq!(chosen(5).err().unwrap().problem, "has no room 5 to start in");
    assert_eq!([imported("tba").start, imported("circle").start], [40000, 101]);
}
