//! What objects, spells and scripts add to somebody's numbers, in an old server's units.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Position, Rate, Rating, Worn};

use crate::{affects, attributes::KeptAttributes};

/// As tbaMUD names them, in its order.
pub const NAMES: [&str; 24] = [
    "str",
    "dex",
    "int",
    "wis",
    "con",
    "cha",
    "class",
    "level",
    "age",
    "char_weight",
    "char_height",
    "maxmana",
    "maxhit",
    "maxmove",
    "gold",
    "exp",
    "armor",
    "hitroll",
    "damroll",
    "saving_para",
    "saving_rod",
    "saving_petri",
    "saving_breath",
    "saving_spell",
];

/// Adds to the numbers of whoever wears the object, or has the template directly.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(yields)]
pub struct Applies {
    /// What is added to each, such as `str`, `maxhit` or `armor`. Less `armor` is better.
    #[data(max_len = 32)]
    pub to: BTreeMap<String, i32>,
}

/// The sum of all that applies to somebody.
pub struct Totals(BTreeMap<String, i32>);

pub fn register(pack: &mut Pack) {
    pack.component::<Applies>();
    pack.replace_function(|world, rate: Rate| {
        let totals = Totals::of(world, rate.entity);
        let mut rating = world.call_replaced_function(rate)?;
        totals.add_to(&mut rating);
        Ok(rating)
    });
}

impl Totals {
    pub fn of(world: &World, entity: Entity) -> Self {
        let templates = world.get::<Bases>(entity).unwrap_or_default().templates;
        let worn = world.query::<&Applies>().with::<Worn>().sources::<Position>(entity);
        let all =
            worn.iter().map(|it| it.1).chain(templates.into_iter().filter_map(|it| world.get(it)));
        // `Stats` and `Combat` are too coarse to read these back from.
        let kept = world.get::<KeptAttributes>(entity).unwrap_or_default().above_usual.into_iter();
        let kept = kept.filter(|it| is_kept_as_apply(&it.0)).map(|it| (it.0, it.1 as i32));
        let mut totals = BTreeMap::<_, i32>::new();
        for (name, by) in
            all.flat_map(|it| it.to).chain(affects::scripted(world, entity)).chain(kept)
        {
            let total = totals.entry(name).or_default();
            *total = total.saturating_add(by);
        }
        Self(totals)
    }

    pub fn get(&self, name: &str) -> i32 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// An old server caps each stat, so a heap of rings counts only so far.
    pub fn add_to(&self, Rating { stats, combat, .. }: &mut Rating) {
        let within = |name, most: i32| self.get(name).clamp(-most, most);
        let stat = |name| within(name, 12);
        for (total, more) in [
            (&mut stats.strength, stat("str")),
            (&mut stats.agility, stat("dex")),
            // A point of stamina or wits is worth two of its pool, and wits strengthen spells too.
            (&mut stats.stamina, stat("con") + within("maxhit", 2000) / 2),
            (&mut stats.wits, stat("int") + stat("wis") + within("maxmana", 100) / 5),
            (&mut combat.accuracy, within("hitroll", 100)),
            (&mut combat.armor, -within("armor", 200) / 5),
        ] {
            *total = total.saturating_add(more);
        }
        for blow in [&mut combat.min, &mut combat.max] {
            *blow = blow.saturating_add_signed(within("damroll", 100));
        }
    }
}

pub fn is_kept_as_apply(name: &str) -> bool {
    ["armor", "hitroll", "damroll"].contains(&name)
}
