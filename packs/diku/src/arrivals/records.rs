//! The JSON that `mudhost import` sends. A character's is saved until its first login, so a field
//! that is added needs a default.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Character {
    /// Its old name, in lower case.
    pub id: String,
    /// Its account's.
    pub name: String,
    pub class: String,
    pub sex: i64,
    pub title: String,
    pub description: String,
    pub room: Option<i64>,
    pub gold: u64,
    pub bank: u64,
    pub attributes: Vec<(String, i64)>,
    pub skills: BTreeMap<String, u32>,
    pub preferences: BTreeMap<String, bool>,
    pub aliases: BTreeMap<String, String>,
    pub variables: Vec<(String, i64, String)>,
    pub quests_done: Vec<i64>,
    /// Its number, and how many goals are left.
    pub quest: Option<(i64, u32)>,
    pub things: Vec<Thing>,
    pub letters: Vec<Note>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Thing {
    /// Such as `obj-3022`, or a kind.
    pub template: String,
    /// The place in the list of its container.
    pub inside: Option<usize>,
    pub is_worn: bool,
    pub name: Option<String>,
    pub keywords: Option<String>,
    pub in_room: Option<String>,
    pub writing: Option<String>,
    pub details: Vec<(String, String)>,
    pub numbers: BTreeMap<String, i64>,
    pub flags: BTreeMap<String, bool>,
    pub applies: BTreeMap<String, i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Note {
    pub board: Option<i64>,
    pub author: String,
    pub subject: String,
    pub text: String,
    pub written: u64,
}

#[derive(Deserialize)]
pub struct House {
    pub room: i64,
    pub owner: String,
    pub guests: Vec<String>,
    pub things: Vec<Thing>,
}
