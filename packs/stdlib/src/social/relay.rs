//! Getting a line of talk to those who hear it: as text, to their chat windows, and into `history`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ChannelText, Relay};

use super::{account_name, history, ignoring::ignores};
use crate::language::{act_and, capitalized, name};

pub fn register(pack: &mut Pack) {
    pack.signal::<ChannelText>();
    pack.function(relay);
}

pub fn relay(world: &mut World, line: Relay) -> Outcome {
    let Relay { speaker, listeners, channel, text, is_personal } = line;
    let signal =
        ChannelText { channel, talker: account_name(world, speaker), text: text.to_string() };
    for listener in listeners {
        if world.has::<InPlay>(listener) && !ignores(world, listener, speaker) {
            world.tell(listener, &text);
            world.signal(listener, signal.clone());
            if is_personal {
                history::keep(world, listener, speaker, &signal.text)?;
            }
        }
    }
    Ok(())
}

/// For talk in a room, where the dark may hide who speaks. Only those whom `hears` allows get a
/// signal, and the rest only their sentence.
pub fn aloud(world: &World, channel: &str, speech: Act, hears: impl Fn(Entity) -> bool) -> Outcome {
    let known = name(world, speech.actor);
    act_and(world, speech, |world, listener, text, is_seen| {
        if hears(listener) {
            let unknown =
                || capitalized(world, &msg!(world, "grammar-someone", form = "name").to_string());
            let talker = if is_seen { known.clone() } else { unknown() };
            world.signal(
                listener,
                ChannelText { channel: channel.into(), talker, text: text.to_string() },
            );
        }
    })
}
