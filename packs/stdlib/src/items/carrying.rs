//! `get`, `drop`, `put` and `inventory`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Container, Description, Find, Inventory, ItemDropped, ItemPickedUp, Position, Scope,
};

use super::{in_hand, load::weight_inside, money, transfer::Transfer};
use crate::{
    language::{
        describe, find, find_such, list_lines, pairs, phrase, refuse_with, split_at_word, splits,
        vocabulary, with_any_alike, with_particles,
    },
    places::{is_shut, movement, picking, room_of, sight},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<ItemPickedUp>();
    pack.event::<ItemDropped>();

    pack.command("get", |world, call| {
        picking::after_get(world, call, |world| {
            verbs::beside(world, call, |world, call| with_particles(world, call, "get", get))
        })
    });
    pack.command("drop", |world, call| with_particles(world, call, "drop", drop));
    pack.command("inventory", inventory);
    pack.command("put", |world, call| with_particles(world, call, "put", put_in));
}

pub fn carried(world: &World, actor: Entity, typed: &str) -> Outcome<Vec<Entity>> {
    let query = Find::new(actor, typed).within(Scope::Carried).items();
    find(world, if is_all(world, typed) { query.or_say(msg!(world, "hands-empty")) } else { query })
}

/// Whether the words name things that somebody carries, or a sum of coins.
pub fn is_held(world: &World, actor: Entity, typed: &str) -> bool {
    carried(world, actor, typed).is_ok() || money::sum(world, actor, typed) != Ok(None)
}

fn is_all(world: &World, typed: &str) -> bool {
    words!(world, "input-everything").contains(typed)
}

pub fn check_open(world: &World, actor: Entity, container: Entity) -> Outcome {
    match container {
        _ if !world.has::<Container>(container) => {
            refuse_with(world, actor, msg!(world, "not-a-container"), container)
        }
        _ if is_shut(world, container) => {
            refuse_with(world, actor, msg!(world, "is-closed"), container)
        }
        _ => Ok(()),
    }
}

fn get(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed!(world, call, "get-what")?);
    let from_words = words!(world, "input-from");
    if let Some((what, from)) = split_at_word(world, actor, typed, &from_words) {
        return get_from(world, actor, &what, &from);
    }
    let mut pairs = pairs(world, actor, typed, &words!(world, "input-inside"));
    if let Some((what, from)) = pairs.first()
        && is_all(world, what)
        && holds_things(world, actor, from).is_some_and(|it| is_singular(world, from, it))
    {
        return get_from(world, actor, what, from);
    }
    let query = Find::new(actor, typed).within(Scope::Room).items();
    match find(
        world,
        if is_all(world, typed) { query.or_say(msg!(world, "get-nothing")) } else { query },
    ) {
        Ok(items) => take(world, &items, Act::new(actor, msg!(world, "get"))),
        // `get gem bag`
        Err(missing) => {
            pairs.splice(
                ..0,
                splits(typed, &from_words).into_iter().map(|it| (it.before, it.after)),
            );
            pairs.retain(|(_, from)| holds_things(world, actor, from).is_some());
            let has_it = |(what, from): &&(String, String)| {
                let inside =
                    holds_things(world, actor, from).map(|it| world.sources::<Position>(it));
                find(world, Find::new(actor, what).within(Scope::Among(inside.unwrap_or_default())))
                    .is_ok()
            };
            let (what, from) = pairs.iter().find(has_it).or(pairs.first()).ok_or(missing)?;
            get_from(world, actor, what, from)
        }
    }
}

/// Of the things that the words fit, those that hold others come first.
pub fn containers(world: &World, query: Find) -> Outcome<Vec<Entity>> {
    find_such(world, query, &|it| world.has::<Container>(it))
}

fn holds_things(world: &World, actor: Entity, typed: &str) -> Option<Entity> {
    Some(containers(world, Find::new(actor, typed)).ok()?[0])
        .filter(|&it| world.has::<Container>(it))
}

/// Tells `get all chest` from `get all bags`.
fn is_singular(world: &World, typed: &str, thing: Entity) -> bool {
    let Description { name, keywords, .. } = describe(world, thing);
    let own_words = format!("{name} {}", keywords.join(" "));
    typed.starts_with('#') || vocabulary(world).has_words(typed, &own_words).is_some()
}

fn get_from(world: &mut World, actor: Entity, what: &str, from: &str) -> Outcome {
    let mut containers = containers(world, Find::new(actor, from))?;
    let is_several =
        containers.len() > 1 && containers.iter().any(|&it| world.has::<Container>(it));
    containers.retain(|&it| !is_several || world.has::<Container>(it));
    for container in containers {
        let taken = with_any_alike(world, actor, (from, container), |world, container| {
            check_open(world, actor, container)?;
            let missing = if is_all(world, what) {
                msg!(world, "is-empty")
            } else {
                msg!(world, "get-not-inside")
            };
            let missing = phrase(world, &Act::new(actor, missing).item(container))?.to_string();
            let mut inside = world.sources::<Position>(container);
            inside.retain(|&it| sight::notices(world, actor, it));
            let items =
                find(world, Find::new(actor, what).within(Scope::Among(inside)).or_say(missing))?;
            take(world, &items, Act::new(actor, msg!(world, "get-from")).target(container))
        });
        match taken {
            Err(Stop::Refusal(reason)) if is_several => world.tell(actor, reason),
            other => other?,
        }
    }
    Ok(())
}

fn take(world: &mut World, items: &[Entity], deed: Act) -> Outcome {
    let actor = deed.actor;
    Transfer { actor, to: actor, verb: "take", deed: Some(deed) }.run(
        world,
        items,
        |world, item| Ok(world.emit(ItemPickedUp { actor, item })?.is_some()),
    )
}

fn set_down(world: &mut World, items: &[Entity], into: Entity, verb: &str, deed: Act) -> Outcome {
    let actor = deed.actor;
    Transfer { actor, to: into, verb, deed: Some(deed) }.run(world, items, |world, item| {
        Ok(world.emit(ItemDropped { actor, item, into })?.is_some())
    })
}

/// Runs `part_with` on items that somebody carries, or on a heap counted out from their purse.
pub fn part_with(
    world: &mut World,
    actor: Entity,
    typed: &str,
    part_with: impl FnOnce(&mut World, Vec<Entity>) -> Outcome,
) -> Outcome {
    let Some(heap) = money::count_out(world, actor, typed)? else {
        return carried(world, actor, typed).and_then(|items| part_with(world, items));
    };
    part_with(world, vec![heap])?;
    if world.target::<Position>(heap) == Some(actor) {
        money::pocket(world, heap, actor)?;
    }
    Ok(())
}

fn drop(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed, room) =
        (call.actor, needed!(world, call, "drop-what")?, room_of(world, call.actor)?);
    part_with(world, actor, typed, |world, items| {
        set_down(world, &items, room, "drop", Act::new(actor, msg!(world, "drop")))
    })
}

fn put_in(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    let pairs = pairs(world, actor, &call.args, &words!(world, "input-into"));
    let fits = |(what, into): &&(String, String)| {
        holds_things(world, actor, into).is_some() && is_held(world, actor, what)
    };
    let (what, into) =
        pairs.iter().find(fits).or(pairs.first()).or_refuse(msg!(world, "put-what"))?;
    let container = containers(world, Find::new(actor, into).one())?[0];
    with_any_alike(world, actor, (into, container), |world, container| {
        check_open(world, actor, container)?;
        part_with(world, actor, what, |world, mut items| {
            if items.len() > 1 {
                items.retain(|&item| item != container);
            }
            let deed = Act::new(actor, msg!(world, "put")).target(container);
            set_down(world, &items, container, "put", deed)
        })
    })
}

fn inventory(world: &mut World, call: &Call) -> Outcome {
    // `in` is short for this command, but not where it is an exit.
    if call.word == "in" && movement::take_typed_exit(world, call)? {
        return Ok(());
    }
    let (actor, carried) = (call.actor, in_hand(world, call.actor));
    let mut text = match carried[..] {
        [] => msg!(world, "inventory-empty"),
        _ => msg!(world, "inventory"),
    };
    text.append(&list_lines(world, &carried));
    if let count @ 1.. = money::balance(world, actor) {
        text.push(Style::PLAIN, "\n");
        text.append(&msg!(world, "inventory-coins", coins = money::coins(world, count), count));
    }
    // Only once it may matter.
    if let Some(Inventory { capacity, max_weight }) = world.get(actor) {
        let (count, weight) = (carried.len(), weight_inside(world, actor));
        if count * 2 > capacity as usize || weight * 2.0 > max_weight {
            let [weight, max_weight] = [weight, max_weight].map(f32::round_ties_even);
            text.push(Style::PLAIN, "\n");
            text.append(&msg!(world, "inventory-load", count, capacity, weight, max_weight));
        }
    }
    world.tell(actor, text);
    Ok(())
}
