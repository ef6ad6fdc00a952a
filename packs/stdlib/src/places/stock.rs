//! Filling rooms, containers and creatures, and filling them again.
//!
//! Nothing scans a zone. Each loss sets a timer for the one place that had the thing, so a world
//! that nobody disturbs costs nothing.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, Npc, Position, Room, Spawn, Stock, Stocked, Zone};

use super::{comings, room_around, stock_limits::drop_excess};
use crate::items::equipment;

/// For a room in no zone.
const RESPAWN: Duration = Duration::from_secs(300);

/// From a creature that lives, or an item that lies where it was put, to what was `Stocked` with it.
#[derive(Relation, Serialize, Deserialize)]
#[data(exclusive, stock)]
struct StockOf {
    template: Entity,
}

/// When the `Restock` that is on its way is due. A time and not a mark, because a cloned world has
/// its model's components but not its timers.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved)]
struct Restocking {
    due: Duration,
}

/// On a room while it is filled, so that what comes is announced once, and not one by one.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, yields)]
pub struct Filling;

#[derive(Timer, Serialize, Deserialize)]
#[data(incidental)]
struct Restock {
    origin: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Stocked>();
    pack.component::<Restocking>();
    pack.component::<Filling>();
    pack.relation::<StockOf>();
    pack.on_change(fill_when_changed);
    pack.on_link(release_taken_item);
    pack.on_link(restock_after_loss);
    pack.timer(|world, Restock { origin }| {
        world.remove::<Restocking>(origin);
        if is_refilled(world, origin) { fill(world, origin) } else { Ok(()) }
    });
}

/// A world saved by 1.0 has no `StockOf` for what creatures were stocked with.
pub fn link_creatures_stock(world: &mut World) -> Outcome {
    for (creature, stocked) in world.query::<&Stocked>().with::<Npc>().in_every_world() {
        let mut carried = world.sources::<Position>(creature);
        for Stock { template, count, .. } in stocked.with {
            let is_instance = |it: &mut Entity| {
                world.get::<Bases>(*it).is_some_and(|bases| bases.templates == [template])
            };
            let things: Vec<_> = carried.extract_if(.., is_instance).take(count as usize).collect();
            things.into_iter().try_for_each(|it| world.link(it, StockOf { template }, creature))?;
        }
    }
    Ok(())
}

pub fn is_stock(world: &World, thing: Entity) -> bool {
    world.target::<StockOf>(thing).is_some()
}

/// A chest that could be carried off counts for as long as it lies where it was put.
fn is_refilled(world: &World, origin: Entity) -> bool {
    let is_in_place =
        || world.target::<StockOf>(origin).is_some_and(|around| is_refilled(world, around));
    !world.has::<Npc>(origin) && (!world.has::<Item>(origin) || is_in_place())
}

/// Brings back now what would come back in time. Returns the stock that was there already.
pub fn refill(world: &mut World, origin: Entity) -> Outcome<Vec<Entity>> {
    if !is_refilled(world, origin) {
        return Ok(vec![]);
    }
    let present = world.sources::<StockOf>(origin);
    fill(world, origin).map(|()| present)
}

fn fill_when_changed(world: &mut World, change: Change<Stocked>) -> Outcome {
    if change.old.is_none() || is_refilled(world, change.entity) {
        fill(world, change.entity)
    } else {
        Ok(())
    }
}

fn fill(world: &mut World, origin: Entity) -> Outcome {
    let Some(Stocked { mut with, at }) = world.get(origin) else { return Ok(()) };
    let Some(place) = Some(at.unwrap_or(origin)).filter(|&it| world.exists(it)) else {
        return Ok(());
    };
    if let Some(problem) = drop_excess(world, &mut with) {
        tracing::warn!("{problem}");
    }
    let wanted = lacking(world, origin, with);
    let is_outermost =
        !wanted.is_empty() && world.has::<Room>(place) && !world.has::<Filling>(place);
    if is_outermost {
        world.insert(place, Filling)?;
    }
    let (mut made, mut to_wear, mut is_short) = (Vec::new(), Vec::new(), false);
    for Stock { template, count, percent, worn } in wanted {
        for _ in 0..count {
            if !world.chance(f64::from(percent) / 100.0) {
                is_short = true;
                continue;
            }
            // A template with a mistake is reported, and tried again later. The rest still come.
            let Ok(thing) = world.call(Spawn { template, at: place }) else {
                is_short = true;
                break;
            };
            if world.exists(thing) && world.exists(origin) {
                world.link(thing, StockOf { template }, origin)?;
            }
            made.push(thing);
            to_wear.extend(worn.then_some(thing));
        }
    }
    equipment::wear_what_fits(world, place, to_wear)?;
    if is_outermost {
        world.remove::<Filling>(place);
        comings::show_stock(world, place, made)?;
    }
    if is_short { restock_later(world, origin) } else { Ok(()) }
}

/// Each entry, with the count of those that are not there.
fn lacking(world: &World, origin: Entity, mut stock: Vec<Stock>) -> Vec<Stock> {
    let mut present = BTreeMap::<Entity, u32>::new();
    for thing in world.sources::<StockOf>(origin) {
        if let Some(StockOf { template }) = world.get_link(thing, origin) {
            *present.entry(template).or_default() += 1;
        }
    }
    stock.retain_mut(|entry| {
        let there = present.entry(entry.template).or_default();
        let counted = entry.count.min(*there);
        (*there, entry.count) = (*there - counted, entry.count - counted);
        entry.count > 0 && world.exists(entry.template)
    });
    stock
}

fn release_taken_item(world: &mut World, moved: LinkChange<Position>) -> Outcome {
    if let Some(origin) = world.target::<StockOf>(moved.source)
        && moved.old != moved.new
        && world.has::<Item>(moved.source)
    {
        world.unlink::<StockOf>(moved.source, origin);
    }
    Ok(())
}

fn restock_after_loss(world: &mut World, lost: LinkChange<StockOf>) -> Outcome {
    lost.old.map_or(Ok(()), |origin| restock_later(world, origin))
}

fn restock_later(world: &mut World, origin: Entity) -> Outcome {
    let is_waiting = world.get::<Restocking>(origin).is_some_and(|it| it.due > world.now());
    let Some(stocked) =
        world.get::<Stocked>(origin).filter(|_| !is_waiting && is_refilled(world, origin))
    else {
        return Ok(());
    };
    let zone = room_around(world, stocked.at.unwrap_or(origin))
        .ok()
        .and_then(|it| Zone::of_room(world, it));
    let delay = zone.and_then(|zone| world.get::<Zone>(zone)).map_or(RESPAWN, |zone| zone.respawn);
    let due = world.after(delay, Restock { origin })?.due();
    world.insert(origin, Restocking { due })
}
