//! Gestures, and exits with names of their own: words that data makes into commands.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Social, Walk};

use super::{YIELDS, cleared};
use crate::{
    language::{act, capitalized, find_one, spellings, words_for},
    places::movement::exit_typed,
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Social>();
    pack.on(take_named_exit).priority(Priority::High);
    pack.on(gesture).priority(Priority::Low);
    pack.command("socials", list);
}

/// After the verbs, and whatever else of `stdlib` has a use for a word.
pub fn register_last(pack: &mut Pack) {
    pack.on(gesture_if_unclaimed).priority(Priority::Lowest).reads_only();
}

/// Those that do not yield.
fn all(world: &World) -> Vec<(Social, Words)> {
    with_words(
        world,
        "social",
        world.query::<&Social>().without_tag(YIELDS).in_every_world().collect(),
    )
}

/// Their messages have other ids, so that a game's own social of the same name keeps its words.
fn yielding(world: &World) -> Vec<(Social, Words)> {
    with_words(
        world,
        "gesture",
        world.query::<&Social>().with_tag(YIELDS).in_every_world().collect(),
    )
}

/// Each with its words, in the order of the one that is shown.
fn with_words(world: &World, kind: &str, socials: Vec<(Entity, Social)>) -> Vec<(Social, Words)> {
    let worded = |(_, social): (Entity, Social)| {
        let words = words_for(world, kind, &social.name);
        (social, words)
    };
    let mut socials: Vec<_> = socials.into_iter().map(worded).collect();
    socials.sort_by_cached_key(|(_, words)| fold(words.first()));
    socials
}

/// With the name that is shown. A word in full comes before any that it starts, and the
/// language's own words come before a key: `wink` is short for the German `winke`.
pub fn starting_with(world: &World, word: &str) -> Option<(Social, String)> {
    let (all, word) = (all(world), fold(word));
    let having = |fits: &dyn Fn(&str) -> bool| {
        all.iter().find(|it| it.1.iter().flat_map(spellings).any(|it| fits(&it)))
    };
    let (social, words) = having(&|it| it == word)
        .or_else(|| having(&|it| it.starts_with(&word)))
        .or_else(|| all.iter().find(|it| it.1.contains(&word)))?;
    Some((social.clone(), words.first().into()))
}

/// What a creature performs is written in a tree or a pack, which names a social by its key.
fn meant_by(world: &World, actor: Entity, word: &str) -> Option<(Social, String)> {
    let by_key = || all(world).into_iter().find(|it| it.0.name == word);
    let keyed = (!world.has::<Account>(actor)).then(by_key).flatten();
    keyed
        .map(|(social, words)| (social, words.first().into()))
        .or_else(|| starting_with(world, word))
}

/// The list of socials, if the word is one and the language has a heading for that.
pub fn help_on(world: &World, word: &str) -> Option<Text> {
    let (_, words) =
        all(world).into_iter().chain(yielding(world)).find(|it| it.1.contains(word))?;
    let heading = msg!(world, "socials-help", name = words.first());
    (!heading.is_empty()).then(|| listed(world, heading))
}

fn take_named_exit(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some(exit) = exit_typed(world, typed.player, &typed.word, &typed.args) else {
        return Ok(());
    };
    typed.cancel();
    world.call(Walk { entity: typed.player, exit: exit.name })
}

fn gesture(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some((social, name)) = meant_by(world, typed.player, &typed.word) else { return Ok(()) };
    perform(world, typed, social, &name)
}

/// Only a whole word will do, since any start of one may be short for a command that yields too.
fn gesture_if_unclaimed(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some((social, words)) = yielding(world).into_iter().find(|it| it.1.contains(&typed.word))
    else {
        return Ok(());
    };
    perform(world, typed, social, words.first())
}

fn perform(
    world: &mut World,
    typed: &mut Event<CommandUnknown>,
    social: Social,
    name: &str,
) -> Outcome {
    typed.cancel();
    let actor = typed.player;
    if verbs::offer(world, actor, &format!("{} {}", typed.word, typed.args))? {
        return Ok(());
    }
    let gesture = match target(world, actor, &typed.args)? {
        None if social.alone.is_empty() => {
            return refuse(msg!(world, "socials-whom", name = capitalized(world, name)));
        }
        None => Act::new(actor, social.alone),
        Some(target) => Act::new(actor, social.at).target(target),
    };
    cleared(world, actor, "social", &social.name)?.map_or(Ok(()), |_| act(world, gesture.social()))
}

/// `verbeuge dich` has none, and `lächle udo an` has Udo.
fn target(world: &World, actor: Entity, typed: &str) -> Outcome<Option<Entity>> {
    let named = |words: &str| match words {
        "" => Ok(None),
        _ => find_one(world, Find::new(actor, words).creatures()).map(Some),
    };
    named(typed).or_else(|missing| {
        let little = words!(world, "input-social-particles");
        let bare: Vec<_> = typed.split_whitespace().filter(|it| !little.contains(it)).collect();
        named(&bare.join(" ")).map_err(|_| missing)
    })
}

/// Eight to a line, which fit 80 columns.
fn listed(world: &World, heading: Text) -> Text {
    let socials = all(world).into_iter().chain(yielding(world));
    let mut names: Vec<_> = socials.map(|(_, words)| words.first().to_string()).collect();
    names.sort_by_cached_key(|it| fold(it));
    names.dedup();
    names.chunks(8).fold(heading, |text, row| text.plain("\n").styled(Color::Cyan, row.join(" ")))
}

fn list(world: &mut World, call: &Call) -> Outcome {
    world.tell(call.actor, listed(world, msg!(world, "socials")));
    Ok(())
}
