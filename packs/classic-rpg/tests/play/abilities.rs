use std::time::Duration;

use mudhost_classic_rpg_types::*;
use mudhost_pack_api::Bases;
use mudhost_stdlib_types::*;

use crate::{ROUND, health, here, yard};

#[test]
fn a_spell_asks_for_its_target_costs_mana_and_has_a_cooldown() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    for line in ["remake", "", "cleric", ""] {
        game.run(ann, line);
    }
    game.world(|world| world.insert(ann, Mana { current: 9.0, max: 26.0, regeneration: 0.0 }));
    game.check(
        "
        Ann> cast firebolt
        You know no such spell or skill. `spells` lists yours.
        Ann> bless
        You will learn bless at level 2.
        Ann> mend
        There is nothing to mend.
        Ann> cast smite
        Ann> nod
        You do not use smite.
        You nod.
        Ann> c 'smi'
        ",
    );
    assert_eq!(game.prompt(ann).as_deref(), Some("Use smite on whom? "));
    assert!(game.run(ann, "straw").starts_with("You smite the straw man with white light."));
    assert_eq!(game.run(ann, "smite"), "You can use smite again in 4 s.");
    assert_eq!(game.run(ann, "mend"), "You are still catching your breath.");
    game.tick_after(2 * ROUND);
    assert!(game.run(ann, "cast smite at straw").ends_with("That takes 5 mana, and you have 4."));
}

#[test]
fn every_ability_changes_something() {
    let mut used = std::collections::BTreeSet::new();
    for class in ["warrior", "mage", "cleric", "rogue"] {
        let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
        for line in ["remake", "", class, ""] {
            game.run(ann, line);
        }
        game.world(|world| world.call(AwardExperience { to: ann, amount: 5000 }));
        let (straw, blinded) = (here(&mut game, ann, "straw"), game.find("classic-rpg:blinded"));
        let [yard, lane] = ["p:yard", "p:lane"].map(|key| game.find(key));
        game.world(|world| world.tag(lane, "shrine"));
        let listing = game.run(ann, "spells");
        for name in
            listing.lines().filter_map(|line| line.strip_prefix("  ")?.split([' ', ':']).next())
        {
            game.world(|world| world.call(StopFighting { entity: ann }));
            game.tick_after(Duration::from_secs(1000));
            game.world(|world| {
                world.link(ann, Position::default(), yard)?;
                world.update(ann, |it: &mut Health| it.current = 5.0)?;
                world.call(TimedEffect {
                    target: ann,
                    template: blinded,
                    seconds: ROUND,
                    source: None,
                })?;
                if ["backstab", "recall"].contains(&name) {
                    Ok(())
                } else {
                    world.call(StartFight { attacker: ann, defender: straw })
                }
            });
            let state = |game: &mut mudhost_testkit::Game| {
                let place = game.world(|world| Ok(world.target::<Position>(ann)));
                (place, [ann, straw].map(|it| (health(game, it), game.get::<Bases>(it))))
            };
            let before = state(&mut game);
            let told =
                game.run(ann, &format!("{name} {}", if name == "backstab" { "straw" } else { "" }));
            assert_ne!(before, state(&mut game), "{name}: {told}");
            used.insert(name.to_string());
        }
    }
    assert_eq!(used.len(), 19);
}

#[test]
fn poison_that_kills_between_rounds_earns_its_source_the_kill() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    let (target, template) = (here(&mut game, ann, "straw"), game.find("classic-rpg:poisoned"));
    game.run(ann, "n");
    game.world(|world| world.update(target, |it: &mut Health| it.current = 30.0));
    game.world(|world| {
        world.call(TimedEffect { target, template, seconds: 10 * ROUND, source: Some(ann) })
    });
    game.ticks(30);
    assert_eq!(game.read(ann), "You gain 14 experience.");
}

#[test]
fn help_explains_a_skill() {
    let (mut game, ann) = yard("");
    assert!(game.run(ann, "help recall").contains("Takes you back to the shrine."));
}

#[test]
fn a_spell_at_what_cannot_fight_costs_nothing() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'stdlib:lantern' }]");
    for line in ["remake", "", "cleric", ""] {
        game.run(ann, line);
    }
    let mana = game.get::<Mana>(ann);
    assert_eq!(game.run(ann, "smite lantern"), "You can't fight the brass lantern.");
    assert_eq!(game.get(ann), mana);
}
