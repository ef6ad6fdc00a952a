//! Going anywhere, and sending things there.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Player, Position, Room};

use crate::{
    language::name,
    needed,
    places::{outwards, put, room_around, zones::check_open},
};

pub fn register(pack: &mut Pack) {
    pack.command("@goto", goto)
        .role(Role::Builder)
        .usage("@goto WHERE")
        .help("Takes you to a room, by its key, or to wherever somebody or something is.");
    pack.command("@teleport", teleport)
        .role(Role::Builder)
        .usage("@teleport WHAT [to WHERE]")
        .help(
            "Sends things to a room, or brings them here. A character who is offline wakes there.",
        );
}

/// For a character who is out of play, the room that it will return to.
fn room_named(world: &mut World, actor: Entity, typed: &str) -> Outcome<Entity> {
    let thing = world.named_one(actor, typed)?;
    let outermost = outwards(world, thing).last().unwrap_or(thing);
    let last_room = world.get::<Player>(outermost).and_then(|it| it.last_room);
    let room = room_around(world, thing).ok().or(last_room);
    room.filter(|&room| world.has::<Room>(room) && !world.has::<Template>(room))
        .or_refuse("That is not a room, nor in one.")
}

fn goto(world: &mut World, call: &Call) -> Outcome {
    world.get::<InPlay>(call.actor).or_refuse("Only a character can go anywhere.")?;
    match room_named(world, call.actor, needed(call, "Go where? Give a key, or a name.")?)? {
        room if world.target::<Position>(call.actor) == Some(room) => refuse("You are there."),
        room => check_open(world, call.actor, room).and_then(|()| put(world, call.actor, room)),
    }
}

fn teleport(world: &mut World, call: &Call) -> Outcome {
    let typed = needed(call, "Teleport what?")?;
    let (what, place) =
        typed.rsplit_once(" to ").or(typed.split_once(' ')).unwrap_or((typed, "here"));
    let (things, room) = (world.named(call.actor, what)?, room_named(world, call.actor, place)?);
    for &thing in &things {
        if thing != call.actor {
            world.check_may_change(call.actor, thing)?;
            world.check_may_change(call.actor, room)?;
        }
        check_open(world, thing, room)?;
        if world.has::<Template>(thing) || world.has::<Room>(thing) {
            return refuse("Rooms and templates are not anywhere.");
        } else if world.has::<Player>(thing) && !world.has::<InPlay>(thing) {
            world.update(thing, |player: &mut Player| player.last_room = Some(room))?;
        } else {
            put(world, thing, room)?;
        }
    }
    world.tell(call.actor, format!("Sent to {}.", name(world, room)));
    Ok(())
}
