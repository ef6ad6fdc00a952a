//! Ysolde, of the well: rewards help given, deepens healing, turns death aside, and forbids
//! attacking what has done no harm.

use mudhost_classic_rpg_types::{CombatStarted, Dying, QuestCompleted};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Healing, Health, Npc};

use crate::faith::{omen, reward, spend, terms};

#[derive(Component, Serialize, Deserialize)]
struct Ysolde {
    favor_per_quest: u32,
    /// What healing, given or received, is multiplied by.
    #[data(min = 0)]
    mercy: f32,
    /// The favor that is taken in place of a life.
    ransom: u32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Ysolde>();
    pack.on(reward_help).reads_only();
    pack.on(deepen_healing).priority(Priority::High);
    pack.on(turn_death_aside).priority(Priority::Low).reads_only();
    pack.on(forbid_cruelty).reads_only();
}

fn reward_help(world: &mut World, done: &mut Event<QuestCompleted>) -> Outcome {
    let Some(ysolde) = terms::<Ysolde>(world, done.player) else { return Ok(()) };
    reward(world, done.player, ysolde.favor_per_quest, msg!(world, "ysolde-approves"))
}

fn deepen_healing(world: &mut World, healing: &mut Event<Healing>) -> Outcome {
    let mut concerned = [healing.target].into_iter().chain(healing.source);
    if let Some(ysolde) = concerned.find_map(|it| terms::<Ysolde>(world, it)) {
        healing.amount *= ysolde.mercy;
    }
    Ok(())
}

fn turn_death_aside(world: &mut World, dying: &mut Event<Dying>) -> Outcome {
    let victim = dying.victim;
    if let Some(ysolde) = terms::<Ysolde>(world, victim)
        && spend(world, victim, ysolde.ransom)?
    {
        dying.cancel();
        world.update(victim, |health: &mut Health| health.current = health.max / 2.0)?;
        omen(world, victim, msg!(world, "ysolde-saves"))?;
    }
    Ok(())
}

fn forbid_cruelty(world: &mut World, fight: &mut Event<CombatStarted>) -> Outcome {
    let is_harmless = world.has::<Npc>(fight.defender) && world.has_tag(fight.defender, "harmless");
    if is_harmless && !fight.helping && terms::<Ysolde>(world, fight.attacker).is_some() {
        return refuse(msg!(world, "ysolde-forbids"));
    }
    Ok(())
}
