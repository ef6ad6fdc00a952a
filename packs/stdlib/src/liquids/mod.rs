//! Liquids, and the containers and fountains that hold them. What one does to a drinker is in data.

pub mod drinking;
pub mod pouring;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Find, Fountain, LiquidContainer, LookedAt, OfferingActions, Position, Scope,
};

use crate::{
    language::{find_one, name, refuse_with},
    places::{is_shut, sight},
};

pub fn register(pack: &mut Pack) {
    pack.component::<LiquidContainer>();
    pack.component::<Fountain>();
    pack.on(show_level).priority(Priority::High);
    pack.on(offer_drink).priority(Priority::High);
    drinking::register(pack);
    pouring::register(pack);
}

fn is_source(world: &World, thing: Entity) -> bool {
    world.has::<LiquidContainer>(thing) || world.has::<Fountain>(thing)
}

/// The liquid and how many sips of it, unless there are none.
fn contents(world: &World, thing: Entity) -> Option<(Entity, u32)> {
    let held = match world.get::<Fountain>(thing) {
        Some(Fountain { liquid }) => (liquid, u32::MAX),
        None => world.get::<LiquidContainer>(thing).and_then(|it| Some((it.liquid?, it.sips)))?,
    };
    Some(held).filter(|&(liquid, sips)| sips > 0 && world.exists(liquid))
}

fn check_open(world: &World, actor: Entity, thing: Entity) -> Outcome {
    if is_shut(world, thing) {
        return refuse_with(world, actor, msg!(world, "is-closed"), thing);
    }
    Ok(())
}

/// As [`contents`], for somebody who wants some.
fn available(world: &World, actor: Entity, source: Entity) -> Outcome<(Entity, u32)> {
    check_open(world, actor, source)?;
    let empty = || refuse_with(world, actor, msg!(world, "is-empty"), source);
    contents(world, source).map_or_else(empty, Ok)
}

fn take_sips(world: &mut World, source: Entity, sips: u32) -> Outcome {
    let container = world.get::<LiquidContainer>(source).filter(|_| !world.has::<Fountain>(source));
    let Some(container) = container else { return Ok(()) };
    let sips = container.sips.saturating_sub(sips);
    let liquid = container.liquid.filter(|_| sips > 0);
    world.insert(source, LiquidContainer { sips, liquid, ..container })
}

fn fountains(world: &World, actor: Entity) -> Vec<Entity> {
    let mut seen = sight::seen_by(world, actor);
    seen.retain(|&it| world.has::<Fountain>(it));
    seen
}

/// The first of some things that is open, and holds a liquid of that name.
fn holding(world: &World, actor: Entity, typed: &str, among: Vec<Entity>) -> Option<Entity> {
    let open = among.into_iter().filter(|&it| !is_shut(world, it));
    let held: Vec<_> = open.filter_map(|it| Some((it, contents(world, it)?.0))).collect();
    let liquids = Scope::Among(held.iter().map(|it| it.1).collect());
    let liquid = find_one(world, Find::new(actor, typed).within(liquids)).ok()?;
    held.into_iter().find(|it| it.1 == liquid).map(|it| it.0)
}

/// As [`holding`], of what is in reach. The room comes first, to spare what one carries.
fn holding_nearby(world: &World, actor: Entity, typed: &str) -> Option<Entity> {
    let near = [sight::seen_by(world, actor), world.sources::<Position>(actor)].concat();
    holding(world, actor, typed, near)
}

fn show_level(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    let thing = looked.thing;
    if world.has::<LiquidContainer>(thing)
        && !world.has::<Fountain>(thing)
        && !is_shut(world, thing)
    {
        let line = match contents(world, thing) {
            Some((liquid, count)) => {
                msg!(world, "liquid-level", count, liquid = name(world, liquid))
            }
            None => msg!(world, "liquid-none"),
        };
        looked.extra.push(line);
    }
    Ok(())
}

fn offer_drink(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let (viewer, thing) = (offer.viewer, offer.thing);
    if !is_source(world, thing) || is_shut(world, thing) {
        return Ok(());
    }
    let is_held = world.target::<Position>(thing) == Some(viewer);
    let (sips, container) = (contents(world, thing).map_or(0, |it| it.1), world.get(thing));
    let has_room = container.is_some_and(|it: LiquidContainer| sips < it.capacity);
    let offers = [
        ("drink-from", sips > 0),
        ("fill", is_held && has_room && !fountains(world, viewer).is_empty()),
        ("pour-out", is_held && container.is_some() && sips > 0),
    ];
    offer.actions.extend(offers.into_iter().filter(|it| it.1).map(|it| it.0.into()));
    Ok(())
}
