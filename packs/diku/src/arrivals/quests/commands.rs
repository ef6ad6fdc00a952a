//! `quest list`, `join`, `leave`, `progress` and `history`.

use mudhost_classic_rpg_types::Quest;
use mudhost_diku_types::Vnum;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Belongings, NameOf, Position};

use super::{AutoQuest, OnQuest, POINTS, add, begin, current, end, is_done, minutes, tell};
use crate::attributes::{self, level_of};

pub fn register(pack: &mut Pack) {
    // `quest` has always been short for this, and alone it does what it did.
    pack.command("quests", quests);
}

fn quests(world: &mut World, call: &Call) -> Outcome {
    let (player, (verb, rest)) =
        (call.actor, call.args.split_once(' ').unwrap_or((&call.args, "")));
    let verb = fold(verb);
    let starts =
        |words: Words| !verb.is_empty() && words.understood().any(|it| it.starts_with(&verb));
    if starts(words!(world, "input-quest-list")) {
        list(world, player, rest.trim())
    } else if starts(words!(world, "input-quest-join")) {
        join(world, player, rest.trim())
    } else if starts(words!(world, "input-quest-leave")) {
        leave(world, player)
    } else {
        let is_in_full = starts(words!(world, "input-quest-progress"));
        world.call_replaced(&call.args)?;
        if is_in_full { progress(world, player) } else { Ok(()) }
    }
}

/// Those of the first quest master in the room, by their old numbers.
fn offered(world: &World, player: Entity) -> Outcome<Vec<(Entity, AutoQuest)>> {
    let mut all: Vec<_> = world.query::<&AutoQuest>().in_every_world().collect();
    let offers = |master, quest: &AutoQuest| {
        quest.master.is_some_and(|it| it == master || world.is_a(master, it))
    };
    let present = world
        .target::<Position>(player)
        .map(|room| world.sources::<Position>(room))
        .unwrap_or_default();
    let master = present.into_iter().find(|&master| all.iter().any(|it| offers(master, &it.1)));
    let master = master.or_refuse(msg!(world, "quest-no-master"))?;
    all.retain(|it| offers(master, &it.1));
    all.sort_by_cached_key(|it| Vnum::of(world, it.0).map(|it| it.number));
    Ok(all)
}

fn numbered(world: &World, player: Entity, typed: &str) -> Outcome<(Entity, AutoQuest)> {
    let (mut all, index) = (offered(world, player)?.into_iter(), typed.parse::<usize>().ok());
    index.and_then(|it| all.nth(it.checked_sub(1)?)).or_refuse(msg!(world, "quest-which"))
}

fn list(world: &mut World, player: Entity, typed: &str) -> Outcome {
    let lines = match typed {
        "" => offered(world, player)?,
        _ => {
            let (entity, quest) = numbered(world, player, typed)?;
            let name = world.call(NameOf { entity })?;
            world.tell(player, Text::new().styled(Style::PLAIN.bold(), name));
            tell(world, player, &quest.briefing)?;
            return Ok(());
        }
    };
    for (number, (entity, _)) in (1_usize..).zip(lines) {
        let task =
            world.get::<Quest>(entity).map(|it| it.stages[0].task.clone()).unwrap_or_default();
        let (name, done) = (world.call(NameOf { entity })?, is_done(world, player, entity)?);
        world.tell(player, msg!(world, "quest-offered", number, name, task, done));
    }
    world.tell(player, msg!(world, "quest-how"));
    Ok(())
}

fn join(world: &mut World, player: Entity, typed: &str) -> Outcome {
    let (entity, quest) = numbered(world, player, typed)?;
    let level = level_of(world, player);
    if current(world, player).is_some() {
        return refuse(msg!(world, "quest-busy"));
    } else if level < quest.least_level {
        return refuse(msg!(world, "quest-too-low", level = quest.least_level));
    } else if (1..level).contains(&quest.most_level) {
        return refuse(msg!(world, "quest-too-high", level = quest.most_level));
    } else if is_done(world, player, entity)? {
        return refuse(msg!(world, "quest-done-already"));
    }
    if let Some(entity) = quest.after.filter(|&it| world.exists(it))
        && !is_done(world, player, entity)?
    {
        let name = world.call(NameOf { entity })?;
        return refuse(msg!(world, "quest-not-yet", name));
    }
    if let Some(entity) = quest.needs.filter(|&it| world.exists(it))
        && world.call(Belongings { entity: player, item: entity })?.is_empty()
    {
        let item = world.call(NameOf { entity })?;
        return refuse(msg!(world, "quest-needs", item));
    }
    begin(world, player, entity)
}

fn leave(world: &mut World, player: Entity) -> Outcome {
    let (_, quest) = current(world, player).or_refuse(msg!(world, "quest-none"))?;
    end(world, player, false)?;
    world.tell(player, msg!(world, "quest-left"));
    tell(world, player, &quest.farewell)?;
    if quest.penalty > 0 {
        add(world, player, POINTS, -i64::from(quest.penalty))?;
        world.tell(player, msg!(world, "quest-points-lost", count = quest.penalty));
    }
    Ok(())
}

fn progress(world: &mut World, player: Entity) -> Outcome {
    if let Some((_, quest)) = current(world, player) {
        tell(world, player, &quest.briefing)?;
    }
    if let Some(deadline) = world.get::<OnQuest>(player).and_then(|it| it.deadline) {
        world.tell(
            player,
            msg!(world, "quest-time-left", minutes = minutes(world.time_left(deadline))),
        );
    }
    let count = attributes::get(world, player, POINTS)?;
    world.tell(player, msg!(world, "quest-points", count));
    Ok(())
}
