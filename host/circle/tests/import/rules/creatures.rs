use mudhost_diku_types::Hunt;
use mudhost_pack_api::Role;
use mudhost_stdlib_types::{Health, Posture};

use super::*;

fn street() -> Old {
    Old::default()
        .room(100, "Street", "0", 1, &[(0, 101), (1, 102)])
        .room(101, "Den", "c", 0, &[(2, 100), (0, 103)])
        .room(102, "Barracks", "c", 0, &[(3, 100)])
        .room(103, "Cellar", "c", 0, &[(2, 101)])
}

#[test]
fn creatures_attack_only_whom_they_did() {
    // Flags, position, and whether it attacks Ann when she is neutral, evil, and asleep.
    let tempers = [
        ("bf", 8, [true, true, true]),
        ("bfh", 8, [false, false, true]),
        ("bf", 4, [false, false, false]),
        ("bfm", 8, [false, false, false]),
        ("bi", 8, [false, true, false]),
        ("bj", 8, [false, false, false]),
        ("bk", 8, [true, false, true]),
    ];
    let add = |old: Old, (number, it): (u32, &(&str, u32, _))| {
        old.mob(number, "crab", (it.0, 0, it.1), TOUGH)
    };
    let (mut game, ann) = (100..).zip(&tempers).fold(street(), add).play();
    // However far above them she is.
    game.admin(&format!("@set {ann} Level.level 25")).unwrap();
    for (number, (flags, _, expected)) in (100..).zip(tempers) {
        let attacks = [(0, "stand"), (-800, "stand"), (0, "sleep")].map(|(alignment, posture)| {
            set_alignment(&mut game, ann, alignment);
            game.run(ann, posture);
            let crab = summon(&mut game, number, ann);
            game.tick_after(TURN);
            let attacks = foe_of(&mut game, crab) == Some(ann);
            destroy(&mut game, crab);
            game.run(ann, "wake");
            attacks
        });
        assert_eq!(attacks, expected, "{flags}");
    }
    let eve = game.join_as("Eve", Role::Builder);
    teleport(&mut game, eve, 103);
    let crab = summon(&mut game, 100, eve);
    game.tick_after(TURN);
    assert_eq!(foe_of(&mut game, crab), None);
}

#[test]
fn creatures_help_remember_hunt_flee_and_lie_down_again() {
    let old = street()
        .mob(100, "bear", ("blq", 0, 4), TOUGH)
        .mob(101, "cub", ("bm", 0, 8), TOUGH)
        .mob(102, "hare", ("bh", 0, 8), TOUGH);
    let (mut game, ann) = old.play();
    game.admin(&format!("@set {ann} Level.level 25")).unwrap();
    let (bear, cub) = (summon(&mut game, 100, ann), summon(&mut game, 101, ann));
    says(&mut game, ann, "bash bear", "would not work");
    says(&mut game, ann, "kick bear", "You kick the bear.");
    until(&mut game, "the cub helps", |game| foe_of(game, cub) == Some(ann));
    until(&mut game, "the bear is up", |game| {
        game.world(|it| Ok(Posture::of(it, bear))) == Posture::Standing
    });
    teleport(&mut game, ann, 103);
    teleport(&mut game, ann, 100);
    destroy(&mut game, cub);
    game.tick_after(TURN);
    assert!(game.read(ann).contains("The bear remembers an old wrong, and attacks you!"));

    teleport(&mut game, ann, 103);
    game.world(|world| world.call(Hunt { hunter: bear, prey: ann }));
    until(&mut game, "the bear finds her", |game| foe_of(game, bear) == Some(ann));
    teleport(&mut game, ann, 101);
    until(&mut game, "it sleeps", |game| game.get(bear) == Some(Posture::Sleeping));

    teleport(&mut game, ann, 100);
    let hare = summon(&mut game, 102, ann);
    game.run(ann, "kill hare");
    game.world(|world| world.update(hare, |it: &mut Health| it.current = 1200.0));
    until(&mut game, "the hare runs", |game| place_of(game, hare) != place_of(game, ann));
}

#[test]
fn creatures_roam_and_scavenge_only_near_a_player() {
    let old = Old::default()
        .room(100, "Gate", "0", 1, &[(0, 200), (1, 101), (2, 102)])
        .room(101, "Shrine", "c", 0, &[])
        .room(102, "Pit", "b", 0, &[])
        .room(103, "Island", "0", 0, &[(0, 100)])
        .room(200, "Moor", "0", 2, &[])
        .mob(100, "tinker", ("0", 0, 8), TOUGH)
        .mob(101, "crow", ("cg", 0, 8), TOUGH)
        .object(100, "ring", 8, "0 0 0 0", 90);
    let (mut game, ann) = old.play();
    let [gate, island, moor] = [100, 103, 200].map(|it| room(&mut game, it));
    let (tinker, crow) = (summon(&mut game, 100, ann), summon(&mut game, 101, ann));
    let (castaway, ring) = (spawn(&mut game, "mob-100", island), spawn(&mut game, "obj-100", gate));
    (0..120).for_each(|_| game.tick_after(TURN));
    let places = [tinker, crow, castaway, ring].map(|it| place_of(&mut game, it).unwrap());
    assert_eq!(places, [moor, gate, island, crow]);
}

#[test]
fn a_kill_shifts_alignment_and_levels_go_on_to_thirty() {
    let (mut game, ann) = street().mob(100, "imp", ("b", -800, 8), "12 20 10 0d0+1 1d1+0").play();
    game.run(ann, "autosac");
    set_coins(&mut game, ann, 0);
    summon(&mut game, 100, ann);
    let mut told = game.run(ann, "kill imp");
    until(&mut game, "the corpse is gone", |game| {
        told += &game.read(ann);
        told.contains("You offer up")
    });
    says(&mut game, ann, "score", "You are neutral (alignment 50).");
    game.run(ann, "get coins");
    assert_eq!(coins(&mut game, ann), 78);
    // 6,012 there, where the second level cost 2,000 and here costs 100.
    assert!(told.contains("301 experience"), "{told}");
    let award = mudhost_classic_rpg_types::AwardExperience { to: ann, amount: 1 << 40 };
    game.world(|world| world.call(award));
    assert_eq!(game.get::<mudhost_classic_rpg_types::Level>(ann).unwrap().level, 30);
}

#[test]
fn special_procedures_do_what_they_did() {
    let names = "guild_guard guild cityguard janitor fido thief snake magic_user breath_fire cast_adept mayor";
    let add = |old: Old, (number, name)| {
        old.mob(number, "local", ("ab", 900, 8), TOUGH).special("MOB", number, name)
    };
    let old = (100..).zip(names.split(' ')).fold(street(), add);
    let old = old
        .mob(150, "rat", ("b", 0, 8), "1 20 10 0d0+1 1d1+0")
        .object(100, "peel", 13, "0 0 0 0", 1);
    crate::check_listed(&old.import(), "are unknown -> mob-110: mayor");
    let (mut game, ann) = old.play();
    game.admin(&format!("@set {ann} Level.level 5")).unwrap();
    let street = room(&mut game, 100);

    let guard = summon(&mut game, 100, ann);
    says(&mut game, ann, "north", "not for your kind");
    says(&mut game, ann, "east", "Barracks");
    summon(&mut game, 101, ann);
    says(&mut game, ann, "practice bash", "1 of 3");
    game.run(ann, "west");

    set_alignment(&mut game, ann, -500);
    let watch = summon(&mut game, 102, ann);
    game.run(ann, &format!("kill {guard}"));
    until(&mut game, "the watch comes", |game| foe_of(game, watch) == Some(ann));
    [guard, watch].into_iter().for_each(|it| destroy(&mut game, it));

    let (janitor, peel) = (summon(&mut game, 103, ann), spawn(&mut game, "obj-100", street));
    until(&mut game, "it is tidy", |game| place_of(game, peel) == Some(janitor));
    set_coins(&mut game, ann, 1000);
    let thief = summon(&mut game, 105, ann);
    until(&mut game, "she is robbed", |game| coins(game, ann) < 1000);
    assert_eq!(coins(&mut game, ann) + coins(&mut game, thief), 1077);
    destroy(&mut game, thief);

    game.admin(&format!("@set {ann} Health.max 100000")).unwrap();
    for (number, foe, expected) in [
        (104, Some(150), "wolfs down"),
        (106, None, "sinks its fangs into you"),
        (107, None, "chants and points at you"),
        (108, None, "breathes fire over you"),
        (109, Some(150), "chants and points at you"),
    ] {
        let local = summon(&mut game, number, ann);
        let foe = foe.map_or(local, |it| summon(&mut game, it, ann));
        game.run(ann, &format!("kill {foe}"));
        until(&mut game, expected, |game| game.read(ann).contains(expected));
        destroy(&mut game, local);
    }
}
