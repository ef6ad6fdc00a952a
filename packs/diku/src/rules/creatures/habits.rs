//! Roaming, scavenging, helping and lying down again.

use mudhost_classic_rpg_types::{Fighting, PetOf};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Destination, ExitsFor, Following, Item, Npc, Position, Posture, SetPosture, Walk, Zone,
};

use super::{attack, grudges::Hunting};
use crate::{
    flags::{DikuCreature, Roams},
    rules::{one_in, present, tried},
};

pub fn roam(world: &mut World, creature: Entity, room: Entity) -> Outcome<bool> {
    let Some(Roams { percent }) = world.get(creature) else { return Ok(false) };
    // A place in the list of exits, so that one in a corridor moves less than one at a crossing.
    let place = (world.roll(0..=9999) as f32 / 100.0 / percent.max(0.001)) as usize;
    if place >= 12
        || world.target::<Following>(creature).is_some()
        || world.has::<Destination>(creature)
        || world.has::<Hunting>(creature)
        || Posture::of(world, creature) != Posture::Standing
    {
        return Ok(false);
    }
    let Some(exit) = world.call(ExitsFor { viewer: creature })?.into_iter().nth(place) else {
        return Ok(false);
    };
    let pack_of = |room| Some(world.get::<Key>(room)?.key.split_once(':')?.0.to_string());
    let is_in_range = Zone::of_room(world, exit.to) == Zone::of_room(world, room)
        || !world.has_tag(creature, "stays-in-zone") && pack_of(exit.to) == pack_of(room);
    let is_barred = ["no-wandering", "death-trap"].iter().any(|it| world.has_tag(exit.to, it));
    if !exit.open || !is_in_range || is_barred {
        return Ok(false);
    }
    tried(world, |world| world.call(Walk { entity: creature, exit: exit.name }))
}

pub fn scavenge(world: &mut World, creature: Entity, room: Entity) -> Outcome {
    if world.has_tag(creature, "scavenger") && one_in(world, 11) {
        let lying: Vec<_> = world.query::<&Item>().sources::<Position>(room).collect();
        let best = lying.into_iter().filter(|it| it.1.value > 1).max_by_key(|it| it.1.value);
        if let Some((item, _)) = best {
            tried(world, |world| world.perform(creature, &format!("get {item}")))?;
        }
    }
    Ok(())
}

/// It joins any creature that fights a character, but for a pet.
pub fn help(world: &mut World, creature: Entity) -> Outcome<bool> {
    if !world.has_tag(creature, "helper") {
        return Ok(false);
    }
    let is_wild = |&it: &Entity| world.has::<Npc>(it) && world.target::<PetOf>(it).is_none();
    let friends = present(world, creature).into_iter().filter(is_wild);
    let mut foes = friends.filter_map(|it| world.target::<Fighting>(it));
    match foes.find(|&it| world.has::<Account>(it)) {
        Some(foe) => attack(world, creature, foe, msg!(world, "creature-helps")),
        None => Ok(false),
    }
}

pub fn settle(world: &mut World, entity: Entity) -> Outcome {
    let posture = world.get::<DikuCreature>(entity).map(|it| it.posture).unwrap_or_default();
    if posture != Posture::Standing
        && Posture::of(world, entity) == Posture::Standing
        && !world.has::<Hunting>(entity)
    {
        tried(world, |world| world.call(SetPosture { entity, posture }))?;
    }
    Ok(())
}
