//! Parting a line that names two things. A whole name beats grammar, so `from` does not part
//! `letter from home` where there is such a letter.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Position};

use super::{
    filler,
    typed::{Filler, MOST_SPLITS, Split, bare, splits},
    vocabulary, within_reach,
};

/// The words of each name in reach, and of what those things hold.
fn names_near(world: &World, actor: Entity, filler: &Filler) -> Vec<Vec<String>> {
    let near = within_reach(world, actor);
    let inside = near.iter().flat_map(|&it| world.sources::<Position>(it));
    let things = inside.chain(near.iter().copied());
    let mut names: Vec<_> =
        things.filter_map(|it| Some(world.get::<Description>(it)?.name)).collect();
    names.sort();
    names.dedup();
    names.iter().map(|it| plain_words(filler, it)).collect()
}

fn plain_words(filler: &Filler, phrase: &str) -> Vec<String> {
    filler.without(phrase).iter().map(|it| bare(it).into()).collect()
}

/// Whether the words are all those of a name in reach, so that none of them is grammar.
pub fn is_whole_name(world: &World, actor: Entity, typed: &str) -> bool {
    let vocabulary = vocabulary(world);
    let (wanted, names) = (vocabulary.parse(typed), names_near(world, actor, &vocabulary.filler));
    wanted.literal.iter().chain([&wanted.words]).any(|it| it.len() > 1 && names.contains(it))
}

/// Whether a name has the separator, with the words on both sides of it.
fn cuts(filler: &Filler, split: &Split, name: &[String]) -> bool {
    let (before, after) = (plain_words(filler, &split.before), plain_words(filler, &split.after));
    let (Some(last), Some(next)) = (before.last(), after.first()) else { return false };
    // `all.letters` ends in the name's `letter`.
    let (last, middle) =
        (last.rsplit('.').next().unwrap_or(last), filler.without(&split.separator));
    name.windows(middle.len() + 2).any(|run| {
        (run[0].starts_with(last) || last.starts_with(&run[0]))
            && run[1..=middle.len()] == middle
            && run[middle.len() + 1].starts_with(next)
    })
}

/// What stands before and after the last of some words that is no part of a name: `gem in bag`.
pub fn split_at_word(
    world: &World,
    actor: Entity,
    typed: &str,
    separators: &Words,
) -> Option<(String, String)> {
    let splits = Some(splits(typed, separators)).filter(|it| !it.is_empty())?;
    let filler = filler(world);
    let names = names_near(world, actor, &filler);
    let free = splits.into_iter().find(|split| !names.iter().any(|it| cuts(&filler, split, it)));
    free.map(|it| (it.before, it.after))
}

/// Each way to read words as two names, the likeliest first: `gem in bag`, `gem leather bag`.
pub fn pairs(
    world: &World,
    actor: Entity,
    typed: &str,
    separators: &Words,
) -> Vec<(String, String)> {
    let mut pairs = Vec::from_iter(split_at_word(world, actor, typed, separators));
    pairs.extend(splits(typed, separators).into_iter().map(|it| (it.before, it.after)));
    let words: Vec<_> = typed.split_whitespace().collect();
    if words.last().is_some_and(|it| !separators.contains(it)) {
        let gaps = (1..words.len()).rev().take(MOST_SPLITS);
        pairs.extend(gaps.map(|at| (words[..at].join(" "), words[at..].join(" "))));
    }
    pairs
}
