//! Several commands on a line, and commands that wait for a run.

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};

use crate::yard;

const LANE: &str = "Room.exits.north = 'lane'
    [entity.lane]
    Description.name = 'A lane'
    Room.exits = { south = 'yard', east = 'well' }
    [entity.well]
    Description.name = 'A well'
    Room.exits.west = 'lane'
    [entity.coin]
    Position = 'well'
    Item = {}
    Description.name = 'a token'";

/// What a player reads from a line, and in the seconds after it.
fn in_time(game: &mut Game, player: Entity, line: &str) -> String {
    let at_once = game.run(player, line);
    game.ticks(24);
    format!("{at_once}\n{}", game.read(player)).trim().into()
}

#[test]
fn a_semicolon_separates_commands_only_for_those_who_ask() {
    let (mut game, ann, bob) = yard(LANE);
    assert_eq!(in_time(&mut game, ann, "say a;nod"), "You say, \"a;nod\"");
    game.run(ann, "chain");
    assert_eq!(game.run(ann, "nod;wave;;bow"), "You nod.");
    game.ticks(1);
    assert_eq!(game.read(ann), "You wave.", "one at a time");
    assert_eq!(in_time(&mut game, ann, "grin"), "You bow.\nYou grin.");
    for (line, told) in [
        (r"say a\;b ;);nod", "You say, \"a;b ;)\"\nYou nod."),
        ("nod;alias hi wave;bow", "You nod.\nhi = wave;bow"),
        ("hi;nod", "You wave.\nYou bow.\nYou nod."),
        ("nod;w;bow", "You nod.\nYou can't go that way.\nThe command that was waiting is dropped."),
        ("nod;password hunter2", "Type `password` on a line of its own."),
        ("nod;connect Ann hunter2", "Type `connect` on a line of its own."),
        ("nod;@shutdown", "Type `@shutdown` on a line of its own."),
        (&"nod;".repeat(21), "A line can have 20 commands at most."),
    ] {
        assert_eq!(in_time(&mut game, ann, line), told, "{line}");
    }
    ["mail send bob Hi", "one;two", "."].iter().for_each(|line| _ = game.run(ann, line));
    assert!(game.run(bob, "mail 1").ends_with("one;two"));

    let eve = game.join_as("Eve", Role::Admin);
    game.run(eve, "chain");
    game.run(eve, "@set here Description.long Mud;nod");
    assert!(game.run(eve, "look").contains("Mud;nod"));
    game.run(eve, "@snoop Ann");
    in_time(&mut game, ann, "nod;tell bob moonlight;moonlight");
    assert!(game.read(bob).contains("moonlight") && !game.read(eve).contains("moonlight"));
}

#[test]
fn commands_wait_for_a_run_and_then_run_once_each() {
    let (mut game, ann, _) = yard(LANE);
    game.run(ann, "run n e");
    assert_eq!(game.run(ann, "get token"), "After the run: get token");
    assert_eq!(game.run(ann, "say Coming"), "You say, \"Coming\"");
    assert_eq!(game.run(ann, "gos Coming"), "[gossip] Ann: Coming");
    game.swap(&Build::of("stdlib")).unwrap();
    game.run(ann, "w");
    game.restart_world();
    assert_eq!(game.run(ann, "queue"), "Waiting: get token; west");
    let told = in_time(&mut game, ann, "nod");
    let end = "A token is here.\nYou take a token.\nA lane\nExits: east, south.\nYou nod.";
    assert!(told.ends_with(end), "{told}");
    assert_eq!(game.run(ann, "stop"), "You are not running, and no command is waiting.");

    let dropped = "The command that was waiting is dropped.";
    for trouble in ["stop", "run", "wall", "fight"] {
        game.admin("@teleport Ann to p:yard").unwrap();
        game.run(ann, if trouble == "wall" { "run n n" } else { "run n e" });
        game.run(ann, "drop token");
        if trouble == "fight" {
            game.world(|world| world.tag(ann, "fighting"));
        }
        let line = if ["stop", "run"].contains(&trouble) { trouble } else { "i" };
        let told = in_time(&mut game, ann, line);
        assert!(told.contains(dropped) && !told.contains("You drop"), "{trouble}: {told}");
    }
}
