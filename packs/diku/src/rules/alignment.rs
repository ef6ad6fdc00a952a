//! Whoever kills the good grows evil, and the other way round.

use mudhost_classic_rpg_types::Killed;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::ScoreShown;

use crate::flags::{Alignment, DikuCreature};

pub fn register(pack: &mut Pack) {
    pack.on(shift_alignment).priority(Priority::Lowest).reads_only();
    pack.on(show_alignment).priority(Priority::Low);
}

fn shift_alignment(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    if !world.has::<DikuCreature>(killed.victim) && !world.has::<Alignment>(killed.victim) {
        return Ok(());
    }
    let [own, slain] = [killed.player, killed.victim].map(|it| Alignment::of(world, it).value);
    world.insert(killed.player, Alignment { value: own - (own + slain) / 16 })
}

fn show_alignment(world: &mut World, score: &mut Event<ScoreShown>) -> Outcome {
    let alignment = Alignment::of(world, score.player);
    score.extra.push(msg!(
        world,
        "score-alignment",
        word = alignment.word(),
        value = alignment.value
    ));
    Ok(())
}
