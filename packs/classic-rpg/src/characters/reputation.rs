//! What factions think of a character.

use mudhost_classic_rpg_types::{Allegiance, ChangeReputation, Killed, Pricing, ReputationOf};
use mudhost_pack_api::prelude::*;

use crate::{rules::rules, telling::name};

const BEST: i32 = 100;

/// From a character to a faction.
#[derive(Relation, Serialize, Deserialize)]
struct Standing {
    points: i32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Allegiance>();
    pack.relation::<Standing>();
    pack.function(change);
    pack.function(|world, ReputationOf { player, faction }| Ok(standing(world, player, faction)));
    pack.on(resent_killing).reads_only();
    pack.on(favor_friends).priority(Priority::High);
    pack.command("reputation", list);
}

fn standing(world: &World, player: Entity, faction: Entity) -> i32 {
    world.get_link::<Standing>(player, faction).map_or(0, |it| it.points)
}

fn adjust(world: &mut World, player: Entity, faction: Entity, by: i32) -> Outcome {
    crate::holds(world.exists(player) && world.exists(faction))?;
    let points = standing(world, player, faction).saturating_add(by).clamp(-BEST, BEST);
    world.link(player, Standing { points }, faction)
}

fn change(
    world: &mut World,
    ChangeReputation { player, faction, by }: ChangeReputation,
) -> Outcome {
    world.tell(
        player,
        msg!(world, "reputation-changed", faction = name(world, faction), falls = by < 0),
    );
    adjust(world, player, faction, by)
}

fn resent_killing(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    let Some(Allegiance { faction }) = world.get(killed.victim) else { return Ok(()) };
    adjust(world, killed.player, faction, rules(world)?.reputation_per_kill)
}

fn favor_friends(world: &mut World, pricing: &mut Event<Pricing>) -> Outcome {
    if let Some(Allegiance { faction }) = world.get(pricing.shop).filter(|_| pricing.buying) {
        let favor = f64::from(standing(world, pricing.customer, faction)) / f64::from(BEST);
        pricing.price *= 1.0 - favor * rules(world)?.best_discount;
    }
    Ok(())
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let line = |faction| {
        let points = standing(world, call.actor, faction);
        let rank = match points {
            ..-50 => "hated",
            -50..-5 => "disliked",
            -5..10 => "unknown",
            10..50 => "liked",
            50.. => "honored",
        };
        msg!(world, "reputation-with", faction = name(world, faction), rank, points).to_string()
    };
    let lines: Vec<_> = world.targets::<Standing>(call.actor).into_iter().map(line).collect();
    world.tell(
        call.actor,
        if lines.is_empty() { msg!(world, "reputation-none") } else { lines.join("\n").into() },
    );
    Ok(())
}
