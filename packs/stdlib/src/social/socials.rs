//! Gestures, and exits with names of their own: words that data makes into commands.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Social, Walk};

use super::cleared;
use crate::{
    language::{act, capitalized, find_one, words_for},
    places::{directions::exit_label, exits::known_exits},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Social>();
    pack.on(take_named_exit).priority(Priority::High);
    pack.on(gesture).priority(Priority::Low);
    pack.command("socials", list);
}

/// Each with its words, in the order of the one that is shown.
fn all(world: &World) -> Vec<(Social, Words)> {
    let socials = world.query::<&Social>().in_every_world().iter();
    let with_words = |(_, social): (Entity, Social)| {
        let words = words_for(world, "social", &social.name);
        (social, words)
    };
    let mut socials: Vec<_> = socials.map(with_words).collect();
    socials.sort_by_cached_key(|(_, words)| fold(words.first()));
    socials
}

/// With the name that is shown. A word in full comes before any that it starts.
pub fn starting_with(world: &World, word: &str) -> Option<(Social, String)> {
    let (all, word) = (all(world), fold(word));
    let begun = || all.iter().find(|it| it.1.iter().any(|it| fold(it).starts_with(&word)));
    let (social, words) = all.iter().find(|it| it.1.contains(&word)).or_else(begun)?;
    Some((social.clone(), words.first().into()))
}

fn take_named_exit(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let (exits, word) = (known_exits(world, typed.player), fold(&typed.word));
    let is_typed = |key: &str| fold(key) == word || fold(&exit_label(world, key)) == word;
    let Some(exit) = exits.into_iter().find(|exit| is_typed(&exit.name)) else {
        return Ok(());
    };
    typed.cancel();
    world.call(Walk { entity: typed.player, exit: exit.name })
}

fn gesture(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some((social, name)) = starting_with(world, &typed.word) else { return Ok(()) };
    typed.cancel();
    let actor = typed.player;
    if verbs::offer(world, actor, &format!("{} {}", typed.word, typed.args))? {
        return Ok(());
    }
    let gesture = match target(world, actor, &typed.args)? {
        None if social.alone.is_empty() => {
            return refuse(msg!(world, "socials-whom", name = capitalized(world, &name)));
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

fn list(world: &mut World, call: &Call) -> Outcome {
    let names: Vec<_> =
        all(world).into_iter().map(|(_, words)| words.first().to_string()).collect();
    let heading = msg!(world, "socials").plain("\n");
    world.tell(call.actor, heading.styled(Color::Cyan, names.join(" ")));
    Ok(())
}
