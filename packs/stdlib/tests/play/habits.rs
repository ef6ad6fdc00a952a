//! `scan`, `where`, `areas`, preferences, and other words that players bring from other games.

use mudhost_pack_api::Role;
use mudhost_stdlib_types::Unseen;
use mudhost_testkit::Game;

use crate::yard;

const FARM: &str = r#"Room.exits = { north = "lane", east = "shed", west = "den", down = "pit", south = "site" }
    Room.doors.east = "door"
    Room.hidden = ["west"]
    Room.zone = "farm"
    Description.long = "Hens scratch."
    [entity.outskirts]
    Zone = {}
    Description.name = "Heronsford"
    [entity.farm]
    Zone = {}
    Description = { name = "the farm", short = "For beginners." }
    [entity.works]
    zone = "works"
    Zone = {}
    Description.name = "The works"
    [entity.door]
    Openable = {}
    Description.name = "a door"
    [template.rat]
    Npc = {}
    Description.name = "a rat"
    [template.place]
    Room.zone = "farm"
    Stocked.with = [{ template = "rat" }]
    [entity.lane]
    Description = { name = "A lane", long = "It is muddy." }
    Room = { zone = "farm", exits = { north = "field", south = "yard" } }
    [entity.field]
    templates = ["place"]
    Description.name = "A field"
    [entity.shed]
    templates = ["place"]
    Description.name = "A shed"
    [entity.den]
    templates = ["place"]
    Description.name = "A den"
    [entity.pit]
    templates = ["place"]
    tags = ["dark"]
    Description.name = "A pit"
    [entity.site]
    templates = ["place"]
    Room.zone = "works"
    Description.name = "A building site""#;

#[test]
fn scan_where_and_areas_tell_no_secrets() {
    let (mut game, ann, bob) = yard(FARM);
    let ada = game.join_as("Ada", Role::Admin);
    game.world(|world| world.insert(ada, Unseen));
    assert!(game.run(ann, "scan s").contains("a rat"));
    assert!(game.run(ann, "areas").contains("The works"));
    game.admin("@zone close p:works").unwrap();
    game.run(ada, "n");
    game.run(bob, "n");
    game.read(ann);
    game.check(
        "Ann> scan
        North, close by: Bob.
        North, 2 rooms away: a rat.
        Down, close by: darkness.
        Ann> scan west
        There is no way to go there.
        Ann> where
        In the farm:
        Ann: A yard
        Bob: A lane
        Ann> where all.rat
        In the farm:
        A rat: A field
        Ann> where ada
        You know of nobody like that around here.
        Ann> areas
        Areas:
        Heronsford
        The farm (you are here): For beginners.",
    );
    game.run(ann, "search");
    game.run(ann, "open door");
    assert_eq!(game.run(ann, "where all.rat").matches("A rat").count(), 3);
}

#[test]
fn preferences_change_what_a_step_does_and_take_no_word_from_the_game() {
    let (mut game, ann, bob) = yard(&format!(
        "{FARM}\n[entity.own]\nSocial = {{ name = 'automap', alone = 'Hm.', at = 'Hm.' }}
        [entity.new]\nPreference = {{ name = 'hints', on = true }}"
    ));
    game.run(bob, "quit");
    assert_eq!(game.run(ann, "brief"), "brief is on.");
    assert!(game.run(ann, "n").contains("It is muddy."));
    assert_eq!(game.run(ann, "toggle autoex off"), "autoexits is off.");
    assert_eq!(game.run(ann, "s"), "A yard");
    assert_eq!(game.run(ann, "look"), "A yard\nHens scratch.");
    assert_eq!(game.run(ann, "automap"), "Hm.");
    assert_eq!(game.run(ann, "hints"), "hints is off.");
    assert!(game.run(ann, "help brief").starts_with("brief is on. Leaves out"));
    assert!(game.run(ann, "toggle auto").starts_with("There is no such preference."));
    game.run(ann, "toggle automap");
    game.run(ann, "autodoor on");
    let step = game.run(ann, "e");
    assert!(step.starts_with("You open the door.\nA shed") && step.contains("[@]"), "{step}");
    assert_eq!(game.run(ann, "toggle").matches(" is on.").count(), 3);
}

#[test]
fn words_from_other_games_get_an_answer() {
    let mut game = Game::new(&["stdlib"]);
    let ann = game.join("Ann");
    for (line, answer) in [
        ("grab bucket", "You take a wooden bucket."),
        ("grab lantern", "It is enough to carry"),
        ("gold", "You have no coins."),
        ("whoami", "Ann"),
        ("save", "Everything is saved"),
        ("version", "mudhost"),
        ("commands", "scan"),
        ("prompt", "settings"),
        ("cls", "client"),
        ("wizlist", "1 player"),
        ("check", "no letters"),
        ("leave", "no one plain way"),
        ("n", "The Patient Heron"),
        ("leave", "The village square"),
    ] {
        let told = game.run(ann, line);
        assert!(told.contains(answer), "{line}: {told}");
    }
}

#[test]
fn they_work_in_german() {
    let mut game = Game::setup().pack("stdlib").config("game.language = 'de'").start();
    let udo = game.join("Udo");
    for (line, answer) in [
        ("schlafe", "Du legst dich hin und schläfst ein."),
        ("schau", "Du schläfst. Mit `erwache` stehst du auf."),
        ("geld", "Du hast keine Münzen."),
        ("knapp", "knapp ist an."),
        ("wach auf", "Du erwachst und stehst auf."),
        ("befehle", "ausschau"),
        ("n", "Heron"),
        ("nimm mug", "Du nimmst"),
        ("verlasse", "square"),
        ("fülle mug am well", "Du füllst"),
        ("gieße mug aus", "Du gießt water aus"),
    ] {
        let told = game.run(udo, line);
        assert!(told.contains(answer), "{line}: {told}");
    }
}
