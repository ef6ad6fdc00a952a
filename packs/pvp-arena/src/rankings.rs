//! Elo ratings, in a collection of documents.

use mudhost_pack_api::prelude::*;

use crate::{ArenaRules, name, rules};

const SHOWN: usize = 10;

/// Under the character's UUID, which outlasts a change of name.
#[derive(Document, Serialize, Deserialize)]
pub struct Ranking {
    pub rating: i32,
    wins: u32,
    losses: u32,
    draws: u32,
}

pub fn register(pack: &mut Pack) {
    pack.document::<Ranking>();
}

fn key(world: &World, player: Entity) -> String {
    world.uuid(player).unwrap_or_default().to_string()
}

pub fn of(world: &World, rules: &ArenaRules, player: Entity) -> Ranking {
    let new = Ranking { rating: rules.starting_rating, wins: 0, losses: 0, draws: 0 };
    world.document(&key(world, player)).unwrap_or(new)
}

/// Gives each player's new rating and its change. What one gains the other loses.
pub fn record(
    world: &mut World,
    pair: [Entity; 2],
    winner: Option<Entity>,
) -> Outcome<[(i32, i32); 2]> {
    let rules = rules(world)?;
    let [first, second] = pair.map(|player| of(world, &rules, player));
    let expected = 1.0 / (1.0 + 10f64.powf(f64::from(second.rating - first.rating) / 400.0));
    let score = winner.map_or(0.5, |winner| f64::from(u8::from(winner == pair[0])));
    let points = (rules.most_points * (score - expected)).round() as i32;
    let results = [(first.rating + points, points), (second.rating - points, -points)];
    for ((player, mut ranking), (rating, _)) in pair.into_iter().zip([first, second]).zip(results) {
        match winner {
            Some(winner) if winner == player => ranking.wins += 1,
            Some(_) => ranking.losses += 1,
            None => ranking.draws += 1,
        }
        world.set_document(&key(world, player), Ranking { rating, ..ranking })?;
    }
    Ok(results)
}

pub fn show(world: &mut World, viewer: Entity) -> Outcome {
    let entry =
        |key: String| Some((world.find_uuid(key.parse().ok()?)?, world.document::<Ranking>(&key)?));
    let mut all: Vec<_> =
        world.document_keys::<Ranking>("").into_iter().filter_map(entry).collect();
    all.sort_by_key(|(player, ranking)| (-ranking.rating, *player));
    let shown = (1..).zip(all).filter(|(place, (player, _))| *place <= SHOWN || *player == viewer);
    let lines: Vec<_> = shown
        .map(|(place, (player, Ranking { rating, wins, losses, draws }))| {
            let name = name(world, player);
            msg!(world, "ranking", place, name, rating, wins, losses, draws).to_string()
        })
        .collect();
    world.tell(
        viewer,
        if lines.is_empty() { msg!(world, "rankings-empty") } else { lines.join("\n").into() },
    );
    Ok(())
}
