//! `@zone pause`, `resume` and `budget`.

use mudhost_model::zone_name;
use mudhost_runtime::{Budget, Game, pack_grant};
use serde_json::{Map, json};

use super::{grant_meant, is_in_use};
use crate::{Answer, ConsoleContext, Reply};

/// Past these, one tree could make every player wait for seconds, or fill the memory.
const HIGHEST: Budget = Budget {
    steps: 2_000_000,
    spawns: 20_000,
    entities: 1_000_000,
    coins: u64::MAX,
    calls: 100_000,
};

/// Each part of a budget, with its name and what it counts.
fn parts(budget: &mut Budget) -> [(&'static str, &mut u64, &'static str); 5] {
    [
        ("steps", &mut budget.steps, "in one line or tick"),
        ("spawns", &mut budget.spawns, "in one line or tick"),
        ("entities", &mut budget.entities, "made and still there"),
        ("coins", &mut budget.coins, "given or taken in an hour"),
        ("calls", &mut budget.calls, "waiting"),
    ]
}

pub(super) fn pause(context: &mut ConsoleContext, typed: &str) -> Answer {
    context.game.check_is_admin(context.actor, "pause a zone")?;
    let grant = grant_meant(context, typed)?;
    context.game.pause_zone(&grant, true);
    let name = zone_name(&grant);
    Ok(format!("No tree of {name} runs until `@zone resume {name}`.").into())
}

pub(super) fn resume(context: &mut ConsoleContext, typed: &str) -> Answer {
    let (grant, game) = (grant_meant(context, typed)?, &mut *context.game);
    game.check_may_edit(context.actor, &grant)?;
    let name = zone_name(&grant);
    if let Some(paused) = game.paused_zones().find(|it| game.zone_covers_key(it, &grant)) {
        game.check_is_admin(context.actor, "resume a zone that an admin has paused")?;
        if paused != grant {
            return Err(format!("{name} is paused with all of {}.", zone_name(paused)).into());
        }
    }
    let was_paused = game.pause_zone(&grant, false);
    let trees = game.end_overruns(&grant, |_| true);
    match (was_paused, &trees[..]) {
        (false, []) => Err(format!("Nothing is paused in {name}.").into()),
        (true, []) => Ok(format!("Resumed {name}.").into()),
        _ => Ok(format!("Resumed {name}, with {}.", trees.join(", ")).into()),
    }
}

pub(super) fn budget(context: &mut ConsoleContext, typed: &str, changes: &[&str]) -> Answer {
    let (grant, game) = (grant_meant(context, typed)?, &mut *context.game);
    game.check_may_edit(context.actor, &grant)?;
    let grant = spender(game, grant);
    let mut budget = game.budget(&grant);
    if changes.is_empty() {
        game.note_only_reading();
    } else {
        game.check_is_admin(context.actor, "change a budget")?;
        changes.iter().try_for_each(|change| apply(&mut budget, change))?;
        game.save(game.stores.budgets, grant.as_bytes(), &budget);
    }
    let spent = game.spending(&grant);
    let used =
        [None, None, Some(game.entities_made_by(&grant)), Some(spent.coins), Some(spent.calls)];
    let (mut lines, mut value) =
        (vec![format!("The budget of {}:", zone_name(&grant))], Map::new());
    for ((name, most, what), used) in parts(&mut budget).into_iter().zip(used) {
        let so_far = used.map(|used| format!("{used} of ")).unwrap_or_default();
        lines.push(format!("  {name}: {so_far}{most} {what}"));
        value.insert(name.into(), json!({ "most": most, "used": used }));
    }
    lines.extend(
        game.overruns_in(&grant).iter().map(|(tree, why)| format!("{tree} is paused {why}.")),
    );
    Ok(Reply { text: lines.join("\n"), value: value.into() })
}

/// Spending is by grant. So a zone may mean its whole pack, and a pack its only zone that has builders.
fn spender(game: &Game, named: String) -> String {
    let pack = pack_grant(&named).to_string();
    let mut zones = game.zones(&named);
    zones.retain(|zone| is_in_use(game, zone));
    match &zones[..] {
        _ if is_in_use(game, &named) => named,
        _ if is_in_use(game, &pack) => pack,
        [only] if named == pack => only.clone(),
        _ => named,
    }
}

/// `NAME=NUMBER`, or `NAME=default`.
fn apply(budget: &mut Budget, change: &str) -> Result<(), String> {
    let (mut usual, mut highest) = (Budget::default(), HIGHEST);
    let (name, typed) = change.split_once('=').unwrap_or((change, ""));
    let mut all = parts(budget).into_iter().zip(parts(&mut usual)).zip(parts(&mut highest));
    let Some((((_, part, _), (_, usual, _)), (_, highest, _))) = all.find(|it| it.1.0 == name)
    else {
        return Err("A budget has steps, spawns, entities, coins and calls.".into());
    };
    let number = if typed == "default" { Some(*usual) } else { typed.parse().ok() };
    *part = number.filter(|it| it <= highest).ok_or_else(|| {
        format!("Write `{name}=NUMBER`, with a whole number up to {highest}, or `{name}=default`.")
    })?;
    Ok(())
}
