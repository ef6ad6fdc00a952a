use std::{fs, time::Duration};

use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::{Description, Position, Room};
use mudhost_testkit::Game;

use crate::{pack, yard};

/// The yard, with Cat, who may build in its pack.
fn site(data: &str) -> (Game, Entity, Entity) {
    let (mut game, ann, _) = yard(data);
    let cat = game.join_as("Cat", Role::Builder);
    game.admin("@grant Cat zone p").unwrap();
    (game, ann, cat)
}

#[track_caller]
pub fn says(game: &mut Game, player: Entity, line: &str, part: &str) {
    let reply = game.run(player, line);
    assert!(reply.contains(part), "{line}: {part:?} is not in:\n{reply}");
}

fn place_of(game: &mut Game, entity: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Position>(entity)))
}

#[test]
fn a_dug_area_can_be_walked_in_a_fresh_game() {
    let (mut game, _, cat) = site("");
    for (line, part) in [
        ("@dig ne shed The shed", "Dug p:shed."),
        ("@describe", "Write your text."),
        ("Rakes lean on \"rakes\".", ""),
        ("It smells of tar.", ""),
        (".", "Described: The shed."),
        ("@dig hatch pit The pit", "Dug p:pit."),
        ("@link up yard oneway", "Linked up to A yard."),
        ("@create p:rake { Description.name = 'a rake', Item = {} }", "Made"),
        ("@set it Position here", "Changed"),
        ("@describe rake = It has = teeth.", "Described: a rake."),
    ] {
        says(&mut game, cat, line, part);
    }
    game.export().unwrap();
    let file = |name| fs::read_to_string(game.folder().join("packs/p/data").join(name)).unwrap();
    let exported = pack(&file("a.toml")).data("built.toml", &file("built.toml"));
    let config = "packs.stdlib.starting_room = 'p:yard'";
    let mut fresh = Game::setup().pack("stdlib").build(&exported).config(config).start();
    let eve = fresh.join("Eve");
    for (line, part) in [
        ("ne", "Rakes lean on \"rakes\".\nIt smells of tar."),
        ("go hatch", "The pit"),
        ("look rake", "It has = teeth."),
        ("go out", "The shed"),
        ("sw", "A yard"),
        ("d", "You can't go that way."),
    ] {
        says(&mut fresh, eve, line, part);
    }
}

#[test]
fn a_link_is_made_whole_or_not_at_all() {
    let (mut game, _, cat) =
        site("[entity.shed]\nDescription.name = 'A shed'\nRoom.exits.west = 'shed'");
    let here = game.find("p:yard");
    for (line, part) in [
        ("@link east shed", "A shed has an exit west already."),
        ("@link east stdlib:square", "outside your zones"),
        ("@link east Ann", "That is not a room."),
        ("@link a.b shed", "An exit's name"),
        ("@dig north shed", "is taken"),
        ("@dig north stdlib:x", "outside your zones"),
        ("@unlink east", "There is no such exit."),
    ] {
        says(&mut game, cat, line, part);
    }
    assert!(game.get::<Room>(here).unwrap().exits.is_empty());
    says(&mut game, cat, "@link e shed door", "Linked east to A shed, and door back.");
    says(&mut game, cat, "@dig e barn", "A yard has an exit east already.");
    says(&mut game, cat, "@unlink e", "The exit east is gone.");
    assert_eq!(game.export().unwrap().len(), 2);
}

#[test]
fn a_room_is_dug_off_another_packs_without_changing_that_pack() {
    let (mut game, _, cat) = site("");
    says(&mut game, cat, "@goto stdlib:square", "");
    says(&mut game, cat, "@dig portal p:annex The annex", "outside your zones");
    says(&mut game, cat, "@describe", "outside your zones");
    game.admin("@grant Cat zone stdlib").unwrap();
    says(&mut game, cat, "@dig portal p:annex The annex", "Dug p:annex.");
    assert_eq!(game.export().unwrap(), ["packs/p/data/built.toml: added entity p:annex"]);
    game.run(cat, "go out");
    says(&mut game, cat, "go portal", "The annex");
    game.run(cat, "go out");
    says(&mut game, cat, "@unlink portal", "is gone");
    says(&mut game, cat, "go portal", "You can't go that way.");
}

#[test]
fn staff_go_anywhere_and_only_admins_move_players() {
    let data = "[entity.room-12]\nDescription.name = 'A cell'\nRoom = {}\n[template.rat]\nDescription.name = 'a sewer rat'";
    let (mut game, ann, cat) = site(data);
    let (cell, here) = (game.find("p:room-12"), game.find("p:yard"));
    says(&mut game, cat, "@goto p:room-12", "A cell");
    says(&mut game, cat, "@spawn rat", "Made and selected");
    says(&mut game, cat, "look", "sewer rat");
    says(&mut game, cat, "@teleport sewer to Ann", "Sent to A yard.");
    says(&mut game, cat, "@teleport Ann", "outside your zones");
    says(&mut game, cat, "@goto rat", "That is not a room, nor in one.");
    says(&mut game, cat, "@goto ann", "sewer rat");
    assert_eq!(place_of(&mut game, cat), Some(here));
    game.run(ann, "quit");
    game.admin("@teleport Ann room-12").unwrap();
    assert_eq!(place_of(&mut game, ann), None);
    game.join("Ann");
    assert_eq!(place_of(&mut game, ann), Some(cell));
}

#[test]
fn a_door_goes_back_to_how_it_was_last_edited() {
    let gate = |state: &str| {
        format!(
            "Room.exits.north = 'yard'\nRoom.doors.north = 'gate'\n[entity.gate]\n\
             Description.name = 'a gate'\nOpenable = {{ state = '{state}', resets = 10 }}"
        )
    };
    let (mut game, _, cat) = site(&gate("closed"));
    says(&mut game, cat, "open gate", "You open the gate.");
    game.swap(&pack(&format!("[entity.yard]\n{}", gate("locked")))).unwrap();
    game.tick_after(Duration::from_secs(11));
    says(&mut game, cat, "open gate", "The gate is locked.");
    for line in ["@set gate Openable.state closed", "open gate", "@set gate Openable.state locked"]
    {
        game.run(cat, line);
    }
    game.tick_after(Duration::from_secs(11));
    says(&mut game, cat, "open gate", "The gate is locked.");
}

#[test]
fn an_invisible_builder_comes_and_goes_unnoticed() {
    let (mut game, ann, cat) = site("");
    game.run(cat, "@invisible");
    assert!(!game.run(ann, "look").contains("Cat"));
    game.run(cat, "@goto stdlib:square");
    game.run(cat, "@goto Ann");
    assert_eq!(game.read(ann), "");
    game.run(cat, "@invisible");
    says(&mut game, ann, "look", "Cat");
}

#[test]
fn a_description_is_not_lost_when_it_cannot_be_saved() {
    let (mut game, ann, cat) = site("");
    for command in ["@goto", "@teleport", "@dig", "@link", "@unlink", "@describe", "@invisible"] {
        says(&mut game, ann, &format!("{command} here"), "There is no command");
    }
    game.run(cat, "@describe here");
    game.run(cat, "Mud.");
    game.admin("@revoke Cat all").unwrap();
    says(&mut game, cat, ".", "outside your zones");
    game.admin("@grant Cat zone p").unwrap();
    says(&mut game, cat, ".", "Described");
    let here = game.find("p:yard");
    assert_eq!(game.get::<Description>(here).unwrap().long, "Mud.");
}

#[test]
fn digging_and_describing_are_undone_with_the_builder_left_next_door() {
    let (mut game, _, cat) = site("");
    for line in
        ["@dig n shed The shed", "@dig u loft The loft", "@describe", "Dusty.", ".", "d", "u"]
    {
        game.run(cat, line);
    }
    says(&mut game, cat, "@undo", "Undone: the text of p:loft");
    says(&mut game, cat, "@undo", "Undone: @dig u loft The loft");
    assert_eq!(game.run(cat, "look"), "The shed\nExits: south.");
}
