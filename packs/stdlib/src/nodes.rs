//! Nodes for execution trees. Those about health are in `health`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Charges, Health, Position, Room, SoundMade};

use crate::movement::put;

/// Succeeds if something is in a room that has a tag.
#[derive(Node, Serialize, Deserialize)]
struct InPlace {
    /// What to look for.
    entity: Entity,
    /// The room's tag, such as `dungeon`.
    tag: String,
}

/// Succeeds if somebody is in a fight, which is to have the tag `fighting`.
#[derive(Node, Serialize, Deserialize)]
struct InCombat {
    /// Who to ask about.
    entity: Entity,
}

/// Succeeds if somebody carries an item, and gives the first such.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity)]
struct Carries {
    /// Who to search.
    entity: Entity,
    /// The item itself, or its template or kind.
    item: Entity,
}

/// Gives the room that something is in, even if it is carried.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity)]
struct RoomOf {
    /// What to look for.
    entity: Entity,
}

/// Lists everything that has health in the same room as something, but for that itself.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>)]
struct Bystanders {
    /// Whose room.
    entity: Entity,
}

/// Picks one of the bystanders by luck. Fails if there is none.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity)]
struct ChooseTarget {
    /// Who chooses.
    entity: Entity,
}

/// Moves something into a room, or into somebody's hands.
#[derive(Node, Serialize, Deserialize)]
struct Teleport {
    /// What moves.
    entity: Entity,
    /// Where to.
    to: Entity,
}

/// Makes an instance of a template, in a room or in somebody's hands.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity)]
struct Spawn {
    /// The template.
    template: Entity,
    /// Where it appears.
    at: Entity,
}

/// Sends text to everybody in the room that something is in.
#[derive(Node, Serialize, Deserialize)]
struct TellRoom {
    /// The room, or anything in it.
    at: Entity,
    /// What to say.
    text: Text,
    /// Somebody who is not told.
    except: Option<Entity>,
}

/// Makes a sound in the room that something is in, and emits `SoundMade`.
#[derive(Node, Serialize, Deserialize)]
struct Sound {
    /// The room, or anything in it.
    at: Entity,
    /// Which sound, such as `chime`.
    name: String,
    /// What players read.
    text: Text,
}

/// Uses up one of an item's `Charges`, and gives how many are left. Fails if there is none.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = u32)]
struct UseCharge {
    /// The item.
    item: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.event::<SoundMade>();
    pack.function(|world, InPlace { entity, tag }| {
        holds(world.has_tag(room_around(world, entity)?, &tag))
    });
    pack.function(|world, InCombat { entity }| holds(world.has_tag(entity, "fighting")));
    pack.function(|world, Carries { entity, item }| {
        world
            .sources::<Position>(entity)
            .into_iter()
            .find(|&held| held == item || world.is_a(held, item))
            .map_or_else(fail, Ok)
    });
    pack.function(|world, RoomOf { entity }| room_around(world, entity));
    pack.function(|world, Bystanders { entity }| bystanders(world, entity));
    pack.function(choose_target);
    pack.function(teleport);
    pack.function(|world, Spawn { template, at }| {
        let entity = world.spawn_from(template)?;
        teleport(world, Teleport { entity, to: at }).map(|()| entity)
    });
    pack.function(tell_room);
    pack.function(|world, Sound { at, name, text }| {
        tell_room(world, TellRoom { at, text, except: None })?;
        world.emit(SoundMade { room: room_around(world, at)?, name }).map(drop)
    });
    pack.function(use_charge);
}

fn holds(condition: bool) -> Outcome {
    if condition { Ok(()) } else { fail() }
}

/// Something, and then each thing that holds it.
fn outwards(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&inner| world.target::<Position>(inner))
}

pub fn room_around(world: &World, entity: Entity) -> Outcome<Entity> {
    outwards(world, entity).find(|&place| world.has::<Room>(place)).map_or_else(fail, Ok)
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
    put(world, entity, to)
}

fn tell_room(world: &mut World, TellRoom { at, text, except }: TellRoom) -> Outcome {
    let room = room_around(world, at)?;
    crate::speech::tell_room(world, room, except.unwrap_or(room), text);
    Ok(())
}

fn use_charge(world: &mut World, UseCharge { item }: UseCharge) -> Outcome<u32> {
    let left = world.get::<Charges>(item).and_then(|charges| charges.left.checked_sub(1));
    let left = left.or_refuse("It is used up.")?;
    world.insert(item, Charges { left }).map(|()| left)
}
