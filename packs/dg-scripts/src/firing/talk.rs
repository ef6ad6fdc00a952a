//! Command, speech and act triggers.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, HoldCommands, Position, Said, Utterance, Witnessed, Worn};

use super::{Variables, actor, fire, holders_in, is_awake, ready, text};
use crate::{
    authority::builders_work,
    data::{DgTrigger, When},
    fields::diku_command,
    language::words::{after, first_word, has_any, has_phrase, inert},
    running::{self, Given},
    things::{is_present, keywords, name, outwards, room_of},
};

/// It is attached to each creature that has an act trigger, so that the rest cost nothing.
pub const WATCH: Handler<Witnessed> = Handler::new("watch");
const HELD_UP: &str = "dg-scripts:wait";

/// What `stdlib` performs for a line that waits. Triggers get the line when its turn comes.
const QUEUEING: [&str; 2] = ["stdlib:queue", "stdlib:stop"];

/// Where an object must be for its command trigger, as the bits of the trigger's number.
const WORN: i64 = 1;
const CARRIED: i64 = 2;
const IN_ROOM: i64 = 4;

/// The game's commands that a builder's trigger may take. None is private, or needed to get away.
const OPEN_TO_BUILDERS: [&str; 20] = [
    "look", "examine", "read", "search", "open", "close", "lock", "unlock", "pick", "use", "get",
    "take", "put", "eat", "drink", "list", "buy", "sell", "sit", "pour",
];

pub fn register(pack: &mut Pack) {
    // After aliases have been expanded.
    pack.on(command).priority(Priority::Low).reads_only();
    pack.on(hear).reads_only();
    pack.handler(WATCH, watch).manual().reads_only();
}

/// Keeps somebody from acting for a time.
pub fn hold_up(world: &mut World, entity: Entity, time: Duration) -> Outcome {
    world.start_cooldown(entity, HELD_UP, time)?;
    world.call(HoldCommands { player: entity, time })
}

pub fn held_up(world: &World, entity: Entity) -> Duration {
    world.cooldown(entity, HELD_UP)
}

fn command(world: &mut World, typed: &mut Event<LineTyped>) -> Outcome {
    let (player, line) = (typed.player, typed.line.clone());
    // A trigger could otherwise read a staff command, or keep staff from mending it.
    let word = first_word(&line).0;
    let is_play = !word.contains('@') && !QUEUEING.contains(&word) && is_present(world, player);
    let Some(room) = room_of(world, player).filter(|_| is_play) else {
        return Ok(());
    };
    let creatures = holders_in(world, room, true).into_iter().filter(|&it| it != player);
    let carried = holders_in(world, player, false).into_iter();
    let holders: Vec<_> = ([room].into_iter().chain(creatures).map(|it| (it, -1)))
        .chain(carried.map(|it| (it, if world.has::<Worn>(it) { WORN } else { CARRIED })))
        .chain(holders_in(world, room, false).into_iter().map(|it| (it, IN_ROOM)))
        .collect();
    for (holder, place) in holders {
        for (entity, trigger) in ready(world, holder, When::Command) {
            let (word, argument) = as_in_tbamud(world, player, &line);
            let is_for_it = (place < 0 || trigger.number & place != 0)
                && (trigger.argument.starts_with('*')
                    || !trigger.argument.is_empty() && after(&word, &trigger.argument).is_some())
                && (builders_work(world, entity, holder).is_empty()
                    || is_open_to_builders(world, &word, &trigger));
            if !is_for_it {
                continue;
            }
            let given =
                [actor(player), ("cmd", text(inert(&word))), ("arg", text(inert(&argument)))];
            if running::start(world, holder, entity, &given)?
                .is_some_and(|result| result != Some(0))
            {
                typed.cancel();
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The first word and the rest. A click sends `go north` or `get #12.1`, which scripts know as `north`
/// and `get sword`.
fn as_in_tbamud(world: &World, player: Entity, line: &str) -> (String, String) {
    let (word, rest) = match first_word(line) {
        ("go", exit) if !exit.is_empty() && diku_command(world, exit) == exit => (exit, ""),
        _ if line.starts_with(['\'', ':']) => line.split_at(1),
        words => words,
    };
    let named = |word: &str| {
        let places = outwards(world, player).filter(|_| word.starts_with('#'));
        let mut near = places.flat_map(|it| world.sources::<Position>(it));
        let thing = near.find(|it| it.to_string() == word);
        thing.map_or(word.into(), |it| first_word(&keywords(world, it)).0.to_string())
    };
    (word.to_lowercase(), rest.trim().split(' ').map(named).collect::<Vec<_>>().join(" "))
}

/// A word that the game lacks may be a channel or a social, so it counts only if the trigger names it.
pub fn is_open_to_builders(world: &World, word: &str, trigger: &DgTrigger) -> bool {
    match world.is_command(word) {
        true => OPEN_TO_BUILDERS.contains(&&*diku_command(world, word)),
        false => {
            let mut channels = world.query::<&Channel>().in_every_world().iter();
            !trigger.argument.starts_with('*') && !channels.any(|(_, it)| it.name.starts_with(word))
        }
    }
}

/// With a number of 0, the argument is one phrase. Otherwise it is a list.
fn is_listening_for(trigger: &DgTrigger, words: &str) -> bool {
    match trigger.number {
        0 => trigger.argument.starts_with('*') || has_phrase(words, &trigger.argument),
        _ => has_any(words, &trigger.argument),
    }
}

fn hear(world: &mut World, said: &mut Event<Said>) -> Outcome {
    let (speaker, room) = (said.speaker, said.room);
    let words = world.get::<Utterance>(speaker).map_or_else(|| said.words.clone(), |it| it.words);
    let given = [actor(speaker), ("speech", text(inert(&words)))];
    let mut listeners = holders_in(world, room, true);
    listeners.retain(|&it| it != speaker && is_awake(world, it));
    for listener in listeners.into_iter().chain([room]) {
        if is_present(world, speaker) {
            fire(world, listener, When::Speech, |_, it| is_listening_for(it, &words), &given)?;
        }
    }
    Ok(())
}

/// Tells the act triggers of a room what somebody does, in the words that they know from tbaMUD.
pub(super) fn mention(world: &mut World, room: Entity, mover: Entity, deed: &str) -> Outcome {
    if onlookers(world, room, mover).is_empty() {
        return Ok(());
    }
    overhear(world, room, mover, &format!("{} {deed}", name(world, mover)))
}

fn onlookers(world: &World, room: Entity, mover: Entity) -> Vec<Entity> {
    let mut all = holders_in(world, room, true);
    all.retain(|&it| it != mover && world.handles::<Witnessed>(it) && is_awake(world, it));
    all.retain(|_| is_present(world, mover));
    all
}

pub fn overhear(world: &mut World, room: Entity, mover: Entity, words: &str) -> Outcome {
    for watcher in onlookers(world, room, mover) {
        let given = [actor(mover), ("arg", text(inert(words)))];
        fire(world, watcher, When::Act, |_, it| is_listening_for(it, words), &given)?;
    }
    Ok(())
}

fn watch(world: &mut World, seen: &mut Event<Witnessed>) -> Outcome {
    let words = seen.text.to_string();
    let parties = [("actor", Some(seen.actor)), ("victim", seen.target), ("object", seen.item)];
    let parties = parties.into_iter().filter_map(|(name, it)| Some((name, Given::Thing(it?))));
    let given: Box<Variables> = parties.chain([("arg", text(inert(&words)))]).collect();
    // `kisses you.` ends tbaMUD's sentence, and ours may go on: `kisses you on the cheek.`
    let fits = |_: &mut World, it: &DgTrigger| {
        let phrase = it.argument.strip_suffix('.').filter(|_| it.number == 0);
        is_listening_for(it, &words) || phrase.is_some_and(|it| has_phrase(&words, it))
    };
    fire(world, seen.watcher, When::Act, fits, &given).map(drop)
}
