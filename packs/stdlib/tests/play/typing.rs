//! Names that look like grammar, and exits that look like commands.

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::Game;

use crate::{pack, yard};

/// Ann alone, with so many items of each name. `more` are further entries.
fn among(items: &[(u32, &str)], more: &str) -> (Game, Entity) {
    let (mut stock, mut templates) = (String::new(), String::new());
    for (at, (count, name)) in items.iter().enumerate() {
        stock += &format!("{{ template = 't{at}', count = {count} }},");
        templates += &format!("[template.t{at}]\nItem = {{}}\nDescription.name = '{name}'\n");
        if ["bag", "bucket", "chest"].iter().any(|it| name.contains(it)) {
            templates += "Container = {}\nOpenable.state = 'open'\n";
        }
    }
    let (mut game, ann, bob) = yard(&format!("Stocked.with = [{stock}]\n{templates}{more}"));
    game.run(bob, "quit");
    (game, ann)
}

#[test]
fn a_plural_is_right_or_else_a_tally() {
    let plurals = [
        ("the leather gloves", "the leather gloves (2)"),
        ("an ox", "two oxen"),
        ("a box", "two boxes"),
        ("a potato", "two potatoes"),
        ("a maze with roses", "two mazes with roses"),
        ("a letter from home", "two letters from home"),
        ("a jar filled with sand", "two jars filled with sand"),
        ("a glass", "two glasses"),
        ("a dagger +2", "a dagger +2 (2)"),
    ];
    let (mut game, ann) = among(&plurals.map(|it| (2, it.0)), "");
    assert_eq!(game.run(ann, "get all.potatoes"), "You take two potatoes.");
    game.run(ann, "get all");
    let carried = game.run(ann, "i");
    for (_, plural) in plurals {
        assert!(carried.lines().any(|it| it.trim() == plural), "{plural} is not in {carried}");
    }
}

#[test]
fn a_whole_name_beats_grammar_and_numbers() {
    let items = [
        (1, "a letter from home"),
        (1, "a ship in a bottle"),
        (1, "a chest with roses"),
        (1, "a bag from Ur"),
        (1, "a small dagger +2"),
        (1, "a small dagger -2"),
        (2, "a small dagger"),
        (3, "a 10 foot pole"),
        (1, "a second hand coat"),
        (1, "some salt and pepper"),
        (1, "a helm"),
        (1, "an apple"),
    ];
    among(&items, "").0.check(
        "
        Ann> get letter from home
        You take a letter from home.
        Ann> get ship in bottle
        You take a ship in a bottle.
        Ann> put ship in bottle in bag from ur
        You put a ship in a bottle in the bag from Ur.
        Ann> put letter from home chest with roses
        You put a letter from home in the chest with roses.
        Ann> get letter from home from chest with roses
        You take a letter from home from the chest with roses.
        Ann> get ship in bottle from bag from ur
        You take a ship in a bottle from the bag from Ur.
        Ann> close chest with roses
        You close the chest with roses.
        Ann> use ship in bottle
        You can't think how to use the ship in a bottle.
        Ann> get small dagger
        You take a small dagger.
        Ann> get small dagger -2
        You take a small dagger -2.
        Ann> get small dagger +2
        You take a small dagger +2.
        Ann> drop 2 dagger
        You drop a small dagger +2.
        You drop a small dagger -2.
        Ann> get 10 foot pole
        You take a 10 foot pole.
        Ann> get 2 10 foot poles
        You take two 10 foot poles.
        Ann> get second hand coat!
        You take a second hand coat.
        Ann> get helm, salt and pepper and apple.
        You take a helm.
        You take some salt and pepper.
        You take an apple.
        Ann> drop helm and unicorn
        You aren't carrying that.
        Ann> junk helm and all
        You aren't carrying that.
        Ann> look helm and apple
        You can do that to only one at a time.
        ",
    );
}

#[test]
fn a_player_does_not_stand_in_for_a_thing_of_their_name() {
    let (mut game, _) = among(&[(1, "a bucket"), (1, "a gem")], "");
    let bucket = game.join("Bucket");
    // So that the player comes first in the room.
    game.run(bucket, "get bucket and gem");
    game.run(bucket, "drop all");
    let ann = game.join("Ann");
    for (line, told) in [
        ("get gem", "You take a gem."),
        ("put gem in bucket", "You put a gem in the bucket."),
        ("get gem from bucket", "You take a gem from the bucket."),
        ("look in bucket", "The bucket is empty."),
        ("close bucket", "You close the bucket."),
        ("get bucket", "You take a bucket."),
        ("give bucket to bucket.", "You give a bucket to Bucket."),
        ("tell bucket, hello", "You tell Bucket, \"hello\""),
        ("wave bucket!", "You wave to Bucket."),
    ] {
        assert_eq!(game.run(ann, line), told, "{line}");
    }
}

#[test]
fn a_creature_keeps_only_what_something_wants() {
    let creature = |name: &str| {
        format!(
            "[entity.{name}]\nPosition = 'yard'\nNpc = {{}}\nInventory = {{}}\nDescription.name = 'a {name}'\n"
        )
    };
    let trees = "[tree.bags]\non = 'ItemGiven.receiver'\nfor = 'tinker'\ndo = ['true']\n\
        [tree.gems]\non = 'ItemGiven.receiver'\nfor = 'jeweller'\n\
        do = [{ carries = { entity = '$item', item = 't1' } }]";
    let data = ["trader", "tinker", "jeweller"].map(creature).concat() + trees;
    let (mut game, ann) = among(&[(2, "a bag"), (1, "a gem")], &data);
    game.run(ann, "get all");
    game.check(
        "
        Ann> put gem in bag
        You put a gem in the bag.
        Ann> give bag trader
        The trader has no use for the bag now.
        Ann> give bag tinker
        You empty the bag first, and keep what was in it.
        You give a bag to the tinker.
        Ann> put gem in bag
        You put a gem in the bag.
        Ann> give bag jeweller
        You give a bag to the jeweller.
        Ann> i
        You are carrying nothing.
        ",
    );
}

#[test]
fn an_exit_is_taken_by_its_whole_name_and_no_more() {
    let (mut game, ann, _) = yard("");
    let data = "[entity.yard]
        Description.name = 'A yard'
        Room.exits = { south = 'shed', 'red door' = 'shed', 'north gate' = 'shed', in = 'shed', \
         climb = 'shed', look = 'shed', west = 'yard' }
        [entity.shed]
        Description.name = 'A shed'
        Room.exits.out = 'yard'";
    game.swap(&pack(data)).unwrap();
    let notices = game.notices().join("\n");
    let warning = "the exit \"look\" can be taken only with `go look`: `look` runs the command";
    assert!(notices.contains(warning) && notices.matches("can be taken").count() == 1, "{notices}");
    assert!(game.run(ann, "south is the wrong way").starts_with("To walk that way, type `south`"));
    assert!(game.run(ann, "west").starts_with("A yard\nExits: "));
    for line in ["red door", "North Gate", "in", "climb", "go look", "south !"] {
        assert!(game.run(ann, line).starts_with("A shed"), "{line}");
        assert!(!game.run(ann, "out of my way").contains("A yard"));
        assert!(game.run(ann, "out").starts_with("A yard"));
    }
    let cat = game.join_as("Cat", Role::Admin);
    assert_eq!(game.run(cat, "@unlink red door"), "The exit red door is gone.");
    game.run(cat, "south");
    for line in ["@set here Room.exits.who p:yard", "@dig say cell"] {
        let told = game.run(cat, line);
        assert!(told.contains("can be taken only with `go "), "{line}: {told}");
    }
}
