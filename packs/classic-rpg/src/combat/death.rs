//! Deaths, corpses and loot.
//!
//! A death is only marked at first, and settled when the blow or spell is over. Whatever dealt it
//! can then go on to speak of its victim, who would otherwise be gone.

use std::collections::BTreeSet;

use mudhost_classic_rpg_types::{
    AwardExperience, Dying, ExperienceFor, Fighting, FindShrine, Killed, Perishing,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Coins, Cure, Description, Died, Find, Health, ItemPickedUp, LeftBy, Npc, Position, Purse,
    Scope, SpawnCoins, StartingRoom, Zone,
};

use super::{is_alive, is_player, leaving::disengage, looting, present};
use crate::{
    characters::{groups, levels::level_of},
    pets::{is_pet, side_of},
    rules::rules,
    telling::{is_all, name},
};

#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct Slain {
    killer: Option<Entity>,
}

#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
pub struct Corpse {
    /// The character who alone may take from it.
    pub owner: Option<Entity>,
}

#[derive(Timer, Serialize, Deserialize)]
struct Decay {
    corpse: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Slain>();
    pack.component::<Corpse>();
    pack.event::<Dying>();
    pack.event::<Killed>();
    pack.event::<Perishing>();
    pack.timer(decay);
    pack.function(worth);
    pack.function(|world, FindShrine { entity }| shrine(world, entity));
    pack.on(|world, died: &mut Event<Died>| {
        world.insert(died.victim, Slain { killer: died.killer })
    })
    .named("mark_the_slain")
    .reads_only();
    pack.on(guard_own_corpse).priority(Priority::High).reads_only();
    // Before regeneration, which would raise the dead.
    pack.system("deaths", |world, _| settle(world)).priority(25);
    pack.command("loot", loot);
}

pub fn settle(world: &mut World) -> Outcome {
    for victim in world.query::<()>().with::<Slain>().entities() {
        let Some(Slain { killer }) = world.get(victim).filter(|_| world.work_for(victim)) else {
            continue;
        };
        world.isolate(|world| {
            world.remove::<Slain>(victim);
            if world.has::<Npc>(victim) && !is_alive(world, victim) {
                world.emit(Perishing { victim, killer })?;
            }
            match victim {
                _ if is_alive(world, victim) => Ok(()),
                _ if is_player(world, victim) => fell_character(world, victim, killer),
                _ if world.has::<Npc>(victim) => fell_creature(world, victim, killer),
                _ => disengage(world, victim),
            }
        });
    }
    Ok(())
}

fn shrine(world: &mut World, entity: Entity) -> Outcome<Entity> {
    world.within(world.main_world(), |world| {
        let pack_of = |room| Some(world.get::<Key>(room)?.key.split_once(':')?.0.to_string());
        let here = world.target::<Position>(entity).and_then(pack_of);
        let mut shrines = world.query::<()>().with_tag("shrine").entities();
        shrines.retain(|&shrine| {
            Zone::admits(world, shrine, entity) && world.may_act_at(shrine, entity)
        });
        let nearest = shrines.into_iter().min_by_key(|&shrine| pack_of(shrine) != here);
        nearest.map_or_else(|| world.call(StartingRoom {}), Ok)
    })
}

fn fell_character(world: &mut World, victim: Entity, killer: Option<Entity>) -> Outcome {
    let revive = |world: &mut World, share: f32| {
        world.update(victim, |it: &mut Health| it.current = it.current.max(it.max * share).max(1.0))
    };
    if !matches!(world.emit(Dying { victim, killer }), Ok(Some(_))) {
        return revive(world, 0.0);
    }
    let rules = rules(world)?;
    world.call(Act::new(victim, msg!(world, "character-dead").in_style(Color::Red)))?;
    disengage(world, victim)?;
    let purse = world.get::<Purse>(victim).unwrap_or_default().coins;
    let lost = (u128::from(purse) * u128::from(rules.coins_lost_percent) / 100) as u64;
    world.insert(victim, Purse { coins: purse - lost })?;
    leave_corpse(world, victim, lost, rules.own_corpse_lasts)?;
    revive(world, 0.5)?;
    world.call(Cure { target: victim })?;
    world.tell(victim, msg!(world, "death-wake"));
    if let Some(room) = world.target::<Position>(victim).filter(|_| lost > 0) {
        let (lost, place) = (Coins(lost).text(world), name(world, room));
        world.tell(victim, msg!(world, "death-coins", coins = lost, place));
    }
    let shrine = shrine(world, victim)?;
    world.link(victim, Position::default(), shrine)
}

fn fell_creature(world: &mut World, victim: Entity, killer: Option<Entity>) -> Outcome {
    let rules = rules(world)?;
    let fought = world
        .sources::<Fighting>(victim)
        .into_iter()
        .chain(killer)
        .map(|it| side_of(world, it))
        // A pet can be bought again and again, so its death earns nothing.
        .filter(|&it| is_player(world, it) && !is_pet(world, victim));
    let here = present(world, victim);
    let with_group =
        |it| groups::companions(world, it).into_iter().filter(|it| here.contains(it)).chain([it]);
    let victors: BTreeSet<_> = fought.flat_map(with_group).collect();
    world.call(Act::new(victim, msg!(world, "creature-dead").in_style(Style::PLAIN.bold())))?;
    disengage(world, victim)?;
    for &player in &victors {
        let share = (1.0 + rules.group_bonus * (victors.len() - 1) as f64) / victors.len() as f64;
        let experience = (world.call(ExperienceFor { victim, player })? * share).ceil() as u64;
        if let Some(killed) = world.emit(Killed { victim, player, experience })? {
            world.call(AwardExperience { to: player, amount: killed.experience })?;
        }
    }
    let coins = world.get::<Purse>(victim).unwrap_or_default().coins;
    if let Some(corpse) = leave_corpse(world, victim, coins, rules.corpse_lasts)? {
        for item in world.sources::<Position>(victim) {
            world.link(item, Position::default(), corpse)?;
        }
        if !world.sources::<Position>(corpse).is_empty() {
            let mut near: Vec<_> = victors.into_iter().filter(|it| here.contains(it)).collect();
            near.sort_by_key(|&it| Some(it) != killer.map(|killer| side_of(world, killer)));
            looting::offer(world, corpse, &near)?;
        }
    }
    world.destroy(victim)
}

/// A fifth more or less for each level that the creature is above or below.
fn worth(world: &mut World, ExperienceFor { victim, player }: ExperienceFor) -> Outcome<f64> {
    let [creature, player] = [victim, player].map(|it| f64::from(level_of(world, it)));
    let challenge = (1.0 + 0.2 * (creature - player)).clamp(0.1, 1.6);
    Ok(rules(world)?.experience_per_level * creature * challenge)
}

fn leave_corpse(
    world: &mut World,
    victim: Entity,
    coins: u64,
    lasts: Duration,
) -> Outcome<Option<Entity>> {
    let (Some(room), Some(template)) = (world.target::<Position>(victim), world.find("corpse"))
    else {
        return Ok(None);
    };
    let (corpse, living) = (world.spawn_from(template)?, name(world, victim));
    let is_article = |word: &str| {
        !word.starts_with(char::is_uppercase) && words!(world, "corpse-articles").contains(word)
    };
    let name = match living.split_once(' ').filter(|it| is_article(it.0)) {
        Some((_, kind)) => msg!(world, "corpse-of-kind", kind),
        None => msg!(world, "corpse-of", name = living),
    };
    world.update(corpse, |it: &mut Description| it.name = name.into())?;
    world.insert(corpse, Corpse { owner: is_player(world, victim).then_some(victim) })?;
    world.link(corpse, Position::default(), room)?;
    if coins > 0 {
        let heap = world.call(SpawnCoins { at: corpse, coins })?;
        if is_player(world, victim) {
            world.insert(heap, LeftBy { character: Some(victim) })?;
        }
    }
    world.after(lasts, Decay { corpse })?;
    Ok(Some(corpse))
}

/// What was a character's is left lying. A creature's things go with it, or the world would fill up.
fn decay(world: &mut World, Decay { corpse }: Decay) -> Outcome {
    if let Some(Corpse { owner: None }) = world.get(corpse) {
        let mut doomed = world.sources::<Position>(corpse);
        while let Some(item) = doomed.pop() {
            if world.has::<LeftBy>(item) {
                continue;
            }
            doomed.extend(world.sources::<Position>(item));
            // What a data file defines would never be made again.
            if !world.has::<Key>(item) {
                world.destroy(item)?;
            }
        }
    }
    world.destroy(corpse)
}

fn guard_own_corpse(world: &mut World, taking: &mut Event<ItemPickedUp>) -> Outcome {
    match world.target::<Position>(taking.item).and_then(|it| world.get::<Corpse>(it)?.owner) {
        Some(owner) if owner != taking.actor => {
            refuse(msg!(world, "loot-not-yours", name = name(world, owner)))
        }
        _ => Ok(()),
    }
}

/// Whether `loot` would find anything.
pub fn has_loot(world: &mut World, looter: Entity) -> Outcome<bool> {
    let may_take = |it: Corpse| it.owner.is_none_or(|owner| owner == looter);
    let mut corpses = present(world, looter);
    corpses.retain(|&it| {
        world.get(it).is_some_and(may_take) && !world.sources::<Position>(it).is_empty()
    });
    let Some(corpse) = corpses.first() else { return Ok(false) };
    let seen = Find::new(looter, &corpse.to_string()).within(Scope::Room);
    crate::tried(world, |world| world.call(seen).map(drop))
}

fn loot(world: &mut World, call: &Call) -> Outcome {
    let means_all =
        is_all(world, &call.args) || words!(world, "input-corpses").contains(&call.args);
    if !call.args.is_empty() && !means_all {
        return world.perform(call.actor, &format!("get all from {}", call.args));
    }
    let missing = msg!(world, "loot-no-corpse");
    let seen = Find::new(call.actor, "all").within(Scope::Room).or_say(missing.clone());
    let mut corpses = world.call(seen)?;
    corpses.retain(|&it| world.has::<Corpse>(it));
    corpses.first().or_refuse(missing)?;
    corpses.retain(|&it| !world.sources::<Position>(it).is_empty());
    if corpses.is_empty() {
        return refuse(msg!(world, "loot-nothing"));
    }
    for corpse in corpses {
        match world.perform(call.actor, &format!("get all from {corpse}")) {
            Err(Stop::Refusal(reason)) => world.tell(call.actor, reason),
            other => other?,
        }
    }
    Ok(())
}
