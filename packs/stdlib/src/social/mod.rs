//! Players among each other.

mod aliases;
pub mod boards;
mod channels;
pub mod compose;
mod help;
mod history;
pub mod ignoring;
mod lines;
mod mail;
mod news;
mod notes;
pub mod presence;
pub mod queue;
mod relay;
mod reports;
pub mod socials;
pub mod speech;
mod talking;
mod voices;
mod who;
mod writing;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CharacterNamed, Speaking, Utterance};

use crate::{language::spellings, places::sight};

/// The tag of a social or a channel that gives way to any other use of its word.
pub const YIELDS: &str = "yields";

/// The commands whose short prefixes belong to others.
pub fn register_rarer(pack: &mut Pack) {
    pack.function(|world, CharacterNamed { name }| character_named(world, &name));
    who::register(pack);
    talking::register(pack);
    channels::register(pack);
    socials::register(pack);
    ignoring::register(pack);
    aliases::register(pack);
    compose::register(pack);
    mail::register(pack);
    boards::register(pack);
    writing::register(pack);
    reports::register(pack);
    help::register(pack);
    lines::register(pack);
    relay::register(pack);
    voices::register(pack);
    presence::register(pack);
    history::register(pack);
    news::register(pack);
    queue::register(pack);
}

/// The words as handlers have left them, unless one has stopped them.
fn cleared(world: &mut World, speaker: Entity, how: &str, words: &str) -> Outcome<Option<String>> {
    let speaking = Speaking { speaker, how: how.into(), words: words.into() };
    Ok(world.emit(speaking)?.map(|it| it.words))
}

fn account_name(world: &World, player: Entity) -> String {
    world.get::<Account>(player).map_or_else(|| crate::language::name(world, player), |it| it.name)
}

/// Lets the handlers that `speak` sets off read the words as typed. What is changed and changed back
/// is not saved, so talk still does not wait for the disk.
fn uttering<T>(
    world: &mut World,
    speaker: Entity,
    utterance: Utterance,
    speak: impl FnOnce(&mut World) -> Outcome<T>,
) -> Outcome<T> {
    let outer = world.get::<Utterance>(speaker);
    world.insert(speaker, utterance)?;
    let spoken = speak(world)?;
    match outer.filter(|_| world.exists(speaker)) {
        Some(outer) => world.insert(speaker, outer)?,
        None => _ = world.remove::<Utterance>(speaker),
    }
    Ok(spoken)
}

fn role(world: &World, actor: Entity) -> Role {
    world.get::<Account>(actor).map_or(Role::Player, |account| account.role)
}

/// Any character, in play or not, by its whole name. Accents count only where two names differ in
/// nothing else.
pub fn character_named(world: &World, typed: &str) -> Outcome<Entity> {
    match characters_named(world, typed)[..] {
        [only] => Ok(only),
        [] => refuse(msg!(world, "character-unknown")),
        _ => refuse(msg!(world, "character-ambiguous")),
    }
}

/// `tell bob, hello` is for Bob.
fn without_punctuation(name: &str) -> &str {
    Some(name.trim_end_matches([',', ':', ';', '.', '!', '?']))
        .filter(|it| !it.is_empty())
        .unwrap_or(name)
}

fn characters_named(world: &World, typed: &str) -> Vec<Entity> {
    let typed = without_punctuation(typed);
    let (lower, folded, mut alike) = (typed.to_lowercase(), fold(typed), Vec::new());
    let exact = world.query::<&Account>().in_every_world().find(|character, account| {
        let is_alike = spellings(&account.name).any(|it| it == folded);
        alike.extend(is_alike.then_some(character));
        is_alike && account.name.to_lowercase() == lower
    });
    exact.map_or(alike, |it| vec![it.0])
}

/// Somebody in play, by their name or the start of it. Private words must not go astray, so a
/// start that fits several, or that is the whole name of somebody absent, is refused.
pub fn player_named(world: &World, viewer: Entity, typed: &str) -> Outcome<Entity> {
    let typed = without_punctuation(typed);
    let (lower, folded, mut fitting) = (typed.to_lowercase(), fold(typed), Vec::new());
    world.query::<&Account>().with::<InPlay>().in_every_world().for_each(|player, account| {
        let is_begun = spellings(&account.name).any(|it| it.starts_with(&folded));
        if is_begun && sight::knows_of(world, viewer, player) {
            fitting.push((player, account.name.to_lowercase() == lower));
        }
    });
    if let Some(&(exact, _)) = fitting.iter().find(|it| it.1) {
        return Ok(exact);
    }
    match (&characters_named(world, typed)[..], &fitting[..]) {
        (&[whole], _) if fitting.iter().any(|it| it.0 == whole) => Ok(whole),
        (&[absent], _) => refuse(msg!(world, "player-absent", name = account_name(world, absent))),
        ([_, ..], _) => refuse(msg!(world, "character-ambiguous")),
        (_, []) => refuse(msg!(world, "player-unknown")),
        (_, [only]) => Ok(only.0),
        _ => refuse(msg!(world, "player-ambiguous")),
    }
}
