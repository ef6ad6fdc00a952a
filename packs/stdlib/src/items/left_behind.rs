//! Who left a thing where it lies, so that they get it back if the place is destroyed.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Deliver, Following, Item, LeftBy, ListNames, Npc, Player, Position, Worn,
};

use super::{all_inside, escrow::deliver};
use crate::{
    places::{outwards, put, stock::is_stock},
    players::starting_room,
};

pub fn register(pack: &mut Pack) {
    pack.component::<LeftBy>();
    pack.on_link(note_who_left_it);
    pack.on(disown_copies);
    pack.on(empty_world).priority(Priority::Lowest);
}

/// The character who is, or who carries, something.
fn carrier(world: &World, thing: Entity) -> Option<Entity> {
    outwards(world, thing).find(|&it| world.has::<Account>(it))
}

/// Who left something, or else what it is in.
fn owner(world: &World, thing: Entity) -> Option<Entity> {
    let left = outwards(world, thing).filter_map(|it| world.get::<LeftBy>(it));
    left.filter_map(|it| it.character).find(|&it| world.has::<Account>(it))
}

fn note_who_left_it(world: &mut World, moved: LinkChange<Position>) -> Outcome {
    let (thing, Some(from)) = (moved.source, moved.old) else { return Ok(()) };
    if world.has::<Account>(thing) || !world.exists(thing) {
        return Ok(());
    }
    if carrier(world, thing).is_some() {
        let taken = all_inside(world, thing).into_iter().chain([thing]);
        taken.for_each(|it| _ = world.remove::<LeftBy>(it));
        return Ok(());
    }
    // What falls out of somebody's bag is still theirs.
    let through_bag = || owner(world, from).filter(|_| !world.has::<LeftBy>(thing));
    match carrier(world, from).or_else(through_bag) {
        Some(character) => world.insert(thing, LeftBy { character: Some(character) }),
        None => Ok(()),
    }
}

/// 1.0 did not note who left a thing, so any loose item in a world that can be destroyed may be a
/// player's.
pub fn mark_loose_items(world: &mut World) -> Outcome {
    for item in world.query::<()>().with::<Item>().without::<Key>().in_every_world().entities() {
        let is_loose = carrier(world, item).is_none() && !is_stock(world, item);
        if is_loose && world.world_of(item) != world.main_world() {
            world.insert(item, LeftBy { character: None })?;
        }
    }
    Ok(())
}

/// Nobody left the copy of a thing, and to return it would double the original.
fn disown_copies(world: &mut World, _: &mut Event<WorldCloned>) -> Outcome {
    for copy in world.query::<()>().with::<LeftBy>().entities() {
        world.remove::<LeftBy>(copy);
    }
    Ok(())
}

pub fn return_from_room(world: &mut World, room: Entity) -> Outcome {
    return_unless_given(world, all_inside(world, room))
}

/// A creature keeps what it was given.
pub fn return_unless_given(world: &mut World, mut things: Vec<Entity>) -> Outcome {
    things.retain(|&thing| {
        world.has::<LeftBy>(thing) && !outwards(world, thing).skip(1).any(|it| world.has::<Npc>(it))
    });
    give_back(world, things)
}

fn empty_world(world: &mut World, doomed: &mut Event<WorldDestroyed>) -> Outcome {
    let left = world.query::<()>().with::<LeftBy>().entities();
    give_back(world, left)?;
    let (doomed, main) = (doomed.world, world.main_world());
    let mut visitors = world.query::<()>().with::<Key>().entities();
    // What a data file defines would never be made again. A world from a file has its own.
    visitors.retain(|&it| !world.has::<Key>(doomed) && is_original(world, it));
    let mut creatures = world.query::<()>().with::<Npc>().entities();
    creatures.retain(|&it| leader(world, it).is_some());
    let mut unowned = world.query::<()>().with::<LeftBy>().entities();
    // What is in a bag goes with the bag.
    unowned.retain(|&it| !outwards(world, it).skip(1).any(|around| world.has::<LeftBy>(around)));
    for visitor in creatures.into_iter().chain(visitors).chain(unowned) {
        if world.world_of(visitor) == doomed && carrier(world, visitor).is_none() {
            let beside_leader = leader(world, visitor)
                .and_then(|it| world.target::<Position>(it).or(world.get::<Player>(it)?.last_room))
                .filter(|&room| world.exists(room) && world.world_of(room) != doomed);
            let start = world.within(main, |main| Ok(starting_room(main)))?;
            beside_leader.or(start).map_or(Ok(()), |room| put(world, visitor, room))?;
        }
    }
    Ok(())
}

/// A copy has its original's key, and is what that key means in the copied world.
fn is_original(world: &mut World, thing: Entity) -> bool {
    let key = world.get::<Key>(thing).map(|it| it.key).unwrap_or_default();
    world.within(world.main_world(), |main| Ok(main.find(&key))) == Ok(Some(thing))
}

fn leader(world: &World, creature: Entity) -> Option<Entity> {
    world.target::<Following>(creature).filter(|&it| world.has::<Account>(it))
}

fn give_back(world: &mut World, things: Vec<Entity>) -> Outcome {
    let mut by_owner = BTreeMap::<Entity, Vec<Entity>>::new();
    for thing in things {
        let around = world.target::<Position>(thing).and_then(|it| owner(world, it));
        // What is in its owner's own bag comes back in the bag.
        if let Some(character) = owner(world, thing).filter(|&it| Some(it) != around) {
            by_owner.entry(character).or_default().push(thing);
        }
    }
    for (character, things) in by_owner {
        let names = world.call(ListNames { things: things.clone() })?;
        world.tell(character, msg!(world, "left-behind", names));
        for thing in things {
            world.remove::<Worn>(thing);
            deliver(world, Deliver { item: thing, to: character })?;
        }
    }
    Ok(())
}
