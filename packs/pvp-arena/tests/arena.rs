use std::time::Duration;

use mudhost_classic_rpg_types::AwardExperience;
use mudhost_pack_api::Entity;
use mudhost_stdlib_types::*;
use mudhost_testkit::{Build, Game};

const SECOND: Duration = Duration::from_secs(1);

/// Ann from the inn, hurt, against Bob from the square, before the bell.
fn matched() -> (Game, Entity, Entity) {
    let mut game = Game::new(&["pvp-arena"]);
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    game.run(ann, "n");
    game.world(|world| {
        world.update(ann, |it: &mut Health| *it = Health { current: 7.0, regeneration: 0.0, ..*it })
    });
    game.run(ann, "arena");
    assert!(game.read(bob).contains("Ann is looking for a duel."));
    game.run(bob, "arena");
    game.ticks(1);
    assert!(game.read(ann).contains("You are to fight Bob!\nThe arena"));
    game.read(bob);
    (game, ann, bob)
}

#[track_caller]
fn assert_all_is_as_before(game: &mut Game, ann: Entity, bob: Entity) {
    let homes = ["stdlib:inn", "stdlib:square"].map(|key| Some(game.find(key)));
    game.world(|world| {
        assert_eq!([ann, bob].map(|it| world.target::<Position>(it)), homes);
        assert!(
            [ann, bob]
                .iter()
                .all(|&it| world.world_of(it) == world.main_world()
                    && !world.has_tag(it, "fighting"))
        );
        assert_eq!(world.query::<()>().with_tag("pvp").in_every_world().entities().len(), 1);
        Ok(())
    });
    assert_eq!(game.get::<Health>(ann).unwrap().current, 7.0);
    assert!(game.run(ann, "i").contains("lantern"));
}

#[test]
fn a_match_is_fought_in_its_own_world_through_a_swap_and_a_crash_and_moves_both_ratings() {
    let (mut game, ann, bob) = matched();
    assert_eq!(game.run(ann, "kill"), "Wait for the bell!");
    assert!(game.run(ann, "drop lantern").starts_with("A steward hands it straight back."));
    game.world(|world| world.call(AwardExperience { to: ann, amount: 300 }));
    game.tick_after(5 * SECOND);
    assert!(game.run(ann, "kill").contains("You attack Bob!"));
    game.admin("@reload pvp-arena classic-rpg").unwrap();
    game.restart_world();
    let mut told = String::new();
    while !told.contains("The village square") {
        game.tick_after(2 * SECOND);
        told += &game.read(bob);
    }
    assert!(
        told.contains("You are beaten. Ann wins the match!\nYour rating is 1184 (-16).")
            && !told.contains("dead"),
        "{told}"
    );
    game.world(|world| world.update(ann, |it: &mut Health| it.current = it.current.floor()));
    assert_all_is_as_before(&mut game, ann, bob);
    assert_eq!(
        game.run(bob, "arena top"),
        "1. Ann: 1216 (won 1, lost 0, drawn 0)\n2. Bob: 1184 (won 0, lost 1, drawn 0)"
    );
    assert_eq!(game.run(bob, "kill"), "CREATURE is missing.\nUsage: kill CREATURE");
}

#[test]
fn however_a_match_is_disturbed_both_get_home() {
    type Disturbance = fn(&mut Game, Entity);
    let cases: [(Disturbance, &str); 7] = [
        (|game, bob| _ = game.run(bob, "arena leave"), "Bob yields. You win"),
        (|game, bob| _ = game.run(bob, "gate"), "Bob yields. You win"),
        (|game, bob| _ = game.run(bob, "recall"), "Bob has left the arena. You win"),
        (|game, bob| _ = game.run(bob, "quit"), "Bob has left the game. You win"),
        (|game, bob| game.drop_link(bob), "Bob has lost the link. You win"),
        (|game, _| _ = game.admin("@unload pvp-arena").unwrap(), "The arena is closing."),
        (|game, _| game.tick_after(250 * SECOND), "The match is drawn.\nYour rating is 1200 (+0)."),
    ];
    for (disturb, news) in cases {
        let (mut game, ann, bob) = matched();
        disturb(&mut game, bob);
        game.ticks(1);
        game.tick_after(30 * SECOND);
        let told = game.read(ann);
        assert!(told.contains(news), "{news}: {told}");
        game.join("Bob");
        assert_all_is_as_before(&mut game, ann, bob);
    }
}

#[test]
fn a_restart_that_neither_comes_back_from_calls_the_match_off() {
    let (mut game, ann, bob) = matched();
    game.restart();
    game.ticks(1);
    game.tick_after(30 * SECOND);
    game.join("Ann");
    game.join("Bob");
    assert_all_is_as_before(&mut game, ann, bob);
    assert!(game.run(ann, "arena rankings").ends_with("Nobody has fought in the arena yet."));
}

#[test]
fn like_is_paired_with_like_and_the_unlike_only_after_a_wait() {
    let mut game = Game::new(&["pvp-arena"]);
    let [ann, bob, cat, dan] = ["Ann", "Bob", "Cat", "Dan"].map(|name| game.join(name));
    game.world(|world| world.call(AwardExperience { to: bob, amount: 10_000 }));
    for player in [ann, bob, cat] {
        game.run(player, "arena join");
    }
    game.ticks(1);
    assert!(game.read(ann).contains("You are to fight Cat!"));
    game.run(dan, "arena");
    game.ticks(1);
    assert!(!game.read(dan).contains("trumpet"));
    game.tick_after(30 * SECOND);
    assert!(game.read(dan).contains("You are to fight Bob!"));
    assert!(!game.run(ann, "look").contains("Dan"));
}

#[test]
fn it_needs_no_heronsford() {
    let stdlib = Build::of("stdlib").data("items.toml", "");
    let stdlib =
        stdlib.data("village.toml", "[entity.dock]\nRoom = {}\nDescription.name = 'A dock'");
    let mut game = Game::setup().pack("pvp-arena").build(&stdlib).start();
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    game.run(ann, "arena");
    game.run(bob, "arena");
    game.ticks(1);
    let exits = game.run(ann, "exits");
    assert!(exits.contains("Gate: A dock"), "{exits}");
}
