//! stdlib without Heronsford.

use mudhost_testkit::{Build, Game};

use crate::pack;

const ROOMS: &str = "[entity.dock]\nRoom = {}\nDescription.name = 'A dock'\n\
                     [entity.hold]\nRoom = {}\nDescription.name = 'A hold'";

fn blank() -> Build {
    Build::of("stdlib").data("village.toml", "# Gone.").data("items.toml", "# Gone.")
}

#[test]
fn characters_start_in_a_room_of_the_owners_with_no_warning() {
    for (config, room) in [("", "A dock"), ("packs.stdlib.starting_room = 'p:hold'", "A hold")] {
        let mut game = Game::setup().build(&blank()).build(&pack(ROOMS)).config(config).start();
        let ann = game.join("Ann");
        assert!(game.read(ann).contains(room));
        assert!(!game.run(ann, "inventory").contains("lantern"));
        let notices = game.notices().concat();
        assert!(!notices.contains("starting_"), "{notices}");
    }
}

#[test]
fn deleting_it_from_a_running_game_moves_its_players() {
    let mut game = Game::setup().pack("stdlib").build(&pack(ROOMS)).start();
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    game.run(bob, "quit");
    let asked = game.swap(&blank()).unwrap_err();
    game.admin(asked.split('`').find(|it| it.starts_with("@accept")).unwrap()).unwrap();
    assert!(game.run(ann, "look").contains("A dock"));
    let bob = game.join("Bob");
    assert!(game.run(bob, "look").contains("A dock"));
}

#[test]
fn with_no_room_a_player_is_told_why_and_comes_in_once_there_is_one() {
    let mut game = Game::setup().build(&blank()).start();
    let ann = game.join("Ann");
    assert!(game.read(ann).contains("this game has no open room"));
    game.swap(&pack(ROOMS)).unwrap();
    let ann = game.join("Ann");
    assert!(game.run(ann, "look").contains("A dock"));
}
