//! Leaving a fight by quitting, by losing the link, and by fleeing.

use std::time::Duration;

use mudhost_classic_rpg_types::*;
use mudhost_pack_api::Entity;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::{ROUND, foe_of, health, here, set_health, until, yard};

const BEAR: &str = r#"
    Stocked.with = [{ template = "bear" }]
    [template.bear]
    Npc = {}
    Wanders.percent = 100
    Health = { current = 900, max = 1000, regeneration = 10 }
    Combat = { min = 2, max = 2, accuracy = 100 }
    Description.name = "a bear"
"#;

#[test]
fn a_fight_waits_as_it_stood_for_one_who_quits_or_drops_or_is_restarted() {
    let ways: [fn(&mut Game, Entity); 3] =
        [|game, ann| _ = game.run(ann, "quit"), Game::drop_link, |game, _| game.restart()];
    for leave in ways {
        let (mut game, ann) = yard(BEAR);
        let bear = here(&mut game, ann, "bear");
        game.run(ann, "kill bear");
        set_health(&mut game, ann, 9.0);
        let before = [ann, bear].map(|it| health(&mut game, it));
        leave(&mut game, ann);
        // With somebody near, the bear would wander.
        game.join("Bob");
        (0..30).for_each(|_| game.tick_after(ROUND));
        game.join("Ann");
        assert!(game.read(ann).contains("You are back in the fight with the bear!\nYou: 9/40."));
        (0..2).for_each(|_| game.tick_after(ROUND));
        assert_eq!([ann, bear].map(|it| health(&mut game, it)), before);
        assert!(game.run(ann, "n").ends_with("Try to `flee`."));
        // A second return is as safe, but gives no free blow.
        game.drop_link(ann);
        game.join("Ann");
        let strike = |game: &mut Game| {
            let (kind, source) = ("physical".into(), Some(ann));
            let blow = Damage { target: bear, amount: 1.0, kind, source, weapon: None };
            game.world(|world| Ok(world.call(blow).is_ok()))
        };
        (0..2).for_each(|_| game.tick_after(ROUND));
        assert!(!strike(&mut game));
        assert_eq!([ann, bear].map(|it| health(&mut game, it)), before);
        (0..2).for_each(|_| game.tick_after(ROUND));
        assert!(game.read(ann).contains("The bear hits you"));
        assert!(strike(&mut game));
        game.drop_link(ann);
        game.tick_after(Duration::from_secs(901));
        game.join("Ann");
        assert_eq!((foe_of(&mut game, ann), health(&mut game, ann)), (None, 40.0));
    }
}

#[test]
fn poison_does_not_kill_a_player_who_has_no_link() {
    let (mut game, ann) = yard("");
    let (template, seconds) = (game.find("classic-rpg:poisoned"), 10 * ROUND);
    game.world(|world| {
        world.insert(ann, Health { current: 3.0, max: 40.0, regeneration: 0.0 })?;
        world.call(TimedEffect { target: ann, template, seconds, source: None })
    });
    game.drop_link(ann);
    (0..10).for_each(|_| game.tick_after(ROUND));
    assert_eq!((health(&mut game, ann), game.events::<Dying>().len()), (1.0, 0));
}

#[test]
fn who_never_comes_back_to_a_duel_pays_unless_both_were_cut_off() {
    type Leave = fn(&mut Game, Entity);
    let ways: [(Leave, u64); 3] = [
        (|game, ann| _ = game.run(ann, "quit"), 10),
        (Game::drop_link, 10),
        (|game, _| game.restart(), 0),
    ];
    for (leave, paid) in ways {
        let (mut game, ann) = yard("tags = ['pvp']");
        let bob = game.join("Bob");
        game.world(|world| world.insert(ann, Purse { coins: 100 }));
        game.run(ann, "kill bob");
        leave(&mut game, ann);
        game.join("Bob");
        (0..2).for_each(|_| game.tick_after(Duration::from_secs(301)));
        let purses = [ann, bob].map(|it| game.get::<Purse>(it).unwrap().coins);
        assert_eq!(purses, [100 - paid, paid]);
    }
}

#[test]
fn only_naming_the_exit_leads_into_a_death_trap() {
    let (mut game, ann) = yard(
        r#"
        Room.exits.east = "pit"
        Room.exits.west = "old-pit"
        Stocked.with = [{ template = "straw" }, { template = "hen" }]
        [template.hen]
        Npc = {}
        Wanders.percent = 100
        Description.name = "a hen"
        [entity.pit]
        Room = {}
        tags = ["death-trap"]
        Description.name = "A pit"
        # As 1.0 imported them.
        [template.death-trap]
        [entity.old-pit]
        Room = {}
        templates = ["death-trap"]
        Description.name = "An old pit"
        "#,
    );
    assert_eq!(game.run(ann, "wimpy 21"), "It can be up to half of your health, which is 20.");
    game.run(ann, "wimpy 20");
    for _ in 0..12 {
        game.run(ann, "kill straw");
        set_health(&mut game, ann, 19.0);
        assert!(until(&mut game, ann, "You flee!").contains("A lane"));
        game.run(ann, "s");
    }
    let traps = ["p:pit", "p:old-pit"].map(|key| game.find(key));
    assert!(game.events::<RoomEnter>().iter().all(|it| !traps.contains(&it.room)));
    game.run(ann, "wimpy 0");
    game.run(ann, "kill straw");
    assert!((0..20).any(|_| {
        game.tick_after(ROUND);
        game.run(ann, "flee east").contains("A pit")
    }));
}
