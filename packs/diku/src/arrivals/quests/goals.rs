//! What counts towards a quest.

use mudhost_classic_rpg_types::{AdvanceQuest, Killed};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ItemGiven, Npc, Position, RoomEnter};

use super::{Goal, OnQuest, STAGE, current};

pub fn register(pack: &mut Pack) {
    pack.on(find_by_entering).priority(Priority::Lowest);
    pack.on(count_kill);
    pack.on(accept_gift).priority(Priority::Lowest);
    pack.on_link(find_by_getting);
}

fn advance(world: &mut World, player: Entity, quest: Entity, count: usize) -> Outcome {
    if count == 0 {
        return Ok(());
    }
    world.call(AdvanceQuest { player, quest, stage: STAGE.into(), count: count as u32 })
}

fn is(world: &World, entity: Entity, target: Option<Entity>) -> bool {
    target.is_some_and(|it| it == entity || world.is_a(entity, it))
}

fn creatures(world: &World, room: Entity) -> Vec<Entity> {
    world.query::<()>().with::<Npc>().sources::<Position>(room).entities()
}

fn find_by_entering(world: &mut World, entered: &mut Event<RoomEnter>) -> Outcome {
    let Some((entity, quest)) = current(world, entered.entity) else { return Ok(()) };
    let count = match quest.goal {
        Goal::FindRoom => is(world, entered.room, quest.target).into(),
        Goal::FindCreature => creatures(world, entered.room)
            .into_iter()
            .filter(|&it| is(world, it, quest.target))
            .count(),
        _ => 0,
    };
    advance(world, entered.entity, entity, count)
}

fn find_by_getting(world: &mut World, moved: LinkChange<Position>) -> Outcome {
    let Some(player) = moved.new.filter(|&it| moved.old != moved.new && world.has::<OnQuest>(it))
    else {
        return Ok(());
    };
    let Some((entity, quest)) = current(world, player) else { return Ok(()) };
    // What an imported character brings with it was counted in the old game.
    let is_found = quest.goal == Goal::FindObject
        && is(world, moved.source, quest.target)
        && world.target::<Position>(player).is_some();
    advance(world, player, entity, is_found.into())
}

fn count_kill(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    let found = current(world, killed.player).zip(world.target::<Position>(killed.player));
    let Some(((entity, quest), room)) = found else { return Ok(()) };
    let mut left = creatures(world, room);
    left.retain(|&it| it != killed.victim);
    let is_target = |&it: &Entity| is(world, it, quest.target);
    let counts = match quest.goal {
        Goal::Kill => is_target(&killed.victim),
        Goal::Save => {
            left.iter().any(is_target)
                && left.iter().all(|it| is_target(it) || world.has_tag(*it, "charmed"))
        }
        Goal::ClearRoom => is_target(&room) && left.is_empty(),
        _ => false,
    };
    advance(world, killed.player, entity, counts.into())
}

/// It comes last, so that a trigger or a curse can still stop the gift.
fn accept_gift(world: &mut World, given: &mut Event<ItemGiven>) -> Outcome {
    let ItemGiven { actor: player, item, receiver } = **given;
    let Some((entity, quest)) = current(world, player) else { return Ok(()) };
    if quest.goal != Goal::ReturnObject
        || !is(world, item, quest.target)
        || !is(world, receiver, quest.receiver)
    {
        return Ok(());
    }
    given.cancel();
    world.call(Act::new(player, msg!(world, "quest-handed-in")).target(receiver).item(item))?;
    world.destroy(item)?;
    advance(world, player, entity, 1)
}
