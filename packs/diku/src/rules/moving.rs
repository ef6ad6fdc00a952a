//! What keeps somebody out of a room, and what awaits them in it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Damage, Health, Position, Room, RoomEnter, Walking, Zone};

use super::{Options, is_mortal, is_staff, level_of};

/// On a zone: who may walk into it, and for whom it is meant.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(default, yields)]
struct ZoneLimits {
    /// Only staff may.
    closed: bool,
    /// Builders may not, though admins may.
    no_builders: bool,
    /// Characters of a lower level are warned.
    min_level: Option<u32>,
    /// So are those of a higher one.
    max_level: Option<u32>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<ZoneLimits>();
    // Before a script acts on a step that cannot be taken.
    pack.on(check_the_way).priority(Priority::High).reads_only();
    pack.on(spring_death_trap).priority(Priority::Lowest).reads_only();
}

fn check_the_way(world: &mut World, walking: &mut Event<Walking>) -> Outcome {
    let (walker, from, to) = (walking.entity, walking.from, walking.to);
    let (Some(here), Some(there)) = (world.get::<Room>(from), world.get::<Room>(to)) else {
        return Ok(());
    };
    if !is_staff(world, walker) {
        check_terrain(world, walker, &there.environment)?;
        check_terrain(world, walker, &here.environment)?;
        check_room(world, walker, to)?;
    }
    let zone = Zone::of_room(world, to).filter(|&it| world.has::<ZoneLimits>(it));
    match zone.filter(|&it| Zone::of_room(world, from) != Some(it)).and_then(|it| world.get(it)) {
        Some(limits) => check_zone(world, walker, &limits),
        None => Ok(()),
    }
}

fn check_terrain(world: &World, walker: Entity, terrain: &str) -> Outcome {
    let has = |tag| {
        world.has_tag(walker, tag)
            || world.sources::<Position>(walker).into_iter().any(|it| world.has_tag(it, tag))
    };
    match terrain {
        "deep-water" if !["boat", "waterwalk", "flying"].into_iter().any(has) => {
            refuse(msg!(world, "needs-boat"))
        }
        "air" if !has("flying") => refuse(msg!(world, "needs-flight")),
        "underwater" if is_mortal(world, walker) && !has("water-breathing") => {
            refuse(msg!(world, "needs-gills"))
        }
        _ => Ok(()),
    }
}

fn check_room(world: &World, walker: Entity, room: Entity) -> Outcome {
    if world.has_tag(room, "staff-only") {
        return refuse(msg!(world, "room-staff-only"));
    }
    let is_full = || {
        let inside = world.query::<()>().with::<Account>().sources::<Position>(room).count();
        inside >= world.settings::<Options>().tunnel_size as usize
    };
    if world.has_tag(room, "tunnel") && is_mortal(world, walker) && is_full() {
        return refuse(msg!(world, "room-full"));
    }
    Ok(())
}

fn check_zone(world: &World, walker: Entity, limits: &ZoneLimits) -> Outcome {
    let role = world.get::<Account>(walker).map(|it| it.role);
    let level = level_of(world, walker);
    match role {
        None | Some(Role::Player) if limits.closed => return refuse(msg!(world, "zone-closed")),
        Some(Role::Builder) if limits.no_builders => return refuse(msg!(world, "zone-closed")),
        Some(Role::Player) if limits.min_level.is_some_and(|it| level < it) => {
            world.tell(walker, msg!(world, "zone-too-hard").in_style(Color::Yellow));
        }
        Some(Role::Player) if limits.max_level.is_some_and(|it| level > it) => {
            world.tell(walker, msg!(world, "zone-too-easy"));
        }
        _ => {}
    }
    Ok(())
}

fn spring_death_trap(world: &mut World, entered: &mut Event<RoomEnter>) -> Outcome {
    let target = entered.entity;
    if world.has_tag(entered.room, "deadly")
        && is_mortal(world, target)
        && world.target::<Position>(target) == Some(entered.room)
        && let Some(Health { max, .. }) = world.get(target)
    {
        let (amount, kind) = (max * 10.0, "doom".into());
        world.call(Damage { target, amount, kind, source: None, weapon: None })?;
    }
    Ok(())
}

/// Whether only staff may walk into the zone of a room.
pub fn is_closed(world: &World, room: Entity) -> bool {
    Zone::of_room(world, room)
        .and_then(|it| world.get::<ZoneLimits>(it))
        .is_some_and(|it| it.closed)
}
