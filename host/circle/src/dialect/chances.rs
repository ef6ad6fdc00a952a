//! How likely a zone command is to load its thing. CircleMUD has no such number, and many games do.

use crate::{LoadChance, Report, world::World};

pub fn translate(world: &mut World, told: Option<LoadChance>, report: &mut Report) {
    let loads = || world.zones.values().flat_map(|it| &it.resets).filter(|it| it.loads());
    let numbers: Vec<_> = loads().filter_map(|it| it.further).collect();
    let count = |range: std::ops::RangeInclusive<i32>| {
        numbers.iter().filter(|it| range.contains(it)).count()
    };
    // Most things always load. A number on few lines is the start of a comment.
    let guess = match numbers.len() {
        all if count(-1..=100) * 10 < all * 9 || all * 10 <= loads().count() => LoadChance::None,
        _ if count(-1..=0) > count(100..=100) => LoadChance::Fails,
        _ => LoadChance::Loads,
    };
    let meaning = told.unwrap_or(guess);
    if told.is_none() && meaning != LoadChance::None {
        report.assume(format!(
            "A zone command's further number is the chance that it {}. --load-chance overrules that.",
            if meaning == LoadChance::Loads { "loads" } else { "fails" }
        ));
    }
    let limits_are_chances = told != Some(LoadChance::None)
        && loads().any(|it| it.args[1] < -1)
        && loads().all(|it| it.args[1] >= -100);
    if limits_are_chances {
        report.assume(
            "A zone command's limit below 0 is its chance. --load-chance none overrules that.",
        );
    }
    for zone in world.zones.values_mut() {
        for reset in zone.resets.iter_mut().filter(|it| it.loads()) {
            match (reset.further, meaning) {
                (None, _) => {}
                (Some(chance), LoadChance::Loads) => reset.percent = chance.clamp(0, 100),
                (Some(chance), LoadChance::Fails) => reset.percent = 100 - chance.clamp(0, 100),
                (Some(_), LoadChance::None) => report.note(
                    "zone commands with a further number, which was stepped over",
                    format!("{}:{}", zone.file, reset.line),
                ),
            }
            if limits_are_chances && reset.args[1] < 0 {
                (reset.percent, reset.args[1]) = (-reset.args[1], i32::MAX);
            }
        }
    }
}
