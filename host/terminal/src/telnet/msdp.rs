//! MSDP: the values of GMCP's packages, under the names that MSDP's scripts know.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use mudhost_wire::ViewCache;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::codes::*;

const VAR: u8 = 1;
const VAL: u8 = 2;
const TABLE_OPEN: u8 = 3;
const TABLE_CLOSE: u8 = 4;
const ARRAY_OPEN: u8 = 5;
const ARRAY_CLOSE: u8 = 6;

const COMMANDS: [&str; 5] = ["LIST", "REPORT", "RESET", "SEND", "UNREPORT"];
const LISTS: [&str; 6] = [
    "COMMANDS",
    "LISTS",
    "CONFIGURABLE_VARIABLES",
    "REPORTABLE_VARIABLES",
    "REPORTED_VARIABLES",
    "SENDABLE_VARIABLES",
];

/// Each with its package, and its field there.
const VARIABLES: [(&str, &str, &str); 21] = [
    ("CHARACTER_NAME", "Char.Status", "name"),
    ("LEVEL", "Char.Status", "level"),
    ("MONEY", "Char.Status", "gold"),
    ("OPPONENT_NAME", "Char.Status", "enemy"),
    ("HEALTH", "Char.Vitals", "hp"),
    ("HEALTH_MAX", "Char.Vitals", "maxhp"),
    ("MANA", "Char.Vitals", "mana"),
    ("MANA_MAX", "Char.Vitals", "maxmana"),
    ("MOVEMENT", "Char.Vitals", "moves"),
    ("MOVEMENT_MAX", "Char.Vitals", "maxmoves"),
    ("EXPERIENCE", "Char.Vitals", "xp"),
    ("EXPERIENCE_MAX", "Char.Vitals", "maxxp"),
    ("OPPONENT_HEALTH", "Char.Vitals", "foe"),
    ("OPPONENT_HEALTH_MAX", "Char.Vitals", "maxfoe"),
    ("AREA_NAME", "Room.Info", "area"),
    ("ROOM_AREA", "Room.Info", "area"),
    ("ROOM_NAME", "Room.Info", "name"),
    ("ROOM_TERRAIN", "Room.Info", "environment"),
    ("ROOM_EXITS", "Room.Info", "exits"),
    // Scripts map a room when its number comes, and so need the rest before it.
    ("ROOM_VNUM", "Room.Info", "num"),
    ("ROOM", "Room.Info", ""),
];

/// As TinTin++'s mapper has them.
const DIRECTIONS: [(&str, &str); 10] = [
    ("north", "n"),
    ("east", "e"),
    ("south", "s"),
    ("west", "w"),
    ("up", "u"),
    ("down", "d"),
    ("northeast", "ne"),
    ("northwest", "nw"),
    ("southeast", "se"),
    ("southwest", "sw"),
];

/// It keeps only names that it knows, so it cannot grow.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Msdp {
    /// With the value that was last sent.
    reported: BTreeMap<String, Value>,
    /// Variables and lists that have been asked for.
    owed: BTreeSet<String>,
}

impl Msdp {
    pub fn receive(&mut self, message: &[u8]) {
        for request in message.split(|&byte| byte == VAR) {
            // An array of names means the same as several values.
            let mut words = request.split(|&byte| byte <= ARRAY_CLOSE).map(str::from_utf8);
            let Some(Ok(command)) = words.next() else { continue };
            words.flatten().for_each(|name| self.obey(command, name));
        }
    }

    fn obey(&mut self, command: &str, name: &str) {
        let is_variable = VARIABLES.iter().any(|it| it.0 == name);
        match (command, name) {
            ("LIST", _) if LISTS.contains(&name) => _ = self.owed.insert(name.into()),
            ("SEND", _) if is_variable => _ = self.owed.insert(name.into()),
            ("REPORT", _) if is_variable => {
                self.reported.insert(name.into(), Value::Null);
                self.owed.insert(name.into());
            }
            ("UNREPORT", _) => _ = self.reported.remove(name),
            ("RESET", "REPORTABLE_VARIABLES" | "REPORTED_VARIABLES") => self.reported.clear(),
            _ => {}
        }
    }

    /// Sends what has been asked for, once however often that was. Variables wait for the login.
    pub fn answer_requests(&mut self, cache: &ViewCache, out: &mut Vec<u8>) {
        if self.owed.is_empty() {
            return;
        }
        for list in LISTS.into_iter().filter(|list| self.owed.remove(*list)) {
            let names = match list {
                "COMMANDS" => COMMANDS.into(),
                "LISTS" => LISTS.into(),
                "CONFIGURABLE_VARIABLES" => vec![],
                "REPORTED_VARIABLES" => self.reported.keys().map(String::as_str).collect(),
                _ => VARIABLES.map(|it| it.0).into(),
            };
            send(list, &json!(names), out);
        }
        if cache.has_snapshot() {
            self.report(cache, out);
        }
    }

    /// Sends each variable that is owed, or is reported and has changed.
    pub fn report(&mut self, cache: &ViewCache, out: &mut Vec<u8>) {
        let owed = take(&mut self.owed);
        for (name, package, field) in VARIABLES {
            let (is_owed, last) = (owed.contains(name), self.reported.get_mut(name));
            if is_owed || last.is_some() {
                let value = value(cache, package, field);
                if is_owed || last.as_deref() != Some(&value) {
                    send(name, &value, out);
                }
                if let Some(last) = last {
                    *last = value;
                }
            }
        }
    }
}

fn value(cache: &ViewCache, package: &str, field: &str) -> Value {
    let of = |field| value(cache, package, field);
    match (field, cache.field(package, field)) {
        ("", _) => json!({
            "VNUM": of("num"), "NAME": of("name"), "AREA": of("area"),
            "TERRAIN": of("environment"), "EXITS": of("exits"),
        }),
        ("exits", Some(Value::Object(exits))) => {
            let short = |way: &str| {
                DIRECTIONS.iter().find(|it| it.0 == way).map_or(way, |it| it.1).to_string()
            };
            exits.iter().map(|(way, to)| (short(way), to.clone())).collect()
        }
        (_, value) => value.cloned().unwrap_or_default(),
    }
}

fn send(name: &str, value: &Value, out: &mut Vec<u8>) {
    let mut message = Vec::new();
    write_member(name, value, &mut message);
    subnegotiate(MSDP, &message, out);
}

fn write_member(name: &str, value: &Value, out: &mut Vec<u8>) {
    out.push(VAR);
    write_words(name, out);
    write_value(value, out);
}

fn write_value(value: &Value, out: &mut Vec<u8>) {
    out.push(VAL);
    match value {
        Value::Null => {}
        Value::Bool(is_true) => out.push(b'0' + u8::from(*is_true)),
        Value::Number(number) => write_words(&number.to_string(), out),
        Value::String(words) => write_words(words, out),
        Value::Array(items) => {
            out.push(ARRAY_OPEN);
            items.iter().for_each(|item| write_value(item, out));
            out.push(ARRAY_CLOSE);
        }
        Value::Object(members) => {
            out.push(TABLE_OPEN);
            members.iter().for_each(|(name, value)| write_member(name, value, out));
            out.push(TABLE_CLOSE);
        }
    }
}

/// Without controls, which would be taken for MSDP's own.
fn write_words(words: &str, out: &mut Vec<u8>) {
    out.extend(words.bytes().filter(|byte| !byte.is_ascii_control()));
}
