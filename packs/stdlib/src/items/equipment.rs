//! Wearing and wielding.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Equip, Find, ItemEquipped, ItemRemoved, Position, Scope, Slot, Weapon, Wearable, Worn,
};

use super::examining::is_creature;
use crate::{
    holds,
    language::{Grammar, act, find, link_to, name, refuse_with, styles, with_particles},
    needed,
    places::contents::contents,
    social::boards,
    triggers::verbs,
};

/// Succeeds if somebody wears or wields an item, and gives the first such.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, yields, reads_only)]
struct Wears {
    /// Who to look at.
    entity: Entity,
    /// The item itself, or its template or kind.
    item: Entity,
}

/// Gives the first thing that somebody wears or wields in a slot. Fails if it is bare.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, yields, reads_only)]
struct WornIn {
    /// Who to look at.
    entity: Entity,
    /// The slot, such as `stdlib:head`.
    #[data(has = Slot)]
    slot: Entity,
}

/// Makes an item's carrier wear or wield it, as `wear` does. Fails if it is not put on.
#[derive(Node, Serialize, Deserialize)]
#[data(yields, safe)]
struct PutOn {
    /// The item.
    #[data(builders(own))]
    item: Entity,
}

/// Makes an item's wearer take it off, as `remove` does. Fails if it is not taken off.
#[derive(Node, Serialize, Deserialize)]
#[data(yields, safe)]
struct TakeOff {
    /// The item.
    #[data(builders(own))]
    item: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Slot>();
    pack.component::<Wearable>();
    pack.component::<Weapon>();
    pack.component::<Worn>();
    pack.event::<ItemEquipped>();
    pack.event::<ItemRemoved>();
    pack.function(|world, Equip { item }| equip(world, item));
    pack.function(|world, Wears { entity, item }| {
        let mut carried = contents(world, entity, Some(item)).into_iter();
        carried.find(|&it| world.has::<Worn>(it)).map_or_else(fail, Ok)
    });
    pack.function(|world, WornIn { entity, slot }| {
        worn_by(world, entity).into_iter().find(|it| it.1 == slot).map_or_else(fail, |it| Ok(it.0))
    });
    pack.function(|world, PutOn { item }| {
        holds(!world.has::<Worn>(item))?;
        put_on(world, carrier_of(world, item)?, item)?;
        holds(world.has::<Worn>(item))
    });
    pack.function(|world, TakeOff { item }| {
        holds(world.has::<Worn>(item))?;
        take_off(world, carrier_of(world, item)?, item)?;
        holds(!world.has::<Worn>(item))
    });
    pack.on_link(take_off_what_moves);
    pack.on(wear_what_still_fits);
    pack.command("wear", |world, call| {
        verbs::beside(world, call, |world, call| {
            with_particles(world, call, "wear", |world, call| wear(world, call, "wear"))
        })
    });
    pack.command("wield", |world, call| wear(world, call, "wield"));
    pack.command("remove", remove);
    pack.command("equipment", list);
}

/// Each item with its slot, from head to foot.
pub fn worn_by(world: &World, wearer: Entity) -> Vec<(Entity, Entity)> {
    let worn = world.sources::<Position>(wearer).into_iter().filter(|&it| world.has::<Worn>(it));
    let mut worn: Vec<_> =
        worn.filter_map(|it| Some((it, world.get::<Wearable>(it)?.slot))).collect();
    worn.sort_by_cached_key(|&(_, slot)| world.get::<Slot>(slot).map(|slot| slot.order));
    worn
}

pub fn lines(world: &World, wearer: Entity) -> Text {
    let grammar = Grammar::of(world);
    let line = |text: Text, (item, slot)| {
        let place = format!("\n  {}: ", grammar.capitalized(&name(world, slot)));
        link_to(text.plain(place), styles::naming(world, item, &name(world, item)), item)
    };
    worn_by(world, wearer).into_iter().fold(Text::new(), line)
}

fn carrier_of(world: &World, item: Entity) -> Outcome<Entity> {
    world.target::<Position>(item).filter(|&it| is_creature(world, it)).map_or_else(fail, Ok)
}

fn room_in(world: &World, slot: Entity) -> usize {
    world.get::<Slot>(slot).map_or(1, |slot| slot.count as usize)
}

/// What must come off before an item can go on.
fn in_the_way(world: &World, item: Entity) -> Option<Entity> {
    let (wearer, slot) = (world.target::<Position>(item)?, world.get::<Wearable>(item)?.slot);
    let there: Vec<_> = worn_by(world, wearer).into_iter().filter(|it| it.1 == slot).collect();
    there.first().filter(|_| there.len() >= room_in(world, slot)).map(|it| it.0)
}

fn has_room_to_wear(world: &World, item: Entity) -> bool {
    world.has::<Wearable>(item) && in_the_way(world, item).is_none()
}

fn equip(world: &mut World, item: Entity) -> Outcome {
    holds(has_room_to_wear(world, item))?;
    world.insert(item, Worn)
}

/// Without a word. What does not fit is simply carried.
pub fn wear_what_fits(world: &mut World, wearer: Entity, items: Vec<Entity>) -> Outcome {
    if items.is_empty() {
        return Ok(());
    }
    let mut filled = BTreeMap::<Entity, usize>::new();
    worn_by(world, wearer).into_iter().for_each(|(_, slot)| *filled.entry(slot).or_default() += 1);
    for item in items {
        let Some(Wearable { slot }) = world.get(item) else { continue };
        let count = filled.entry(slot).or_default();
        if *count < room_in(world, slot) && world.target::<Position>(item) == Some(wearer) {
            *count += 1;
            world.insert(item, Worn)?;
        }
    }
    Ok(())
}

/// Something else may have been put on in the place of a thing that was lost.
fn wear_what_still_fits(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    let mut worn = restored.things.clone();
    worn.retain(|&it| world.target::<Position>(it) == Some(restored.player));
    worn.retain(|&it| world.remove::<Worn>(it));
    wear_what_fits(world, restored.player, worn)
}

fn take_off_what_moves(world: &mut World, moved: LinkChange<Position>) -> Outcome {
    if moved.old.is_some() && moved.old != moved.new {
        world.remove::<Worn>(moved.source);
    }
    Ok(())
}

fn wear(world: &mut World, call: &Call, verb: &str) -> Outcome {
    let (actor, typed) = (call.actor, needed(call, msg!(world, "wear-what", verb))?);
    let items = find(world, Find::new(actor, typed).within(Scope::Carried).items())?;
    if let [item] = items[..]
        && !words!(world, "input-everything").contains(typed)
    {
        return match item {
            _ if world.has::<Worn>(item) => {
                refuse_with(world, actor, msg!(world, "wear-already"), item)
            }
            // Players of other games expect to have to hold a light.
            _ if !world.has::<Wearable>(item)
                && words!(world, "input-hold").contains(&call.word) =>
            {
                refuse_with(world, actor, msg!(world, "wear-carry"), item)
            }
            _ if !world.has::<Wearable>(item) || verb == "wield" && !world.has::<Weapon>(item) => {
                refuse_with(world, actor, msg!(world, "wear-cannot", verb), item)
            }
            _ => put_on(world, actor, item),
        };
    }
    let mut tried = false;
    for item in items {
        if has_room_to_wear(world, item) && (verb == "wear" || world.has::<Weapon>(item)) {
            tried = true;
            tell_refusal(world, actor, |world| put_on(world, actor, item))?;
        }
    }
    if tried { Ok(()) } else { refuse(msg!(world, "wear-nothing", verb)) }
}

fn tell_refusal(
    world: &mut World,
    actor: Entity,
    work: impl FnOnce(&mut World) -> Outcome,
) -> Outcome {
    match world.attempt(work) {
        Err(Stop::Refusal(reason)) => world.tell(actor, reason),
        other => other?,
    }
    Ok(())
}

fn put_on(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    if let Some(old) = in_the_way(world, item) {
        take_off(world, actor, old)?;
    }
    let is_ready = |world: &World| {
        world.target::<Position>(item) == Some(actor) && has_room_to_wear(world, item)
    };
    if !is_ready(world) || world.emit(ItemEquipped { actor, item })?.is_none() || !is_ready(world) {
        return Ok(());
    }
    world.insert(item, Worn)?;
    let deed = if world.has::<Weapon>(item) { msg!(world, "wield") } else { msg!(world, "wear") };
    act(world, Act::new(actor, deed).item(item))
}

fn take_off(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    if world.emit(ItemRemoved { actor, item })?.is_none() || !world.remove::<Worn>(item) {
        return Ok(());
    }
    let deed = if world.has::<Weapon>(item) {
        msg!(world, "remove-weapon")
    } else {
        msg!(world, "remove")
    };
    act(world, Act::new(actor, deed).item(item))
}

fn remove(world: &mut World, call: &Call) -> Outcome {
    if call.args.parse::<u32>().is_ok() && boards::in_sight(world, call.actor).is_some() {
        return world.perform(call.actor, &format!("board remove {}", call.args));
    }
    let (actor, missing) = (call.actor, msg!(world, "remove-not-worn"));
    let query = Find::new(actor, needed!(world, call, "remove-what")?)
        .within(Scope::Carried)
        .or_say(missing.clone());
    match find(world, query.worn())?[..] {
        [item] if !world.has::<Worn>(item) => refuse(missing),
        [item] => take_off(world, actor, item),
        ref items => items
            .iter()
            .try_for_each(|&it| tell_refusal(world, actor, |world| take_off(world, actor, it))),
    }
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let lines = lines(world, call.actor);
    let mut text =
        if lines.is_empty() { msg!(world, "equipment-none") } else { msg!(world, "equipment") };
    text.append(&lines);
    world.tell(call.actor, text);
    Ok(())
}
