//! Each character's place in each quest.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{
    AdvanceQuest, AtStage, Proclaim, Proclaimed, Quest, QuestCompleted, QuestStage, SetQuestStage,
    Stage, StartQuest,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Zone;

use crate::{
    all,
    characters::creation::Unfinished,
    combat::is_player,
    holds,
    telling::{GOOD_NEWS, name},
};

const DONE: &str = "done";

#[derive(Component, Default, Serialize, Deserialize)]
struct QuestLog {
    quests: BTreeMap<Entity, Progress>,
}

#[derive(Data, Serialize, Deserialize, Clone)]
struct Progress {
    stage: String,
    count: u32,
}

/// Where the stage of each open quest stood in its list, in case an edit takes its name away.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, yields, reserved)]
struct StageNumbers {
    quests: BTreeMap<Entity, u32>,
}

#[derive(View, Serialize, Deserialize)]
struct QuestsView {
    quests: Vec<Entry>,
}

#[derive(Data, Serialize, Deserialize)]
struct Entry {
    name: String,
    task: String,
    done: bool,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Quest>();
    pack.component::<QuestLog>();
    pack.component::<StageNumbers>();
    pack.event::<QuestCompleted>();
    pack.event::<Proclaimed>();
    pack.function(start);
    pack.function(advance);
    pack.function(set_stage);
    pack.function(|world, QuestStage { player, quest }| Ok(stage_name(world, player, quest)));
    pack.function(|world, AtStage { player, quest, stage }| at_stage(world, player, quest, &stage));
    pack.function(proclaim);
    pack.view(|world, player| {
        Ok((!world.has::<Unfinished>(player))
            .then(|| QuestsView { quests: entries(world, player) }))
    });
    pack.command("quests", list);
}

fn definition(world: &World, quest: Entity) -> Outcome<Quest> {
    world.get(quest).map_or_else(|| fault(format!("{} is not a quest", name(world, quest))), Ok)
}

/// A stage that an edit has taken away means the one that stands in its place, or else the last.
fn progress(world: &World, player: Entity, quest: Entity) -> Option<Progress> {
    let (saved, stages) =
        (world.get::<QuestLog>(player)?.quests.remove(&quest)?, world.get::<Quest>(quest)?.stages);
    let is_known = saved.stage == DONE || stages.iter().any(|stage| stage.name == saved.stage);
    if is_known {
        return Some(saved);
    }
    let number = world.get::<StageNumbers>(player).and_then(|mut it| it.quests.remove(&quest));
    let stage = stages.get(number.unwrap_or(0) as usize).or(stages.last())?;
    Some(Progress {
        stage: stage.name.clone(),
        count: saved.count.min(stage.count.saturating_sub(1)),
    })
}

fn stage_name(world: &World, player: Entity, quest: Entity) -> String {
    progress(world, player, quest).map(|it| it.stage).unwrap_or_default()
}

fn record(world: &mut World, player: Entity, quest: Entity, stage: &str, count: u32) -> Outcome {
    let mut log = world.get::<QuestLog>(player).unwrap_or_default();
    log.quests.insert(quest, Progress { stage: stage.into(), count });
    let mut numbers = world.get::<StageNumbers>(player).unwrap_or_default();
    match definition(world, quest)?.stages.iter().position(|it| it.name == stage) {
        Some(number) => numbers.quests.insert(quest, number as u32),
        None => numbers.quests.remove(&quest),
    };
    world.insert(player, (log, numbers))
}

fn set_stage(world: &mut World, set: SetQuestStage) -> Outcome {
    let SetQuestStage { player, quest, stage, count } = set;
    if !stage.is_empty() {
        return record(world, player, quest, &stage, count);
    }
    let mut log = world.get::<QuestLog>(player).unwrap_or_default();
    let mut numbers = world.get::<StageNumbers>(player).unwrap_or_default();
    log.quests.remove(&quest);
    numbers.quests.remove(&quest);
    world.insert(player, (log, numbers))
}

fn task(world: &World, stage: &Stage, count: u32) -> String {
    match stage.count {
        1 => stage.task.clone(),
        needed => msg!(world, "quest-task", task = stage.task, count, needed).into(),
    }
}

fn can_start(world: &World, player: Entity, entity: Entity, quest: &Quest) -> bool {
    let is_done =
        |&earlier: &Entity| !world.exists(earlier) || stage_name(world, player, earlier) == DONE;
    is_player(world, player)
        && progress(world, player, entity).is_none()
        && quest.after.iter().all(is_done)
}

fn announce(world: &mut World, player: Entity, heading: Text, rest: &str) {
    world.tell(player, heading.in_style(GOOD_NEWS).plain(rest).with_commands());
}

fn start(world: &mut World, StartQuest { player, quest: entity }: StartQuest) -> Outcome {
    let quest = definition(world, entity)?;
    holds(can_start(world, player, entity, &quest))?;
    announce(
        world,
        player,
        msg!(world, "quest-new", quest = name(world, entity)),
        &task(world, &quest.stages[0], 0),
    );
    record(world, player, entity, &quest.stages[0].name, 0)
}

fn at_stage(world: &World, player: Entity, quest: Entity, stage: &str) -> Outcome {
    let names: Vec<_> =
        definition(world, quest)?.stages.into_iter().map(|stage| stage.name).collect();
    if stage != DONE && !names.iter().any(|it| it == stage) {
        return fault(format!(
            "{} has no stage `{stage}`; it has {}",
            name(world, quest),
            names.join(", ")
        ));
    }
    holds(stage_name(world, player, quest) == stage)
}

fn advance(world: &mut World, advance: AdvanceQuest) -> Outcome {
    let AdvanceQuest { player, quest, stage, count } = advance;
    at_stage(world, player, quest, &stage)?;
    let (stages, title) = (definition(world, quest)?.stages, name(world, quest));
    let Some(index) = stages.iter().position(|it| it.name == stage) else { return fail() };
    let count = progress(world, player, quest).map_or(0, |it| it.count).saturating_add(count);
    let next = if count < stages[index].count {
        Some((&stages[index], count))
    } else {
        stages.get(index + 1).map(|it| (it, 0))
    };
    if let Some((stage, count)) = next {
        announce(
            world,
            player,
            msg!(world, "quest-heading", quest = title),
            &task(world, stage, count),
        );
        return record(world, player, quest, &stage.name, count);
    }
    record(world, player, quest, DONE, 0)?;
    announce(world, player, msg!(world, "quest-complete", quest = title), "");
    world.signal(player, Sound::new("classic-rpg:quest.wav"));
    world.emit(QuestCompleted { player, quest }).map(drop)
}

/// Open quests first.
fn entries(world: &World, player: Entity) -> Vec<Entry> {
    let entry = |quest| {
        let Progress { stage, count } = progress(world, player, quest)?;
        let current = world.get::<Quest>(quest)?.stages.into_iter().find(|it| it.name == stage);
        let task = current.map(|stage| task(world, &stage, count)).unwrap_or_default();
        Some(Entry { name: name(world, quest), task, done: stage == DONE })
    };
    let mut entries: Vec<_> = world
        .get::<QuestLog>(player)
        .unwrap_or_default()
        .quests
        .into_keys()
        .filter_map(entry)
        .collect();
    entries.sort_by_key(|entry| entry.done);
    entries
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let player = call.actor;
    let (done, open): (Vec<_>, Vec<_>) =
        entries(world, player).into_iter().partition(|entry| entry.done);
    let mut leads = all::<Quest>(world);
    leads.retain(|(entity, quest)| {
        !quest.lead.is_empty()
            && Zone::admits(world, *entity, player)
            && can_start(world, player, *entity, quest)
    });
    if open.is_empty() {
        world.tell(player, msg!(world, "quests-none"));
    }
    open.iter().for_each(|entry| {
        announce(world, player, msg!(world, "quest-heading", quest = entry.name), &entry.task)
    });
    leads.iter().for_each(|(_, quest)| {
        world.tell(player, msg!(world, "quests-lead", lead = quest.lead).with_commands())
    });
    if !done.is_empty() {
        let names: Vec<_> = done.into_iter().map(|entry| entry.name).collect();
        world.tell(player, msg!(world, "quests-done", quests = names.join("; ")));
    }
    Ok(())
}

fn proclaim(world: &mut World, Proclaim { name, text }: Proclaim) -> Outcome {
    if !text.is_empty() {
        let text = Text::new().styled(Color::Magenta, text);
        world.players().into_iter().for_each(|player| world.tell(player, &text));
    }
    world.emit(Proclaimed { name }).map(drop)
}
