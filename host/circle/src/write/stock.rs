//! What rooms, creatures and containers are filled with.

use super::{Section, Writer, kits::place_of};
use crate::{
    KitPart,
    resets::{Attached, Thing},
};

/// The most that one entry of `Stocked` may count.
const MOST_OF_ONE: usize = 10_000;

fn written((KitPart { template, worn, count }, percent): &(KitPart, i32)) -> String {
    let count = if *count > 1 { format!(", count = {count}") } else { "".into() };
    let percent = if *percent < 100 { format!(", percent = {percent}") } else { "".into() };
    let worn = if *worn { ", worn = true" } else { "" };
    format!("{{ template = \"{template}\"{count}{percent}{worn} }}")
}

impl Writer<'_> {
    /// The entries of a `Stocked.with`.
    pub fn stock(&mut self, things: &[usize]) -> Vec<String> {
        self.parts(things).iter().map(written).collect()
    }

    /// Each with its chance.
    fn parts(&mut self, things: &[usize]) -> Vec<(KitPart, i32)> {
        let mut all: Vec<_> = (things.iter().map(|&it| &self.placed.things[it]))
            .map(|thing| (self.template_of(thing), thing.worn, thing.percent))
            .collect();
        all.sort();
        let part = |same: &[(String, bool, i32)]| {
            let (template, worn, percent) = same[0].clone();
            (KitPart { template, worn, count: same.len() }, percent)
        };
        all.chunk_by(PartialEq::eq).flat_map(|it| it.chunks(MOST_OF_ONE)).map(part).collect()
    }

    /// Each set of things that a creature or a container comes with makes a template of its own.
    fn template_of(&mut self, thing: &Thing) -> String {
        let (section, number, base) = place_of(thing.model);
        let mut holds = thing.holds.clone();
        // What a keeper only carries is the shop's goods.
        if section == Section::Creatures && self.shop_of.contains_key(&number) {
            holds.retain(|&it| self.placed.things[it].worn);
        }
        if holds.is_empty() && thing.attached == Attached::default() {
            return base;
        }
        let parts = self.parts(&holds);
        let (key, is_new) = self.kits.key(&base, &parts, &thing.attached);
        if !is_new {
            return key;
        }
        let mut entry = self.entry("template", &key, number);
        entry.words("templates", &[base]);
        entry.list("Stocked.with", &parts.iter().map(written).collect::<Vec<_>>());
        self.attach_to_kit(&mut entry, &key, thing);
        self.add(section, number, entry.0);
        key
    }
}
