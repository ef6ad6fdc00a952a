//! `get`, `drop`, `put`, `give` and `inventory`.

use std::marker::PhantomData;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CarriedItems, Container, Find, Inventory, ItemDropped, ItemGiven, ItemPickedUp, Npc,
    Position, Scope, Someone,
};

use super::{examining::is_creature, in_hand, load::weight_inside, money, transfer::Transfer};
use crate::{
    language::{
        act, find, find_one, first_word, list_lines, phrase, refuse_with, split_at_word,
        split_pair, without_particle,
    },
    needed,
    places::{is_shut, room_of, sight},
    social::ignoring::ignores,
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<ItemPickedUp>();
    pack.event::<ItemDropped>();
    pack.event::<ItemGiven>();
    let choosing = "THING can be `lantern`, `2.arrow`, `3 arrows`, `all.arrow` or `all`";
    pack.command("get", |world, call| verbs::beside(world, call, get))
        .alias("take")
        .alias("pick")
        .usage("get THING [from CONTAINER]")
        .help(&format!("Picks something up.\n{choosing}."));
    pack.command("drop", drop)
        .usage("drop THING")
        .help(&format!("Puts something down.\n{choosing}, or `5 coins`."));
    pack.command("inventory", inventory).alias("i").help("Lists what you carry.");
    pack.command("put", put_in)
        .usage("put THING in CONTAINER")
        .help(&format!("Puts something in a container.\n{choosing}."));
    pack.typed_command("give <thing> [to] <somebody>", give)
        .help(&format!("Hands something over.\n{choosing}, or `5 coins`."));
}

fn carried(world: &World, actor: Entity, typed: &str) -> Outcome<Vec<Entity>> {
    let query = Find::new(actor, typed).within(Scope::Carried).items();
    find(world, if is_all(typed) { query.or_say("Your hands are empty.") } else { query })
}

fn is_all(typed: &str) -> bool {
    typed.eq_ignore_ascii_case("all")
}

pub fn check_open(world: &World, actor: Entity, container: Entity) -> Outcome {
    match container {
        _ if !world.has::<Container>(container) => {
            refuse_with(world, actor, "{the item} [aren't] a container.", container)
        }
        _ if is_shut(world, container) => {
            refuse_with(world, actor, "{the item} [are] closed.", container)
        }
        _ => Ok(()),
    }
}

fn get(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed(call, "Get what?")?);
    if let Some(worn) = without_particle(typed, "off") {
        return world.perform(actor, &format!("remove {worn}"));
    }
    let typed = without_particle(typed, "up").unwrap_or(typed);
    if let Some((what, from)) = split_at_word(&typed.replace(" out of ", " from "), &["from"]) {
        return get_from(world, actor, &what, &from);
    }
    // `get all chest`, but not `get all bags`.
    if let Some((what, from)) =
        split_pair(typed, &["in"]).filter(|it| is_all(&it.0) && !it.1.ends_with('s'))
        && holds_things(world, actor, &from)
    {
        return get_from(world, actor, &what, &from);
    }
    let query = Find::new(actor, typed).within(Scope::Room).items();
    match find(
        world,
        if is_all(typed) { query.or_say("There is nothing here to take.") } else { query },
    ) {
        Ok(items) => take(world, &items, Act::new(actor, "{actor} [take] {item}.")),
        // `get gem bag`
        Err(missing) => match split_pair(typed, &["in"]) {
            Some((what, from)) if holds_things(world, actor, &from) => {
                get_from(world, actor, &what, &from)
            }
            _ => Err(missing),
        },
    }
}

fn holds_things(world: &World, actor: Entity, typed: &str) -> bool {
    find(world, Find::new(actor, typed)).is_ok_and(|found| world.has::<Container>(found[0]))
}

fn get_from(world: &mut World, actor: Entity, what: &str, from: &str) -> Outcome {
    let mut containers = find(world, Find::new(actor, from))?;
    let is_several =
        containers.len() > 1 && containers.iter().any(|&it| world.has::<Container>(it));
    containers.retain(|&it| !is_several || world.has::<Container>(it));
    for container in containers {
        let taken = world.attempt(|world| {
            check_open(world, actor, container)?;
            let missing = if is_all(what) {
                "{the item} [are] empty."
            } else {
                "There is nothing like that in {the item}."
            };
            let missing = phrase(world, &Act::new(actor, missing).item(container))?.to_string();
            let mut inside = world.sources::<Position>(container);
            inside.retain(|&it| sight::notices(world, actor, it));
            let items =
                find(world, Find::new(actor, what).within(Scope::Among(inside)).or_say(missing))?;
            take(
                world,
                &items,
                Act::new(actor, "{actor} [take] {item} from {the target}.").target(container),
            )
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
fn part_with(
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
        (call.actor, needed(call, "Drop what?")?, room_of(world, call.actor)?);
    part_with(world, actor, typed, |world, items| {
        set_down(world, &items, room, "drop", Act::new(actor, "{actor} [drop] {item}."))
    })
}

fn put_in(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    for (particle, command) in [("on", "wear"), ("down", "drop")] {
        if let Some(what) = without_particle(&call.args, particle) {
            return world.perform(actor, &format!("{command} {what}"));
        }
    }
    let (what, into) =
        split_pair(&call.args, &["in", "into", "inside", "on"]).or_refuse("Put what in what?")?;
    let container = find_one(world, Find::new(actor, &into))?;
    check_open(world, actor, container)?;
    part_with(world, actor, &what, |world, mut items| {
        if items.len() > 1 {
            items.retain(|&item| item != container);
        }
        let deed = Act::new(actor, "{actor} [put] {item} in {the target}.").target(container);
        set_down(world, &items, container, "put away", deed)
    })
}

/// The words for an argument, which `give` reads itself: they may be `5 coins`, or in the other order.
struct Unread<A>(String, PhantomData<A>);

impl<A: Argument> Argument for Unread<A> {
    const SYNTAX: Syntax = A::SYNTAX;

    fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(words.into(), PhantomData))
    }
}

fn give(
    world: &mut World,
    actor: Entity,
    Unread(mut what, _): Unread<CarriedItems>,
    Unread(whom, _): Unread<Someone>,
) -> Outcome {
    let named =
        |typed: &str| find_one(world, Find::new(actor, typed).within(Scope::Room).creatures());
    let receiver = named(&whom).or_else(|missing| {
        // `give ann the sword`
        let (first, rest) = first_word(&what);
        what = format!("{rest} {whom}").trim_start().into();
        named(&first).ok().filter(|&it| is_creature(world, it)).ok_or(missing)
    })?;
    if receiver == actor {
        return refuse("You have it already.");
    }
    // A creature with a tree for gifts is meant to take them.
    let is_choosy = world.has::<Npc>(receiver) && world.handles::<ItemGiven>(receiver);
    if is_choosy && !world.has::<Inventory>(receiver) {
        world.insert(receiver, Inventory::default())?;
    }
    if !is_creature(world, receiver)
        || !world.has::<Inventory>(receiver)
        || ignores(world, receiver, actor)
    {
        return refuse_with(world, actor, "{the item} won't take it.", receiver);
    }
    part_with(world, actor, &what, |world, items| {
        let deed = Act::new(actor, "{actor} [give] {item} to {the target}.").target(receiver);
        let told_after = (!is_choosy).then(|| deed.clone());
        let transfer = Transfer { actor, to: receiver, verb: "give", deed: told_after };
        transfer.run(world, &items, |world, item| {
            let gift = ItemGiven { actor, item, receiver };
            if is_choosy { offer(world, gift, &deed) } else { Ok(world.emit(gift)?.is_some()) }
        })
    })
}

/// A creature with trees for gifts takes only what one of them has a use for. The giving is told of
/// first, since their words answer it.
fn offer(world: &mut World, gift: ItemGiven, deed: &Act) -> Outcome<bool> {
    let ItemGiven { actor, item, receiver } = gift;
    let is_taken = |world: &mut World| {
        let response = world.emit_to(receiver, gift.clone())?;
        if response.ran && !response.succeeded && !response.cancelled {
            let words = "{the target} [have] no use for {the item} now.";
            return refuse(phrase(world, &Act::new(actor, words).target(receiver).item(item))?);
        }
        Ok(!response.cancelled)
    };
    let (from, mut is_kept) = (world.target::<Position>(item), false);
    let told = world.attempt(|world| {
        act(world, deed.clone().item(item))?;
        let is_taken = is_taken(world)?;
        is_kept = !is_taken && world.exists(item) && world.target::<Position>(item) == from;
        if is_kept { fail() } else { Ok(is_taken) }
    });
    // It was not given after all, so that is played again without the sentence.
    if is_kept { is_taken(world) } else { told }
}

fn inventory(world: &mut World, call: &Call) -> Outcome {
    let (actor, carried) = (call.actor, in_hand(world, call.actor));
    let mut text = match carried[..] {
        [] => "You are carrying nothing.".into(),
        _ => format!("You are carrying:{}", list_lines(world, &carried)),
    };
    if let coins @ 1.. = money::balance(world, actor) {
        text += &format!("\nYou have {}.", money::coins(coins));
    }
    // Only once it may matter.
    if let Some(Inventory { capacity, max_weight }) = world.get(actor) {
        let (count, weight) = (carried.len(), weight_inside(world, actor));
        if count * 2 > capacity as usize || weight * 2.0 > max_weight {
            text += &format!(
                "\nThat is {count} of {capacity} things, and {weight:.0} of {max_weight:.0} pounds."
            );
        }
    }
    world.tell(actor, text);
    Ok(())
}
