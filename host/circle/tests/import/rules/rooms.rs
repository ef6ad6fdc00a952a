use mudhost_pack_api::{Inheritance, Role};

use super::*;

#[test]
fn terrain_flags_and_zones_bar_the_way() {
    let exits = [(0, 101), (1, 102), (2, 103), (3, 104), (4, 105), (5, 200)];
    let mut old = Old { far_zone: "a 0 0 0 -1 -1", ..Old::default() }
        .room(100, "Quay", "0", 1, &exits)
        .room(101, "Bay", "0", 7, &[(2, 100)])
        .room(102, "Sky", "0", 8, &[])
        .room(103, "Seabed", "0", 9, &[])
        .room(104, "Crawl", "i", 0, &[])
        .room(105, "Office", "k", 0, &[])
        .room(200, "Moor", "0", 2, &[(0, 201)])
        .room(201, "Tor", "0", 2, &[])
        .object(100, "punt", 22, "0 0 0 0", 5);
    let (mut game, ann) = old.play();
    let (bob, cat, eve) = (game.join("Bob"), game.join("Cat"), game.join_as("Eve", Role::Builder));
    says(&mut game, bob, "west", "Crawl");
    says(&mut game, cat, "west", "Crawl");
    for (way, refusal, name) in [
        ("north", "without a boat", "Bay"),
        ("east", "who flies", "Sky"),
        ("south", "breathe water", "Seabed"),
        ("west", "too narrow", "Crawl"),
        ("up", "for staff", "Office"),
        ("down", "is closed", "Moor"),
    ] {
        says(&mut game, ann, way, refusal);
        says(&mut game, eve, way, name);
        teleport(&mut game, eve, 100);
    }
    spawn(&mut game, "obj-100", ann);
    says(&mut game, ann, "north", "Bay");
    says(&mut game, ann, "drop punt", "You drop");
    says(&mut game, ann, "south", "without a boat");

    let (wings, gills) =
        (game.find("diku:affect-flying"), game.find("diku:affect-water-breathing"));
    for (affect, way, name) in [(wings, "east", "Sky"), (gills, "south", "Seabed")] {
        teleport(&mut game, ann, 100);
        game.world(|world| world.inherit(ann, Inheritance::Template, affect));
        says(&mut game, ann, way, name);
    }

    old.far_zone = "0 0 0 0 5 9";
    let (mut game, ann) = old.play();
    says(&mut game, ann, "down", "meant for higher levels");
    let further = game.run(ann, "north");
    assert!(further.contains("Tor") && !further.contains("meant for"), "{further}");
}

#[test]
fn a_death_trap_spares_staff_and_nobody_flees_into_it() {
    let old = Old::default()
        .room(100, "Ledge", "0", 0, &[(0, 101), (2, 102)])
        .room(101, "Chasm", "b", 0, &[])
        .room(102, "Path", "0", 0, &[])
        .mob(100, "goat", ("b", 0, 8), TOUGH);
    let (mut game, ann) = old.play();
    let (eve, chasm, path) =
        (game.join_as("Eve", Role::Builder), room(&mut game, 101), room(&mut game, 102));
    summon(&mut game, 100, ann);
    for _ in 0..8 {
        game.run(ann, "kill goat");
        until(&mut game, "she flees", |game| game.run(ann, "flee").contains("Path"));
        assert_eq!(place_of(&mut game, ann), Some(path));
        teleport(&mut game, ann, 100);
    }
    says(&mut game, eve, "north", "Chasm");
    says(&mut game, ann, "north", "Chasm");
    game.ticks(2);
    assert_eq!(place_of(&mut game, eve), Some(chasm));
    assert_ne!(place_of(&mut game, ann), Some(chasm));
}

#[test]
fn rooms_keep_out_words_and_blows_and_take_what_is_unwanted() {
    let old = Old { resets: "O 0 101 1 100\n".into(), ..Old::default() }
        .room(100, "Cell", "ef", 0, &[])
        .room(101, "The Donation Room", "0", 0, &[])
        .room(102, "Tip", "0", 0, &[])
        .mob(100, "goat", ("b", 0, 8), TOUGH)
        .object(100, "vase", 8, "0 0 0 0", 300)
        .object(101, "board", 12, "0 0 0 0", 0)
        .special("ROOM", 102, "dump")
        .special("OBJ", 101, "gen_board");
    let (mut game, ann) = old.play();
    let bob = game.join("Bob");
    teleport(&mut game, bob, 101);
    summon(&mut game, 100, ann);
    game.run(ann, "kill goat");
    assert_eq!(foe_of(&mut game, ann), None);
    says(&mut game, ann, "tell bob hello", "No word gets out");
    says(&mut game, ann, "chat hello", "No word gets out");
    says(&mut game, bob, "tell ann hello", "takes no tells");
    says(&mut game, bob, "chat hello", "hello");
    assert_eq!(game.read(ann), "");
    game.run(ann, "board post Rules");
    game.run(ann, "No goats.");
    game.run(ann, ".");
    says(&mut game, ann, "look board", "1. Rules");

    let vase = spawn(&mut game, "obj-100", ann);
    says(&mut game, ann, "donate vase", "to charity");
    assert_eq!(place_of(&mut game, vase), Some(room(&mut game, 101)));
    assert!(game.read(bob).contains("A vase drops out of the air."));
    game.tick_after(Duration::from_secs(1801));
    assert!(!game.world(|world| Ok(world.exists(vase))));

    set_coins(&mut game, bob, 0);
    game.admin(&format!("@set {bob} Level.level 3")).unwrap();
    spawn(&mut game, "obj-100", bob);
    says(&mut game, bob, "sac vase", "You offer up the vase, and it vanishes.");
    teleport(&mut game, bob, 102);
    spawn(&mut game, "obj-100", bob);
    game.run(bob, "drop vase");
    game.ticks(2);
    says(&mut game, bob, "get vase", "can't see");
    assert_eq!(coins(&mut game, bob), 31);
}
