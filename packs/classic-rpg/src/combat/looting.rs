//! The preferences `autoloot`, `autogold` and `autosplit`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ItemPickedUp, Position, Preference, Purse};

use super::death::Corpse;
use crate::characters::{groups::companions, sharing::SplitLoot};

pub fn register(pack: &mut Pack) {
    pack.on(split_what_is_taken).priority(Priority::Lowest).reads_only();
}

/// Each victor in turn takes what they have asked for. What is left is pointed out.
pub fn offer(world: &mut World, corpse: Entity, victors: &[Entity]) -> Outcome {
    for &victor in victors {
        let inside = world.sources::<Position>(corpse);
        let wanted = if Preference::is_on(world, victor, "autoloot") {
            inside.first().map(|_| "all".into())
        } else {
            let coins = inside.into_iter().find(|&it| world.has::<Purse>(it));
            coins.filter(|_| Preference::is_on(world, victor, "autogold")).map(|it| it.to_string())
        };
        let Some(wanted) = wanted else { continue };
        match world.perform(victor, &format!("get {wanted} from {corpse}")) {
            Err(Stop::Refusal(reason)) => world.tell(victor, reason),
            other => other?,
        }
    }
    if !world.sources::<Position>(corpse).is_empty() {
        victors.iter().for_each(|&it| world.tell(it, msg!(world, "loot-hint")));
    }
    Ok(())
}

fn split_what_is_taken(world: &mut World, taking: &mut Event<ItemPickedUp>) -> Outcome {
    let player = taking.actor;
    if let Some(Purse { coins }) = world.get(taking.item)
        && let Some(Corpse { owner: None }) =
            world.target::<Position>(taking.item).and_then(|it| world.get(it))
        && !companions(world, player).is_empty()
        && Preference::is_on(world, player, "autosplit")
    {
        world.after(Duration::ZERO, SplitLoot { player, coins })?;
    }
    Ok(())
}
