//! Names, sentences, and what players mean. The catalogue has all that belongs to one language.

mod act;
mod arguments;
pub mod expansion;
mod find;
mod grammar;
mod input;
mod lookalikes;
mod nouns;
mod rules;
mod sentence;
mod splitting;
pub mod styles;
mod typed;
mod words;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Details, Forms, ListNames, NameOf, Phrase, Unseen};

pub use act::{about_heap, act, act_and, phrase, refuse_with};
pub use find::{find, find_one, find_one_without_compounds, find_such, within_reach};
pub use grammar::{Grammar, push_capitalized};
pub use input::{filler, label, shortest_last_part, vocabulary, with_particles, words_for};
pub use lookalikes::with_any_alike;
pub use nouns::gender_of;
use nouns::{Noun, PLAIN};
pub use splitting::{is_whole_name, pairs, split_at_word};
pub use typed::{
    Filler, Quantity, after_word, bare, first_word, spellings, splits, without_particle,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Description>();
    pack.component::<Forms>();
    pack.component::<Details>();
    pack.component::<Unseen>();
    pack.function(|world, query| find(world, query));
    pack.function(act);
    pack.event::<mudhost_stdlib_types::Witnessed>();
    styles::register(pack);
    words::register(pack);
    arguments::register(pack);
    lookalikes::register(pack);
    pack.function(|world, Phrase { act }| phrase(world, &act));
    pack.function(|world, ListNames { things }| Ok(list_names(world, &things)));
    pack.function(|world, NameOf { entity }| Ok(name(world, entity)));
}

pub fn describe(world: &World, entity: Entity) -> Description {
    world.get(entity).unwrap_or_else(|| {
        let name = world.get::<Account>(entity).map_or_else(|| something(world), |it| it.name);
        Description { name, ..Description::default() }
    })
}

pub fn something(world: &World) -> String {
    msg!(world, "grammar-something", form = PLAIN).into()
}

pub fn capitalized(world: &World, words: &str) -> String {
    Grammar::of(world).capitalized(words)
}

pub fn name(world: &World, entity: Entity) -> String {
    describe(world, entity).name
}

/// Things that look alike.
pub struct Heap {
    pub first: Entity,
    pub description: Description,
    pub count: usize,
}

/// Gathers things of one name, in the order in which each name first comes.
pub fn heaps(world: &World, things: &[Entity]) -> Vec<Heap> {
    let (mut heaps, mut places) = (Vec::<Heap>::new(), std::collections::BTreeMap::new());
    for &thing in things {
        let description = describe(world, thing);
        match *places.entry(description.name.clone()).or_insert(heaps.len()) {
            known if known < heaps.len() => heaps[known].count += 1,
            _ => heaps.push(Heap { first: thing, description, count: 1 }),
        }
    }
    heaps
}

/// Each with the first thing of its heap.
fn heap_names(world: &World, things: &[Entity]) -> Vec<(Entity, String)> {
    let grammar = Grammar::of(world);
    let name = |Heap { first, description, count }| match count {
        1 => (first, description.name),
        _ => (first, Noun::of(world, first, description).counted(&grammar, count, false, PLAIN).0),
    };
    heaps(world, things).into_iter().map(name).collect()
}

pub fn list_names(world: &World, things: &[Entity]) -> String {
    match things {
        [] => msg!(world, "grammar-nothing").into(),
        _ => world.list_of(&Vec::from_iter(heap_names(world, things).into_iter().map(|it| it.1))),
    }
}

/// Each heap on an indented line of its own.
pub fn list_lines(world: &World, things: &[Entity]) -> Text {
    let lines = heap_names(world, things).into_iter();
    lines.fold(Text::new(), |text, (thing, name)| {
        link_to(text.plain("\n  "), styles::naming(world, thing, &name), thing)
    })
}

/// Adds words that can be clicked for a closer look at a thing.
pub fn link_to(text: Text, words: impl Into<Text>, thing: Entity) -> Text {
    text.link(words, format!("examine {thing}"))
}
