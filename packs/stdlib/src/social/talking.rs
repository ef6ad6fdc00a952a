//! Talking to things and creatures. What they answer is up to their trees and handlers.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, TalkedTo};

use crate::{
    language::{find_one, first_word, phrase, split_at_word},
    needed,
    triggers::is_ignored,
};

pub fn register(pack: &mut Pack) {
    pack.event::<TalkedTo>();
    pack.command("talk", talk)
        .alias("ask")
        .alias("greet")
        .usage("talk to SOMEBODY [about TOPIC]")
        .help("Talks to one of the game's own people.");
}

fn talk(world: &mut World, call: &Call) -> Outcome {
    let (speaker, typed) = (call.actor, needed(call, "Talk to whom?")?);
    let typed = typed.strip_prefix("with ").unwrap_or(typed);
    let named = |typed: &str| find_one(world, Find::new(speaker, typed).creatures());
    let (listener, topic) = match split_at_word(typed, &["about"]) {
        Some((whom, topic)) => (named(&whom)?, topic),
        // `ask marta rats`
        None => named(typed).map(|it| (it, String::new())).or_else(|missing| {
            let (whom, topic) = first_word(typed);
            named(&whom).map(|it| (it, topic.into())).map_err(|_| missing)
        })?,
    };
    if world.has::<Account>(listener) {
        return refuse("To talk to a player, use `say` or `tell`.");
    }
    let topic = topic.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    let topic = topic.strip_prefix("the ").unwrap_or(&topic).into();
    let has_trees = world.handles::<TalkedTo>(listener);
    if !is_ignored(world, listener, TalkedTo { listener, speaker, topic })?
        || !world.exists(listener)
    {
        return Ok(());
    }
    let silence = phrase(world, &Act::new(speaker, "{the item} [don't] answer.").item(listener))?;
    if !has_trees {
        return refuse(silence);
    }
    // A refusal would undo what a tree has done without a word.
    world.tell(speaker, silence);
    Ok(())
}
