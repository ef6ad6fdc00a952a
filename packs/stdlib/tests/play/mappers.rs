//! What MUD clients draw their maps from, and their music.

use std::collections::BTreeSet;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{MapNumber, Room};
use mudhost_testkit::Game;
use serde_json::json;

use crate::{pack, places::HOUSE, yard};

#[derive(Resource, Default, Serialize, Deserialize)]
#[data(pack = "stdlib")]
struct RoomNumbersKept(bool);

#[derive(Document, Serialize, Deserialize)]
#[data(pack = "stdlib")]
struct RoomNumberClaim(String);

#[test]
fn a_room_of_1_0_keeps_its_number_and_a_drawn_one_that_is_taken_is_passed_over() {
    let (mut game, ..) = yard("");
    let number = |game: &mut Game, room| game.world(|world| world.call(MapNumber { room }));
    let room = game.world(|world| {
        let earlier = world.spawn(())?;
        world.destroy(earlier)?;
        world.spawn((Room::default(),))
    });
    let drawn = number(&mut game, room);
    assert_ne!(drawn, room.number());
    game.world(|world| world.set_document(&drawn.to_string(), RoomNumberClaim("#1.1".into())));
    assert_eq!(number(&mut game, room), drawn + 1);
    // As 1.0 left it.
    game.world(|world| world.set_resource(RoomNumbersKept(false)));
    game.restart();
    assert_eq!(number(&mut game, room), room.number());
}

#[test]
fn no_room_gets_the_number_of_one_that_is_gone() {
    let (mut game, ..) = yard("");
    let cat = game.join_as("Cat", Role::Admin);
    game.watch(cat);
    let (mut numbers, mut slots) = (BTreeSet::new(), BTreeSet::new());
    for round in 0..6 {
        let said = game.run(cat, &format!("@dig north p:cell{round}"));
        let number = game.view(cat, "room.num").as_u64().expect(&said);
        assert!(number < 1 << 31 && numbers.insert(number), "{number} after {numbers:?}");
        let room = game.find(&format!("p:cell{round}"));
        let claim = game.world(|world| Ok(world.document::<RoomNumberClaim>(&number.to_string())));
        assert_eq!(claim.is_some(), !slots.insert(room.number()) || room.has_reused_number());
        game.restart_world();
        assert_eq!(game.view(cat, "room.num"), number);
        let said = game.run(cat, "@undo");
        assert_eq!(game.view(cat, "room.exits"), json!({}), "{said}");
    }
    assert!(slots.len() < numbers.len(), "no entity's number came twice, so nothing was tried");
}

/// The lines are those that the triggers of Mudlet's generic mapper match.
#[test]
fn the_text_says_what_mudlets_mapper_listens_for() {
    let gates = "
        Room.exits = { east = 'court', down = 'cave' }
        Room.doors.east = 'gates'
        [entity.gates]
        Description.name = 'the gates'
        Openable.state = 'closed'
        [entity.court]
        Room = {}
        [entity.cave]
        Room.exits.up = 'yard'
        tags = ['dark']";
    let (mut game, ann, _) = yard(gates);
    let refusal = game.run(ann, "east");
    assert!(refusal.starts_with("You can't go that way: the gates "), "{refusal}");
    // A line with `Exits:` would count as a second move.
    assert_eq!(
        game.run(ann, "down"),
        "Darkness\nIt is too dark here to see without a light.\nYou can feel your way: up."
    );
    let (mut game, ann, _) = yard("");
    assert!(game.run(ann, "look").contains("\nThere are no obvious exits.\n"));
}

#[test]
fn a_tree_plays_and_stops_music() {
    let trees = "
        [tree.play]
        on = 'LineTyped'
        do = [{ play_music = { to = 'yard', name = 'tune.wav', volume = 40 } }, { stop_music = { to = '$player' } }]";
    let (mut game, ann, bob) = yard(HOUSE);
    let data = format!("[entity.yard]\nDescription.name = 'A yard'\n{HOUSE}\n{trees}");
    game.swap(&pack(&data).asset("tune.wav", b"RIFF\x24\0\0\0WAVEfmt ")).unwrap();
    game.run(ann, "look");
    for (player, ends) in [(ann, 1), (bob, 0)] {
        assert_eq!(game.signals(player, "music"), [json!({ "asset": "p:tune.wav", "volume": 40 })]);
        assert_eq!(game.signals(player, "music_end").len(), ends);
    }
}
