use std::time::Duration;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::{pack, yard};

pub const HOUSE: &str = r#"
    Room.exits = { north = "hall", down = "pit", gap = "pit" }
    Room.doors.north = "door"
    Room.hidden = ["down"]
    Room.zone = "farm"
    Details.of."dung heap" = "It steams."
    Stocked.with = [{ template = "key" }, { template = "hen" }]
    [entity.farm]
    Zone.respawn = 60
    [entity.door]
    Description.name = "an oak door"
    Openable = { state = "locked", key = "key", resets = 100 }
    [template.key]
    Item = {}
    Description.name = "a door key"
    [template.hen]
    Npc = {}
    Description.name = "a hen"
    [entity.hall]
    Room = { exits = { south = "yard", east = "stair" }, doors.south = "door" }
    Description.name = "A hall"
    [entity.stair]
    Room.exits = { west = "hall" }
    Description.name = "A stair"
    [entity.pit]
    tags = ["dark"]
    Room = {}
    Description.name = "A pit"
    [entity.annex]
    Room.exits = { east = "stdlib:square" }
    Entrance = { target = "stdlib:square", exit = "west" }
    Description.name = "An annex"
"#;

#[test]
fn a_door_is_one_thing_from_both_sides_and_goes_back_to_how_it_was() {
    let (mut game, ann, bob) = yard(HOUSE);
    let hall = game.find("p:hall");
    game.world(|world| world.link(bob, Position::default(), hall));
    game.check(
        "
        Ann> n
        You can't go that way: the oak door is closed.
        Ann> open north
        The oak door is locked.
        Ann> unlock door
        You have no key that fits the oak door.
        Ann> get key
        You take a door key.
        Ann> use key on door
        You unlock the oak door with a door key.
        Bob| The oak door clicks.
        Ann> lock door with the key
        You lock the oak door with a door key.
        Bob| The oak door clicks.
        Ann> open door
        You unlock the oak door with a door key.
        You open the oak door.
        Bob| The oak door clicks.
        Bob| The oak door opens.
        Ann> lock n
        You must close the oak door first.
        Ann> open east
        There is no door that way.
        Ann> open hen
        You can't open the hen.
        Bob> exits
        East: A stair
        South: A yard
        Ann> look north
        A hall
        Ann> look at the dung
        It steams.
        ",
    );
    game.tick_after(Duration::from_secs(100));
    assert!(game.run(bob, "look").contains("Exits: east, south (closed)."));
    assert_eq!(
        game.run(ann, "x oak door"),
        "You see nothing special about the oak door.\nIt is locked."
    );
}

#[test]
fn hidden_exits_are_found_by_each_player_and_darkness_hides_the_rest() {
    let (mut game, ann, bob) = yard(HOUSE);
    game.check(
        "
        Ann> d
        You can't go that way.
        Ann> search
        You search, and find a hidden way: down.
        Bob| Ann searches the place.
        Bob> exits
        North: An oak door is closed.
        Gap: It is dark that way.
        Ann> d
        Darkness
        It is too dark here to see without a light.
        You can feel no way out.
        Bob| Ann slips away.
        Bob> gap
        Darkness
        It is too dark here to see without a light.
        You can feel no way out.
        Ann| You hear footsteps.
        Bob> say Hello?
        You say, \"Hello?\"
        Ann| Someone says, \"Hello?\"
        Ann> look bob
        It is too dark to see.
        ",
    );
    let lantern = game.find("stdlib:lantern");
    game.world(|world| {
        world.spawn_from(lantern).and_then(|it| world.link(it, Position::default(), bob))
    });
    assert_eq!(game.run(ann, "look"), "A pit\nThere are no obvious exits.\nBob is here.");
}

#[test]
fn what_is_taken_or_killed_comes_back_once_after_the_zones_time() {
    let (mut game, ann, _) = yard(HOUSE);
    let hen = game.world(|world| world.call(Find::new(ann, "hen")))[0];
    let hall = game.find("p:hall");
    game.world(|world| world.link(hen, Position::default(), hall));
    game.run(ann, "get key");
    game.tick_after(Duration::from_secs(59));
    game.restart_world();
    assert!(!game.run(ann, "look").contains("key"));
    game.tick_after(Duration::from_secs(1));
    let room = game.run(ann, "look");
    assert!(room.contains("A door key is here.") && !room.contains("hen"), "{room}");
    game.world(|world| world.destroy(hen));
    for _ in 0..3 {
        game.tick_after(Duration::from_secs(60));
    }
    assert!(game.run(ann, "look").ends_with("A door key is here.\nA hen is here.\nBob is here."));
}

#[test]
fn followers_keep_up_with_a_run_and_the_map_shows_where_they_have_been() {
    let (mut game, ann, bob) = yard(HOUSE);
    for line in ["get key", "open n"] {
        game.run(ann, line);
    }
    game.run(bob, "follow ann");
    assert!(
        game.run(ann, "follow bob").ends_with("Bob is following you, so you would go in circles.")
    );
    assert_eq!(game.run(ann, "run 101n"), "A run is from 1 to 100 steps long.");
    assert_eq!(game.run(ann, "run fast"), "Give directions like this: run 3n 2e up");
    assert!(game.run(ann, "run n 2e").ends_with("Bob arrives from the south."));
    assert_eq!(
        game.run(ann, "map"),
        "A hall\n  [@]-[?]\n   |\n  [ ]\n@ you  ? unexplored  + closed door\n^ up  v down  = both"
    );
    game.ticks(8);
    assert!(game.read(ann).ends_with("Bob arrives from the west.\nYou can't go that way."));
    assert!(
        game.read(bob)
            .ends_with("Ann goes east.\nYou follow Ann.\nA stair\nExits: west.\nAnn is here.")
    );
    assert_eq!(game.get::<Route>(ann), None);
    game.admin("@freeze Bob").unwrap();
    game.run(ann, "w");
    assert!(game.read(bob).ends_with("Ann goes west.\nYou can't move while you are frozen."));
    game.check("Ann> lose bob\nBob stops following you.\nBob| You stop following Ann.");
}

#[test]
fn an_entrance_joins_another_packs_room() {
    let (mut game, ann, _) = yard(HOUSE);
    let square = game.find("stdlib:square");
    game.world(|world| world.link(ann, Position::default(), square));
    assert!(game.read(ann).contains("Exits: north, east, south, west, down."));
    assert!(game.run(ann, "w").starts_with("An annex"));
}

#[test]
fn only_staff_notice_what_is_unseen() {
    let (mut game, ann, bob) = yard(HOUSE);
    let cat = game.join_as("Cat", Role::Builder);
    game.world(|world| world.insert(bob, Unseen));
    for line in ["look", "who", "look bob", "tell bo hi"] {
        game.read(ann);
        assert!(!game.run(ann, line).contains("Bob"), "{line}");
        assert!(game.run(cat, line).contains("Bob"), "{line}");
    }
    game.run(bob, "wave");
    assert_eq!([ann, cat].map(|it| game.read(it)), ["Someone waves.", "Bob waves."]);
}

#[test]
fn a_template_with_a_mistake_holds_up_no_other_and_comes_once_it_is_mended() {
    let data = r#"
        [entity.yard]
        Room = {}
        Stocked.with = [{ template = "fox" }, { template = "hen" }]
        [template.fox]
        Description.long = "It has no name."
        [template.hen]
        Health.max = 8
        Description.name = "a hen"
    "#;
    let setup = Game::setup().pack("stdlib").config("packs.stdlib.starting_room = 'p:yard'");
    let mut game = setup.build(&pack(data)).allow_faults().start();
    assert!(game.notices().concat().contains("p:fox"));
    let ann = game.join("Ann");
    let hen = game.world(|world| world.call(Find::new(ann, "hen")))[0];
    assert_eq!(game.get::<Health>(hen).unwrap().current, 8.0);
    game.swap(&pack(&data.replace("long = \"It has no name.", "name = \"a fox"))).unwrap();
    game.tick_after(Duration::from_secs(300));
    assert_eq!(game.read(ann).lines().last(), Some("A fox appears."));
}

#[test]
fn whoever_is_in_a_deleted_room_is_told_and_shown_no_way_back() {
    let (mut game, ann, _) = yard(
        "Room.exits.north = 'shed'\n[entity.shed]\nRoom.exits.south = 'yard'\n\
         Entrance = { target = 'yard', exit = 'gate' }\nDescription.name = 'A shed'",
    );
    game.run(ann, "north");
    let shed = game.find("p:shed");
    game.world(|world| world.destroy(shed));
    let seen = game.read(ann);
    assert!(seen.starts_with("The place fades from around you.\nA yard"), "{seen}");
    assert!(!seen.contains("north") && !seen.contains("gate"), "{seen}");
}

#[test]
fn a_walker_caught_in_a_loop_of_trees_holds_up_no_other() {
    let data = r#"
        [entity.trap]
        Room.exits.south = "stdlib:square"
        [entity.lobby]
        Room.exits.north = "trap"
        [entity.moth]
        Position = "lobby"
        Route.exits = ["north"]
        [tree.bounce]
        on = "RoomEnter.room"
        for = "trap"
        do = [{ teleport = { entity = "$entity", to = "lobby" } }, { teleport = { entity = "$entity", to = "trap" } }]
    "#;
    let mut game = Game::setup().pack("stdlib").build(&crate::pack(data)).allow_faults().start();
    let (ann, square) = (game.join("Ann"), game.find("stdlib:square"));
    game.run(ann, "run n s");
    game.ticks(8);
    assert_eq!(game.world(|world| Ok(world.target::<Position>(ann))), Some(square));
    assert!(game.notices()[0].contains("nested more than 32 deep"));
}
