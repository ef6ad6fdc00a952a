//! Practices, and what trainers give for them.
//!
//! Only what is spent is stored. So a character older than trainers has all that its level is worth.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{
    Ability, ChoiceMade, Knack, LevelGained, PracticesLeft, Proficiency, Refit, SetPracticesLeft,
    SetProficiency, Trainer,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, OfferingActions, Scope, Stats};

use super::levels::{level_of, refit};
use crate::{
    abilities::of_class,
    combat::{opponent, postures::is_asleep},
    knacks,
    rules::numbers,
    telling::{GOOD_NEWS, name, refuse_about},
};

/// `data/training.toml` says what each is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct TrainingRules {
    practices_per_level: u32,
    highest_rank: u32,
    #[data(min = 0)]
    power_per_rank: f32,
    #[data(min = 0, max = 1)]
    ease_per_rank: f32,
    stat_cost: u32,
    most_stat_points: u32,
}

#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved, yields)]
struct Practiced {
    /// By ability or knack.
    ranks: BTreeMap<Entity, u32>,
    /// The points that have been added to each stat.
    stats: BTreeMap<String, u32>,
}

/// Practices that a character has been given, or has lost, apart from its level's.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved, yields)]
struct ExtraPractices {
    count: i64,
}

#[derive(Argument, Clone, Copy)]
enum Stat {
    Strength,
    Agility,
    Stamina,
    Wits,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Trainer>();
    pack.component::<TrainingRules>();
    pack.component::<Practiced>();
    pack.component::<ExtraPractices>();
    pack.function(|world, Refit { player }| refit(world, player));
    pack.function(|world, PracticesLeft { player }| Ok(practices_left(world, player)));
    pack.function(|world, SetPracticesLeft { player, count }| {
        set_balance(world, player, count.into())
    });
    pack.function(proficiency);
    pack.function(set_proficiency);
    pack.on(offer_lessons);
    pack.on(mention_practices).priority(Priority::Low).reads_only();
    pack.on(refund_on_remaking);
    pack.action("practice", "classic-rpg:practice {ref}");
    pack.command("practice", practice).yields();
    pack.typed_command("train [<stat>]", train).yields();
}

fn training_rules(world: &World) -> TrainingRules {
    numbers(world, "training-rules")
}

pub fn rank(world: &World, entity: Entity, lesson: Entity) -> u32 {
    world.get::<Practiced>(entity).and_then(|it| it.ranks.get(&lesson).copied()).unwrap_or(0)
}

/// An ability, with what it costs somebody who may have practiced it.
pub fn eased(world: &World, user: Entity, entity: Entity, ability: Ability) -> Ability {
    let rank @ 1.. = rank(world, user, entity) else { return ability };
    let share = (1.0 - training_rules(world).ease_per_rank * rank as f32).max(0.0);
    let mana = (ability.mana as f32 * share).round() as u32;
    let cooldown =
        Duration::from_millis((ability.cooldown.as_millis() as f32 * share).round() as u64);
    Ability { mana, cooldown, ..ability }
}

/// What practice multiplies an ability's power by.
pub fn mastery(world: &World, user: Entity, ability: Entity) -> f32 {
    1.0 + training_rules(world).power_per_rank * rank(world, user, ability) as f32
}

fn practices_left(world: &World, player: Entity) -> u32 {
    balance(world, player).clamp(0, u32::MAX.into()) as u32
}

/// Below zero if more is spent than the level is worth.
fn balance(world: &World, player: Entity) -> i64 {
    let (rules, spent) =
        (training_rules(world), world.get::<Practiced>(player).unwrap_or_default());
    let ranks: u32 = spent.ranks.iter().filter(|it| world.exists(*it.0)).map(|it| it.1).sum();
    let stats = spent.stats.values().sum::<u32>().saturating_mul(rules.stat_cost);
    let earned = level_of(world, player).saturating_mul(rules.practices_per_level);
    let extra = world.get::<ExtraPractices>(player).unwrap_or_default().count;
    i64::from(earned) + extra - i64::from(ranks) - i64::from(stats)
}

fn set_balance(world: &mut World, player: Entity, due: i64) -> Outcome {
    let extra = world.get::<ExtraPractices>(player).unwrap_or_default().count;
    world.insert(player, ExtraPractices { count: extra + due - balance(world, player) })
}

fn proficiency(world: &mut World, Proficiency { entity, lesson }: Proficiency) -> Outcome<u32> {
    Ok(match world.get::<Knack>(lesson) {
        Some(knack) => knacks::percent(world, entity, lesson, &knack).round() as u32,
        None => 100 * u32::from(lessons(world, entity).contains(&lesson)),
    })
}

fn set_proficiency(world: &mut World, set: SetProficiency) -> Outcome {
    let (player, left) = (set.player, balance(world, set.player));
    let mut spent = world.get::<Practiced>(player).unwrap_or_default();
    spent.ranks.insert(set.lesson, (training_rules(world).highest_rank * set.percent + 50) / 100);
    world.insert(player, spent)?;
    set_balance(world, player, left)
}

fn offer_lessons(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    if world.has::<Trainer>(offer.thing) {
        offer.actions.push("practice".into());
    }
    Ok(())
}

fn mention_practices(world: &mut World, gained: &mut Event<LevelGained>) -> Outcome {
    let (player, count) = (gained.player, practices_left(world, gained.player));
    let has_trainer = world.query::<&Trainer>().in_every_world().count() > 0;
    if has_trainer && count > 0 && gained.level == level_of(world, player) {
        world.tell(player, msg!(world, "practices-earned", count).in_style(GOOD_NEWS));
    }
    Ok(())
}

/// The ranks may be in another class's abilities.
fn refund_on_remaking(world: &mut World, made: &mut Event<ChoiceMade>) -> Outcome {
    match world.get::<Practiced>(made.player) {
        Some(spent) => world.insert(made.player, Practiced { ranks: BTreeMap::new(), ..spent }),
        None => Ok(()),
    }
}

/// The abilities that somebody knows, and then the knacks.
fn lessons(world: &World, player: Entity) -> Vec<Entity> {
    let known =
        of_class(world, player).into_iter().filter(|it| it.1.level <= level_of(world, player));
    known.map(|it| it.0).chain(world.query::<&Knack>().in_every_world().entities()).collect()
}

fn list(world: &mut World, player: Entity) -> Outcome {
    let rules = training_rules(world);
    let mut text = msg!(world, "practices-left", count = practices_left(world, player));
    for lesson in lessons(world, player) {
        let (rank, most) = (rank(world, player, lesson), rules.highest_rank);
        let knack =
            world.get::<Knack>(lesson).map(|it| knacks::percent(world, player, lesson, &it));
        let lesson = name(world, lesson);
        text.push(Style::PLAIN, "\n  ");
        text.append(&match knack {
            Some(percent) => {
                msg!(world, "practice-knack", lesson, rank, most, percent = percent.round())
            }
            None => msg!(world, "practice-ability", lesson, rank, most),
        });
    }
    text.push(Style::PLAIN, "\n");
    text.append(&msg!(world, "practice-stats", cost = rules.stat_cost));
    world.tell(player, text);
    Ok(())
}

/// One in the room who teaches a lesson, or with `None` trains stats.
fn trainer_for(world: &mut World, pupil: Entity, lesson: Option<Entity>) -> Outcome<Entity> {
    let missing = msg!(world, "trainer-none");
    let seen = world.call(Find::new(pupil, "all").within(Scope::Room).or_say(missing.clone()))?;
    let trainers: Vec<_> = world.query::<&Trainer>().among(seen).collect();
    let first = trainers.first().or_refuse(missing)?.0;
    let teaches =
        |it: &Trainer| it.teaches.is_empty() || lesson.is_some_and(|one| it.teaches.contains(&one));
    match trainers.iter().find(|it| teaches(&it.1)).map(|it| it.0) {
        None => refuse_about(world, pupil, msg!(world, "trainer-cannot"), first),
        Some(it)
            if opponent(world, it).or(opponent(world, pupil)).is_some() || is_asleep(world, it) =>
        {
            refuse(msg!(world, "trainer-busy"))
        }
        Some(it) => Ok(it),
    }
}

fn check_practices(world: &World, player: Entity, cost: u32) -> Outcome {
    match practices_left(world, player) {
        count if count < cost => refuse(msg!(world, "practices-too-few", cost, count)),
        _ => Ok(()),
    }
}

fn practice(world: &mut World, call: &Call) -> Outcome {
    let player = call.actor;
    // A click names the trainer.
    if call.args.is_empty() || call.args.starts_with('#') {
        return list(world, player);
    }
    let query = Find::new(player, &call.args).within(Scope::Among(lessons(world, player)));
    let lesson = world.call(query.or_say(msg!(world, "practice-unknown")).one())?[0];
    let trainer = trainer_for(world, player, Some(lesson))?;
    let (rank, most) = (rank(world, player, lesson) + 1, training_rules(world).highest_rank);
    if rank > most {
        return refuse(msg!(world, "practice-mastered"));
    }
    check_practices(world, player, 1)?;
    let mut spent = world.get::<Practiced>(player).unwrap_or_default();
    spent.ranks.insert(lesson, rank);
    world.insert(player, spent)?;
    let deed = Act::new(player, msg!(world, "practice")).target(trainer);
    world.call(deed.words(name(world, lesson)))?;
    world.tell(
        player,
        msg!(world, "practice-done", rank, most, count = practices_left(world, player)),
    );
    Ok(())
}

fn train(world: &mut World, player: Entity, stat: Option<Stat>) -> Outcome {
    let Some(stat) = stat else { return list(world, player) };
    let (trainer, rules) = (trainer_for(world, player, None)?, training_rules(world));
    let mut stats = world.get::<Stats>(player).unwrap_or_default();
    let (stat, value) = match stat {
        Stat::Strength => ("strength", &mut stats.strength),
        Stat::Agility => ("agility", &mut stats.agility),
        Stat::Stamina => ("stamina", &mut stats.stamina),
        Stat::Wits => ("wits", &mut stats.wits),
    };
    *value = value.saturating_add(1);
    let mut spent = world.get::<Practiced>(player).unwrap_or_default();
    let points = spent.stats.entry(stat.into()).or_default();
    *points += 1;
    if *points > rules.most_stat_points {
        return refuse(msg!(world, "practice-mastered"));
    }
    check_practices(world, player, rules.stat_cost)?;
    world.insert(player, (stats, spent))?;
    refit(world, player)?;
    world.call(Act::new(player, msg!(world, "train")).target(trainer))?;
    world.tell(player, msg!(world, "train-done", stat, count = practices_left(world, player)));
    Ok(())
}
