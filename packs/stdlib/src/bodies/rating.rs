use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Bonus, Combat, Rate, Rating, Stats, Weapon};

use crate::items::equipment::worn_by;

pub fn register(pack: &mut Pack) {
    pack.component::<Stats>();
    pack.component::<Combat>();
    pack.function(|world, Rate { entity }| Ok(rate(world, entity)));
}

fn rate(world: &World, entity: Entity) -> Rating {
    let mut stats: Stats = world.get(entity).unwrap_or_default();
    let mut combat: Combat = world.get(entity).unwrap_or_default();
    let worn: Vec<_> = worn_by(world, entity).into_iter().map(|(item, _)| item).collect();
    let weapon = worn.iter().copied().find(|&item| world.has::<Weapon>(item));
    if let Some(Weapon { min, max, kind, verb }) = weapon.and_then(|it| world.get(it)) {
        combat = Combat { min, max, kind, verb, ..combat };
    }
    let templates = world.get::<Bases>(entity).unwrap_or_default().templates;
    let mut damage = 0;
    for bonus in worn.into_iter().chain(templates).filter_map(|it| world.get::<Bonus>(it)) {
        for (total, more) in [
            (&mut stats.strength, bonus.strength),
            (&mut stats.agility, bonus.agility),
            (&mut stats.stamina, bonus.stamina),
            (&mut stats.wits, bonus.wits),
            (&mut combat.accuracy, bonus.accuracy),
            (&mut combat.armor, bonus.armor),
            (&mut damage, bonus.damage),
        ] {
            *total = total.saturating_add(more);
        }
        for (kind, more) in bonus.resist {
            let total = combat.resist.entry(kind).or_default();
            *total = total.saturating_add(more);
        }
    }
    (combat.min, combat.max) =
        (combat.min.saturating_add_signed(damage), combat.max.saturating_add_signed(damage));
    Rating { stats, combat, weapon }
}
