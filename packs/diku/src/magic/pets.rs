//! Creatures that a spell makes somebody's pet, for a time.

use mudhost_classic_rpg_types::{Level, MakePet, PetOf, Shop, StopFighting};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Combat, Following, Health, Npc, Player, Position, RoomOf, Spawn};

use crate::attributes::{is_somebody, level_of};

/// Makes a creature a character's pet, or has anybody follow a creature. Refuses for one that is
/// above the spell's level, keeps a shop or has sanctuary.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct Charm {
    /// Who casts it.
    caster: Entity,
    /// On whom.
    target: Entity,
    /// The spell's level.
    level: u32,
    /// For how long.
    seconds: Duration,
}

/// Makes a creature that serves a caster, and then is gone.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct Conjure {
    /// Who or what casts it.
    caster: Entity,
    /// The creature's template.
    #[data(has = Npc)]
    template: Entity,
    /// Its level, from which its health and its blows follow.
    #[data(max = 1000)]
    level: u32,
    /// For how long.
    seconds: Duration,
}

#[derive(Timer, Serialize, Deserialize)]
struct ServiceEnds {
    servant: Entity,
    master: Entity,
    is_conjured: bool,
}

pub fn register(pack: &mut Pack) {
    pack.function(charm);
    pack.function(conjure);
    pack.timer(release);
}

fn charm(world: &mut World, Charm { caster, target, level, seconds }: Charm) -> Outcome {
    if caster == target {
        return fail();
    }
    let is_guarded = world.has::<Shop>(target) || world.has_tag(target, "sanctuary");
    if is_guarded || level_of(world, target) > level {
        return refuse(msg!(world, "charm-too-strong"));
    }
    world.call(StopFighting { entity: target })?;
    bind(world, ServiceEnds { servant: target, master: caster, is_conjured: false }, seconds)
}

fn conjure(world: &mut World, Conjure { caster, template, level, seconds }: Conjure) -> Outcome {
    let (at, level) = (world.call(RoomOf { entity: caster })?, level.max(1));
    let servant = world.call(Spawn { template, at })?;
    let max = 10.0 * level as f32;
    let health = Health { current: max, max, regeneration: max / 60.0 };
    let combat = Combat { min: 1, max: 2 + level, ..Combat::default() };
    world.insert(servant, (Level { level, experience: 0 }, health, combat))?;
    bind(world, ServiceEnds { servant, master: caster, is_conjured: true }, seconds)
}

fn bind(world: &mut World, service: ServiceEnds, seconds: Duration) -> Outcome {
    let ServiceEnds { servant, master, .. } = service;
    let mut leaders = std::iter::successors(Some(master), |&it| world.target::<Following>(it));
    let would_circle = leaders.any(|it| it == servant);
    if world.has::<Player>(master) {
        world.call(MakePet { creature: servant, master })?;
    } else if is_somebody(world, master) && !would_circle {
        world.link(servant, Following, master)?;
    }
    world.within(world.main_world(), |world| world.after(seconds, service).map(drop))
}

fn release(
    world: &mut World,
    ServiceEnds { servant, master, is_conjured }: ServiceEnds,
) -> Outcome {
    if !world.exists(servant) {
        return Ok(());
    }
    let room = world.target::<Position>(servant);
    // A pet whose master is out of play is nowhere, and its zone has another made.
    let is_lost = room.is_none() && world.has::<Npc>(servant) && !world.has::<Key>(servant);
    if !is_conjured && !is_lost {
        if room.is_some() {
            world.unlink::<PetOf>(servant, master);
        }
        world.unlink::<Following>(servant, master);
        return Ok(());
    }
    if room.is_some() {
        world.call(Act::new(servant, msg!(world, "conjured-gone")))?;
    }
    // What it was given to carry is not lost with it.
    if let Some(place) = room.or(Some(master).filter(|&it| world.exists(it))) {
        for item in world.sources::<Position>(servant) {
            world.link(item, Position::default(), place)?;
        }
    }
    world.destroy(servant)
}
