//! What this pack adds to GMCP's `Char.Vitals` and `Char.Status`.

use mudhost_classic_rpg_types::{Level, LevelCost};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Health;

use crate::{characters::creation::Unfinished, combat::opponent, telling::about};

#[derive(View, Serialize, Deserialize)]
struct RpgVitals {
    /// Both are absent at the highest level.
    xp: Option<u64>,
    maxxp: Option<u64>,
    /// In percent, which is all that the text tells of a foe.
    foe: Option<u32>,
    maxfoe: Option<u32>,
    /// The same, where Mudlet looks for it.
    enemypct: Option<u32>,
}

/// No field is ever absent, since Mudlet would keep its last value.
#[derive(View, Serialize, Deserialize)]
struct RpgStatus {
    level: u32,
    enemy: String,
}

pub fn register(pack: &mut Pack) {
    pack.view(vitals).gmcp("Char.Vitals");
    pack.view(status).gmcp("Char.Status");
}

fn vitals(world: &mut World, player: Entity) -> Outcome<Option<RpgVitals>> {
    let level = world.get(player).filter(|_| !world.has::<Unfinished>(player));
    let Some(Level { level, experience }) = level else { return Ok(None) };
    let maxxp = world.call(LevelCost { level })?;
    let health = opponent(world, player).and_then(|foe| world.get::<Health>(foe));
    let foe = health.map(|it| (it.current / it.max * 100.0).ceil().clamp(0.0, 100.0) as u32);
    let (xp, maxfoe) = (maxxp.and(Some(experience)), foe.and(Some(100)));
    Ok(Some(RpgVitals { xp, maxxp, foe, maxfoe, enemypct: foe }))
}

fn status(world: &mut World, player: Entity) -> Outcome<Option<RpgStatus>> {
    let Some(Level { level, .. }) = world.get(player) else { return Ok(None) };
    // As the text names them, so that a foe in the dark stays unknown.
    let enemy = match opponent(world, player) {
        Some(foe) => about(world, player, msg!(world, "fight-foe"), foe)?.to_string(),
        None => String::new(),
    };
    Ok(Some(RpgStatus { level, enemy }))
}
