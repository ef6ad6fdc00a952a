use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Position, TellOnlookers};

use crate::{movement::room_of, names::subject};

pub fn register(pack: &mut Pack) {
    pack.command("say", say).alias("'").usage("say WORDS").help("Speaks to everybody in the room.");
    pack.function(|world, TellOnlookers { actor, text }| {
        tell_onlookers(world, actor, text);
        Ok(())
    });
}

fn say(world: &mut World, call: &Call) -> Outcome {
    if call.args.is_empty() {
        return refuse("Say what?");
    }
    let room = room_of(world, call.actor)?;
    let heard = Text::new().styled(Color::Yellow, subject(world, call.actor));
    world.tell(call.actor, format!("You say, \"{}\"", call.args));
    tell_room(world, room, call.actor, heard.plain(format!(" says, \"{}\"", call.args)));
    Ok(())
}

pub fn tell_onlookers(world: &mut World, actor: Entity, text: impl Into<Text>) {
    if let Some(room) = world.target::<Position>(actor) {
        tell_room(world, room, actor, text);
    }
}

pub fn tell_room(world: &mut World, room: Entity, except: Entity, text: impl Into<Text>) {
    let (text, present) = (text.into(), world.sources::<Position>(room));
    present.into_iter().filter(|&other| other != except).for_each(|other| world.tell(other, &text));
}
