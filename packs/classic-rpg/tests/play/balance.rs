//! Heronsford's great fights, by a player who only types `kill` and by one who plays well.
//!
//! `FIGHTS=10 cargo test -p classic-rpg balance -- --nocapture` gives the figures in docs/stock.md.

use mudhost_classic_rpg_types::*;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::{ROUND, foe_of, pack};

/// Each with its abilities, the best first.
const CLASSES: [(&str, &[&str]); 4] = [
    ("warrior", &["berserk", "cleave", "bash"]),
    ("mage", &["firebolt"]),
    ("cleric", &["smite"]),
    ("rogue", &["weave", "blind", "envenom"]),
];

/// A fight, and the level and gear that a player is likely to bring.
struct Fight {
    /// A healer comes last.
    foes: &'static [&'static str],
    level: u32,
    gear: &'static str,
}

const FIGHTS: [Fight; 6] = [
    Fight { foes: &["rat-queen"], level: 2, gear: "leather-cap" },
    Fight { foes: &["greymuzzle"], level: 4, gear: "leather-cap jerkin short-sword" },
    Fight {
        foes: &["maud", "sawbones"],
        level: 5,
        gear: "leather-cap jerkin wolf-cloak short-sword",
    },
    Fight {
        foes: &["ember-guardian"],
        level: 6,
        gear: "leather-cap mail-shirt wolf-cloak red-sabre",
    },
    Fight {
        foes: &["frost-guardian"],
        level: 6,
        gear: "leather-cap mail-shirt wolf-cloak red-sabre",
    },
    Fight {
        foes: &["king", "cupbearer"],
        level: 7,
        gear: "iron-helm mail-shirt wolf-cloak marvels:rimefire",
    },
];

fn spawn(game: &mut Game, key: &str, at: Entity) -> Entity {
    let template =
        game.find(&if key.contains(':') { key.into() } else { format!("starter:{key}") });
    game.world(|world| world.call(Spawn { template, at }))
}

fn equip(game: &mut Game, hero: Entity, fight: &Fight) {
    game.world(|world| world.insert(hero, Level { level: fight.level, experience: 0 }));
    if fight.level > 2 {
        game.run(hero, "remove all");
    }
    for key in fight.gear.split(' ') {
        let item = spawn(game, key, hero);
        game.world(|world| world.call(Equip { item }));
    }
}

/// The share of their health that the hero has left, which is none if they lost.
fn play(game: &mut Game, hero: Entity, fight: &Fight, skills: Option<&[&str]>) -> f32 {
    let yard = game.find("p:yard");
    game.tick_after(Duration::from_secs(200));
    game.world(|world| world.link(hero, Position::default(), yard));
    let foes: Vec<_> = fight.foes.iter().map(|key| spawn(game, key, yard)).collect();
    let first = if skills.is_some() { foes[foes.len() - 1] } else { foes[0] };
    let (mut told, mut left) = (game.run(hero, &format!("kill {first}")), 1.0);
    while foe_of(game, hero).is_some() {
        let Health { current, max, .. } = game.get(hero).unwrap();
        left = current / max;
        if let Some(skills) = skills {
            let first_aid = ["mend", "rally"].iter().filter(|_| left < 0.5);
            let dodge = ["dodge"].iter().filter(|_| told.contains("A heavy blow is coming"));
            let is_wrong = |it: &&&str| **it == "firebolt" && fight.foes[0] == "ember-guardian";
            let attacks = ["frost"].iter().filter(|_| fight.foes[0] == "ember-guardian");
            for line in dodge
                .chain(first_aid)
                .chain(attacks)
                .chain(skills.iter().filter(|it| !is_wrong(it)))
            {
                game.run(hero, line);
            }
        }
        (0..2).for_each(|_| game.tick_after(ROUND / 2));
        told = game.read(hero);
    }
    game.world(|world| {
        let has_won = !world.exists(foes[0]);
        foes.into_iter()
            .filter(|&it| world.exists(it))
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|it| world.destroy(it))?;
        world.insert(hero, Level { level: fight.level, experience: 0 })?;
        Ok(if has_won { left } else { 0.0 })
    })
}

#[test]
fn the_great_fights_are_won_by_playing_well() {
    let count: usize = std::env::var("FIGHTS").map_or(1, |it| it.parse().unwrap());
    // By fight and class: the wins and the health left, with `kill` alone and then played well.
    let mut table = [[[(0, 0.0); 2]; CLASSES.len()]; FIGHTS.len()];
    for (column, (class, skills)) in CLASSES.into_iter().enumerate() {
        let mut game = Game::setup().pack("starter").build(&pack("")).seed(column as u64).start();
        let hero = game.join("Ann");
        // A player types between two rounds, and not on the stroke of one.
        game.tick_after(ROUND / 2);
        for line in ["remake", "", class, ""] {
            game.run(hero, line);
        }
        for (row, fight) in table.iter_mut().zip(&FIGHTS) {
            equip(&mut game, hero, fight);
            for (cell, skills) in row[column].iter_mut().zip([None, Some(skills)]) {
                for _ in 0..count {
                    let left = play(&mut game, hero, fight, skills);
                    *cell = (cell.0 + usize::from(left > 0.0), cell.1 + left / count as f32);
                    game.forget_events();
                }
            }
        }
    }
    for (row, fight) in table.iter().zip(&FIGHTS) {
        let cell = |(wins, left): (usize, f32)| {
            format!("{}% ({:.0}% left)", wins * 100 / count, left * 100.0)
        };
        let cells = row.map(|[plain, well]| format!("{} / {}", cell(plain), cell(well)));
        println!("| {} | {} |", fight.foes[0], cells.join(" | "));
    }
    let won = |rows: &[[[(usize, f32); 2]; 4]], way: usize| {
        rows.iter().flatten().map(|it| it[way].0).sum::<usize>() * 100 / (rows.len() * 4 * count)
    };
    let (queen, later) = table.split_at(1);
    let left = |way: usize| queen[0].iter().map(|it| it[way].1).sum::<f32>() / 4.0;
    assert!(won(queen, 0) >= 75 && won(queen, 1) == 100);
    assert!(left(0) < 0.6 && left(1) > 0.8);
    assert!(won(later, 0) <= 45 && won(later, 1) >= 80);
}
