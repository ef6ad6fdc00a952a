//! The things in a view, each with what can be done with it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Button, Charges, Closure, Container, Inventory, Item, ItemGiven, ItemUsed, Npc,
    OfferingActions, OfferingButtons, Openable, Position, TalkedTo, Weapon, Wearable,
};

use crate::{
    language::{heaps, name},
    places::{is_shut, sight},
    triggers::verbs,
};

/// Rows in one list.
const MOST_LISTED: usize = 100;
/// Things in one list that are asked what can be done with them, besides the first of each name.
/// Any more are counted with that one.
const MOST_COMPARED: usize = 100;
/// Kinds of thing in a bag that get a button each.
const MOST_INSIDE: usize = 20;

#[derive(Data, Serialize, Deserialize)]
pub struct Thing {
    name: String,
    count: u32,
    r#ref: Entity,
    actions: Vec<String>,
    verbs: Option<Vec<String>>,
    buttons: Option<Vec<Button>>,
    target_of: Option<Vec<String>>,
}

pub fn register(pack: &mut Pack) {
    pack.event::<OfferingActions>();
    pack.event::<OfferingButtons>();
    pack.action("get", "get {ref}");
    pack.action("empty", "get all from {ref}");
    pack.action("take-out", "get {item} from {ref}");
    pack.action("talk", "talk {ref}");
    pack.action("verb", "use {ref} to {verb}");
    pack.action("give", "give {ref} to {target_ref}");
    pack.action("put", "put {ref} in {target_ref}");
    for verb in
        ["examine", "drop", "wear", "wield", "remove", "use", "eat", "drink", "open", "close"]
    {
        pack.action(verb, &format!("{verb} {{ref}}"));
    }
}

/// Things of one name share a row only if a click would do the same to each.
pub fn things(world: &mut World, viewer: Entity, all: &[Entity]) -> Outcome<Vec<Thing>> {
    let (mut rows, mut compared) = (Vec::<Thing>::new(), 0);
    for &thing in all {
        let called = name(world, thing);
        let namesake = rows.iter().position(|it| it.name == called);
        let has_room = rows.len() < MOST_LISTED;
        match namesake {
            Some(at) if compared == MOST_COMPARED || !has_room => rows[at].count += 1,
            None if !has_room => {}
            _ => {
                compared += usize::from(namesake.is_some());
                let row = row(world, viewer, thing, called)?;
                match rows.iter_mut().find(|it| is_alike(world, it, &row)) {
                    Some(alike) => alike.count += 1,
                    None => rows.push(row),
                }
            }
        }
    }
    Ok(rows)
}

fn is_alike(world: &World, one: &Thing, other: &Thing) -> bool {
    let is_locked =
        |it: &Thing| world.get::<Openable>(it.r#ref).is_some_and(|it| it.state == Closure::Locked);
    one.name == other.name
        && (&one.actions, &one.verbs) == (&other.actions, &other.verbs)
        && (&one.buttons, &one.target_of) == (&other.buttons, &other.target_of)
        && is_locked(one) == is_locked(other)
}

fn row(world: &mut World, viewer: Entity, thing: Entity, name: String) -> Outcome<Thing> {
    let is_held = world.target::<Position>(thing) == Some(viewer);
    let container = world.get::<Container>(thing).filter(|_| !is_shut(world, thing));
    let mut inside = container.map_or_else(Vec::new, |_| world.sources::<Position>(thing));
    let has_room = container.is_some_and(|it| inside.len() < it.capacity as usize);
    inside.retain(|&it| sight::notices(world, viewer, it));

    let actions = actions(world, thing, is_held, !inside.is_empty());
    let actions = world.emit(OfferingActions { viewer, thing, actions })?.map(|it| it.actions);
    let in_bag = heaps(world, if is_held { &inside[..] } else { &[] });
    let buttons = in_bag.into_iter().take(MOST_INSIDE).map(|heap| {
        let title = msg!(world, "button-take-out", name = heap.description.name);
        Button::new("take-out").title(title).with("item", heap.first)
    });
    let is_creature = world.has::<Npc>(thing) || world.has::<Account>(thing);
    let takes_gifts =
        is_creature && (world.has::<Inventory>(thing) || world.handles::<ItemGiven>(thing));
    let target_of = offered([("give", takes_gifts), ("put", has_room)]);
    let more = OfferingButtons { viewer, thing, buttons: buttons.collect(), target_of };
    let (buttons, target_of) = world.emit(more)?.map(|it| (it.buttons, it.target_of)).unzip();
    Ok(Thing {
        name,
        count: 1,
        r#ref: thing,
        actions: actions.unwrap_or_default(),
        verbs: verbs_of(world, thing),
        buttons: buttons.filter(|it| !it.is_empty()),
        target_of: target_of.filter(|it| !it.is_empty()),
    })
}

pub fn verbs_of(world: &World, thing: Entity) -> Option<Vec<String>> {
    Some(verbs::listed(world, thing)).filter(|verbs| !verbs.is_empty())
}

fn actions(world: &World, thing: Entity, is_held: bool, has_contents: bool) -> Vec<String> {
    let (is_shut, is_weapon) = (is_shut(world, thing), world.has::<Weapon>(thing));
    let is_usable = world.handles::<ItemUsed>(thing)
        && world.get::<Charges>(thing).is_none_or(|it| it.left > 0);
    let (is_food, is_drink) = (world.has_tag(thing, "food"), world.has_tag(thing, "drink"));
    offered([
        ("examine", true),
        ("get", !is_held && world.has::<Item>(thing)),
        ("talk", world.has::<Npc>(thing) || world.handles::<TalkedTo>(thing)),
        ("eat", is_usable && is_food),
        ("drink", is_usable && is_drink),
        ("use", is_usable && !is_food && !is_drink),
        ("wield", is_held && is_weapon),
        ("wear", is_held && !is_weapon && world.has::<Wearable>(thing)),
        ("open", is_shut),
        ("close", !is_shut && world.has::<Openable>(thing)),
        ("empty", has_contents),
        ("give", is_held),
        ("put", is_held),
        ("drop", is_held),
    ])
}

fn offered<const N: usize>(offers: [(&str, bool); N]) -> Vec<String> {
    offers.into_iter().filter(|it| it.1).map(|it| it.0.into()).collect()
}
