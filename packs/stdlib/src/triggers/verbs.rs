//! Which room or thing a typed line is addressed to.
//!
//! Builders write verbs, so no verb takes a line by itself. It gets those that nothing else knows,
//! and those that a harmless command hands over. Its tree learns which verb and which things, and
//! never what was typed.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Find, OfferToVerbs, Position, VerbUsed, Verbs};

use crate::{
    items::examining::is_creature,
    language::{FILLER, capitalized, find, find_one, split_at_word, within_reach},
    places::sight,
};

pub const MOST_WORDS: usize = 4;
pub const LONGEST: usize = 60;
/// The words of commands that let a verb go first.
pub const BEFORE: [&str; 2] = ["read", "search"];
/// Those of commands that hand over a line which they refuse. They keep every line that works, so
/// no verb stands between a player and an exit, a door or a potion.
pub const AFTER: [&str; 12] = [
    "climb", "close", "drink", "eat", "enter", "light", "lock", "look", "open", "pick", "pour",
    "unlock",
];
const PREPOSITIONS: [&str; 8] = ["at", "in", "into", "on", "onto", "to", "upon", "with"];

pub fn register(pack: &mut Pack) {
    pack.component::<Verbs>();
    pack.event::<VerbUsed>();
    pack.on(use_verb).priority(Priority::Lowest).reads_only();
    pack.function(|world, OfferToVerbs { actor, line }| offer(world, actor, &line));
}

/// The words that count, in lower case: `Pull the rope` is `pull rope`.
pub fn plain(phrase: &str) -> Vec<String> {
    let words = phrase.split_whitespace().map(str::to_lowercase);
    words.filter(|word| !FILLER.contains(&&**word)).collect()
}

pub fn is_well_formed(verb: &str) -> bool {
    verb.len() <= LONGEST
        && verb.starts_with(char::is_alphanumeric)
        && !verb.contains(char::is_control)
        && (1..=MOST_WORDS).contains(&plain(verb).len())
}

/// Those of a thing that players are told of.
pub fn listed(world: &World, thing: Entity) -> Vec<String> {
    let mut verbs = world.get::<Verbs>(thing).filter(|it| !it.hidden).unwrap_or_default().words;
    verbs.retain(|verb| is_well_formed(verb));
    verbs
}

/// Runs a command that shares some of its words with verbs.
pub fn beside(
    world: &mut World,
    call: &Call,
    command: impl FnOnce(&mut World, &Call) -> Outcome,
) -> Outcome {
    let word = if call.word == "l" { "look" } else { &call.word };
    let offered = |world: &mut World| offer(world, call.actor, &format!("{word} {}", call.args));
    match word {
        _ if call.args.is_empty() => command(world, call),
        word if BEFORE.contains(&word) && offered(world)? => Ok(()),
        word if AFTER.contains(&word) => match world.attempt(|world| command(world, call)) {
            Err(Stop::Refusal(_)) if offered(world)? => Ok(()),
            outcome => outcome,
        },
        _ => command(world, call),
    }
}

/// False if the line is one word, or is no verb here.
pub fn offer(world: &mut World, actor: Entity, line: &str) -> Outcome<bool> {
    let used = if plain(line).len() > 1 { addressed(world, actor, line)? } else { None };
    used.map_or(Ok(false), |used| emit(world, used).map(|()| true))
}

fn use_verb(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let (actor, line) = (typed.player, format!("{} {}", typed.word, typed.args));
    if let Some(used) = addressed(world, actor, &line)? {
        typed.cancel();
        return emit(world, used);
    }
    let offers = |thing| listed(world, thing).iter().any(|verb| plain(verb) == [&*typed.word]);
    if typed.args.is_empty() && sight::seen_by(world, actor).into_iter().any(offers) {
        return refuse(format!("{} what?", capitalized(&typed.word)));
    }
    Ok(())
}

fn emit(world: &mut World, used: VerbUsed) -> Outcome {
    super::set_off(world, used.actor, used.thing, used)
}

/// The verb as its owner spells it.
fn offered_by(world: &World, thing: Entity, wanted: &[String]) -> Option<String> {
    let mut verbs = world.get::<Verbs>(thing)?.words.into_iter();
    verbs.find(|verb| is_well_formed(verb) && plain(verb) == wanted)
}

fn addressed(world: &World, actor: Entity, line: &str) -> Outcome<Option<VerbUsed>> {
    let Some(room) = world.target::<Position>(actor) else { return Ok(None) };
    if let Some(verb) = offered_by(world, room, &plain(line)) {
        return Ok(Some(VerbUsed { thing: room, actor, verb, target: None }));
    }
    if !within_reach(world, actor).into_iter().any(|it| world.has::<Verbs>(it)) {
        return Ok(None);
    }
    for (verb, object) in readings(line) {
        if let Some(used) = named(world, actor, &verb, &object) {
            return Ok(Some(used));
        }
        if let Some((object, target)) = split_at_word(&object, &PREPOSITIONS)
            && let Some(used) = named(world, actor, &verb, &object)
        {
            let target = Some(find_one(world, Find::new(actor, &target))?);
            return Ok(Some(VerbUsed { target, ..used }));
        }
    }
    Ok(None)
}

/// Each way to read a line as a verb and the name of a thing, the longest verb first.
fn readings(line: &str) -> Vec<(Vec<String>, String)> {
    let line = line.to_lowercase();
    let words: Vec<_> = line.split_whitespace().collect();
    let mut readings = Vec::new();
    for length in (1..words.len().min(MOST_WORDS + 1)).rev() {
        let object = match &words[length..] {
            [first, rest @ ..] if PREPOSITIONS.contains(first) => rest,
            all => all,
        };
        readings.push((plain(&words[..length].join(" ")), object.join(" ")));
    }
    // `turn lamp on`
    if let [first, object @ .., particle] = &words[..] {
        readings.push((vec![first.to_string(), particle.to_string()], object.join(" ")));
    }
    readings
}

/// A name means what it would to any command, or else the first thing of that name that offers the
/// verb. A creature's name always means the creature, so that no trinket can draw off a blow.
fn named(world: &World, actor: Entity, verb: &[String], name: &str) -> Option<VerbUsed> {
    let used = |thing| {
        offered_by(world, thing, verb).map(|verb| VerbUsed { thing, actor, verb, target: None })
    };
    let first = find_one(world, Find::new(actor, name).creatures()).ok()?;
    let words = plain(name).join(" ");
    if is_creature(world, first) || words.is_empty() {
        return used(first);
    }
    let others = || find(world, Find::new(actor, &format!("all.{words}"))).unwrap_or_default();
    used(first).or_else(|| others().into_iter().find_map(used))
}
