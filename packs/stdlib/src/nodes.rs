//! The small nodes for execution trees. The rest are beside what they work on.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Carries, Health, Position, SoundMade, Spawn, Teleport, TellRoom};

use crate::{
    holds,
    items::belongings,
    places::{self, outwards, put, room_around},
};

/// Succeeds if somebody is in a fight, which is to have the tag `fighting`.
#[derive(Node, Serialize, Deserialize)]
#[data(reads_only)]
struct InCombat {
    /// Who to ask about.
    entity: Entity,
}

/// Runs a line as if something had typed it. Fails if that is refused.
#[derive(Node, Serialize, Deserialize)]
struct Perform {
    /// Who does it.
    actor: Entity,
    /// The command.
    line: String,
}

/// Lists everything that has health in the same room as something, but for that itself.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, reads_only)]
struct Bystanders {
    /// Whose room.
    entity: Entity,
}

/// Picks one of the bystanders by luck. Fails if there is none.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, reads_only)]
struct ChooseTarget {
    /// Who chooses.
    entity: Entity,
}

/// Makes a sound in the room that something is in, and emits `SoundMade`.
#[derive(Node, Serialize, Deserialize)]
#[data(name = "Sound", safe)]
struct MakeSound {
    /// The room, or anything in it.
    #[data(builders(near))]
    at: Entity,
    /// A file in the `assets/` of the tree's pack, such as `chime.wav`.
    #[data(asset)]
    name: String,
    /// What players read.
    #[data(default)]
    text: Text,
}

pub fn register(pack: &mut Pack) {
    pack.event::<SoundMade>();
    pack.function(|world, InCombat { entity }| holds(world.has_tag(entity, "fighting")));
    pack.function(|world, Carries { entity, item, count }| {
        let held = belongings(world, entity, item);
        holds(held.len() >= count as usize).map(|()| held[0])
    });
    pack.function(perform);
    pack.function(|world, Bystanders { entity }| bystanders(world, entity));
    pack.function(choose_target);
    pack.function(teleport);
    pack.function(|world, Spawn { template, at }| {
        let entity = world.spawn_from(template)?;
        teleport(world, Teleport { entity, to: at }).map(|()| entity)
    });
    pack.function(tell_room);
    pack.function(make_sound);
}

fn make_sound(world: &mut World, MakeSound { at, name, text }: MakeSound) -> Outcome {
    let room = room_around(world, at)?;
    if !text.is_empty() {
        places::tell_room(world, room, None, text);
    }
    for listener in places::sight::awake_in(world, room) {
        world.signal(listener, Sound::new(&name));
    }
    world.emit(SoundMade { room, name }).map(drop)
}

fn perform(world: &mut World, Perform { actor, line }: Perform) -> Outcome {
    // Whoever writes a tree must not borrow the role of whoever sets it off.
    if line.trim_start().starts_with('@') {
        return fault("a tree cannot perform an @ command");
    }
    holds(world.exists(actor))?;
    world.perform(actor, &line)
}

fn bystanders(world: &World, entity: Entity) -> Outcome<Vec<Entity>> {
    let mut present = world.sources::<Position>(room_around(world, entity)?);
    present.retain(|&other| other != entity && world.has::<Health>(other));
    Ok(present)
}

fn choose_target(world: &mut World, ChooseTarget { entity }: ChooseTarget) -> Outcome<Entity> {
    let others = bystanders(world, entity)?;
    holds(!others.is_empty())?;
    Ok(others[world.roll(0..=others.len() as i64 - 1) as usize])
}

fn teleport(world: &mut World, Teleport { entity, to }: Teleport) -> Outcome {
    holds(world.exists(entity) && world.exists(to) && outwards(world, to).all(|it| it != entity))?;
    places::zones::check_open(world, entity, to)?;
    put(world, entity, to)
}

fn tell_room(world: &mut World, TellRoom { at, text, except }: TellRoom) -> Outcome {
    let room = room_around(world, at)?;
    places::tell_room(world, room, except, text);
    Ok(())
}
