use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Inventory, Item, ItemDropped, ItemPickedUp, Position};

use crate::{
    movement::{put, room_of},
    names::{name, resolve, subject},
    speech::tell_onlookers,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Item>();
    pack.component::<Inventory>();
    pack.event::<ItemPickedUp>();
    pack.event::<ItemDropped>();
    let choosing = "THING can be `lantern`, `2.coin`, `all.coin` or `all`.";
    pack.command("get", get)
        .alias("take")
        .usage("get THING")
        .help(&format!("Picks something up.\n{choosing}"));
    pack.command("drop", drop)
        .usage("drop THING")
        .help(&format!("Puts something down.\n{choosing}"));
    pack.command("inventory", inventory).alias("i").help("Lists what you carry.");
}

fn get(world: &mut World, call: &Call) -> Outcome {
    if call.args.is_empty() {
        return refuse("Get what?");
    }
    let (actor, room) = (call.actor, room_of(world, call.actor)?);
    let mut here = world.sources::<Position>(room);
    here.retain(|&entity| entity != actor);
    let items: Vec<_> = here.iter().copied().filter(|&it| world.has::<Item>(it)).collect();
    let chosen = resolve(world, &call.args, &items);
    if chosen.is_empty() {
        return match resolve(world, &call.args, &here)[..] {
            _ if call.args.eq_ignore_ascii_case("all") => refuse("There is nothing here to take."),
            [fixed, ..] => refuse(format!("You can't take {}.", name(world, fixed))),
            [] => refuse("You can't see that here."),
        };
    }
    let capacity = world.get::<Inventory>(actor).map_or(0, |it| it.capacity as usize);
    let room_for = capacity.saturating_sub(world.sources::<Position>(actor).len());
    let full = "You can't carry any more.";
    if room_for == 0 {
        return refuse(full);
    }
    let left_behind =
        move_items(world, actor, &chosen, room_for, (room, actor), "take", |world, item| {
            Ok(world.emit(ItemPickedUp { actor, item })?.is_some())
        })?;
    if left_behind {
        world.tell(actor, full);
    }
    Ok(())
}

fn drop(world: &mut World, call: &Call) -> Outcome {
    if call.args.is_empty() {
        return refuse("Drop what?");
    }
    let (actor, room) = (call.actor, room_of(world, call.actor)?);
    let chosen = resolve(world, &call.args, &world.sources::<Position>(actor));
    if chosen.is_empty() {
        return refuse("You aren't carrying that.");
    }
    move_items(world, actor, &chosen, usize::MAX, (actor, room), "drop", |world, item| {
        Ok(world.emit(ItemDropped { actor, item })?.is_some())
    })?;
    Ok(())
}

/// Moves up to `limit` items, and says whether the limit left any. One that handlers keep from
/// moving does not hold up the others.
fn move_items(
    world: &mut World,
    actor: Entity,
    items: &[Entity],
    mut limit: usize,
    (from, to): (Entity, Entity),
    verb: &str,
    allowed: impl Fn(&mut World, Entity) -> Outcome<bool>,
) -> Outcome<bool> {
    for &item in items {
        if limit == 0 {
            return Ok(true);
        }
        let thing = name(world, item);
        match world.attempt(|world| allowed(world, item)) {
            // A handler may have taken it away itself.
            Ok(true) if world.target::<Position>(item) != Some(from) => {}
            Ok(true) => {
                world.tell(actor, format!("You {verb} {thing}."));
                tell_onlookers(world, actor, format!("{} {verb}s {thing}.", subject(world, actor)));
                put(world, item, to)?;
                limit -= 1;
            }
            Ok(false) => world.tell(actor, format!("You can't {verb} {thing}.")),
            Err(Stop::Refusal(reason)) if items.len() > 1 => world.tell(actor, reason),
            Err(stop) => return Err(stop),
        }
    }
    Ok(false)
}

fn inventory(world: &mut World, call: &Call) -> Outcome {
    let carried = world.sources::<Position>(call.actor);
    let lines: String = carried.iter().map(|&item| format!("\n  {}", name(world, item))).collect();
    match carried[..] {
        [] => world.tell(call.actor, "You are carrying nothing."),
        _ => world.tell(call.actor, format!("You are carrying:{lines}")),
    }
    Ok(())
}
