//! The numbers by which clients' maps know rooms. A room keeps its own, and no other room gets it.
//!
//! A room has its entity's number, unless an earlier entity had that. Then it draws one by its handle.
//! A counter would be simpler, but `@undo` would wind it back.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{MapNumber, Room};

/// Above every entity's number. Those that are drawn stay below twice this, which Mudlet needs.
const FIRST_DRAWN: u32 = 1 << 30;

/// By number, the handle of the room that has it or had it. As an `Entity`, it would keep that room
/// from being removed.
#[derive(Document, Serialize, Deserialize)]
#[data(incidental, yields)]
struct RoomNumberClaim(String);

/// Set once the rooms that 1.0 numbered have claimed their numbers.
#[derive(Resource, Default, Serialize, Deserialize)]
#[data(yields)]
struct RoomNumbersKept(bool);

pub fn register(pack: &mut Pack) {
    pack.document::<RoomNumberClaim>();
    pack.resource::<RoomNumbersKept>();
    pack.function(|world, MapNumber { room }| Ok(number_of(world, room)));
    pack.on_change(claim_for_new_room);
}

pub fn number_of(world: &World, room: Entity) -> u32 {
    if !room.has_reused_number() {
        return room.number();
    }
    let handle = room.to_string();
    if owner(world, room.number()).as_ref() == Some(&handle) {
        return room.number();
    }
    let mut number = draw(&handle);
    while owner(world, number).is_some_and(|owner| owner != handle) {
        number = FIRST_DRAWN + (number + 1) % FIRST_DRAWN;
    }
    number
}

fn owner(world: &World, number: u32) -> Option<String> {
    world.document::<RoomNumberClaim>(&number.to_string()).map(|it| it.0)
}

/// FNV-1a. It must never change, as players' maps hold its results.
fn draw(handle: &str) -> u32 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = handle.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
    FIRST_DRAWN + (hash ^ hash >> 32) as u32 % FIRST_DRAWN
}

fn claim(world: &mut World, room: Entity, number: u32) -> Outcome {
    world.set_document(&number.to_string(), RoomNumberClaim(room.to_string()))
}

/// Rooms without a key come and go without end, as in copies of a world, so they leave no record.
fn claim_for_new_room(world: &mut World, change: Change<Room>) -> Outcome {
    let room = change.entity;
    if change.old.is_none() && room.has_reused_number() && world.has::<Key>(room) {
        claim(world, room, number_of(world, room))?;
    }
    Ok(())
}

/// 1.0 gave every room its entity's number, which is in players' maps by now.
pub fn keep_old_numbers(world: &mut World) -> Outcome {
    if world.resource::<RoomNumbersKept>().0 {
        return Ok(());
    }
    let rooms = world.query::<&Room>().in_every_world().entities();
    for room in rooms.into_iter().filter(|it| it.has_reused_number()) {
        if owner(world, number_of(world, room)).is_none() {
            claim(world, room, room.number())?;
        }
    }
    world.set_resource(RoomNumbersKept(true))
}
