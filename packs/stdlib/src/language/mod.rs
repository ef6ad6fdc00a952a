//! English: names, sentences, and what players mean.

mod act;
mod english;
pub mod expansion;
mod find;
mod typed;
mod words;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Details, ListNames, NameOf, Phrase, Unseen};

pub use act::{act, phrase, refuse_with};
pub use english::{capitalized, counted, listed, push_capitalized, several};
pub use find::{find, find_one, within_reach};
pub use typed::{
    FILLER, first_word, has_words, split_at_word, split_pair, without_particle, words_of,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Description>();
    pack.component::<Details>();
    pack.component::<Unseen>();
    pack.function(|world, query| find(world, query));
    pack.function(act);
    words::register(pack);
    pack.function(|world, Phrase { act }| phrase(world, &act));
    pack.function(|world, ListNames { things }| Ok(list_names(world, &things)));
    pack.function(|world, NameOf { entity }| Ok(name(world, entity)));
}

pub fn describe(world: &World, entity: Entity) -> Description {
    world.get(entity).unwrap_or_else(|| {
        let name = world.get::<Account>(entity).map_or_else(|| "something".into(), |it| it.name);
        Description { name, ..Description::default() }
    })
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

impl Heap {
    pub fn name(&self) -> String {
        several(&self.description, self.count)
    }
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

pub fn list_names(world: &World, things: &[Entity]) -> String {
    listed(&heaps(world, things).iter().map(Heap::name).collect::<Vec<_>>())
}

/// Each heap on an indented line of its own.
pub fn list_lines(world: &World, things: &[Entity]) -> String {
    heaps(world, things).iter().map(|heap| format!("\n  {}", heap.name())).collect()
}
