//! Which room or thing a typed line is addressed to.
//!
//! Builders write verbs, so no verb takes a line by itself. It gets those that nothing else knows,
//! and those that a harmless command hands over. Its tree learns which verb and which things, and
//! never what was typed.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Find, OfferToVerbs, Position, VerbUsed, Verbs};

use crate::{
    items::examining::is_creature,
    language::{
        Filler, capitalized, filler, find, find_one, split_at_word, within_reach, words_for,
    },
    places::sight,
};

pub const MOST_WORDS: usize = 4;
pub const LONGEST: usize = 60;

pub fn register(pack: &mut Pack) {
    pack.component::<Verbs>();
    pack.event::<VerbUsed>();
    pack.on(use_verb).priority(Priority::Lowest).reads_only();
    pack.function(|world, OfferToVerbs { actor, line }| offer(world, actor, &line));
}

pub fn is_well_formed(filler: &Filler, verb: &str) -> bool {
    verb.len() <= LONGEST
        && verb.starts_with(char::is_alphanumeric)
        && !verb.contains(char::is_control)
        && (1..=MOST_WORDS).contains(&filler.without(verb).len())
}

/// Those of a thing that players are told of.
pub fn listed(world: &World, thing: Entity) -> Vec<String> {
    let Some(mut verbs) = world.get::<Verbs>(thing).filter(|it| !it.hidden) else { return vec![] };
    let filler = filler(world);
    verbs.words.retain(|verb| is_well_formed(&filler, verb));
    verbs.words
}

/// Whether a command's word lets a verb go first.
pub fn goes_first(world: &World, word: &str) -> bool {
    words!(world, "input-verbs-first").contains(word)
}

/// Whether a command's word hands over a line that it refuses. It keeps every line that works, so
/// no verb stands between a player and an exit, a door or a potion.
pub fn goes_after(world: &World, word: &str) -> bool {
    words!(world, "input-verbs-after").contains(word)
}

/// Runs a command that shares some of its words with verbs.
pub fn beside(
    world: &mut World,
    call: &Call,
    command: impl FnOnce(&mut World, &Call) -> Outcome,
) -> Outcome {
    if call.args.is_empty() {
        return command(world, call);
    }
    let is_short = words!(world, "input-look-short").contains(&call.word);
    let word = &if is_short {
        words_for(world, "command", "look").first().into()
    } else {
        call.word.clone()
    };
    let offered = |world: &mut World| offer(world, call.actor, &format!("{word} {}", call.args));
    match word {
        word if goes_first(world, word) && offered(world)? => Ok(()),
        word if goes_after(world, word) => match world.attempt(|world| command(world, call)) {
            Err(Stop::Refusal(_)) if offered(world)? => Ok(()),
            outcome => outcome,
        },
        _ => command(world, call),
    }
}

/// False if the line is one word, or is no verb here.
pub fn offer(world: &mut World, actor: Entity, line: &str) -> Outcome<bool> {
    let used =
        if filler(world).without(line).len() > 1 { addressed(world, actor, line)? } else { None };
    used.map_or(Ok(false), |used| emit(world, used).map(|()| true))
}

fn use_verb(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let (actor, line) = (typed.player, format!("{} {}", typed.word, typed.args));
    if let Some(used) = addressed(world, actor, &line)? {
        typed.cancel();
        return emit(world, used);
    }
    let (filler, word) = (filler(world), [fold(&typed.word)]);
    let offers = |thing| listed(world, thing).iter().any(|verb| filler.is_phrase(&word, verb));
    if typed.args.is_empty() && sight::seen_by(world, actor).into_iter().any(offers) {
        return refuse(msg!(world, "verb-what", verb = capitalized(world, &typed.word)));
    }
    Ok(())
}

fn emit(world: &mut World, used: VerbUsed) -> Outcome {
    super::set_off(world, used.actor, used.thing, used)
}

/// The verb as its owner spells it.
fn offered_by(world: &World, filler: &Filler, thing: Entity, wanted: &[String]) -> Option<String> {
    let mut verbs = world.get::<Verbs>(thing)?.words.into_iter();
    verbs.find(|verb| is_well_formed(filler, verb) && filler.is_phrase(wanted, verb))
}

fn addressed(world: &World, actor: Entity, line: &str) -> Outcome<Option<VerbUsed>> {
    let Some(room) = world.target::<Position>(actor) else { return Ok(None) };
    let filler = &filler(world);
    if let Some(verb) = offered_by(world, filler, room, &filler.without(line)) {
        return Ok(Some(VerbUsed { thing: room, actor, verb, target: None }));
    }
    if !within_reach(world, actor).into_iter().any(|it| world.has::<Verbs>(it)) {
        return Ok(None);
    }
    let prepositions = words!(world, "input-prepositions");
    for (verb, object) in readings(filler, &prepositions, line) {
        if let Some(used) = named(world, filler, actor, &verb, &object) {
            return Ok(Some(used));
        }
        if let Some((object, target)) = split_at_word(world, actor, &object, &prepositions)
            && let Some(used) = named(world, filler, actor, &verb, &object)
        {
            let target = Some(find_one(world, Find::new(actor, &target))?);
            return Ok(Some(VerbUsed { target, ..used }));
        }
    }
    Ok(None)
}

/// Each way to read a line as a verb and the name of a thing, the longest verb first.
fn readings(filler: &Filler, prepositions: &Words, line: &str) -> Vec<(Vec<String>, String)> {
    let line = fold(line);
    let words: Vec<_> = line.split_whitespace().collect();
    let mut readings = Vec::new();
    for length in (1..words.len().min(MOST_WORDS + 1)).rev() {
        let object = match &words[length..] {
            [first, rest @ ..] if prepositions.contains(first) => rest,
            all => all,
        };
        readings.push((filler.without(&words[..length].join(" ")), object.join(" ")));
    }
    // `turn lamp on`
    if let [first, object @ .., particle] = &words[..] {
        readings.push((filler.without(&format!("{first} {particle}")), object.join(" ")));
    }
    readings
}

/// A name means what it would to any command, or else the first thing of that name that offers the
/// verb. A creature's name always means the creature, so that no trinket can draw off a blow.
fn named(
    world: &World,
    filler: &Filler,
    actor: Entity,
    verb: &[String],
    name: &str,
) -> Option<VerbUsed> {
    let used = |thing| {
        offered_by(world, filler, thing, verb).map(|verb| VerbUsed {
            thing,
            actor,
            verb,
            target: None,
        })
    };
    let first = find_one(world, Find::new(actor, name).creatures()).ok()?;
    let words = filler.without(name).join(" ");
    if is_creature(world, first) || words.is_empty() {
        return used(first);
    }
    let others = || find(world, Find::new(actor, &format!("all.{words}"))).unwrap_or_default();
    used(first).or_else(|| others().into_iter().find_map(used))
}
