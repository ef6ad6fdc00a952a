//! Judging a fight by previewing it, so that whatever would count in the fight counts here.

use mudhost_classic_rpg_types::{StartFight, Wimpy};
use mudhost_pack_api::{Preview, prelude::*};
use mudhost_stdlib_types::{Health, Someone};

use super::{opponent, present, rounds::COMBAT};
use crate::{characters::levels::level_of, rules::rules, telling::about};

const TRIALS: usize = 8;
const ROUNDS: usize = 4;
const STEPS_PER_TRIAL: u32 = 5000;

#[derive(Default)]
struct Losses {
    own: f32,
    foes: f32,
    /// That of all on the other side, at the start.
    foes_health: f32,
}

pub fn register(pack: &mut Pack) {
    pack.action("consider", "consider {ref}");
    pack.typed_command("consider <creature>", consider);
}

fn health(world: &World, entity: Entity) -> f32 {
    world.get::<Health>(entity).map_or(0.0, |health| health.current)
}

fn trial(world: &mut Preview, actor: Entity, foe: Entity, round: Duration) -> Outcome<Losses> {
    world.call(StartFight { attacker: actor, defender: foe })?;
    let mut fighters = present(world, actor);
    fighters.retain(|&it| opponent(world, it).is_some());
    // The question is who would win, and not who would run.
    fighters.iter().for_each(|&it| _ = world.remove::<Wimpy>(it));
    let mut foes: Vec<_> = fighters
        .iter()
        .copied()
        .filter(|&it| it != foe && opponent(world, it) == Some(actor))
        .collect();
    foes.push(foe);
    let theirs = |world: &World| foes.iter().map(|&it| health(world, it)).sum::<f32>();
    let (own, foes_health) = (health(world, actor), theirs(world));
    for _ in 0..ROUNDS {
        world.run_systems(&[COMBAT.name()], &fighters, round)?;
    }
    // The dead wake with health of their own.
    let is_beaten = opponent(world, actor).is_none() && theirs(world) > 0.0;
    let left = if is_beaten { 0.0 } else { health(world, actor).min(own) };
    Ok(Losses { own: own - left, foes: foes_health - theirs(world), foes_health })
}

fn consider(world: &mut World, actor: Entity, Someone(foe): Someone) -> Outcome {
    let round = rules(world)?.round;
    if foe == actor {
        return refuse(msg!(world, "consider-self"));
    }
    let mut mean = Losses::default();
    for _ in 0..TRIALS {
        let losses = world.preview(STEPS_PER_TRIAL, |preview| trial(preview, actor, foe, round))?;
        mean.own += losses.own / TRIALS as f32;
        mean.foes += losses.foes / TRIALS as f32;
        mean.foes_health = losses.foes_health;
    }
    let verdict = match (mean.own / health(world, actor)) / (mean.foes / mean.foes_health) {
        _ if mean.foes <= 0.0 && mean.own == 0.0 => msg!(world, "consider-stalemate"),
        ..0.25 => msg!(world, "consider-easy"),
        ..0.6 => msg!(world, "consider-good"),
        ..0.9 => msg!(world, "consider-hard"),
        ..1.2 => msg!(world, "consider-even"),
        ..2.0 => msg!(world, "consider-bad"),
        _ => msg!(world, "consider-hopeless"),
    };
    let (level, Losses { own, foes, .. }) = (level_of(world, foe), mean);
    let forecast = msg!(
        world,
        "consider",
        level,
        rounds = ROUNDS,
        dealt = foes.round(),
        taken = own.round(),
        verdict
    );
    let text = about(world, actor, forecast, foe)?;
    world.tell(actor, text);
    Ok(())
}
