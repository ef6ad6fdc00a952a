//! Talking to things and creatures. What they answer is up to their trees and handlers.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, TalkedTo, Utterance};

use super::uttering;
use crate::{
    language::{
        after_word, filler, find_one, first_word, name, phrase, split_at_word, with_particles,
    },
    triggers::is_ignored,
};

/// How many words may name the listener, where others follow with no `about`.
const LONGEST_NAME: usize = 8;

pub fn register(pack: &mut Pack) {
    pack.event::<TalkedTo>();
    pack.command("talk", |world, call| with_particles(world, call, "talk", talk));
}

fn talk(world: &mut World, call: &Call) -> Outcome {
    let (speaker, typed) = (call.actor, needed!(world, call, "talk-whom")?);
    let typed = after_word(typed, &words!(world, "input-talk-with")).unwrap_or(typed);
    let Address { listener, topic, words } = addressed(world, speaker, typed)?;
    if world.has::<Account>(listener) {
        return refuse(msg!(world, "talk-player"));
    }
    let topic = topic.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    let topic = after_word(&topic, &words!(world, "input-topic-articles")).unwrap_or(&topic).into();
    let has_trees = world.handles::<TalkedTo>(listener);
    let talked = TalkedTo { listener, speaker, topic };
    let utterance = Utterance { words: words.into(), to: Some(listener) };
    if !uttering(world, speaker, utterance, |world| is_ignored(world, listener, talked))?
        || !world.exists(listener)
    {
        return Ok(());
    }
    let silence = phrase(world, &Act::new(speaker, msg!(world, "talk-silence")).item(listener))?;
    if !has_trees {
        return refuse(silence);
    }
    // A refusal would undo what a tree has done without a word.
    world.tell(speaker, silence);
    Ok(())
}

struct Address<'t> {
    listener: Entity,
    topic: String,
    /// All that follows the listener's name.
    words: &'t str,
}

/// Reads `marta about rats`, `marta`, and `the old oracle, What about Ann?`
fn addressed<'t>(world: &World, speaker: Entity, typed: &'t str) -> Outcome<Address<'t>> {
    let named = |typed: &str| find_one(world, Find::new(speaker, typed).creatures());
    let after = |count| (0..count).fold(typed, |rest, _| first_word(rest).1);
    let (about, filler) = (words!(world, "input-about"), filler(world));
    let (whom, topic) =
        split_at_word(world, speaker, typed, &about).unwrap_or((typed.into(), String::new()));
    let missing = match named(&whom) {
        Ok(listener) => {
            return Ok(Address { listener, topic, words: after(whom.split_whitespace().count()) });
        }
        Err(missing) => missing,
    };
    let start: Vec<_> = (typed.split_whitespace().take(LONGEST_NAME))
        .map(|word| fold(word.trim_end_matches([',', ':'])))
        .collect();
    let named_by = |count: usize| named(&start.get(..count)?.join(" ")).ok();
    let mut ends = (1..=start.len()).filter(|&count| !filler.has(&start[count - 1]));
    let (mut count, mut listener) = ends.find_map(|it| Some((it, named_by(it)?))).ok_or(missing)?;
    // The next word is more of the name only if it comes later in that.
    while let Some(longer) = named_by(count + 1).filter(|&it| {
        let mut name = filler.words_of(&name(world, it)).into_iter();
        name.any(|word| word.starts_with(&start[count - 1])) && name.any(|it| it == start[count])
    }) {
        (count, listener) = (count + 1, longer);
    }
    let words = after(count);
    let topic = after_word(words, &about).unwrap_or(words);
    Ok(Address { listener, topic: topic.into(), words })
}
