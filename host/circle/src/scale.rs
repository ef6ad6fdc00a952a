//! Circle's numbers in `classic-rpg`'s terms.
//!
//! Worlds differ tenfold in what they give a creature of some level, and characters here do not
//! grow to match. So a creature gets what is usual here for its level, moved by how far it stood
//! from what is usual there.

use crate::world::Mob;

const GOLD_PER_COIN: u32 = 5;
const VERBS: [&str; 15] = [
    "hit", "sting", "whip", "slash", "bite", "bludgeon", "crush", "pound", "claw", "maul",
    "thrash", "pierce", "blast", "punch", "stab",
];

pub struct Fighter {
    pub level: i32,
    pub health: i32,
    pub least: i32,
    pub most: i32,
    pub accuracy: i32,
    pub armor: i32,
}

pub fn fighter(mob: &Mob) -> Fighter {
    // Mortals end at 30 there, and at 20 here.
    let old = f64::from(mob.level.clamp(1, 150));
    let level = (old * 2.0 / 3.0).ceil();
    let apart = |own: f64, usual: f64, most| (own.max(0.0) / usual).sqrt().clamp(0.5, most);
    let health = (10.0 * level + 2.0) * apart(mob.hit_points.mean(), 10.0 * old + 5.0, 4.0);
    let blow = (level + 1.0) * apart(mob.damage.mean(), 1.5 + old * old / 48.0, 2.0);
    Fighter {
        level: level as i32,
        health: health.round() as i32,
        least: (blow * 0.7).round() as i32,
        most: (blow * 1.3).round() as i32,
        accuracy: (20.0 - f64::from(mob.thac0) - (old / 3.0).floor()).clamp(-5.0, 10.0) as i32,
        armor: (10 - mob.armor_class.clamp(-20, 10)) / 2,
    }
}

pub fn coins(gold: i32) -> u32 {
    u32::try_from(gold).map_or(0, |gold| gold.div_ceil(GOLD_PER_COIN))
}

/// The least and the most damage. What the dice give above 12 counts half.
pub fn weapon(dice: i32, sides: i32) -> (i32, i32) {
    let tamed = |damage: i32| damage.min(12 + (damage - 12) / 2).min(50);
    let (dice, sides) = (dice.clamp(0, 100), sides.clamp(1, 100));
    (tamed(dice + 1), tamed(dice * sides + 1))
}

/// Circle, too, counts what is worn on the body for more.
pub fn armor(points: i32, on_body: bool) -> i32 {
    let points = points.clamp(-12, 12);
    if on_body { points } else { (points + points.signum()) / 2 }
}

pub fn verb(attack: i32) -> &'static str {
    VERBS.get(attack as usize).unwrap_or(&VERBS[0])
}
