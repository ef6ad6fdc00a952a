//! `track`: the first step towards the nearest creature of some name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ExitsFor, ExitsOf, Find, Phrase, Position, Scope, Zone};

use super::{attempt, check_at_peace};
use crate::{
    combat::{is_creature, notices},
    marks::is_death_trap,
};

/// How many of the nearest rooms are searched.
const MOST_ROOMS: usize = 300;

pub fn register(pack: &mut Pack) {
    pack.typed_command("track <name>", track).yields();
}

/// The nearest first, each with the exit that starts the way to it. The tracker's own room has none.
fn rooms_near(
    world: &mut World,
    tracker: Entity,
    here: Entity,
) -> Outcome<Vec<(Entity, Option<String>)>> {
    let first_steps = world.call(ExitsFor { viewer: tracker })?;
    let mut waiting: VecDeque<_> = first_steps.into_iter().map(|it| (it.to, it.name)).collect();
    let (mut rooms, mut seen) = (vec![(here, None)], BTreeSet::from([here]));
    while let Some((room, first)) = waiting.pop_front().filter(|_| rooms.len() < MOST_ROOMS) {
        if seen.insert(room)
            && Zone::admits(world, room, tracker)
            && !world.has_tag(room, "no-track")
            && !is_death_trap(world, room)
        {
            let onward = world.call(ExitsOf { room })?.into_iter().filter(|it| !it.hidden);
            waiting.extend(onward.map(|it| (it.to, first.clone())));
            rooms.push((room, Some(first)));
        }
    }
    Ok(rooms)
}

fn track(world: &mut World, tracker: Entity, typed: String) -> Outcome {
    check_at_peace(world, tracker)?;
    let here = world.target::<Position>(tracker).or_refuse(msg!(world, "track-none"))?;
    if !attempt(world, tracker, "knack-track", 0.0)? {
        world.tell(tracker, msg!(world, "track-fail"));
        return Ok(());
    }
    let (mut nearest, mut ways) = (Vec::new(), BTreeMap::new());
    for (room, way) in rooms_near(world, tracker, here)? {
        for it in world.sources::<Position>(room) {
            if it != tracker && is_creature(world, it) && notices(world, tracker, it) {
                nearest.push(it);
                ways.insert(it, way.clone());
            }
        }
    }
    // A refusal would give the search away for nothing, with no wait before the next.
    let query = Find::new(tracker, &typed).within(Scope::Among(nearest)).one();
    let Some(quarry) = world.call(query).ok().map(|it| it[0]) else {
        world.tell(tracker, msg!(world, "track-none"));
        return Ok(());
    };
    let way = ways.remove(&quarry).flatten();
    let news = if way.is_some() { msg!(world, "track-way") } else { msg!(world, "track-here") };
    let way = way.map(|key| {
        world.translate(&format!("stdlib:direction-{key}"), &[]).map_or(key, Into::into)
    });
    let news = Act::new(tracker, news).target(quarry).words(way.unwrap_or_default());
    let news = world.call(Phrase { act: news })?;
    world.tell(tracker, news);
    Ok(())
}
