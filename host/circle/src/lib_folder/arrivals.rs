//! What players own and wrote. `packs/diku/src/arrivals/records.rs` reads the JSON of these types.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Default)]
pub struct Arrivals {
    pub characters: Vec<Character>,
    pub houses: Vec<House>,
    pub notes: Vec<Note>,
}

#[derive(Default, Serialize)]
pub struct Character {
    /// In lower case, as in `letters`, `houses` and `notes`.
    pub id: String,
    pub name: String,
    #[serde(skip)]
    pub password: Option<Password>,
    #[serde(skip)]
    pub is_immortal: bool,
    #[serde(skip)]
    pub is_muted: bool,
    pub class: String,
    pub sex: i64,
    pub title: String,
    pub description: String,
    pub room: Option<u32>,
    pub gold: u64,
    pub bank: u64,
    /// By the names of `diku`'s `Attribute`, in the order in which to set them.
    pub attributes: Vec<(&'static str, i64)>,
    pub skills: BTreeMap<&'static str, u32>,
    pub preferences: BTreeMap<&'static str, bool>,
    pub aliases: BTreeMap<String, String>,
    /// Each one's name, context and value.
    pub variables: Vec<(String, i64, String)>,
    pub quests_done: Vec<u32>,
    /// Its number, and how many goals are left.
    pub quest: Option<(u32, u32)>,
    pub things: Vec<Thing>,
    pub letters: Vec<Note>,
}

#[derive(Debug, PartialEq)]
pub enum Password {
    Crypt(String),
    Plain(String),
}

/// An object, with how it differs from its prototype.
#[derive(Default, Serialize)]
pub struct Thing {
    /// Such as `obj-3022`. For an object of no prototype it is a kind, such as `note`.
    pub template: String,
    /// The place in the list of its container, which comes before it.
    pub inside: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_worn: bool,
    #[serde(flatten)]
    pub texts: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<(String, String)>,
    /// `weight`, `cost`, and the names of `diku`'s `Attribute`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: BTreeMap<&'static str, i64>,
    /// What it has gained or lost, such as `NO_DROP`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub flags: BTreeMap<&'static str, bool>,
    /// What it adds to its wearer beyond what its prototype does, such as `HITROLL`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub applies: BTreeMap<&'static str, i64>,
}

/// A letter, or a message on a board.
#[derive(Default, Serialize)]
pub struct Note {
    /// The number of the board's object.
    pub board: Option<u32>,
    /// Empty if nobody knows.
    pub author: String,
    pub subject: String,
    pub text: String,
    /// In seconds since 1970.
    pub written: u64,
}

#[derive(Serialize)]
pub struct House {
    pub room: u32,
    pub owner: String,
    pub guests: Vec<String>,
    pub things: Vec<Thing>,
}
