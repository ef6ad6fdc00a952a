//! Experience, and what a level is worth.

use mudhost_classic_rpg_types::{
    AwardExperience, ExtraPools, Growth, Level, LevelCost, LevelGained,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health, Mana, Position, Rate, Rating, ScoreShown, Title, Worn};

use super::creation::title;
use crate::{combat::is_player, rules::rules, telling::GOOD_NEWS};

pub fn register(pack: &mut Pack) {
    pack.component::<Level>();
    pack.component::<Growth>();
    pack.component::<ExtraPools>();
    pack.event::<LevelGained>();
    pack.function(award);
    pack.function(cost);
    pack.on(add_to_score).priority(Priority::High);
    pack.on_change(refit_for_level);
    pack.on_change(refit_for_gear);
    pack.command("levels", list).yields();
}

pub fn level_of(world: &World, entity: Entity) -> u32 {
    world.get::<Level>(entity).map_or(1, |it| it.level)
}

fn cost(world: &mut World, LevelCost { level }: LevelCost) -> Outcome<Option<u64>> {
    let rules = rules(world)?;
    let cost = rules.first_level_cost * rules.level_cost_growth.powf(f64::from(level) - 1.0);
    Ok((level < rules.highest_level).then_some(cost.round() as u64))
}

fn refit_for_level(world: &mut World, change: Change<Level>) -> Outcome {
    match (change.old, change.new) {
        (Some(old), Some(new)) if old.level != new.level => refit(world, change.entity),
        _ => Ok(()),
    }
}

fn refit_for_gear(world: &mut World, change: Change<Worn>) -> Outcome {
    world.target::<Position>(change.entity).map_or(Ok(()), |wearer| refit(world, wearer))
}

/// Sets a character's pools and title from its level, class and gear. Each pool keeps its share,
/// so that changing gear heals nobody.
pub fn refit(world: &mut World, player: Entity) -> Outcome {
    let Some(Level { level, .. }) = world.get(player).filter(|_| is_player(world, player)) else {
        return Ok(());
    };
    let (rules, stats) = (rules(world)?, world.call(Rate { entity: player })?.stats);
    let growth: Growth = world.get(player).unwrap_or_default();
    let extra: ExtraPools = world.get(player).unwrap_or_default();
    let size = |base: u32, each: u32, stat: i32, extra: f32| {
        (base as f32
            + extra
            + each as f32 * level as f32
            + (stat as f32 - 10.0) * rules.pool_per_point as f32)
            .max(1.0)
    };
    let rescaled = |current: f32, old: f32, new: f32| {
        if old == new { current } else { (current / old * new).min(new) }
    };
    let (health, mana): (Health, Mana) =
        (world.get(player).unwrap_or_default(), world.get(player).unwrap_or_default());
    let max = size(rules.base_health, growth.health, stats.stamina, extra.health);
    let current = rescaled(health.current, health.max, max);
    world.insert(player, Health { current, max, regeneration: max / rules.seconds_to_recover })?;
    let max = size(rules.base_mana, growth.mana, stats.wits, extra.mana);
    let current = rescaled(mana.current, mana.max, max);
    world.insert(player, Mana { current, max, regeneration: max / rules.seconds_to_recover })?;
    world.insert(player, Title { text: title(world, player) })
}

fn award(world: &mut World, AwardExperience { to: player, amount }: AwardExperience) -> Outcome {
    let Some(old) = world.get::<Level>(player).filter(|_| is_player(world, player)) else {
        return fail();
    };
    let mut new = Level { experience: old.experience.saturating_add(amount), ..old };
    while let Some(left) = world
        .call(LevelCost { level: new.level })?
        .and_then(|cost| new.experience.checked_sub(cost))
    {
        new = Level { level: new.level + 1, experience: left };
    }
    if amount > 0 {
        world.tell(player, msg!(world, "experience-gained", amount));
    }
    world.insert(player, new)?;
    if new.level > old.level {
        world.update(player, |it: &mut Health| it.current = it.max)?;
        world.update(player, |it: &mut Mana| it.current = it.max)?;
        let news = msg!(world, "level-reached", level = new.level);
        world.call(Act::new(player, news.in_style(GOOD_NEWS)))?;
        world.signal(player, Sound::new("classic-rpg:level.wav"));
    }
    (old.level + 1..=new.level)
        .try_for_each(|level| world.emit(LevelGained { player, level }).map(drop))
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let own = level_of(world, call.actor);
    let mut text = msg!(world, "levels-heading");
    for level in 2..=1000 {
        let Some(cost) = world.call(LevelCost { level: level - 1 })? else { break };
        text.push(Style::PLAIN, "\n  ");
        text.append(&msg!(world, "levels-line", level, cost, is_next = level == own + 1));
    }
    world.tell(call.actor, text);
    Ok(())
}

/// Somebody's damage, armor and resistances.
pub fn combat_line(world: &World, entity: Entity, rating: &Rating) -> Outcome<Text> {
    let odds = crate::combat::odds(world, &rules(world)?, (entity, rating), (entity, rating));
    let mut resists = Text::new();
    for (kind, percent) in &rating.combat.resist {
        resists.append(&msg!(world, "score-resistance", kind, percent));
    }
    let (least, most, armor) = (odds.least, odds.most, rating.combat.armor);
    Ok(msg!(world, "score-combat", least, most, armor, resists))
}

fn add_to_score(world: &mut World, score: &mut Event<ScoreShown>) -> Outcome {
    let Some(Level { level, experience }) = world.get(score.player) else { return Ok(()) };
    let rating = world.call(Rate { entity: score.player })?;
    let line = combat_line(world, score.player, &rating)?;
    score.extra.push(line);
    score.extra.push(match world.call(LevelCost { level })? {
        Some(cost) => msg!(world, "score-experience", experience, cost, level = level + 1),
        None => msg!(world, "score-highest-level"),
    });
    Ok(())
}
