//! tbaMUD's autoquests, on `classic-rpg`'s quests. A character is on one at a time.

mod commands;
mod goals;

use mudhost_classic_rpg_types::{Quest, QuestCompleted, QuestStage, SetQuestStage, StartQuest};
use mudhost_diku_types::Vnum;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{NameOf, Pay, ReadStyles, Spawn};

use super::records::Character;
use crate::{affects::HOUR, attributes};

/// The one stage of such a quest.
const STAGE: &str = "goal";
const DONE: &str = "done";
const POINTS: &str = "questpoints";

/// Makes a `Quest`, whose one stage is `goal`, one that a quest master offers.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct AutoQuest {
    /// What counts towards it.
    goal: Goal,
    /// The template of whoever offers it.
    master: Option<Entity>,
    /// The room, or the template of the creature or the object.
    target: Option<Entity>,
    /// For `return_object`, the template of whoever takes it.
    receiver: Option<Entity>,
    /// The template of what must be carried to join it.
    needs: Option<Entity>,
    /// The quest that must be done first.
    after: Option<Entity>,
    /// The quest that starts when it is done.
    next: Option<Entity>,
    /// The least level that may join it.
    #[data(default)]
    least_level: u32,
    /// The highest, unless it is 0.
    #[data(default)]
    most_level: u32,
    /// The time for it, in hours of 75 seconds. With 0 there is no limit.
    #[data(default)]
    hours: u32,
    /// It can be done again.
    #[data(default)]
    is_repeatable: bool,
    /// The quest points that it gives.
    #[data(default)]
    points: u32,
    /// Those that leaving it costs.
    #[data(default)]
    penalty: u32,
    /// The coins that it gives.
    #[data(default)]
    gold: u64,
    /// The experience that it gives, in the old server's units.
    #[data(default)]
    experience: u32,
    /// The template of an object that it gives.
    reward: Option<Entity>,
    /// What is told at its start. These three have the markup of `Styled`.
    #[data(default)]
    briefing: String,
    /// What is told when it is done.
    #[data(default)]
    thanks: String,
    /// What is told on leaving it.
    #[data(default)]
    farewell: String,
}

#[derive(Data, Serialize, Deserialize, Clone, Copy, PartialEq)]
enum Goal {
    FindObject,
    FindRoom,
    FindCreature,
    Kill,
    Save,
    ReturnObject,
    ClearRoom,
}

#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct OnQuest {
    quest: Entity,
    deadline: Option<TimerId>,
}

#[derive(Timer, Serialize, Deserialize)]
#[data(yields)]
struct QuestOverdue {
    player: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<AutoQuest>();
    pack.component::<OnQuest>();
    pack.timer(run_out_of_time);
    pack.on(reward);
    commands::register(pack);
    goals::register(pack);
}

fn current(world: &World, player: Entity) -> Option<(Entity, AutoQuest)> {
    let quest = world.get::<OnQuest>(player)?.quest;
    Some((quest, world.get(quest)?))
}

fn is_done(world: &mut World, player: Entity, quest: Entity) -> Outcome<bool> {
    Ok(world.call(QuestStage { player, quest })? == DONE)
}

fn tell(world: &mut World, player: Entity, marked: &str) -> Outcome {
    if !marked.is_empty() {
        let text = world.call(ReadStyles { marked: marked.into() })?;
        world.tell(player, text);
    }
    Ok(())
}

/// Puts a character where it stood in its quests in the old game.
pub fn resume(world: &mut World, player: Entity, pack: &str, record: &Character) -> Outcome {
    let find = |world: &World, number| {
        Vnum::find(world, pack, "quest", number).filter(|&it| world.has::<AutoQuest>(it))
    };
    for &number in &record.quests_done {
        if let Some(quest) = find(world, number) {
            world.call(SetQuestStage { player, quest, stage: DONE.into(), count: 0 })?;
        }
    }
    let Some((quest, left)) =
        record.quest.and_then(|(number, left)| Some((find(world, number)?, left)))
    else {
        return Ok(());
    };
    let needed = world.get::<Quest>(quest).map_or(1, |it| it.stages[0].count);
    world.call(SetQuestStage {
        player,
        quest,
        stage: STAGE.into(),
        count: needed.saturating_sub(left),
    })?;
    take_on(world, player, quest)
}

fn begin(world: &mut World, player: Entity, quest: Entity) -> Outcome {
    world.call(StartQuest { player, quest })?;
    let Some(AutoQuest { briefing, hours, .. }) = world.get(quest) else { return fail() };
    tell(world, player, &briefing)?;
    if hours > 0 {
        world.tell(player, msg!(world, "quest-time-left", minutes = minutes(HOUR * hours)));
    }
    take_on(world, player, quest)
}

fn minutes(time: Duration) -> u64 {
    time.as_secs().div_ceil(60)
}

fn take_on(world: &mut World, player: Entity, quest: Entity) -> Outcome {
    let hours = world.get::<AutoQuest>(quest).map(|it| it.hours).filter(|&it| it > 0);
    let deadline = hours.map(|it| world.after(HOUR * it, QuestOverdue { player })).transpose()?;
    world.insert(player, OnQuest { quest, deadline })?;
    attributes::set(world, player, "quest", Vnum::of(world, quest).map_or(0, |it| it.number.into()))
}

/// Unless it `stays_done`, it can be joined again.
fn end(world: &mut World, player: Entity, stays_done: bool) -> Outcome {
    let Some(OnQuest { quest, deadline }) = world.get(player) else { return Ok(()) };
    deadline.into_iter().for_each(|it| _ = world.cancel_timer::<QuestOverdue>(it));
    world.remove::<OnQuest>(player);
    if !stays_done {
        world.call(SetQuestStage { player, quest, stage: String::new(), count: 0 })?;
    }
    attributes::set(world, player, "quest", 0)
}

fn run_out_of_time(world: &mut World, QuestOverdue { player }: QuestOverdue) -> Outcome {
    if world.has::<OnQuest>(player) {
        world.tell(player, msg!(world, "quest-overdue"));
    }
    end(world, player, false)
}

fn add(world: &mut World, player: Entity, attribute: &str, more: i64) -> Outcome {
    let total = attributes::get(world, player, attribute)?.saturating_add(more);
    attributes::set(world, player, attribute, total)
}

fn reward(world: &mut World, done: &mut Event<QuestCompleted>) -> Outcome {
    let player = done.player;
    let Some((_, quest)) = current(world, player).filter(|it| it.0 == done.quest) else {
        return Ok(());
    };
    end(world, player, !quest.is_repeatable)?;
    tell(world, player, &quest.thanks)?;
    if quest.points > 0 {
        add(world, player, POINTS, quest.points.into())?;
        world.tell(player, msg!(world, "quest-points-won", count = quest.points));
    }
    if quest.gold > 0 {
        world.call(Pay::to(player, quest.gold))?;
        world.tell(player, msg!(world, "quest-coins-won", count = quest.gold));
    }
    if quest.experience > 0 {
        add(world, player, "exp", quest.experience.into())?;
    }
    if let Some(template) = quest.reward.filter(|&it| world.exists(it)) {
        let entity = world.call(Spawn { template, at: player })?;
        let item = world.call(NameOf { entity })?;
        world.tell(player, msg!(world, "quest-item-won", item));
    }
    match quest.next.filter(|&it| it != done.quest && world.has::<AutoQuest>(it)) {
        Some(next) if world.call(QuestStage { player, quest: next })?.is_empty() => {
            begin(world, player, next)
        }
        _ => Ok(()),
    }
}
