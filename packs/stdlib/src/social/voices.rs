//! Speaking to one in a room, or beyond it: `sayto`, `whisper`, `shout` and `holler`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Position, Preference, Relay, Someone, Zone};

use super::{
    account_name, cleared,
    ignoring::ignores,
    relay::{aloud, relay},
    speech::{PRIVATE, WORDS, quoted, say_aloud},
};
use crate::{
    bodies::postures::is_asleep,
    language::{capitalized, filler, first_word, refuse_with},
    places::{room_of, sight},
};

const SOUNDPROOF: &str = "soundproof";

/// Whether a room keeps tells and channels from somebody. Staff are not kept in or out.
pub fn is_cut_off(world: &World, player: Entity) -> bool {
    world.target::<Position>(player).is_some_and(|room| world.has_tag(room, SOUNDPROOF))
        && !sight::is_staff(world, player)
}

pub fn register(pack: &mut Pack) {
    pack.command("shout", |world, call| shout(world, call, "shout")).yields();
    pack.command("holler", |world, call| shout(world, call, "holler")).yields();
    pack.command("whisper", whisper).private().yields();
    pack.command("sayto", say_to).yields();
}

/// Reads `to the guard, good day`.
fn addressed<'c>(world: &mut World, call: &'c Call, question: Text) -> Outcome<(Entity, &'c str)> {
    let (filler, mut rest) = (filler(world), first_word(&call.args));
    while filler.has(&fold(&rest.0)) {
        rest = first_word(rest.1);
    }
    let (name, words) = Some(rest).filter(|it| !it.1.is_empty()).or_refuse(question)?;
    match Someone::read(world, call.actor, &name)? {
        Someone(listener) if listener == call.actor => refuse(msg!(world, "tell-self")),
        Someone(listener) if is_asleep(world, listener) => {
            refuse_with(world, call.actor, msg!(world, "asleep-other"), listener)
        }
        Someone(listener) => Ok((listener, words)),
    }
}

fn say_to(world: &mut World, call: &Call) -> Outcome {
    let (listener, words) = addressed(world, call, msg!(world, "sayto-what"))?;
    let line = quoted(&msg!(world, "sayto"), Color::Yellow, WORDS);
    say_aloud(world, Act::new(call.actor, line).target(listener), words)
}

fn whisper(world: &mut World, call: &Call) -> Outcome {
    let speaker = call.actor;
    let (listener, words) = addressed(world, call, msg!(world, "whisper-what"))?;
    if ignores(world, listener, speaker) {
        return refuse(msg!(world, "ignores-you", name = account_name(world, listener)));
    }
    let Some(words) = cleared(world, speaker, "whisper", words)? else { return Ok(()) };
    let speech = Act::new(speaker, quoted(&msg!(world, "whisper"), PRIVATE, WORDS));
    let speech = speech.target(listener).words(words).to_others(msg!(world, "whisper-seen"));
    aloud(world, "whisper", speech.social(), |it| it == speaker || it == listener)
}

/// A shout carries through its zone, and a holler through the whole game.
fn shout(world: &mut World, call: &Call, how: &str) -> Outcome {
    let (speaker, room) = (call.actor, room_of(world, call.actor)?);
    let Some(words) = cleared(world, speaker, how, needed!(world, call, "shout-what")?)? else {
        return Ok(());
    };
    let area = |room| (world.world_of(room), Zone::of_room(world, room));
    let (own_area, is_muffled) = (area(room), world.has_tag(room, SOUNDPROOF));
    let carries_to = |there| {
        there == room
            || !is_muffled
                && !world.has_tag(there, SOUNDPROOF)
                && (how == "holler" || area(there) == own_area)
    };
    let mut listeners = world.players();
    listeners.retain(|&it| {
        it != speaker
            && world.target::<Position>(it).is_some_and(carries_to)
            && !is_asleep(world, it)
            && !Preference::is_on(world, it, "noshout")
    });
    let name = capitalized(world, &account_name(world, speaker));
    let own = (vec![speaker], msg!(world, "shout-sent", how));
    for (listeners, line) in [own, (listeners, msg!(world, "shout-heard", name, how))] {
        let text = quoted(&line, Color::Yellow, &words);
        relay(world, Relay { speaker, listeners, channel: how.into(), text, is_personal: false })?;
    }
    if is_muffled {
        world.tell(speaker, msg!(world, "shout-muffled"));
    }
    Ok(())
}
