//! Harrow, of lost causes: rewards hard kills, strengthens the wounded, and forbids flight.

use mudhost_classic_rpg_types::{Fleeing, Killed, Level};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{DamageDealt, Health};

use crate::faith::{reward, terms};

#[derive(Component, Serialize, Deserialize)]
struct Harrow {
    favor_per_kill: u32,
    /// What damage is multiplied by, below half health.
    #[data(min = 0)]
    fury: f32,
    /// The share of health below which a follower may flee.
    #[data(min = 0, max = 1)]
    last_stand: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Harrow>();
    pack.on(reward_hard_kills).reads_only();
    pack.on(strengthen_the_wounded).priority(Priority::High);
    pack.on(forbid_flight).reads_only();
}

fn health_left(world: &World, follower: Entity) -> f32 {
    world.get::<Health>(follower).map_or(1.0, |health| health.current / health.max)
}

fn reward_hard_kills(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    let level = |entity| world.get::<Level>(entity).unwrap_or_default().level;
    match terms::<Harrow>(world, killed.player) {
        Some(harrow) if level(killed.victim) >= level(killed.player) => {
            reward(world, killed.player, harrow.favor_per_kill, msg!(world, "harrow-approves"))
        }
        _ => Ok(()),
    }
}

fn strengthen_the_wounded(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    if let Some(source) = hit.source.filter(|&it| it != hit.target && health_left(world, it) < 0.5)
        && let Some(harrow) = terms::<Harrow>(world, source)
    {
        hit.amount *= harrow.fury;
    }
    Ok(())
}

fn forbid_flight(world: &mut World, fleeing: &mut Event<Fleeing>) -> Outcome {
    match terms::<Harrow>(world, fleeing.entity) {
        Some(harrow) if health_left(world, fleeing.entity) > harrow.last_stand => {
            refuse(msg!(world, "harrow-forbids"))
        }
        _ => Ok(()),
    }
}
