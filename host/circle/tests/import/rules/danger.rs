use mudhost_classic_rpg_types::Dying;
use mudhost_stdlib_types::{Equip, Health, Worn};

use super::*;

/// tbaMUD's usual numbers for a creature of each level.
const CREATURES: [(u32, &str); 6] = [
    (1, "1 20 9 0d0+10 1d2+0"),
    (3, "3 19 8 0d0+30 1d2+0"),
    (5, "5 19 7 1d1+50 1d2+0"),
    (10, "10 17 4 2d2+100 1d2+1"),
    (20, "20 14 -2 4d4+200 3d3+3"),
    (30, "30 10 -8 6d6+300 5d5+5"),
];
/// The warrior's level, whether it wears plate, and the creature's level. Then the wins in 30 fights
/// on tbaMUD itself, and the mean rounds.
const MEASURED: [((u32, bool, u32), u32, f32); 9] = [
    ((1, false, 1), 30, 8.3),
    ((1, false, 3), 26, 24.7),
    ((1, false, 5), 14, 31.5),
    ((1, false, 10), 0, 21.2),
    ((5, false, 10), 11, 59.2),
    ((10, false, 10), 30, 54.3),
    ((20, false, 20), 29, 26.0),
    ((30, false, 30), 2, 21.8),
    ((30, true, 30), 10, 42.1),
];

/// Each warrior fights in a room of its own, all at once. Gives the wins and the mean rounds.
fn fight(
    game: &mut Game,
    warriors: &[Entity],
    (level, has_plate, creature): (u32, bool, u32),
) -> (u32, f32) {
    let mut fighting = Vec::new();
    for (number, &warrior) in (101..).zip(warriors) {
        teleport(game, warrior, number);
        let item = spawn(game, if level > 10 { "obj-103" } else { "obj-101" }, warrior);
        let plate = has_plate.then(|| spawn(game, "obj-104", warrior));
        game.world(|world| {
            let worn = world.query::<()>().with::<Worn>().sources::<Position>(warrior).entities();
            worn.into_iter().try_for_each(|it| world.destroy(it))?;
            plate.into_iter().chain([item]).try_for_each(|item| world.call(Equip { item }))?;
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
    (wins, rounds as f32 / warriors.len() as f32)
}

/// Fights each of some rows of `MEASURED` so many times.
fn compare(rows: &[usize], fights: u32) {
    let old =
        (100..=100 + fights).fold(Old::default(), |old, it| old.room(it, "Ring", "0", 0, &[]));
    let old = CREATURES.iter().fold(old, |old, it| old.mob(100 + it.0, "foe", ("b", 0, 8), it.1));
    let old = old.object(101, "sword", 5, "0 1 6 3", 60).object(103, "sword", 5, "0 3 6 3", 60);
    let (mut game, _) = old.object(104, "plate", 9, "30 0 0 0", 60).play();
    let letter = |at: u32| char::from(b'a' + at as u8);
    let name = |at| format!("War{}{}", letter(at / 6), letter(at % 6));
    let warriors: Vec<_> = (0..fights).map(|at| game.join(&name(at))).collect();
    let mut are_alike = true;
    for (who, old_wins, old_rounds) in rows.iter().map(|&it| MEASURED[it]) {
        let (wins, rounds) = fight(&mut game, &warriors, who);
        println!(
            "{who:?}: {old_wins}/30 in {old_rounds} there, {wins}/{fights} in {rounds:.1} here"
        );
        are_alike &= (wins * 30 / fights).abs_diff(old_wins) <= 8 + 40 / fights
            && (0.65..1.4).contains(&(rounds / old_rounds));
    }
    assert!(are_alike);
}

#[test]
fn a_city_guard_and_a_champion_are_as_dangerous_as_on_tbamud() {
    compare(&[3, 6, 8], 5);
}

#[test]
#[ignore = "it takes minutes; it gives the figures of docs/diku.md"]
fn all_fights_go_as_they_did_on_tbamud() {
    compare(&Vec::from_iter(0..MEASURED.len()), 30);
}
