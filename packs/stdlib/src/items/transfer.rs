//! Moving any number of items for a command, and telling of it in few lines.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Item, Position, Room, Worn};

use super::{load::Load, money};
use crate::{
    language::{act, heaps, refuse_with},
    places::put,
};

/// How many kinds of thing get a line of their own.
const MOST_TOLD: usize = 30;

pub struct Transfer<'a> {
    pub actor: Entity,
    pub to: Entity,
    /// One of those in the message `move-cannot`.
    pub verb: &'a str,
    /// The sentence, with `{item}` for each heap. None if `allowed` tells of each item itself.
    pub deed: Option<Act>,
}

impl Transfer<'_> {
    /// `allowed` emits the event for one item. One that cannot move does not hold up the others.
    pub fn run(
        self,
        world: &mut World,
        items: &[Entity],
        allowed: impl Fn(&mut World, Entity) -> Outcome<bool>,
    ) -> Outcome {
        let mut load = (!world.has::<Room>(self.to)).then(|| Load::of(world, self.actor, self.to));
        let (mut moving, mut reasons) = (Vec::new(), Vec::<Text>::new());
        for &item in items {
            let (from, mut after) = (world.target::<Position>(item), load.clone());
            let checked = world.attempt(|world| {
                check_loose(world, self.actor, item, self.verb)?;
                after.as_mut().map_or(Ok(()), |load| load.admit(world, item))?;
                allowed(world, item)
            });
            match checked {
                Ok(true) => {
                    moving.push((item, from));
                    load = after;
                }
                // Whoever cancels says why, or has taken the item.
                Ok(false) => {}
                Err(Stop::Refusal(reason))
                    if reasons.contains(&reason) || reasons.len() == MOST_TOLD => {}
                Err(Stop::Refusal(reason)) => reasons.push(reason),
                Err(fault) => return Err(fault),
            }
        }
        // A handler may have moved or destroyed any of them.
        moving.retain(|&(item, from)| world.target::<Position>(item) == from && world.exists(item));
        let moving: Vec<_> = moving.into_iter().map(|(item, _)| item).collect();
        if moving.is_empty() && reasons.len() == 1 {
            return refuse(&reasons[0]);
        }
        self.tell(world, &moving)?;
        for item in moving {
            if world.exists(item) && !money::pocket(world, item, self.to)? {
                put(world, item, self.to)?;
            }
        }
        reasons.into_iter().for_each(|reason| world.tell(self.actor, reason));
        Ok(())
    }

    fn tell(&self, world: &mut World, items: &[Entity]) -> Outcome {
        let Some(deed) = &self.deed else { return Ok(()) };
        let mut heaps = heaps(world, items);
        let untold: usize = heaps.drain(MOST_TOLD.min(heaps.len())..).map(|heap| heap.count).sum();
        for heap in heaps {
            act(world, deed.clone().item(heap.first).count(heap.count))?;
        }
        if untold > 0 {
            world.tell(self.actor, msg!(world, "move-more", count = untold));
        }
        Ok(())
    }
}

/// Refuses what is no item, or is worn. `verb` is one of those in the message `move-cannot`.
pub fn check_loose(world: &World, actor: Entity, item: Entity, verb: &str) -> Outcome {
    if !world.has::<Item>(item) {
        return refuse_with(world, actor, msg!(world, "move-cannot", verb), item);
    }
    if world.has::<Worn>(item) {
        return refuse_with(world, actor, msg!(world, "move-worn"), item);
    }
    Ok(())
}
