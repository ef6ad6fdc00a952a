use mudhost_classic_rpg_types::Dying;
use mudhost_stdlib_types::{Equip, Health, Worn};

use super::*;

const FIGHTS: u32 = 30;
/// tbaMUD's usual numbers for a creature of each level.
const CREATURES: [(u32, &str); 6] = [
    (1, "1 20 9 0d0+10 1d2+0"),
    (3, "3 19 8 0d0+30 1d2+0"),
    (5, "5 19 7 1d1+50 1d2+0"),
    (10, "10 17 4 2d2+100 1d2+1"),
    (20, "20 14 -2 4d4+200 3d3+3"),
    (30, "30 10 -8 6d6+300 5d5+5"),
];
/// The warrior's level and the creature's, with the wins and the mean rounds on tbaMUD itself.
const MEASURED: [(u32, u32, u32, f32); 8] = [
    (1, 1, 30, 9.0),
    (1, 3, 26, 20.6),
    (1, 5, 6, 30.4),
    (1, 10, 0, 21.6),
    (5, 10, 9, 58.9),
    (10, 10, 30, 58.9),
    (20, 20, 30, 27.7),
    (30, 30, 2, 21.7),
];

/// Each warrior fights in a room of its own, all at once. Gives the wins and the mean rounds.
fn fight(game: &mut Game, warriors: &[Entity], level: u32, creature: u32) -> (u32, f32) {
    let mut fighting = Vec::new();
    for (number, &warrior) in (101..).zip(warriors) {
        teleport(game, warrior, number);
        let item = spawn(game, if level > 10 { "obj-103" } else { "obj-101" }, warrior);
        game.world(|world| {
            let worn = world.query::<()>().with::<Worn>().sources::<Position>(warrior).entities();
            worn.into_iter().try_for_each(|it| world.destroy(it))?;
            world.call(Equip { item })?;
            world.insert(warrior, mudhost_classic_rpg_types::Level { level, experience: 0 })?;
            world.update(warrior, |it: &mut Health| it.current = it.max)
        });
        fighting.push((warrior, summon(game, 100 + creature, warrior)));
        game.run(warrior, "kill foe");
    }
    let (mut wins, mut rounds) = (0, 0);
    while !fighting.is_empty() {
        game.forget_events();
        game.tick_after(Duration::from_secs(2));
        rounds += fighting.len();
        let dead: Vec<_> = game.events::<Dying>().into_iter().map(|it| it.victim).collect();
        fighting.retain(|&(warrior, foe)| {
            game.read(warrior);
            let has_won = game.world(|world| Ok(!world.exists(foe)));
            wins += u32::from(has_won);
            if !has_won && dead.contains(&warrior) {
                destroy(game, foe);
            }
            !has_won && !dead.contains(&warrior)
        });
    }
    (wins, rounds as f32 / FIGHTS as f32)
}

#[test]
fn fights_go_as_they_did_on_tbamud() {
    let old =
        (100..=100 + FIGHTS).fold(Old::default(), |old, it| old.room(it, "Ring", "0", 0, &[]));
    let old = CREATURES.iter().fold(old, |old, it| old.mob(100 + it.0, "foe", ("b", 0, 8), it.1));
    let old = old.object(101, "sword", 5, "0 1 6 3", 60).object(103, "sword", 5, "0 3 6 3", 60);
    let (mut game, _) = old.play();
    let name = |at: u32| {
        format!("War{}{}", char::from(b'a' + at as u8 / 6), char::from(b'a' + at as u8 % 6))
    };
    let warriors: Vec<_> = (0..FIGHTS).map(|at| game.join(&name(at))).collect();
    let here = MEASURED.map(|it| fight(&mut game, &warriors, it.0, it.1));
    println!("{here:?}");
    for (there, (wins, rounds)) in MEASURED.into_iter().zip(here) {
        let is_alike = wins.abs_diff(there.2) <= 7 && (0.75..1.25).contains(&(rounds / there.3));
        assert!(is_alike, "{there:?} there, but {wins} wins and {rounds} rounds here");
    }
}
