//! The points of the compass. Data names them in English, and players in the game's language.

use std::{cell::OnceCell, collections::BTreeMap};

use mudhost_pack_api::prelude::*;

use crate::language::{label, spellings, words_for};

#[derive(PartialEq)]
pub struct Direction {
    pub name: &'static str,
    pub alias: &'static str,
    opposite: &'static str,
    /// East and south, on a map.
    pub step: (i32, i32),
}

const fn direction(
    name: &'static str,
    alias: &'static str,
    opposite: &'static str,
    step: (i32, i32),
) -> Direction {
    Direction { name, alias, opposite, step }
}

pub static DIRECTIONS: [Direction; 10] = [
    direction("north", "n", "south", (0, -1)),
    direction("east", "e", "west", (1, 0)),
    direction("south", "s", "north", (0, 1)),
    direction("west", "w", "east", (-1, 0)),
    direction("up", "u", "down", (0, 0)),
    direction("down", "d", "up", (0, 0)),
    direction("northeast", "ne", "southwest", (1, -1)),
    direction("northwest", "nw", "southeast", (-1, -1)),
    direction("southeast", "se", "northwest", (1, 1)),
    direction("southwest", "sw", "northeast", (-1, 1)),
];

#[derive(Settings, Serialize, Deserialize)]
pub struct Opposites {
    /// Pairs of exits that lead back to each other, besides the usual directions:
    /// `{ spinward = "antispinward" }`.
    opposites: BTreeMap<String, String>,
}

/// The way back from an exit, by its key.
pub fn opposite(world: &World, exit: &str) -> Option<String> {
    let pairs = world.settings::<Opposites>().opposites.into_iter();
    let mut both_ways = pairs.flat_map(|(one, other)| [(one.clone(), other.clone()), (other, one)]);
    let stated = both_ways.find(|(from, _)| fold(from) == fold(exit)).map(|(_, back)| back);
    stated.or_else(|| Some(direction_named(world, exit)?.opposite.into()))
}

/// Reads directions. It asks the catalogue once, and only for a word that is no English name.
#[derive(Default)]
pub struct Compass(OnceCell<Vec<(String, &'static Direction)>>);

impl Compass {
    /// For a typed word, or an exit's key.
    pub fn named(&self, world: &World, word: &str) -> Option<&'static Direction> {
        DIRECTIONS.iter().find(|it| it.name.eq_ignore_ascii_case(word)).or_else(|| {
            let word = fold(word);
            self.0.get_or_init(|| all_words(world)).iter().find(|it| it.0 == word).map(|it| it.1)
        })
    }
}

/// The language's own come first, since `u` is up in English and down in German.
fn all_words(world: &World) -> Vec<(String, &'static Direction)> {
    let mut all = Vec::new();
    for direction in &DIRECTIONS {
        let words = words_for(world, "command", direction.name);
        all.extend(words.iter().flat_map(spellings).map(|it| (it, direction)));
    }
    all.extend(DIRECTIONS.iter().map(|it| (it.alias.into(), it)));
    all
}

pub fn direction_named(world: &World, word: &str) -> Option<&'static Direction> {
    Compass::default().named(world, word)
}

/// All that an exit may be typed as, folded: its key, its label, and words such as `raus`.
pub fn exit_spellings(world: &World, key: &str) -> Vec<String> {
    let (label, words) = (exit_label(world, key), words_for(world, "direction", key));
    [key, &label].into_iter().chain(words.iter()).flat_map(spellings).collect()
}

/// An exit's name as players see it.
pub fn exit_label(world: &World, key: &str) -> String {
    let is_own_word = |it: &&Direction| !it.name.eq_ignore_ascii_case(key) && it.alias != key;
    label(
        world,
        "direction",
        direction_named(world, key).filter(is_own_word).map_or(key, |it| it.name),
    )
}
