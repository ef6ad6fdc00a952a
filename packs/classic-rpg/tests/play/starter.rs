//! The `starter` pack has no crate. A bot plays it through in `tests/e2e/stock`.

use std::collections::BTreeSet;

use mudhost_classic_rpg_types::*;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

/// Every room that can be reached from one, hidden exits included.
fn reach(world: &World, start: Entity) -> BTreeSet<Entity> {
    let (mut seen, mut waiting) = (BTreeSet::from([start]), vec![start]);
    while let Some(room) = waiting.pop() {
        let beyond = world
            .get::<Room>(room)
            .unwrap()
            .exits
            .into_values()
            .chain(world.sources::<Entrance>(room));
        waiting.extend(beyond.filter(|&it| seen.insert(it)));
    }
    seen
}

#[test]
fn every_room_can_be_reached_and_left() {
    let mut game = Game::new(&["starter"]);
    let square = game.find("stdlib:square");
    game.world(|world| {
        let rooms: BTreeSet<_> =
            world.query::<()>().with::<Room>().entities().into_iter().collect();
        assert!(rooms.len() >= 70);
        assert_eq!(reach(world, square), rooms);
        assert!(rooms.iter().all(|&room| reach(world, room).contains(&square)));
        Ok(())
    });
}

#[test]
fn every_sentence_in_its_data_can_be_told() {
    let mut game = Game::new(&["starter"]);
    let ann = game.join("Ann");
    game.world(|world| {
        let mut sentences = Vec::new();
        world.query::<&Chatter>().for_each(|_, it| sentences.extend(it.lines.clone()));
        world.query::<&Guards>().for_each(|_, it| sentences.push(it.refusal.clone()));
        assert!(sentences.len() > 15);
        sentences.into_iter().try_for_each(|text| world.call(Act::new(ann, text).target(ann)))
    });
}

#[test]
fn only_a_character_who_starts_in_heronsford_gets_its_first_quest() {
    let mut game = Game::setup().pack("starter").build(&crate::pack("")).start();
    for (name, room, is_offered) in [
        ("Ann", "stdlib:square", true),
        ("Bob", "stdlib:loft", true),
        ("Cat", "starter:green", true),
        ("Dan", "p:yard", false),
    ] {
        game.configure(&format!("packs.stdlib.starting_room = '{room}'")).unwrap();
        let player = game.join(name);
        let told = game.read(player);
        for words in ["The carrier has put you down", "New quest: A Stranger"] {
            assert_eq!(told.contains(words), is_offered, "in {room}:\n{told}");
        }
    }
}

#[test]
fn a_quests_deed_counts_though_it_is_done_early() {
    let mut game = Game::new(&["starter"]);
    let ann = game.join("Ann");
    game.world(|world| world.call(AwardExperience { to: ann, amount: 5000 }));
    for line in ["n", "talk marta", "d", "e", "search", "n"] {
        game.run(ann, line);
    }
    let defender = crate::here(&mut game, ann, "queen");
    game.world(|world| world.call(StartFight { attacker: ann, defender }));
    crate::until(&mut game, ann, "`talk to marta`");
}
