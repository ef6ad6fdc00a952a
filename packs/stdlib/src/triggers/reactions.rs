//! Creatures noticing who comes, goes and speaks.

use mudhost_pack_api::{EventType, prelude::*};
use mudhost_stdlib_types::{Heard, Npc, Position, Room, SawEnter, SawLeave, Unseen};

use crate::{bodies::postures::is_asleep, items::examining::is_creature, places::sight};

/// How many reactions may be set off one by another.
const DEEPEST: usize = 3;

/// The creatures that are in the middle of a reaction. It is empty between transactions.
#[derive(Resource, Default, Serialize, Deserialize)]
#[data(incidental, yields)]
struct Reacting {
    creatures: Vec<Entity>,
}

pub fn register(pack: &mut Pack) {
    pack.event::<SawEnter>();
    pack.event::<SawLeave>();
    pack.event::<Heard>();
    pack.resource::<Reacting>();
}

pub fn to_arrival(
    world: &mut World,
    room: Entity,
    entity: Entity,
    from: Option<Entity>,
) -> Outcome {
    let from = from.filter(|&it| world.has::<Room>(it));
    react(world, room, entity, |world, watcher| {
        (world.target::<Position>(entity) == Some(room)
            && sight::can_see(world, watcher)
            && sight::notices_moving(world, watcher, entity))
        .then_some(SawEnter { watcher, entity, from })
    })
}

pub fn to_departure(
    world: &mut World,
    room: Entity,
    entity: Entity,
    to: Option<Entity>,
) -> Outcome {
    let to = to.filter(|&it| world.has::<Room>(it));
    react(world, room, entity, |world, watcher| {
        // The only light may have gone with them.
        let is_lit = sight::gives_light(world, entity) || sight::can_see(world, watcher);
        (is_lit && sight::notices_moving(world, watcher, entity)).then_some(SawLeave {
            watcher,
            entity,
            to,
        })
    })
}

/// Creatures do not hear each other, or two could keep each other talking for ever.
pub fn to_speech(world: &mut World, room: Entity, speaker: Entity, words: &str) -> Outcome {
    if !world.has::<Account>(speaker) {
        return Ok(());
    }
    react(world, room, speaker, |world, listener| {
        (world.target::<Position>(speaker) == Some(room)).then(|| Heard {
            listener,
            speaker,
            words: words.into(),
        })
    })
}

/// `noticed` is asked for each creature in turn, as an earlier reaction may have changed the scene.
fn react<E: EventType>(
    world: &mut World,
    room: Entity,
    cause: Entity,
    noticed: impl Fn(&World, Entity) -> Option<E>,
) -> Outcome {
    if !is_creature(world, cause) || world.has::<Unseen>(cause) {
        return Ok(());
    }
    let mut creatures = world.sources::<Position>(room);
    creatures.retain(|&it| {
        it != cause && world.has::<Npc>(it) && world.handles::<E>(it) && !is_asleep(world, it)
    });
    for creature in creatures {
        let outer = world.resource::<Reacting>();
        let is_ready = outer.creatures.len() < DEEPEST
            && !outer.creatures.contains(&creature)
            && world.target::<Position>(creature) == Some(room)
            && world.exists(cause);
        if let Some(event) = is_ready.then(|| noticed(world, creature)).flatten() {
            world.set_resource(Reacting {
                creatures: [&outer.creatures[..], &[creature]].concat(),
            })?;
            world.emit(event)?;
            world.set_resource(outer)?;
        }
    }
    Ok(())
}
