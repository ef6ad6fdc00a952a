//! Fleeing without being told to.

use mudhost_classic_rpg_types::Wimpy;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Health;

use super::{absence::has_breather, is_player, leaving::flee, opponent};

pub fn register(pack: &mut Pack) {
    pack.component::<Wimpy>();
    pack.typed_command("wimpy [<health>]", wimpy).yields();
}

fn wimpy(world: &mut World, actor: Entity, health: Option<u32>) -> Outcome {
    let most = world.get::<Health>(actor).map_or(0, |it| (it.max / 2.0) as u32);
    match health {
        None => {}
        Some(0) => _ = world.remove::<Wimpy>(actor),
        Some(health) if health > most => return refuse(msg!(world, "wimpy-too-high", most)),
        Some(health) => world.insert(actor, Wimpy { health })?,
    }
    let news = match world.get(actor) {
        Some(Wimpy { health }) => msg!(world, "wimpy-on", health),
        None => msg!(world, "wimpy-off"),
    };
    world.tell(actor, news);
    Ok(())
}

pub fn lose_nerve(world: &mut World, fighter: Entity) -> Outcome {
    let (Some(Wimpy { health }), Some(foe)) = (world.get(fighter), opponent(world, fighter)) else {
        return Ok(());
    };
    let is_low = world.get::<Health>(fighter).is_some_and(|it| it.current < health as f32);
    // To run from a duel may be to lose it, which is for the player to choose.
    let is_duel = is_player(world, fighter) && is_player(world, foe);
    if is_low && !is_duel && !has_breather(world, fighter) {
        crate::tried(world, |world| flee(world, fighter, ""))?;
    }
    Ok(())
}
