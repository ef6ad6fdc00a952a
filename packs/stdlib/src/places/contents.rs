//! Nodes that ask what lies in a place.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Position, Unseen};

use crate::holds;

/// Lists what is directly in a room, in or on a thing, or in somebody's hands.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, yields, reads_only)]
struct Contents {
    /// Where to look.
    place: Entity,
    /// Only this thing, or the instances of this template or kind.
    what: Option<Entity>,
}

/// Succeeds if something is directly in a room, in or on a thing, or in somebody's hands, and gives
/// the first such.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, yields, reads_only)]
struct FindIn {
    /// Where to look.
    place: Entity,
    /// The thing itself, or its template or kind.
    what: Entity,
    /// How many are needed.
    #[data(default = 1, min = 1)]
    count: u32,
}

pub fn register(pack: &mut Pack) {
    pack.function(|world, Contents { place, what }| Ok(contents(world, place, what)));
    pack.function(|world, FindIn { place, what, count }| {
        let found = contents(world, place, Some(what));
        holds(found.len() >= count as usize).map(|()| found[0])
    });
}

/// Invisible staff are left out, so that no tree gives them away.
pub fn contents(world: &World, place: Entity, what: Option<Entity>) -> Vec<Entity> {
    let mut inside = world.sources::<Position>(place);
    inside.retain(|&it| {
        what.is_none_or(|what| it == what || world.is_a(it, what)) && !world.has::<Unseen>(it)
    });
    inside
}
