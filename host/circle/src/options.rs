//! What an owner may say in place of the importer's guesses.

use std::{collections::BTreeMap, path::PathBuf, str::FromStr};

use crate::dialect::Meaning;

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

#[derive(Clone, Copy)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        (encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self))
            .ok_or_else(|| "give a name such as utf-8, latin1, koi8-r, windows-1251 or gbk".into())
    }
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
