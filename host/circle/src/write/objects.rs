//! Objects. What their four values mean depends on their type.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Section, Writer,
    entry::{Entry, quoted},
};
use crate::{
    resets::Closure,
    scale,
    world::{Door, Object, Vnum, bit, vnum},
};

const TAKE: u64 = bit('a');
/// An item has one slot here, so the first that fits is taken.
const SLOTS: [(char, &str); 14] = [
    ('n', "weapon"),
    ('d', "body"),
    ('j', "shield"),
    ('e', "head"),
    ('f', "legs"),
    ('g', "feet"),
    ('h', "hands"),
    ('i', "arms"),
    ('k', "shoulders"),
    ('l', "waist"),
    ('m', "wrist"),
    ('c', "neck"),
    ('b', "finger"),
    ('o', "held"),
];
const LOST: [(u64, &str); 3] = [
    (bit('f'), "invisible"),
    (bit('h'), "cursed"),
    (0b111_1111 << 9, "barred to a class or an alignment"),
];
/// Units of liquid.
const MOUTHFUL: u32 = 2;

fn slot(object: &Object) -> Option<&'static str> {
    SLOTS.iter().find(|it| object.wear & bit(it.0) != 0).map(|it| it.1)
}

/// The least and most damage of something that can be wielded.
pub fn blow(object: &Object) -> Option<(i32, i32)> {
    (object.kind == "weapon" && slot(object) == Some("weapon"))
        .then(|| scale::weapon(object.values[1], object.values[2]))
}

/// The template in `using.toml` for a spell's number. Those that hurt are aimed, unless drunk.
fn spell(number: i32, is_drunk: bool) -> Option<&'static str> {
    Some(match number {
        1 | 47 => "spell-armor",
        3 | 39 => "spell-bless",
        14 | 35 | 43 => "spell-cure",
        15 => "spell-cure-critic",
        16 => "spell-cure-light",
        28 | 48 => "spell-heal",
        36 => "spell-sanctuary",
        42 | 49 => "spell-recall",
        50 => "spell-light",
        4 if is_drunk => "spell-blindness",
        33 if is_drunk => "spell-poison",
        5 | 8 | 32 | 37 if !is_drunk => "spell-missile",
        6 | 10 | 26 | 27 | 30 if !is_drunk => "spell-blast",
        _ => return None,
    })
}

impl Writer<'_> {
    pub fn object(&mut self, number: Vnum, object: &Object) {
        let key = format!("obj-{number}");
        let mut entry = self.entry("template", &key, number);
        entry.words("is_a", &[object.kind]);
        let spells = self.spells(object, &key);
        entry.words("templates", &spells);
        self.describe_object(&mut entry, object);
        if object.wear & TAKE != 0 {
            // Money that cost less than itself could be bought for ever.
            let least = if object.kind == "money" { object.values[0] } else { 0 };
            let value = scale::coins(object.cost.max(least));
            entry.table(
                "Item",
                &[("weight", object.weight.max(0).unsigned_abs()), ("value", value)],
            );
        }
        if let Some(slot) = slot(object) {
            entry.text("Wearable.slot", &format!("stdlib:{slot}"));
        }
        self.values(&mut entry, object, &key);
        self.special_object(&mut entry, number, object);
        self.bonus(&mut entry, object, &key);
        self.report.flags("object flag", object.flags, &LOST, &key);
        if object.level > 1 {
            self.report.note("object rule: a least level", &key);
        }
        self.attach(&mut entry, &key, &object.scripts, None);
        self.add(Section::Objects, number, entry.0);
    }

    /// An object has no description but the extra one that answers to its own keywords.
    fn describe_object(&self, entry: &mut Entry, object: &Object) {
        let mut names = object.names.clone();
        // Its name is all that its taker is told.
        if object.kind == "money" {
            let coins = scale::coins(object.values[0]);
            names.name = if coins > 1 { format!("{coins} coins") } else { "a coin".into() };
        }
        self.name(entry, &names);
        let keywords = self.prose.keywords(&object.names.keywords);
        let extras: Vec<_> = object.extras.iter().map(|it| self.prose.keywords(&it.0)).collect();
        let last_with: BTreeMap<_, _> = (extras.iter().enumerate())
            .flat_map(|(at, words)| words.iter().map(move |word| (word, at)))
            .collect();
        let own = keywords.iter().find_map(|word| last_with.get(word).copied());
        let written = if object.kind == "note" { object.names.text.as_str() } else { "" };
        let long = format!("{}\n\n{written}", own.map_or("", |at| &object.extras[at].1));
        self.long(entry, &long);
        let keywords = BTreeSet::from_iter(keywords);
        let is_covered =
            |at: usize| own == Some(at) && extras[at].iter().all(|it| keywords.contains(it));
        let others = object.extras.iter().enumerate().filter(|it| !is_covered(it.0));
        self.details(entry, others.map(|it| it.1));
    }

    fn spells(&mut self, object: &Object, key: &str) -> Vec<&'static str> {
        let [_, cast @ ..] = object.values;
        let numbers = match object.kind {
            "potion" | "scroll" => &cast[..],
            "wand" | "staff" => &cast[2..],
            "food" | "liquid-container" | "fountain" if cast[2] != 0 => {
                return vec!["spell-poison"];
            }
            _ => &[],
        };
        let mut spells = Vec::new();
        for &number in numbers.iter().filter(|&&it| it > 0) {
            match spell(number, object.kind == "potion") {
                Some(spell) if spells.contains(&spell) => {}
                Some(spell) => spells.push(spell),
                None => self.report.note("spells in objects", format!("{key}: spell {number}")),
            }
        }
        spells
    }

    fn values(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let [first, second, third, fourth] = object.values;
        if let Some((least, most)) = blow(object) {
            let verb = quoted(scale::verb(fourth));
            entry.table(
                "Weapon",
                &[("min", least.to_string()), ("max", most.to_string()), ("verb", verb)],
            );
        }
        match object.kind {
            "light" if third != 0 => entry.words("tags", &["luminous"]),
            "wand" | "staff" => entry.set("Charges.left", third.max(0)),
            // Below zero, it never runs dry.
            "liquid-container" if first >= 0 && second >= 0 => {
                entry.set("Charges.left", second.unsigned_abs().div_ceil(MOUTHFUL));
            }
            "money" => entry.set("Purse.coins", scale::coins(first).max(1)),
            "container" => {
                entry.set("Container.max_weight", first.max(0));
                let has = |flag: i32| second & flag != 0;
                if has(1) {
                    let door = Door {
                        key: vnum(third).filter(|&it| it != 0),
                        pickproof: has(2),
                        hidden: false,
                    };
                    let state = match (has(4), has(8)) {
                        (false, _) => Closure::Open,
                        (true, false) => Closure::Closed,
                        (true, true) => Closure::Locked,
                    };
                    let lock = self.lock(door, state);
                    // A bag should not lock itself on its owner's back.
                    lock.write(entry, (object.wear & TAKE == 0).then_some(900));
                    self.note_lock(lock, key);
                }
            }
            _ => {}
        }
    }

    fn bonus(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let mut bonus = BTreeMap::<_, i32>::new();
        if object.kind == "armor" {
            bonus.insert("armor", scale::armor(object.values[0], slot(object) == Some("body")));
        }
        let mut is_lost = object.affects != 0;
        for &[what, by] in &object.applies {
            let by = by.clamp(-1000, 1000);
            let (field, by) = match what {
                0 => continue,
                1 => ("strength", by),
                2 => ("agility", by),
                3 | 4 => ("wits", by),
                5 => ("stamina", by),
                // Mana and hit points, which wits and stamina give here.
                12 => ("wits", by / 10 + by.signum()),
                13 => ("stamina", by / 5 + by.signum()),
                17 => ("armor", -(by / 5 + by.signum())),
                18 => ("accuracy", by),
                19 => ("damage", by),
                _ => {
                    is_lost = true;
                    continue;
                }
            };
            let total = bonus.entry(field).or_default();
            *total = (*total + by).clamp(-12, 12);
        }
        if is_lost {
            self.report
                .note("object effects: saving throws, charisma, age, affects and the like", key);
        }
        entry.table("Bonus", &bonus.into_iter().filter(|it| it.1 != 0).collect::<Vec<_>>());
    }
}
