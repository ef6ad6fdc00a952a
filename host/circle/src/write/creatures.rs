//! Creatures, and the shops that some of them keep.

use std::collections::BTreeSet;

use super::{Section, Writer};
use crate::{
    resets::Model,
    scale,
    world::{Mob, Shop, Vnum, bit},
};

const SENTINEL: u64 = bit('b');
/// At everybody, or at the neutral, which every character here is.
const AGGRESSIVE: u64 = bit('f') | bit('k');
const NO_KILL: u64 = bit('s');
const SANCTUARY: u64 = bit('i');
const LOST: [(u64, &str); 6] = [
    (bit('a'), "special procedure"),
    (bit('c'), "scavenger"),
    (bit('h'), "wimpy"),
    (bit('i') | bit('j'), "attacks the good or the evil"),
    (bit('l'), "memory"),
    (bit('m'), "helper"),
];

impl Writer<'_> {
    pub fn creature(&mut self, number: Vnum, mob: &Mob) {
        let (key, fighter) = (format!("mob-{number}"), scale::fighter(mob));
        let shop = self.shop_of.get(&number).copied();
        let is_peaceful = mob.flags & NO_KILL != 0
            || shop.is_some_and(|it| self.world.shops[&it].flags & bit('a') == 0);
        let wanders = mob.flags & SENTINEL == 0 && shop.is_none();
        let mut templates = vec![if wanders { "wanderer" } else { "creature" }.to_string()];
        templates.extend((mob.affects & SANCTUARY != 0).then(|| "in-sanctuary".into()));
        templates.extend(shop.map(|it| format!("shop-{it}")));
        self.report.flags("creature flag", mob.flags, &LOST, &key);
        if mob.affects & !(SANCTUARY | 1) != 0 {
            self.report.note("creature affects other than sanctuary", &key);
        }

        let mut entry = self.entry("template", &key, number);
        entry.words("templates", &templates);
        if is_peaceful {
            entry.words("tags", &["peaceful"]);
        } else if mob.flags & AGGRESSIVE != 0 {
            entry.words("tags", &["aggressive"]);
        }
        self.name(&mut entry, &mob.names);
        self.long(&mut entry, &mob.names.text);
        entry.text("Description.pronouns", ["", "he", "she"].get(mob.sex as usize).unwrap_or(&""));
        entry.set("Level.level", fighter.level);
        let health = f64::from(fighter.health);
        // Whole again in a minute.
        let regeneration = (health / 6.0).round() / 10.0;
        entry.table(
            "Health",
            &[("current", health), ("max", health), ("regeneration", regeneration)],
        );
        let mut combat =
            vec![("min", fighter.least.to_string()), ("max", fighter.most.to_string())];
        let more = [("accuracy", fighter.accuracy), ("armor", fighter.armor)];
        combat.extend(more.iter().filter(|it| it.1 != 0).map(|it| (it.0, it.1.to_string())));
        combat.extend(
            (mob.attack != 0).then(|| ("verb", format!("\"{}\"", scale::verb(mob.attack)))),
        );
        entry.table("Combat", &combat);
        if mob.gold > 0 {
            entry.set("Purse.coins", scale::coins(mob.gold));
        }
        self.attach(&mut entry, &key, &mob.scripts, None);
        self.add(Section::Creatures, number, entry.0);
    }

    pub fn shop(&mut self, number: Vnum, shop: &Shop) {
        let key = format!("shop-{number}");
        let keeper = (shop.keeper)
            .filter(|it| self.world.mobs.contains_key(it) && !self.shop_of.contains_key(it));
        self.shop_of.extend(keeper.map(|keeper| (keeper, number)));
        let keepers = keeper.and_then(|it| self.placed.instances.get(&Model::Mob(it)));
        let held = keepers.into_iter().flatten().flat_map(|&it| &self.placed.things[it].holds);
        let carried = held.map(|&it| &self.placed.things[it]).filter_map(|it| match it.model {
            Model::Object(number) if !it.worn => Some(number),
            _ => None,
        });
        let (mut sells, mut seen) = (Vec::new(), BTreeSet::new());
        for object in shop.sells.iter().copied().chain(carried) {
            // Circle lists nothing that is free.
            match self.world.objects.get(&object) {
                Some(it) if it.cost > 0 && seen.insert(object) => sells.push(object),
                Some(_) => {}
                None => {
                    self.report.note("shop goods that do not exist", format!("{key}: {object}"))
                }
            }
        }
        self.sold.extend(keepers.iter().flat_map(|_| &sells));

        // A shop's coins never run out here, so none may pay what another charges.
        let (charges, pays) = (shop.charges.clamp(1.0, 1000.0), shop.pays.clamp(0.0, 0.9));
        for (applies, what) in [
            (keeper.is_none(), "shops whose keeper is missing, or keeps another; unused"),
            (
                (charges, pays) != (shop.charges, shop.pays),
                "shop rates that gave endless profit; limited",
            ),
            (shop.hours[0][0] > 0 || shop.hours[0][1] < 23, "shop rule: opening hours"),
            (shop.refuses != 0, "shop rule: refuses some classes or alignments"),
            (!shop.keywords.is_empty(), "shop rule: buys by keyword"),
        ] {
            if applies {
                self.report.note(what, &key);
            }
        }
        let mut buys = shop.buys.clone();
        for (own, stock) in [("weapon", "classic-rpg:weapon"), ("armor", "classic-rpg:armor")] {
            buys.extend(shop.buys.contains(&own).then_some(stock));
        }
        buys.extend(shop.buys.is_empty().then_some("nothing"));

        let mut entry = self.entry("template", &key, number);
        entry.words("Shop.sells", &sells.iter().map(|it| format!("obj-{it}")).collect::<Vec<_>>());
        entry.words("Shop.buys", &buys);
        entry.set("Shop.charges", charges);
        entry.set("Shop.pays", pays);
        self.add(Section::Shops, number, entry.0);
    }
}
