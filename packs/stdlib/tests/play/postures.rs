use mudhost_pack_api::Role;
use mudhost_stdlib_types::*;
use serde_json::json;

use crate::yard;

const CAMP: &str = r#"Room.exits.north = "hall"
    Verbs.words = ["stand", "dig"]
    Stocked.with = [{ template = "pebble" }]
    [entity.hall]
    Description.name = "A hall"
    Room.exits.south = "yard"
    [template.pebble]
    Item = {}
    Description.name = "a pebble"
    [entity.dog]
    Position = "hall"
    Npc = {}
    Posture = "sleeping"
    Description = { name = "a dog", short = "A dog runs about." }
    [tree.bark]
    on = "SawEnter.watcher"
    for = "dog"
    do = [{ say = { speaker = "$self", words = "Woof." } }]"#;

#[test]
fn each_posture_has_its_pace_of_recovery() {
    let (mut game, ann, _) = yard("");
    for (line, gained) in [("sit", 3.0), ("rest", 4.0), ("sleep", 6.0), ("stand", 2.0)] {
        game.run(ann, line);
        let mana = Mana { current: 0.0, ..Mana::default() };
        game.world(|world| {
            world.insert(ann, (Health { current: 50.0, ..Health::default() }, mana))
        });
        game.ticks(8);
        let (health, mana) = (game.get::<Health>(ann).unwrap(), game.get::<Mana>(ann).unwrap());
        assert_eq!((health.current - 50.0, mana.current), (gained, gained), "{line}");
    }
    assert_eq!(game.get::<Posture>(ann), None);
}

#[test]
fn a_sleeper_misses_the_room_and_can_do_little_but_gets_private_words() {
    let (mut game, ann, bob) = yard(CAMP);
    game.run(ann, "follow bob");
    game.run(ann, "alias peek score;look");
    game.check(
        "Ann> sleep
        You lie down and fall asleep.
        Bob| Ann lies down and falls asleep.",
    );
    assert!(game.run(bob, "look").ends_with("Ann is sleeping here."));
    let asleep = "You are asleep. Type `wake` to get up.";
    let lines = ["look", "l", "get pebble", "'hi", "smile", "dig", "scan", "stdlib:scan", "peek"];
    for line in lines {
        assert!(game.run(ann, line).ends_with(asleep), "{line}");
    }
    for line in ["n", "north", "go north"] {
        assert!(game.run(ann, line).starts_with("You can't go anywhere in your sleep."), "{line}");
    }
    assert_eq!(game.read(bob), "");
    for line in ["who", "i", "help", "gold", "brief", "toggle", "chat zzz", "tell bob zzz", "mail"]
    {
        assert!(!game.run(ann, line).contains(asleep), "{line}");
    }
    assert!(game.run(ann, "score").ends_with("You are sleeping."));
    for line in ["say Hello", "smile ann", "get pebble", "n", "s"] {
        game.run(bob, line);
    }
    assert_eq!(game.read(ann), "");
    game.run(bob, "tell ann Wake up");
    assert!(game.read(ann).contains("Wake up"));
    game.check(
        "Bob> wake ann up
        You wake Ann.
        Ann| Bob wakes you.
        Ann> n
        You can't go anywhere until you `stand`.
        Ann> stand
        You stand up.
        Bob| Ann stands up.",
    );

    let ada = game.join_as("Ada", Role::Admin);
    game.run(ada, "sleep");
    assert!(game.run(ada, "@goto p:hall").starts_with("You wake with a start.\nA hall"));
    assert!(game.run(ada, "look").ends_with("A dog is sleeping here."));
    assert_eq!(game.run(ada, "talk to dog"), "The dog is asleep.");
    assert!(!game.run(bob, "n").contains("Woof"));
}

#[test]
fn harm_death_quitting_and_a_click_get_a_sleeper_up() {
    let (mut game, ann, bob) = yard(CAMP);
    for amount in [1.0, 1000.0] {
        game.run(bob, "sleep");
        let harm = Damage { target: bob, amount, kind: "fire".into(), source: None, weapon: None };
        game.world(|world| world.call(harm));
        assert_eq!(game.get::<Posture>(bob), None);
    }
    game.run(ann, "sleep");
    game.run(ann, "quit");
    let ann = game.join("Ann");
    assert!(game.read(ann).contains("A yard"));

    game.watch(ann);
    let status = game.view(ann, "posture.status");
    assert_eq!(status["actions"], json!(["sit", "rest", "sleep"]));
    game.act(ann, "sleep", json!({ "ref": status["ref"] }));
    assert_eq!(game.view(ann, "posture.status.name"), "Asleep");
    assert_eq!(game.view(ann, "room.things"), json!([]));
    game.restart_world();
    assert!(game.run(ann, "look").starts_with("You are asleep."));
    assert_eq!(game.act(ann, "stand", json!({ "ref": status["ref"] })), "You wake and stand up.");
}

#[test]
fn data_can_forbid_a_posture_and_allow_a_sleeper_more() {
    let (mut game, ann, _) = yard(
        r#"AllowedAsleep.commands = ["stdlib:emote"]
        [tree.no-rest]
        on = "ChangingPosture"
        do = [{ check = '$to != "resting"', refusal = "Too muddy." }]"#,
    );
    assert_eq!(game.run(ann, "rest"), "Too muddy.");
    game.run(ann, "sleep");
    assert_eq!(game.run(ann, "emote snores."), "* Ann snores.");
}
