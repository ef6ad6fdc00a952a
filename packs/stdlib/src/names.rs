//! What things are called, and which of them a player means.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Position, Resolve};

const FILLER: [&str; 6] = ["a", "an", "at", "to", "the", "some"];

pub fn register(pack: &mut Pack) {
    pack.component::<Description>();
    pack.function(|world, Resolve { words, among }| Ok(resolve(world, &words, &among)));
}

pub fn name(world: &World, entity: Entity) -> String {
    world.get::<Description>(entity).map_or_else(|| "something".into(), |it| it.name)
}

/// A name at the start of a sentence.
pub fn subject(world: &World, entity: Entity) -> String {
    capitalized(&name(world, entity))
}

pub fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What is in somebody's room, and then what they carry.
pub fn within_reach(world: &World, viewer: Entity) -> Vec<Entity> {
    let places = world.target::<Position>(viewer).into_iter().chain([viewer]);
    places.flat_map(|place| world.sources::<Position>(place)).collect()
}

/// The one thing that somebody means, of those that they can see.
pub fn in_sight(world: &World, viewer: Entity, typed: &str) -> Outcome<Entity> {
    let last = typed.rsplit(' ').next().unwrap_or_default();
    if ["me", "self", "myself"].iter().any(|word| word.eq_ignore_ascii_case(last)) {
        return Ok(viewer);
    }
    resolve(world, typed, &within_reach(world, viewer))
        .first()
        .copied()
        .or_refuse("You can't see that here.")
}

pub fn resolve(world: &World, typed: &str, among: &[Entity]) -> Vec<Entity> {
    let typed = typed.to_lowercase();
    let mut words: Vec<_> = typed.split_whitespace().collect();
    // `get a` is a prefix of `apple`, but `get a pear` means a pear.
    while words.len() > 1 && FILLER.contains(&words[0]) {
        words.remove(0);
    }
    let Some(first) = words.first_mut() else { return vec![] };
    let (skip, take) = match first.split_once('.').unwrap_or((first, "")) {
        ("all", rest) => {
            *first = rest;
            (0, usize::MAX)
        }
        (count, rest)
            if !rest.is_empty()
                && let Ok(count @ 1..) = count.parse::<usize>() =>
        {
            *first = rest;
            (count - 1, 1)
        }
        _ => (0, 1),
    };
    let mut matches: Vec<_> =
        among.iter().filter_map(|&entity| Some((entity, fit(world, entity, &words)?))).collect();
    if matches.iter().any(|&(_, exact)| exact) {
        matches.retain(|&(_, exact)| exact);
    }
    matches.into_iter().map(|(entity, _)| entity).skip(skip).take(take).collect()
}

/// `None` unless each word starts one of the entity's; then whether each is one in full.
fn fit(world: &World, entity: Entity, words: &[&str]) -> Option<bool> {
    let description = world.get::<Description>(entity)?;
    let all = format!("{} {}", description.name, description.keywords.join(" ")).to_lowercase();
    let mut known: Vec<_> = all.split_whitespace().collect();
    if description.name.contains(' ') {
        known.retain(|word| !FILLER.contains(word));
    }
    let mut wanted = words
        .iter()
        .filter(|word| !word.is_empty() && (words.len() == 1 || !FILLER.contains(word)));
    wanted.try_fold(true, |exact, word| {
        known.iter().any(|known| known.starts_with(word)).then(|| exact && known.contains(word))
    })
}
