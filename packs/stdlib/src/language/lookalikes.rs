//! A player cannot tell things of one name apart, so a name means whichever of them will do.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Lookalikes, Position};

use super::{Quantity, name, vocabulary, within_reach};

/// So that a refusal costs little in a heap of thousands.
const MOST_TRIED: usize = 100;

pub fn register(pack: &mut Pack) {
    pack.function(|world, Lookalikes { actor, words, thing }| {
        Ok(lookalikes(world, actor, &words, thing))
    });
}

fn lookalikes(world: &World, actor: Entity, typed: &str, thing: Entity) -> Vec<Entity> {
    let is_any = vocabulary(world).parse(typed).quantity == Quantity::First;
    if !is_any || typed.starts_with('#') {
        return vec![];
    }
    let (place, called) = (world.target::<Position>(thing), name(world, thing));
    let is_alike = |&it: &Entity| {
        it != thing && world.target::<Position>(it) == place && name(world, it) == called
    };
    within_reach(world, actor).into_iter().filter(is_alike).take(MOST_TRIED).collect()
}

/// Does something with the thing that was found, or if that is refused, with the first of its
/// lookalikes for which it is not. If all are refused, the thing itself says why.
pub fn with_any_alike(
    world: &mut World,
    actor: Entity,
    (typed, thing): (&str, Entity),
    work: impl Fn(&mut World, Entity) -> Outcome,
) -> Outcome {
    let first = world.attempt(|world| work(world, thing));
    if let Err(Stop::Refusal(_)) = first {
        for other in lookalikes(world, actor, typed, thing) {
            match world.attempt(|world| work(world, other)) {
                Err(Stop::Refusal(_)) => {}
                done => return done,
            }
        }
    }
    first
}
