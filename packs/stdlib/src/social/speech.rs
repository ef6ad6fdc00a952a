//! `say`, `emote`, `tell` and `reply`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Said, Speaking, Utterance};

use super::{account_name, cleared, ignoring::ignores, player_named, uttering};
use crate::{language::act, needed, places::room_of, triggers::reactions};

const PRIVATE: Color = Color::Magenta;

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
        let speech = Act::new(speaker, quoted("{the actor} [say]")).words(words);
        act(world, to.map_or(speech.clone(), |listener| speech.target(listener).to_others("")))
    });
    pack.command("say", say).alias("'").usage("say WORDS").help("Speaks to everybody in the room.");
    pack.typed_command("tell <player> <words>", tell)
        .private()
        .help("Speaks to one player, anywhere.");
    pack.command("reply", reply).private().usage("reply WORDS").help("Answers the last `tell`.");
    pack.command("emote", emote)
        .alias(":")
        .usage("emote DEED")
        .help("Acts something out: `emote grins.` shows `Ann grins.`");
}

fn silence_the_muted(world: &mut World, speech: &mut Event<Speaking>) -> Outcome {
    if world.has::<Muted>(speech.speaker) { refuse("You are muted.") } else { Ok(()) }
}

fn quoted(introduction: &str) -> Text {
    Text::new().styled(Color::Yellow, introduction).plain(", \"{words}\"")
}

fn say(world: &mut World, call: &Call) -> Outcome {
    let (speaker, room) = (call.actor, room_of(world, call.actor)?);
    let Some(words) = cleared(world, speaker, "say", needed(call, "Say what?")?)? else {
        return Ok(());
    };
    act(world, Act::new(speaker, quoted("{the actor} [say]")).words(&words).social())?;
    let plain = words.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    uttering(world, speaker, Utterance { words, to: None }, |world| {
        world.emit(Said { speaker, room, words: plain.clone() })?;
        reactions::to_speech(world, room, speaker, &plain)
    })
}

fn emote(world: &mut World, call: &Call) -> Outcome {
    let Some(words) = cleared(world, call.actor, "emote", needed(call, "Emote what?")?)? else {
        return Ok(());
    };
    let words = if words.starts_with(['\'', ',']) { words } else { format!(" {words}") };
    // The star keeps an emote from passing for the game's own words.
    let own = format!("* {}{words}", account_name(world, call.actor));
    world.tell(call.actor, own);
    act(world, Act::new(call.actor, "* {the actor}{words}").to_actor("").words(words).social())
}

fn tell(world: &mut World, teller: Entity, name: Word, words: String) -> Outcome {
    let is_self = name.eq_ignore_ascii_case("me");
    let listener = if is_self { teller } else { player_named(world, teller, &name)? };
    confide(world, teller, listener, &words)
}

fn reply(world: &mut World, call: &Call) -> Outcome {
    let ReplyTo { teller } = world.get(call.actor).or_refuse("Nobody has told you anything.")?;
    if !world.exists(teller) {
        return refuse("They have gone for good.");
    }
    if !world.has::<InPlay>(teller) {
        return refuse(format!(
            "{} is not playing. You can send `mail`.",
            account_name(world, teller)
        ));
    }
    confide(world, call.actor, teller, needed(call, "Reply what?")?)
}

fn confide(world: &mut World, teller: Entity, listener: Entity, words: &str) -> Outcome {
    let (from, to) = (account_name(world, teller), account_name(world, listener));
    if listener == teller {
        return refuse("You knew that already.");
    }
    if ignores(world, listener, teller) {
        return refuse(format!("{to} is ignoring you."));
    }
    let Some(words) = cleared(world, teller, "tell", words)? else { return Ok(()) };
    let line =
        |opening: String| Text::new().styled(PRIVATE, opening).plain(format!(", \"{words}\""));
    world.tell(teller, line(format!("You tell {to}")));
    world.tell(listener, line(format!("{from} tells you")));
    if world.get::<InPlay>(listener).is_some_and(|state| !state.linked) {
        world.tell(teller, format!("{to} has lost the link, and may not see it."));
    }
    world.insert(listener, ReplyTo { teller })
}
