//! What rooms, creatures and containers are filled with.

use super::{Section, Writer};
use crate::{
    resets::{Model, Thing},
    scale,
};

/// The most that one entry of `Stocked` may count.
const MOST_OF_ONE: usize = 10_000;

impl Writer<'_> {
    /// The entries of a `Stocked.with`.
    pub fn stock(&mut self, things: &[usize]) -> Vec<String> {
        let mut templates: Vec<_> = (things.iter().map(|&it| &self.placed.things[it]))
            .map(|thing| (self.template_of(thing), thing.worn))
            .collect();
        templates.sort();
        let written = |same: &[(String, bool)]| {
            let count =
                if same.len() > 1 { format!(", count = {}", same.len()) } else { "".into() };
            let worn = if same[0].1 { ", worn = true" } else { "" };
            format!("{{ template = \"{}\"{count}{worn} }}", same[0].0)
        };
        templates
            .chunk_by(PartialEq::eq)
            .flat_map(|it| it.chunks(MOST_OF_ONE))
            .map(written)
            .collect()
    }

    /// Each set of things that a creature or a container comes with makes a template of its own.
    fn template_of(&mut self, thing: &Thing) -> String {
        let (section, number, base) = match thing.model {
            Model::Mob(number) => (Section::Creatures, number, format!("mob-{number}")),
            Model::Object(number) => (Section::Objects, number, format!("obj-{number}")),
        };
        let mut holds = thing.holds.clone();
        // What a keeper only carries is the shop's goods.
        if section == Section::Creatures && self.shop_of.contains_key(&number) {
            holds.retain(|&it| self.placed.things[it].worn);
        }
        if holds.is_empty() {
            return base;
        }
        let stock = self.stock(&holds);
        let kits = self.kits.entry(thing.model).or_default();
        if let Some(key) = kits.get(&stock) {
            return key.clone();
        }
        let key = format!("{base}-kit-{}", kits.len() + 1);
        kits.insert(stock.clone(), key.clone());
        let mut entry = self.entry("template", &key, number);
        entry.words("templates", &[base]);
        entry.list("Stocked.with", &stock);
        if let Some(damage @ 1..) = self.damage_lost(thing) {
            entry.set("Bonus.damage", damage);
        }
        self.add(section, number, entry.0);
        key
    }

    /// A weapon replaces its wielder's own blow, and a giant with a dagger should still be a giant.
    fn damage_lost(&self, thing: &Thing) -> Option<i32> {
        let Model::Mob(number) = thing.model else { return None };
        let mut held = thing.holds.iter().map(|&it| &self.placed.things[it]);
        let (least, most) = held.find_map(|it| match it.model {
            Model::Object(number) if it.worn => super::objects::blow(&self.world.objects[&number]),
            _ => None,
        })?;
        let own = scale::fighter(&self.world.mobs[&number]);
        Some((own.least + own.most - least - most) / 2)
    }
}
