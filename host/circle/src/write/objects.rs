//! Objects. What their four values mean depends on their type.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Section, Writer,
    entry::{Entry, quoted},
    magic,
};
use crate::{
    resets::Closure,
    scale,
    world::{Door, OBJECT_TYPES, Object, Vnum, bit, vnum},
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
/// The `diku` pack's tag for each flag, by its bit.
const TAGS: &str = "glowing humming no-rent no-donate no-invisibility invisible magic no-drop \
    blessed anti-good anti-evil anti-neutral anti-mage anti-cleric anti-thief anti-warrior no-sell \
    quest-item";
const INVISIBLE: u64 = bit('f');
const NO_RENT: u64 = bit('c');
const SECONDS_PER_HOUR: i64 = 75;
const LIQUIDS: i32 = 16;
/// That of the spells in an object that gives none.
const USUAL_LEVEL: i32 = 12;

fn slot(object: &Object) -> Option<&'static str> {
    SLOTS.iter().find(|it| object.wear & bit(it.0) != 0).map(|it| it.1)
}

/// tbaMUD leaves it out of the room's list.
fn is_scenery(object: &Object) -> bool {
    object.names.in_room.starts_with('.')
}

/// Drinking it may set off a trigger. Using a scroll or a wand never does.
fn is_scripted(object: &Object) -> bool {
    object.kind == "potion" && !object.scripts.is_empty()
}

fn tags(object: &Object) -> Vec<&'static str> {
    let [_, _, hours, poison] = object.values;
    let flags = TAGS.split(' ').enumerate().map(|(at, tag)| (object.flags >> at & 1 == 1, tag));
    let others = [
        (is_scenery(object), "scenery"),
        // One that burns out is lit by holding it.
        (object.kind == "light" && (hours < 0 || hours > 0 && object.wear & TAKE == 0), "luminous"),
        (
            ["food", "liquid-container", "fountain"].contains(&object.kind) && poison != 0,
            "poisoned",
        ),
        (is_scripted(object), "scripted"),
    ];
    flags.chain(others).filter(|it| it.0).map(|it| it.1).collect()
}

fn spell_numbers(object: &Object) -> Option<&[i32]> {
    match object.kind {
        "potion" | "scroll" => Some(&object.values[1..]),
        "wand" | "staff" => Some(&object.values[3..]),
        _ => None,
    }
}

impl Writer<'_> {
    pub fn object(&mut self, number: Vnum, object: &Object) {
        let key = format!("obj-{number}");
        let mut entry = self.entry("template", &key, number);
        entry.words("is_a", &[object.kind]);
        if object.flags & INVISIBLE != 0 {
            entry.words("templates", &["diku:affect-invisible"]);
        }
        entry.words("tags", &tags(object));
        self.describe_object(&mut entry, object);
        let is_portable = object.wear & TAKE != 0;
        if is_portable {
            // Money that cost less than itself could be bought for ever.
            let least = if object.kind == "money" { object.values[0].max(0) } else { 0 };
            entry.table(
                "Item",
                &[("weight", object.weight.max(0)), ("value", object.cost.max(least))],
            );
        }
        match slot(object) {
            _ if object.kind == "light" && is_portable => {
                entry.text("Wearable.slot", "diku:light-slot")
            }
            Some(slot) => entry.text("Wearable.slot", &format!("stdlib:{slot}")),
            None => {}
        }
        let kind = OBJECT_TYPES.iter().position(|&it| it == object.kind).unwrap_or(0);
        let mut own = vec![("kind", kind.to_string()), ("values", format!("{:?}", object.values))];
        let given = [("rent", object.rent), ("timer", object.timer)];
        own.extend(given.iter().filter(|it| it.1 != 0).map(|it| (it.0, it.1.to_string())));
        entry.table("DikuObject", &own);
        if object.level > 1 {
            entry.set("LeastLevel.level", object.level);
        }
        self.values(&mut entry, object, &key);
        self.special_object(&mut entry, number, object);
        self.spells(&mut entry, object, &key);
        self.applies(&mut entry, object, &key);
        self.note_differences(object, &key);
        self.attach(&mut entry, &key, &object.scripts, None);
        self.add(Section::Objects, number, entry.0);
    }

    fn note_differences(&mut self, object: &Object, key: &str) {
        let places = SLOTS.iter().filter(|it| it.0 != 'o' && object.wear & bit(it.0) != 0).count();
        for (applies, what) in [
            (object.flags & NO_RENT != 0, "objects that were lost on quitting; kept"),
            (places > 1, "objects worn in several places; one is kept"),
            (object.kind == "furniture", "furniture; anybody sits beside it, and nobody fills it"),
            (object.weight < 0 || object.cost < 0, "objects of negative weight or cost; made 0"),
        ] {
            if applies {
                self.report.note(what, key);
            }
        }
    }

    /// An object has no description but the extra one that answers to its own keywords.
    fn describe_object(&self, entry: &mut Entry, object: &Object) {
        let mut names = object.names.clone();
        // Its name is all that its taker is told.
        if object.kind == "money" {
            let coins = object.values[0];
            names.name = if coins > 1 { format!("{coins} coins") } else { "a coin".into() };
        }
        if is_scenery(object) {
            names.in_room.remove(0);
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

    fn spells(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let Some(numbers) = spell_numbers(object) else { return };
        let mut spells = Vec::new();
        for &number in numbers.iter().filter(|&&it| it > 0) {
            match magic::spell(number) {
                Some(spell) => spells.push(spell),
                None => self.report.note("spells in objects", format!("{key}: spell {number}")),
            }
        }
        if spells.is_empty() && !is_scripted(object) {
            self.report.note("magic items with no spell; they are not used up", key);
        }
        let level = Some(object.values[0]).filter(|&it| it > 0).unwrap_or(USUAL_LEVEL);
        entry.set("MagicItem.level", level.min(100));
        entry.words("MagicItem.spells", &spells);
    }

    fn liquid(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let [capacity, sips, mut number, _] = object.values;
        if !(0..LIQUIDS).contains(&number) {
            self.report.note("liquids with no equivalent, made water", format!("{key}: {number}"));
            number = 0;
        }
        let liquid = format!("diku:liquid-{number}");
        // Below zero, it never runs dry. A fountain here is never restocked, so it must not either.
        if capacity < 0 || sips < 0 || object.kind == "fountain" && sips > 0 {
            return entry.text("Fountain.liquid", &liquid);
        }
        let mut fields =
            vec![("capacity", capacity.max(sips).max(1).to_string()), ("sips", sips.to_string())];
        fields.extend((sips > 0).then(|| ("liquid", quoted(&liquid))));
        entry.table("LiquidContainer", &fields);
    }

    fn values(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let [first, second, third, fourth] = object.values;
        if object.kind == "weapon" && slot(object) == Some("weapon") {
            let ((least, most), verb) = (scale::weapon(second, third), quoted(scale::verb(fourth)));
            entry.table(
                "Weapon",
                &[("min", least.to_string()), ("max", most.to_string()), ("verb", verb)],
            );
        }
        match object.kind {
            "light" if third >= 0 && object.wear & TAKE != 0 => {
                entry.set("Fuel.seconds", i64::from(third.min(1_000_000)) * SECONDS_PER_HOUR);
            }
            "wand" | "staff" => entry.set("Charges.left", third.max(0)),
            "liquid-container" | "fountain" => self.liquid(entry, object, key),
            "note" if object.names.text.trim().is_empty() => entry.set("Writable", "{}"),
            "money" => entry.set("Purse.coins", first.max(1)),
            "container" => {
                // With no capacity it holds anything.
                entry.set("Container.max_weight", if first > 0 { first } else { 1_000_000 });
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

    fn applies(&mut self, entry: &mut Entry, object: &Object, key: &str) {
        let mut totals = BTreeMap::<_, i32>::new();
        if object.kind == "armor" {
            // Circle counts what covers more for more.
            let times = match slot(object) {
                Some("body") => 3,
                Some("head" | "legs") => 2,
                _ => 1,
            };
            totals.insert("armor", object.values[0].saturating_mul(-times));
        }
        for &[what, by] in object.applies.iter().filter(|it| it[0] != 0) {
            match magic::apply(what) {
                Some(name) => {
                    let total = totals.entry(name).or_default();
                    *total = total.saturating_add(by);
                }
                None => {
                    self.report.note("object effects with no equivalent", format!("{key}: {what}"))
                }
            }
        }
        entry.table("Applies.to", &totals.into_iter().filter(|it| it.1 != 0).collect::<Vec<_>>());
        entry.words("WornAffects.templates", &magic::affects(object.affects));
    }
}
