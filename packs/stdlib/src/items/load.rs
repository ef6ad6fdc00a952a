//! How much more a carrier or a container can take.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Container, Inventory, Item};

use super::{all_inside, in_hand, money};
use crate::{language::refuse_with, places::outwards};

/// How deep containers go inside each other.
const DEEPEST: usize = 8;

pub fn weight_inside(world: &World, holder: Entity) -> f32 {
    all_inside(world, holder)
        .into_iter()
        .filter_map(|it| world.get::<Item>(it))
        .map(|it| it.weight)
        .sum()
}

pub fn weight(world: &World, item: Entity) -> f32 {
    world.get::<Item>(item).map_or(0.0, |it| it.weight) + weight_inside(world, item)
}

fn depth_inside(world: &World, item: Entity) -> usize {
    let innermost = all_inside(world, item).pop();
    innermost.map_or(0, |it| outwards(world, it).take_while(|&outer| outer != item).count())
}

/// It is measured once and then kept up, so that moving many things is not quadratic.
#[derive(Clone)]
pub struct Load {
    actor: Entity,
    holder: Entity,
    places: usize,
    /// The pounds that the holder, and each thing around it, can still take.
    limits: Vec<(Entity, f32)>,
}

impl Load {
    pub fn of(world: &World, actor: Entity, holder: Entity) -> Self {
        let limit = |it| match (world.get::<Container>(it), world.get::<Inventory>(it)) {
            (Some(container), _) => Some((container.capacity, container.max_weight)),
            (_, inventory) => inventory.map(|it| (it.capacity, it.max_weight)),
        };
        let capacity = limit(holder).map_or(0, |it| it.0 as usize);
        let limits = (outwards(world, holder))
            .filter_map(|it| Some((it, limit(it)?.1 - weight_inside(world, it))))
            .collect();
        Self {
            actor,
            holder,
            places: capacity.saturating_sub(in_hand(world, holder).len()),
            limits,
        }
    }

    /// Counts an item in, or refuses with the reason.
    pub fn admit(&mut self, world: &World, item: Entity) -> Outcome {
        let (actor, holder) = (self.actor, self.holder);
        let is_container = world.has::<Container>(holder);
        if money::is_heap(world, item) && !is_container {
            return Ok(());
        }
        if outwards(world, holder).any(|outer| outer == item) {
            let why = match holder == item {
                true => msg!(world, "put-in-itself"),
                false => msg!(world, "put-in-contents"),
            };
            return refuse_with(world, actor, why, item);
        }
        if self.places == 0 {
            let why = if is_container {
                msg!(world, "container-full")
            } else {
                msg!(world, "hands-full")
            };
            return refuse_with(world, actor, why, holder);
        }
        let around = outwards(world, holder).filter(|&it| world.has::<Container>(it)).count();
        if is_container && around + depth_inside(world, item) > DEEPEST {
            return refuse(msg!(world, "container-deep", most = DEEPEST));
        }
        let (weight, within): (_, Vec<_>) =
            (weight(world, item), outwards(world, item).skip(1).collect());
        let gains = |limit: &&mut (Entity, f32)| weight > 0.0 && !within.contains(&limit.0);
        if let Some(&mut (full, _)) = self.limits.iter_mut().filter(gains).find(|it| weight > it.1)
        {
            let why = match full {
                _ if world.has::<Container>(full) => msg!(world, "container-heavy"),
                _ => msg!(world, "hands-heavy"),
            };
            return refuse_with(world, actor, why, full);
        }
        self.limits.iter_mut().filter(gains).for_each(|limit| limit.1 -= weight);
        self.places -= 1;
        Ok(())
    }
}
