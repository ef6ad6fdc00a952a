//! Keeping players out of closed zones, and resetting a zone.

use std::collections::BTreeSet;

use mudhost_pack_api::{ZoneAccessChanged, ZoneReset, prelude::*};
use mudhost_stdlib_types::{LeftBy, Position, Room, Zone};

use super::{doors, exits::Vanishing, put, room_around, stock};
use crate::{
    items::{all_inside, left_behind},
    players::starting_room,
};

/// On a character for the moment in which it is put back out of a closed room. It has not been
/// there, as far as events tell.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, yields)]
pub struct TurnedAway;

pub fn register(pack: &mut Pack) {
    pack.component::<TurnedAway>();
    pack.on(clear_closed_zones);
    pack.on(reset_zone);
}

/// To those who have no role, as the room itself has none.
pub fn is_closed(world: &World, room: Entity) -> bool {
    !Zone::admits(world, room, room)
}

/// The characters who may not be in a place, of something and those inside it.
fn barred(world: &World, entity: Entity, place: Entity) -> Vec<Entity> {
    let Some(room) = room_around(world, place).ok().filter(|&it| is_closed(world, it)) else {
        return vec![];
    };
    let all = [entity].into_iter().chain(all_inside(world, entity));
    all.filter(|&it| world.has::<Account>(it) && !Zone::admits(world, room, it)).collect()
}

pub fn check_open(world: &World, entity: Entity, place: Entity) -> Outcome {
    if barred(world, entity, place).is_empty() {
        Ok(())
    } else {
        refuse(msg!(world, "zone-not-open"))
    }
}

/// For whatever moves something without asking. Says whether that thing itself was turned away.
pub fn turn_away(
    world: &mut World,
    entity: Entity,
    from: Option<Entity>,
    to: Entity,
) -> Outcome<bool> {
    let barred = barred(world, entity, to);
    for &character in &barred {
        // Somebody who is sent home from another world is not sent back there.
        let back = from.filter(|&it| {
            world.world_of(it) == world.world_of(to)
                && world.has::<Room>(it)
                && !world.has::<Vanishing>(it)
                && Zone::admits(world, it, character)
        });
        world.tell(character, msg!(world, "zone-not-open"));
        world.insert(character, TurnedAway)?;
        move_out(world, character, back)?;
        world.remove::<TurnedAway>(character);
    }
    Ok(barred.contains(&entity))
}

/// If every room is closed, it waits nowhere until one opens.
fn move_out(world: &mut World, character: Entity, to: Option<Entity>) -> Outcome {
    let start = || world.within(world.main_world(), |main| Ok(starting_room(main)));
    let to = to.map(|to| Ok(Some(to))).unwrap_or_else(start)?;
    match (to, world.target::<Position>(character)) {
        (Some(room), _) => put(world, character, room),
        (None, place) => Ok(_ = place.map(|place| world.unlink::<Position>(character, place))),
    }
}

fn clear_closed_zones(world: &mut World, _: &mut Event<ZoneAccessChanged>) -> Outcome {
    let is_shut_in = |world: &World, thing, character| {
        room_around(world, thing).is_ok_and(|room| !Zone::admits(world, room, character))
    };
    for player in world.query::<()>().with::<InPlay>().in_every_world().entities() {
        // One player's fault leaves nobody else inside.
        if is_shut_in(world, player, player) {
            world.isolate(|world| {
                world.tell(player, msg!(world, "zone-closed"));
                move_out(world, player, None)
            });
        } else if world.target::<Position>(player).is_none() {
            world.isolate(|world| move_out(world, player, None));
        }
    }
    let left = world.query::<&LeftBy>().in_every_world().iter();
    let shut_in =
        left.filter(|(thing, it)| it.character.is_some_and(|by| is_shut_in(world, *thing, by)));
    let things = shut_in.map(|(thing, _)| thing).collect();
    left_behind::return_unless_given(world, things)
}

fn reset_zone(world: &mut World, reset: &mut Event<ZoneReset>) -> Outcome {
    let mut things: BTreeSet<_> = reset.members.iter().copied().collect();
    // A room may name its zone only in its `Room`.
    for (room, Room { zone, .. }) in world.query::<&Room>() {
        if zone.is_some() && zone == reset.zone {
            let fixtures = world.sources::<Position>(room).into_iter();
            things.extend(fixtures.filter(|&it| world.has::<Key>(it)).chain([room]));
        }
    }
    // A door between two zones is in one of them, and goes back with either.
    let rooms: Vec<_> = things.iter().filter_map(|&it| world.get::<Room>(it)).collect();
    things.extend(rooms.into_iter().flat_map(|room| room.doors.into_values()));
    let mut waiting = Vec::from_iter(things);
    while let Some(thing) = waiting.pop() {
        doors::put_back(world, thing)?;
        waiting.extend(stock::refill(world, thing)?);
    }
    Ok(())
}
