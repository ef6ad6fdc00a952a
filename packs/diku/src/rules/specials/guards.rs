//! Those who keep a door or the peace.

use mudhost_classic_rpg_types::Fighting;
use mudhost_diku_types::Attribute;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Npc, Position, Posture, Walking};

use super::is_special;
use crate::{
    flags::Alignment,
    rules::{
        creatures::{attack, seen_by},
        is_mortal, is_staff, level_of, present, refuse_with,
    },
};

/// On a room: the exits that a `guild_guard` in it keeps.
#[derive(Component, Serialize, Deserialize)]
#[data(yields)]
struct GuildDoors {
    /// An exit that is listed several times admits each of those classes.
    all: Vec<GuildDoor>,
}

#[derive(Data, Serialize, Deserialize)]
struct GuildDoor {
    exit: String,
    /// The template of those who may pass. With none, only staff may.
    class: Option<Entity>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<GuildDoors>();
    pack.on(keep_guild_door).priority(Priority::High).reads_only();
}

fn keep_guild_door(world: &mut World, walking: &mut Event<Walking>) -> Outcome {
    let (walker, room) = (walking.entity, walking.from);
    let Some(GuildDoors { mut all }) = world.get(room) else { return Ok(()) };
    all.retain(|it| it.exit == walking.exit);
    let is_member = all.iter().filter_map(|it| it.class).any(|it| world.is_a(walker, it));
    if all.is_empty() || is_member || is_staff(world, walker) {
        return Ok(());
    }
    let is_on_watch = |&it: &Entity| {
        is_special(world, it, "guild_guard")
            && it != walker
            && Posture::of(world, it) != Posture::Sleeping
            && world.may_act_at(it, room)
    };
    match world.sources::<Position>(room).into_iter().find(is_on_watch) {
        Some(guard) => {
            refuse_with(world, Act::new(walker, msg!(world, "guild-bars")).target(guard))
        }
        None => Ok(()),
    }
}

/// It attacks a killer or a thief.
pub fn punish(world: &mut World, guard: Entity, _: Entity) -> Outcome<bool> {
    for entity in present(world, guard) {
        let is_outlaw = is_mortal(world, entity)
            && ["is_killer", "is_thief"].into_iter().any(|name| {
                world.call(Attribute { entity, name: name.into() }).is_ok_and(|it| it != 0)
            });
        if is_outlaw && seen_by(world, guard).contains(&entity) {
            return attack(world, guard, entity, msg!(world, "guard-punishes"));
        }
    }
    Ok(false)
}

/// Each fighter that it sees, with their foe.
fn brawlers(world: &mut World, guard: Entity) -> Vec<(Entity, Entity)> {
    if !present(world, guard).into_iter().any(|it| world.has_tag(it, "fighting")) {
        return Vec::new();
    }
    let seen = seen_by(world, guard).into_iter();
    seen.filter_map(|it| Some((it, world.target::<Fighting>(it)?))).collect()
}

/// It also attacks the most evil in a fight, unless their foe is evil too.
pub fn keep_the_peace(world: &mut World, guard: Entity, room: Entity) -> Outcome<bool> {
    if punish(world, guard, room)? {
        return Ok(true);
    }
    let mut brawlers = brawlers(world, guard);
    brawlers.retain(|it| world.has::<Npc>(it.0) || world.has::<Npc>(it.1));
    let worst = brawlers.into_iter().min_by_key(|it| Alignment::of(world, it.0).value);
    match worst.filter(|it| Alignment::of(world, it.1).value >= 0) {
        Some((worst, _)) => attack(world, guard, worst, msg!(world, "guard-protects")),
        None => Ok(false),
    }
}

/// It attacks the strongest in a fight.
pub fn break_up_fights(world: &mut World, guard: Entity, _: Entity) -> Outcome<bool> {
    let brawlers = brawlers(world, guard).into_iter().map(|it| it.0);
    let others = brawlers.filter(|&it| !is_special(world, it, "patrolman"));
    match others.max_by_key(|&it| level_of(world, it)) {
        Some(strongest) => attack(world, guard, strongest, msg!(world, "guard-protects")),
        None => Ok(false),
    }
}

/// It attacks one of the other gang, unless a patrolman is there.
pub fn feud(world: &mut World, member: Entity, rivals: &str) -> Outcome<bool> {
    let here = present(world, member);
    let first = |name| here.iter().copied().find(|&it| is_special(world, it, name));
    match first(rivals).filter(|_| first("patrolman").is_none()) {
        Some(rival) => attack(world, member, rival, msg!(world, "creature-attacks")),
        None => Ok(false),
    }
}
