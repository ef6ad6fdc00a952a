//! Circle's numbers in `classic-rpg`'s terms. Nearly all stay as they were, since the `diku` pack
//! makes blows land and hurt as they did.

const VERBS: [&str; 15] = [
    "hit", "sting", "whip", "slash", "bite", "bludgeon", "crush", "pound", "claw", "maul",
    "thrash", "pierce", "blast", "punch", "stab",
];

pub fn coins(gold: i32) -> u32 {
    u32::try_from(gold).unwrap_or(0)
}

/// The least and the most that some dice give.
pub fn weapon(dice: i32, sides: i32) -> (i32, i32) {
    let (dice, sides) = (dice.clamp(0, 30_000), sides.clamp(0, 30_000));
    (dice * sides.min(1), dice * sides)
}

pub fn verb(attack: i32) -> &'static str {
    VERBS.get(attack as usize).unwrap_or(&VERBS[0])
}
