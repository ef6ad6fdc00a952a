//! `say`, `emote`, `tell` and `reply`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Preference, Relay, Said, Speaking, Utterance};

use super::{
    account_name, cleared,
    ignoring::ignores,
    player_named, presence,
    relay::{aloud, relay},
    uttering,
    voices::is_cut_off,
};
use crate::{
    language::{act, capitalized, describe, gender_of},
    places::{room_of, sight},
    triggers::reactions,
};

pub const PRIVATE: Color = Color::Magenta;
pub const WORDS: &str = "{words}";

/// Who last told a player something.
#[derive(Component, Serialize, Deserialize)]
#[data(private)]
struct ReplyTo {
    teller: Entity,
}

/// Makes something speak.
#[derive(Node, Serialize, Deserialize)]
#[data(safe)]
struct Say {
    /// Who speaks.
    #[data(builders(own))]
    speaker: Entity,
    /// The words, without quotation marks.
    words: String,
    /// The only one who hears. Without it, all in the room do.
    #[data(builders(near))]
    to: Option<Entity>,
}

pub fn register(pack: &mut Pack) {
    pack.event::<Speaking>();
    pack.event::<Said>();
    pack.component::<ReplyTo>();
    pack.component::<Utterance>();
    pack.on(silence_the_muted).priority(Priority::Highest);
    pack.function(|world, Say { speaker, words, to }| {
        let speech = Act::new(speaker, saying(world)).words(words);
        let speech = to.map_or(speech.clone(), |listener| speech.target(listener).to_others(""));
        aloud(world, "say", speech, |_| true)
    });
    pack.command("say", say);
    pack.typed_command("tell <player> <words>", tell).private();
    pack.command("reply", reply).private();
    pack.command("emote", emote);
}

fn silence_the_muted(world: &mut World, speech: &mut Event<Speaking>) -> Outcome {
    if world.has::<Muted>(speech.speaker) { refuse(msg!(world, "muted")) } else { Ok(()) }
}

fn saying(world: &World) -> Text {
    quoted(&msg!(world, "say"), Color::Yellow, WORDS)
}

/// Puts words in the place of a message's `{words}`, and colours what introduces them.
pub fn quoted(message: &Text, color: Color, words: &str) -> Text {
    let (mut text, mut is_introduction) = (Text::new(), true);
    for (style, span) in message.spans() {
        let end = match span.split_once(WORDS) {
            _ if !is_introduction => 0,
            Some((before, _)) => {
                is_introduction = false;
                before
                    .trim_end_matches(|it: char| !it.is_alphanumeric() && !"]}".contains(it))
                    .len()
            }
            None => span.len(),
        };
        if end > 0 {
            text.push(color, &span[..end]);
        }
        text.push(style, span[end..].replace(WORDS, words));
    }
    if message.is_fallback() { text.into_fallback() } else { text }
}

fn say(world: &mut World, call: &Call) -> Outcome {
    room_of(world, call.actor)?;
    say_aloud(world, Act::new(call.actor, saying(world)), needed!(world, call, "say-what")?)
}

/// Speech that the whole room hears, creatures too.
pub fn say_aloud(world: &mut World, speech: Act, words: &str) -> Outcome {
    let (speaker, room) = (speech.actor, room_of(world, speech.actor)?);
    let Some(words) = cleared(world, speaker, "say", words)? else { return Ok(()) };
    aloud(world, "say", speech.words(&words).social(), |_| true)?;
    let plain = words.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    uttering(world, speaker, Utterance { words, to: None }, |world| {
        world.emit(Said { speaker, room, words: plain.clone() })?;
        reactions::to_speech(world, room, speaker, &plain)
    })
}

fn emote(world: &mut World, call: &Call) -> Outcome {
    let Some(words) = cleared(world, call.actor, "emote", needed!(world, call, "emote-what")?)?
    else {
        return Ok(());
    };
    let words = if words.starts_with(['\'', ',']) { words } else { format!(" {words}") };
    // The star keeps an emote from passing for the game's own words.
    let own = format!("* {}{words}", account_name(world, call.actor));
    world.tell(call.actor, own);
    act(world, Act::new(call.actor, "* {the actor}{words}").to_actor("").words(words).social())
}

fn tell(world: &mut World, teller: Entity, name: Word, words: String) -> Outcome {
    // `tell bob,hello there`
    let (name, words) = match name.split_once(',').filter(|it| !it.0.is_empty() && !it.1.is_empty())
    {
        Some((name, start)) => (name, format!("{start} {words}")),
        None => (&*name, words),
    };
    let is_self = words!(world, "input-tell-me").contains(name);
    let listener = if is_self { teller } else { player_named(world, teller, name)? };
    confide(world, teller, listener, &words)
}

fn reply(world: &mut World, call: &Call) -> Outcome {
    let ReplyTo { teller } = world.get(call.actor).or_refuse(msg!(world, "reply-nobody"))?;
    if !world.exists(teller) {
        return refuse(msg!(world, "reply-gone"));
    }
    if !world.has::<InPlay>(teller) {
        return refuse(msg!(world, "player-absent", name = account_name(world, teller)));
    }
    confide(world, call.actor, teller, needed!(world, call, "reply-what")?)
}

fn confide(world: &mut World, teller: Entity, listener: Entity, words: &str) -> Outcome {
    let (from, to) = (account_name(world, teller), account_name(world, listener));
    if listener == teller {
        return refuse(msg!(world, "tell-self"));
    }
    if ignores(world, listener, teller) {
        return refuse(msg!(world, "ignores-you", name = to));
    }
    if is_cut_off(world, teller) {
        return refuse(msg!(world, "voice-cut-off"));
    }
    let is_deaf = Preference::is_on(world, listener, "notell") || is_cut_off(world, listener);
    if is_deaf && !sight::is_staff(world, teller) {
        return refuse(msg!(world, "tell-unwanted", name = to));
    }
    let Some(words) = cleared(world, teller, "tell", words)? else { return Ok(()) };
    let gender = gender_of(describe(world, teller).pronouns);
    let from = if world.has::<Account>(teller) { from } else { capitalized(world, &from) };
    let sent = (teller, msg!(world, "tell-sent", name = to));
    for (reader, line) in [sent, (listener, msg!(world, "tell-received", name = from, gender))] {
        let (listeners, text) = (vec![reader], quoted(&line, PRIVATE, &words));
        relay(
            world,
            Relay { speaker: teller, listeners, channel: "tell".into(), text, is_personal: true },
        )?;
    }
    if let Some(notice) = presence::away_notice(world, teller, listener) {
        world.tell(teller, notice);
    }
    if world.get::<InPlay>(listener).is_some_and(|state| !state.linked) {
        world.tell(teller, msg!(world, "tell-link-lost", name = to));
    }
    world.insert(listener, ReplyTo { teller })
}
