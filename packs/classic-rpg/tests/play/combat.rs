use std::time::Duration;

use mudhost_classic_rpg_types::*;
use mudhost_stdlib_types::*;

use crate::{ROUND, health, here, until, yard};

const RAT: &str = r#"
    Stocked.with = [{ template = "rat" }]
    [template.rat]
    Npc = {}
    Health = { current = 25, max = 25 }
    Purse.coins = 7
    Stocked.with = [{ template = "tail" }]
    Description.name = "a rat"
    [template.tail]
    Item = {}
    Description.name = "a tail"
"#;

#[test]
fn a_fight_goes_in_rounds_to_a_corpse_that_is_looted_once() {
    let (mut game, ann) = yard(RAT);
    let (bob, rat) = (game.join("Bob"), here(&mut game, ann, "rat"));
    assert!(
        game.run(ann, "consider rat")
            .starts_with("The rat is level 1. In 4 rounds you would deal about ")
    );
    assert!(game.run(ann, "kill rat").starts_with("You attack the rat!\nYou "));
    assert_eq!(
        game.events::<CombatStarted>(),
        [CombatStarted { attacker: ann, defender: rat, helping: false }]
    );
    assert_eq!(game.run(ann, "kill rat"), "You are already fighting the rat.");
    assert_eq!(game.run(ann, "n"), "You can't go anywhere in a fight! Try to `flee`.");
    game.restart_world();
    assert!(
        until(&mut game, ann, "dead")
            .ends_with("The rat is dead!\nYou gain 14 experience.\nThere is something to `loot`.")
    );
    assert!(!game.world(|world| Ok(world.has_tag(ann, "fighting"))));
    game.read(bob);
    assert_eq!(
        game.run(bob, "loot"),
        "You take a tail from the dead rat.\nYou take 7 coins from the dead rat."
    );
    assert!(game.run(ann, "loot").ends_with("The dead have nothing to take."));
    game.tick_after(Duration::from_secs(120));
    assert!(!game.run(ann, "look").contains("dead"));
}

#[test]
fn armor_and_resistances_change_any_damage() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    let target = here(&mut game, ann, "straw");
    let resist = [("fire".into(), -50), ("frost".into(), 75), ("poison".into(), 500)].into();
    game.world(|world| world.insert(target, Combat { armor: 20, resist, ..Combat::default() }));
    let dealt = ["physical", "fire", "frost", "poison", "holy"].map(|kind| {
        game.world(|world| {
            world.call(Damage {
                target,
                amount: 20.0,
                kind: kind.into(),
                source: None,
                weapon: None,
            })
        })
    });
    assert_eq!(dealt, [10.0, 30.0, 5.0, 0.0, 20.0]);
}

#[test]
fn the_dead_wake_with_their_things_and_only_they_can_take_back_their_coins() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'ogre' }]");
    let (bob, lane) = (game.join("Bob"), game.find("p:lane"));
    game.admin("@tag stdlib:inn shrine").unwrap();
    game.world(|world| world.tag(lane, "shrine").and(world.insert(ann, Purse { coins: 40 })));
    game.run(ann, "kill ogre");
    assert!(until(&mut game, ann, "A lane").contains(
        "You are dead!\nYou wake elsewhere, aching, with your things about you.\nYou can go back for 10 coins"
    ));
    assert!(game.run(bob, "loot").ends_with("That is for Ann to come back for."));
    game.run(ann, "s");
    assert_eq!(game.run(ann, "loot"), "You take 10 coins from the body of Ann.");
    assert_eq!(game.get(ann), Some(Purse { coins: 40 }));
    assert!(game.run(ann, "eq").contains("sword"));
}

#[test]
fn nobody_fights_one_who_has_quit_lost_the_link_or_fled() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    let straw = here(&mut game, ann, "straw");
    let is_at_peace = |game: &mut mudhost_testkit::Game| {
        game.world(|world| {
            Ok([ann, straw].iter().all(|&it| {
                world.target::<Fighting>(it).is_none() && !world.has_tag(it, "fighting")
            }))
        })
    };
    game.run(ann, "kill straw");
    game.drop_link(ann);
    assert!(is_at_peace(&mut game));
    let attack = game.try_world(|world| world.call(StartFight { attacker: straw, defender: ann }));
    assert_eq!(attack.unwrap_err().to_string(), "Ann is in no state to fight.");
    game.join("Ann");
    game.run(ann, "kill straw");
    game.run(ann, "quit");
    assert!(is_at_peace(&mut game));
    game.join("Ann");
    game.run(ann, "kill straw");
    while !game.run(ann, "flee").contains("A lane") {
        game.tick_after(ROUND);
    }
    assert!(is_at_peace(&mut game));
    game.run(ann, "s");
    game.run(ann, "kill straw");
    game.admin("@unload p classic-rpg").unwrap();
    assert!(!game.world(|world| Ok(world.has_tag(ann, "fighting"))));
}

#[test]
fn players_hurt_each_other_only_where_it_is_marked_by_any_means() {
    let (mut game, ann) = yard("");
    let (bob, room) = (game.join("Bob"), game.find("p:yard"));
    let refusal = "Players may fight each other only in places marked for it.";
    for line in ["kill bob", "bash bob"] {
        assert!(game.run(ann, line).ends_with(refusal));
    }
    let wand =
        Damage { target: bob, amount: 5.0, kind: "fire".into(), source: Some(ann), weapon: None };
    assert_eq!(game.try_world(|world| world.call(wand.clone())).unwrap_err().to_string(), refusal);
    assert_eq!((health(&mut game, bob), game.get::<Drained>(ann)), (40.0, None));
    game.world(|world| world.tag(room, "pvp"));
    assert_eq!(game.world(|world| world.call(wand)), 5.0);
    assert_eq!(game.world(|world| Ok(world.target::<Fighting>(bob))), Some(ann));
}

#[test]
fn a_group_joins_in_and_shares_the_kill() {
    let (mut game, ann) = yard(RAT);
    let bob = game.join("Bob");
    game.check(
        "
        Ann> group bob
        You invite Bob to group.
        Bob| Ann invites you to group. Type `group ann` to accept.
        Bob> group ann
        You join Ann's group.
        Ann| Bob joins the group.
        Bob> gtell Ready
        [group] Bob: Ready
        Ann| [group] Bob: Ready
        ",
    );
    assert_eq!(game.signals(ann, "channel_text")[0]["text"], "[group] Bob: Ready");
    assert!(game.run(ann, "kill rat").contains("Bob joins the fight against the rat!"));
    assert!(until(&mut game, bob, "dead").contains("You gain 10 experience."));
    assert_eq!(game.events::<Killed>().len(), 2);
    game.world(|world| world.call(InGroup { entity: ann, with: Some(bob) }));
    game.run(bob, "quit");
    assert!(game.try_world(|world| world.call(InGroup { entity: ann, with: None })).is_err());
}

#[test]
fn what_a_player_put_in_a_corpse_does_not_rot_with_it() {
    let (mut game, ann) = yard(RAT);
    game.run(ann, "kill rat");
    until(&mut game, ann, "dead");
    let (corpse, tail) = (here(&mut game, ann, "corpse"), game.find("p:tail"));
    let own = game.world(|world| world.call(Spawn { template: tail, at: ann }));
    game.world(|world| world.link(own, Position::default(), corpse));
    game.tick_after(Duration::from_secs(120));
    assert_eq!(game.run(ann, "get all"), "You take a tail.");
}

#[test]
fn the_coins_on_a_body_come_back_if_the_place_is_destroyed() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'ogre' }]");
    let (lane, yard) = (game.find("p:lane"), game.find("p:yard"));
    game.world(|world| world.tag(lane, "shrine").and(world.insert(ann, Purse { coins: 40 })));
    game.run(ann, "kill ogre");
    until(&mut game, ann, "You can go back for 10 coins");
    game.world(|world| world.destroy(yard));
    assert_eq!(game.get(ann), Some(Purse { coins: 40 }));
}

#[test]
fn a_death_that_goes_wrong_holds_up_no_other() {
    let data = r#"
        Stocked.with = [{ template = "ogre" }, { template = "straw" }]
        [tree.haunt]
        on = "Killed.victim"
        for = "ogre"
        do = [{ teleport = { entity = "$player", to = "lane" } }]
        [tree.bounce]
        on = "RoomEnter.room"
        for = "lane"
        do = [{ teleport = { entity = "$entity", to = "yard" } }, { teleport = { entity = "$entity", to = "lane" } }]
    "#;
    let setup = mudhost_testkit::Game::setup().pack("classic-rpg").build(&crate::pack(data));
    let mut game = setup.config("packs.stdlib.starting_room = 'p:yard'").allow_faults().start();
    let ann = game.join("Ann");
    for victim in ["ogre", "straw"].map(|name| here(&mut game, ann, name)) {
        game.world(|world| {
            world.update(victim, |it: &mut Health| it.current = 0.0)?;
            world.emit(Died { victim, killer: Some(ann) })
        });
    }
    game.ticks(1);
    assert!(game.read(ann).contains("The straw man is dead!"));
    assert!(game.notices()[0].contains("nested more than 32 deep"));
}
