//! Shops. Each is a template that its keeper has.

use std::collections::BTreeSet;

use super::{
    Section, Writer,
    entry::{Entry, quoted},
    named_bits,
};
use crate::{
    resets::Model,
    world::{Shop, Vnum, bit},
};

const ENDLESS_MONEY: u64 = bit('c');
const LONGEST_PATTERN: usize = 500;
const ALIGNMENTS: [(char, &str); 3] = [('a', "good"), ('b', "evil"), ('c', "neutral")];
const CLASSES: [(char, &str); 4] = [
    ('d', "classic-rpg:mage"),
    ('e', "classic-rpg:cleric"),
    ('f', "classic-rpg:rogue"),
    ('g', "classic-rpg:warrior"),
];
/// In the order of the file. No keeper runs out of coins here, so the fourth is never said.
const MESSAGES: [&str; 7] =
    ["not_for_sale", "not_carried", "unwanted", "", "too_dear", "sold", "bought"];

impl Writer<'_> {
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
                Some(it) if it.wear & bit('a') == 0 => self
                    .report
                    .note("shop goods that cannot be carried", format!("{key}: {object}")),
                Some(it) if it.cost > 0 && seen.insert(object) => sells.push(object),
                Some(_) => {}
                None => {
                    self.report.note("shop goods that do not exist", format!("{key}: {object}"))
                }
            }
        }
        self.sold.extend(keepers.iter().flat_map(|_| &sells));

        // A shop's coins never run out here, so none may pay more than another charges.
        let (charges, pays) = (shop.charges.clamp(1.0, 1000.0), shop.pays.clamp(0.0, 1.0));
        for (applies, what) in [
            (keeper.is_none(), "shops whose keeper is missing, or keeps another; unused"),
            (
                (charges, pays) != (shop.charges, shop.pays),
                "shop rates that gave endless profit; limited",
            ),
            (
                shop.flags & ENDLESS_MONEY == 0 && !shop.buys.is_empty(),
                "shops whose keeper's coins could run out; they never do",
            ),
            (
                sells.iter().any(|it| !shop.sells.contains(it)),
                "shops whose keeper carried goods that could sell out; they never do",
            ),
            (matches!(shop.temper, 0 | 1), "keepers' gestures at a customer who cannot pay"),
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
        self.shop_rules(&mut entry, shop);
        self.add(Section::Shops, number, entry.0);
    }

    fn shop_rules(&mut self, entry: &mut Entry, shop: &Shop) {
        let opening = |&[first, last]: &[i32; 2]| {
            format!("{{ first = {}, last = {} }}", first.clamp(0, 23), last.clamp(0, 23))
        };
        // The second opening counts only if it ends after the first.
        let [first, second] = shop.hours;
        let hours = if second[1] > first[1] { &shop.hours[..] } else { &shop.hours[..1] };
        let is_always_open = first[0] <= 0 && first[1] >= 23;
        let hours: Vec<_> = hours.iter().filter(|_| !is_always_open).map(opening).collect();
        entry.list("ShopRules.hours", &hours);
        let rooms = shop.rooms.iter().filter(|it| self.world.rooms.contains_key(it));
        entry.words("ShopRules.rooms", &Vec::from_iter(rooms.map(|it| format!("room-{it}"))));
        let refused = |names| Vec::from_iter(named_bits(names, shop.refuses));
        entry.words("ShopRules.refuses_alignments", &refused(&ALIGNMENTS));
        entry.words("ShopRules.refuses_classes", &refused(&CLASSES));
        // A kind that is also listed without a pattern is bought whatever it is called.
        let is_picky = |kind| {
            let patterns = shop.keywords.iter().filter(|it| it.0 == kind).count();
            patterns == shop.buys.iter().filter(|&&it| it == kind).count()
        };
        let wants = shop.keywords.iter().filter(|it| is_picky(it.0)).map(|(kind, pattern)| {
            let pattern = self.prose.line(&pattern[..pattern.floor_char_boundary(LONGEST_PATTERN)]);
            format!("{{ kind = \"{kind}\", keywords = {} }}", quoted(&pattern))
        });
        entry.list("ShopRules.wants", &Vec::from_iter(wants));
        for (what, words) in MESSAGES.iter().zip(&shop.messages).filter(|it| !it.0.is_empty()) {
            entry.text(&format!("ShopRules.says.{what}"), &self.prose.line(words));
        }
        if !entry.0.contains("\nShopRules.") {
            entry.set("ShopRules", "{}");
        }
    }
}
