//! Whom a creature attacks: on sight, from memory, or at the end of a hunt.

use std::collections::{BTreeSet, VecDeque};

use mudhost_classic_rpg_types::{CombatStarted, Dying};
use mudhost_diku_types::Hunt;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Npc, Position, Posture, Room, Walk};

use super::{attack, seen_by};
use crate::{
    flags::Alignment,
    rules::{is_mortal, present, tried},
};

const MOST_REMEMBERED: usize = 20;
/// A hunter loses a trail that is not among so many of the nearest rooms.
const MOST_SEARCHED: usize = 300;
/// It also gives up after so many turns, as a door may keep it back for ever.
const MOST_TURNS: u32 = 100;

#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct Grudges {
    /// The latest last.
    against: Vec<Entity>,
}

#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
pub struct Hunting {
    prey: Entity,
    turns: u32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Grudges>();
    pack.component::<Hunting>();
    pack.on(bear_grudge).priority(Priority::Lowest).reads_only();
    pack.on(drop_grudge).priority(Priority::Lowest).reads_only();
    pack.function(|world, Hunt { hunter, prey }| {
        if !world.has::<Npc>(hunter) || !world.exists(prey) || hunter == prey {
            return fail();
        }
        world.insert(hunter, Hunting { prey, turns: 0 })
    });
}

fn bear_grudge(world: &mut World, fight: &mut Event<CombatStarted>) -> Outcome {
    for (creature, foe) in [(fight.defender, fight.attacker), (fight.attacker, fight.defender)] {
        if world.has_tag(creature, "remembers") && is_mortal(world, foe) {
            let Grudges { mut against } = world.get(creature).unwrap_or_default();
            against.retain(|&it| it != foe);
            against.push(foe);
            against.drain(..against.len().saturating_sub(MOST_REMEMBERED));
            world.insert(creature, Grudges { against })?;
        }
    }
    Ok(())
}

fn drop_grudge(world: &mut World, dying: &mut Event<Dying>) -> Outcome {
    let (victim, Some(killer)) = (dying.victim, dying.killer) else { return Ok(()) };
    if world.has::<Grudges>(killer) {
        world.update(killer, |it: &mut Grudges| it.against.retain(|&it| it != victim))?;
    }
    Ok(())
}

/// A helper starts no fight, and a wimp starts one only with a sleeper.
fn is_prey(world: &World, creature: Entity, character: Entity) -> bool {
    let has = |tag: &str| world.has_tag(creature, tag);
    (has("hostile") || has(&format!("hostile-to-{}", Alignment::of(world, character).word())))
        && !has("helper")
        && (!has("wimpy") || Posture::of(world, character) == Posture::Sleeping)
}

pub fn pounce(world: &mut World, creature: Entity) -> Outcome<bool> {
    let Grudges { against } = world.get(creature).unwrap_or_default();
    let mut prey = present(world, creature);
    prey.retain(|&it| {
        is_mortal(world, it) && (against.contains(&it) || is_prey(world, creature, it))
    });
    if prey.is_empty() {
        return Ok(false);
    }
    for prey in seen_by(world, creature).into_iter().filter(|it| prey.contains(it)) {
        let deed = match against.contains(&prey) {
            true => msg!(world, "creature-remembers"),
            false => msg!(world, "creature-attacks"),
        };
        if attack(world, creature, prey, deed)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn hunters(world: &World) -> Vec<Entity> {
    world.query::<()>().with::<Hunting>().entities()
}

pub fn hunt(world: &mut World, hunter: Entity) -> Outcome {
    let Some(Hunting { prey, turns }) = world.get(hunter) else { return Ok(()) };
    let (here, there) = (world.target::<Position>(hunter), world.target::<Position>(prey));
    let trail = here.zip(there).filter(|_| turns < MOST_TURNS && !world.has_tag(prey, "no-track"));
    let step = trail.filter(|it| it.0 != it.1).and_then(|(from, to)| first_step(world, from, to));
    let goes_on = step.is_some();
    if let Some(exit) = step {
        world.insert(hunter, Hunting { prey, turns: turns + 1 })?;
        tried(world, |world| world.call(Walk { entity: hunter, exit }))?;
    }
    let has_found = present(world, hunter).contains(&prey);
    if has_found || !goes_on {
        world.remove::<Hunting>(hunter);
    }
    if has_found {
        attack(world, hunter, prey, msg!(world, "creature-attacks"))?;
    }
    Ok(())
}

fn first_step(world: &World, from: Entity, to: Entity) -> Option<String> {
    let exits = |room| world.get::<Room>(room).unwrap_or_default().exits;
    let mut waiting: VecDeque<_> = exits(from).into_iter().collect();
    let mut seen = BTreeSet::from([from]);
    while let Some((first, room)) = waiting.pop_front().filter(|_| seen.len() < MOST_SEARCHED) {
        if seen.insert(room) && !["no-track", "death-trap"].iter().any(|it| world.has_tag(room, it))
        {
            if room == to {
                return Some(first);
            }
            waiting.extend(exits(room).into_values().map(|it| (first.clone(), it)));
        }
    }
    None
}
