mod builders;
mod commands;
mod fields;
mod language;
mod running;
mod triggers;

use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_testkit::{Build, Game};

/// Room 1 has a guard, a stone and a chest, and room 2 lies north of it.
const WORLD: &str = r#"
[entity.zone-0]
zone = "zone-0"
Zone.respawn = 600
Description.name = "The keep"
[entity.room-0]
zone = "zone-0"
Room = {}
Description.name = "The void"
[template.mob-1]
zone = "zone-0"
Npc = {}
Inventory = {}
Purse.coins = 7
Health = { max = 1000, regeneration = 0 }
Combat = { min = 1, max = 1 }
Description = { name = "the guard", keywords = ["guard", "sentry"], pronouns = "he" }
DgAttached.triggers = [MOB]
[template.mob-2]
zone = "zone-0"
Npc = {}
Health = { max = 5 }
Description = { name = "a toad", keywords = ["toad"] }
[template.obj-1]
zone = "zone-0"
Item = { weight = 2, value = 10 }
Wearable.slot = "stdlib:held"
Description = { name = "a grey stone", keywords = ["stone", "grey"] }
DgAttached.triggers = [OBJECT]
[template.obj-2]
zone = "zone-0"
Item = {}
Wearable.slot = "stdlib:head"
Description = { name = "a cap", keywords = ["cap"] }
[template.obj-3]
zone = "zone-0"
Container = {}
Description = { name = "a chest", keywords = ["chest"] }
Stocked.with = [{ template = "obj-2", count = 2 }]
[entity.door-1-east]
zone = "zone-0"
Openable.key = "obj-1"
Description.name = "the gate"
[entity.room-1]
zone = "zone-0"
tags = ["indoors"]
Room = { exits = { north = "room-2", east = "room-2" }, doors.east = "door-1-east" }
Description.name = "The yard"
Stocked.with = [{ template = "mob-1" }, { template = "obj-1" }, { template = "obj-3" }]
DgAttached.triggers = [ROOM]
[entity.room-2]
zone = "zone-0"
Room.exits.south = "room-1"
Description.name = "The lane"
[entity.room-100]
Room = {}
Description.name = "A far field"
"#;

/// `head` is its holder, its type, and perhaps its number and its argument: `room command 100 pull`.
/// The script's lines stand between ` ; `.
type Trigger<'t> = (&'t str, &'t str);

/// The triggers are numbered from 1. One whose head starts with `-` is attached to nothing.
fn pack(triggers: &[Trigger], more: &str) -> Build {
    let (mut data, mut attached) = (String::new(), Vec::new());
    for (number, (head, script)) in (1..).zip(triggers) {
        let words: Vec<_> = head.splitn(4, ' ').chain(["", ""]).collect();
        let (holder, on) =
            (words[0].trim_start_matches('-'), words[1].split('+').collect::<Vec<_>>());
        let (chance, argument) = (words[2].parse().unwrap_or(100), words[3]);
        let script = script.replace(" ; ", "\n");
        data += &format!(
            "[entity.trigger-{number}]\nzone = 'zone-0'\nDgSource.text = '''\n{script}\n'''\n\
             DgTrigger = {{ name = 'test {number}', holder = '{holder}', on = {on:?}, number = {chance}, \
             argument = '{argument}' }}\n"
        );
        attached.push((words[0].to_uppercase(), format!("'trigger-{number}',")));
    }
    let world = ["MOB", "OBJECT", "ROOM"].iter().fold(WORLD.to_string(), |world, holder| {
        let own: String = attached.iter().filter(|it| it.0 == *holder).map(|it| &*it.1).collect();
        world.replace(holder, &own)
    });
    let manifest = "name = 'p'\nversion = '1.0.0'\n\
        dependencies = { stdlib = '1', classic-rpg = '1', diku = '1', dg-scripts = '1' }";
    Build::from_manifest("p", manifest).data("a.toml", &format!("{world}{data}{more}"))
}

/// Ann, a warrior, in room 1.
fn yard(triggers: &[Trigger]) -> (Game, Entity) {
    start(&pack(triggers, ""))
}

fn start(pack: &Build) -> (Game, Entity) {
    let config = "packs.stdlib = { starting_room = 'p:room-1', starting_items = [] }";
    let mut game = Game::setup().pack("dg-scripts").build(pack).config(config).start();
    game.ticks(1);
    let ann = game.join("Ann");
    game.read(ann);
    (game, ann)
}

/// What a player is told in some seconds.
fn wait(game: &mut Game, player: Entity, seconds: u32) -> String {
    (0..seconds).for_each(|_| game.tick_after(Duration::from_secs(1)));
    game.read(player)
}

/// The same in long steps, up to some words.
#[track_caller]
fn until(game: &mut Game, player: Entity, words: &str) -> String {
    let mut told = String::new();
    let has_come = (0..300).any(|_| {
        game.tick_after(Duration::from_secs(25));
        told += &game.read(player);
        told.contains(words)
    });
    assert!(has_come, "{words:?} never came:\n{told}");
    told
}

/// Runs each script as a command trigger of a holder, in one game, and compares what Ann is told.
#[track_caller]
fn check_scripts(holder: &str, cases: &[(&str, &str)]) -> (Game, Entity) {
    let heads: Vec<_> = (0..cases.len()).map(|at| format!("{holder} command 7 x{at}x")).collect();
    let triggers: Vec<_> = heads.iter().zip(cases).map(|(head, case)| (&**head, case.0)).collect();
    let (mut game, ann) = yard(&triggers);
    let told = cases
        .iter()
        .enumerate()
        .map(|(at, case)| (game.run(ann, &format!("x{at}x one two")), case));
    let wrong: Vec<_> = told.filter(|(told, case)| told.replace('\n', " ; ") != case.1).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    (game, ann)
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in:\n{}", text.as_ref());
}
