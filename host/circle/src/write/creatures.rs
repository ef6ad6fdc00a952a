//! Creatures.

use super::{Section, Writer, entry::quoted, named_bits};
use crate::{
    scale,
    world::{Mob, Vnum, bit},
};

const SENTINEL: u64 = bit('b');
const WIMPY: u64 = bit('h');
const NO_KILL: u64 = bit('s');
/// Of a shop.
const WILL_FIGHT: u64 = bit('a');
const TAGS: [(char, &str); 16] = [
    ('c', "scavenger"),
    ('e', "aware"),
    ('f', "hostile"),
    ('g', "stays-in-zone"),
    ('h', "wimpy"),
    ('i', "hostile-to-evil"),
    ('j', "hostile-to-good"),
    ('k', "hostile-to-neutral"),
    ('l', "remembers"),
    ('m', "helper"),
    ('n', "no-charm"),
    ('o', "no-summon"),
    ('p', "no-sleep"),
    ('q', "no-bash"),
    ('r', "no-blind"),
    ('s', "peaceful"),
];

/// Below 4 are the stunned and the dying, who lie as sleepers do.
fn posture(position: i32) -> Option<&'static str> {
    match position {
        1..=4 => Some("sleeping"),
        5 => Some("resting"),
        6 => Some("sitting"),
        _ => None,
    }
}

impl Writer<'_> {
    pub fn creature(&mut self, number: Vnum, mob: &Mob) {
        let (key, shop) = (format!("mob-{number}"), self.shop_of.get(&number).copied());
        let roams = mob.flags & SENTINEL == 0;
        let mut templates = vec![if roams { "wanderer" } else { "creature" }.to_string()];
        templates.extend(shop.map(|it| format!("shop-{it}")));
        templates.extend(super::magic::affects(mob.affects));
        let is_spared = shop.is_some_and(|it| self.world.shops[&it].flags & WILL_FIGHT == 0);
        let flags = mob.flags | if is_spared { NO_KILL } else { 0 };

        let mut entry = self.entry("template", &key, number);
        entry.words("templates", &templates);
        entry.words("tags", &Vec::from_iter(named_bits(&TAGS, flags)));
        self.name(&mut entry, &mob.names);
        self.long(&mut entry, &mob.names.text);
        entry.text("Description.pronouns", ["", "he", "she"].get(mob.sex as usize).unwrap_or(&""));
        entry.set("Level.level", mob.level.max(1));
        if mob.alignment != 0 {
            entry.set("Alignment.value", mob.alignment.clamp(-1000, 1000));
        }
        entry.text("Posture", posture(mob.position).unwrap_or(""));
        if (1..4).contains(&mob.position) {
            self.report.note("creatures that load stunned or dying; they sleep", &key);
        }

        let health = mob.hit_points.mean().round().clamp(1.0, 1e9);
        // Whole again in a minute, since characters too recover quickly here.
        let regeneration = (health / 6.0).ceil() / 10.0;
        entry.table(
            "Health",
            &[("current", health), ("max", health), ("regeneration", regeneration)],
        );
        if mob.flags & WIMPY != 0 {
            entry.set("Wimpy.health", (health / 4.0).floor());
        }
        // A blow that lands does at least 1.
        let (least, most) = scale::weapon(mob.damage.count, mob.damage.sides);
        let (least, most) = if most == 0 && mob.damage.bonus < 1 { (1, 1) } else { (least, most) };
        let mut combat = vec![("min", least.to_string()), ("max", most.to_string())];
        combat.push(("accuracy", (20 - mob.thac0.clamp(-1000, 1000)).to_string()));
        combat.extend((mob.attack != 0).then(|| ("verb", quoted(scale::verb(mob.attack)))));
        entry.table("Combat", &combat);
        // Unlike its dice, this still counts when it wields a weapon.
        if mob.damage.bonus != 0 {
            entry.set("Bonus.damage", mob.damage.bonus.max(1 - most));
        }
        if let Some(strength) = mob.abilities.get("str") {
            entry.set("Stats.strength", strength.clamp(&3, &25));
        }
        entry.set("DikuCreature.armor_class", mob.armor_class.clamp(-10, 10) * 10);
        entry.set("DikuCreature.experience", mob.experience.max(0));
        entry.text("DikuCreature.posture", posture(mob.default_position).unwrap_or(""));
        let abilities: Vec<_> = mob.abilities.iter().map(|(&name, value)| (name, value)).collect();
        entry.table("DikuCreature.abilities", &abilities);
        if mob.gold > 0 {
            entry.set("Purse.coins", scale::coins(mob.gold));
        }
        self.special_creature(&mut entry, &key, mob, shop.is_some());
        self.attach(&mut entry, &key, &mob.scripts, None);
        self.add(Section::Creatures, number, entry.0);
    }
}
