//! What an owner may say in place of the importer's guesses.

use std::{collections::BTreeMap, path::PathBuf, str::FromStr};

use crate::{dialect::Meaning, read::Encoding};

#[derive(Default)]
pub struct Options {
    /// The room that the gateway leads to.
    pub start: Option<u32>,
    pub encoding: Option<Encoding>,
    /// The characters that begin colour codes. If it is empty, none does.
    pub color_marks: Option<String>,
    pub load_chance: Option<LoadChance>,
    pub meanings: Vec<Meaning>,
    /// The folder of the old server's C files.
    pub server_source: Option<PathBuf>,
    /// The kits of the pack that this one replaces, by key. They keep their keys.
    pub kits: BTreeMap<String, Vec<KitPart>>,
}

/// One entry of a `Stocked.with`, but for its chance.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct KitPart {
    pub template: String,
    pub worn: bool,
    pub count: usize,
}

/// What a further number in a zone command means.
#[derive(Clone, Copy, PartialEq)]
pub enum LoadChance {
    Loads,
    Fails,
    None,
}

impl FromStr for LoadChance {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "loads" => Ok(Self::Loads),
            "fails" => Ok(Self::Fails),
            "none" => Ok(Self::None),
            _ => Err("give loads, fails or none".into()),
        }
    }
}
