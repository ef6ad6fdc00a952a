//! What clients are shown besides text, and what they can click.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Container, Description, Exit, Health, Item, ItemUsed, Mana, Npc, OfferingActions, Openable,
    Position, Purse, Room, TalkedTo, Weapon, Wearable, Zone,
};

use crate::{
    bodies::{effects, score::shown},
    items::{equipment::worn_by, in_hand},
    language::{heaps, name},
    places::{
        directions::{Compass, exit_label},
        exits::known_exits,
        is_shut,
        numbers::number_of,
        shown::title,
        sight,
    },
    triggers::verbs,
};

/// Kinds of thing in one list.
const MOST_LISTED: usize = 100;

#[derive(View, Serialize, Deserialize)]
struct Vitals {
    hp: u32,
    maxhp: u32,
    mana: Option<u32>,
    maxmana: Option<u32>,
}

#[derive(View, Serialize, Deserialize)]
struct RoomView {
    num: u32,
    name: String,
    area: String,
    environment: String,
    exits: BTreeMap<String, u32>,
    /// What players call each exit, where that is not its key.
    labels: Option<BTreeMap<String, String>>,
    doors: BTreeMap<String, String>,
    things: Vec<Thing>,
}

#[derive(View, Serialize, Deserialize)]
struct InventoryView {
    items: Vec<Thing>,
    worn: Vec<WornThing>,
    coins: Option<u64>,
}

#[derive(View, Serialize, Deserialize)]
struct EffectsView {
    effects: Vec<ShownEffect>,
}

#[derive(Data, Serialize, Deserialize)]
struct Thing {
    name: String,
    count: u32,
    r#ref: Entity,
    actions: Vec<String>,
    verbs: Option<Vec<String>>,
}

#[derive(Data, Serialize, Deserialize)]
struct WornThing {
    slot: String,
    name: String,
    r#ref: Entity,
    actions: Vec<String>,
    verbs: Option<Vec<String>>,
}

#[derive(Data, Serialize, Deserialize)]
struct ShownEffect {
    name: String,
    harmful: bool,
}

pub fn register(pack: &mut Pack) {
    pack.event::<OfferingActions>();
    pack.view(vitals).gmcp("Char.Vitals");
    pack.view(room).gmcp("Room.Info");
    pack.view(inventory);
    pack.view(|world, player| {
        let shown = effects::on(world, player)
            .into_iter()
            .map(|(it, _)| ShownEffect { name: it.name, harmful: it.harmful });
        Ok(Some(EffectsView { effects: shown.collect() }))
    });
    pack.action("go", "go {exit}");
    pack.action("get", "get {ref}");
    pack.action("empty", "get all from {ref}");
    pack.action("talk", "talk {ref}");
    pack.action("verb", "use {ref} to {verb}");
    for verb in ["examine", "drop", "wear", "wield", "remove", "use", "open", "close"] {
        pack.action(verb, &format!("{verb} {{ref}}"));
    }
}

fn vitals(world: &mut World, player: Entity) -> Outcome<Option<Vitals>> {
    let mana = world.get::<Mana>(player);
    Ok(world.get::<Health>(player).map(|health| Vitals {
        hp: shown(health.current),
        maxhp: shown(health.max),
        mana: mana.map(|it| shown(it.current)),
        maxmana: mana.map(|it| shown(it.max)),
    }))
}

fn room(world: &mut World, viewer: Entity) -> Outcome<Option<RoomView>> {
    let Some(here) = world.target::<Position>(viewer) else { return Ok(None) };
    let (Room { environment, .. }, mut exits) =
        (world.get(here).unwrap_or_default(), known_exits(world, viewer));
    let labels = key_for_maps(world, &mut exits);
    let zone = Zone::of_room(world, here).filter(|&it| world.has::<Description>(it));
    let doors = exits.iter().filter(|exit| exit.door.is_some());
    let mut present = sight::seen_by(world, viewer);
    present.retain(|&it| !world.has_tag(it, "scenery"));
    Ok(Some(RoomView {
        num: number_of(world, here),
        name: if sight::can_see(world, viewer) {
            title(world, viewer, here)?
        } else {
            msg!(world, "darkness").into()
        },
        area: zone.map(|zone| name(world, zone)).unwrap_or_default(),
        environment,
        labels: Some(labels).filter(|it| !it.is_empty()),
        doors: doors
            .map(|it| (it.name.clone(), if it.open { "open" } else { "closed" }.into()))
            .collect(),
        exits: exits.into_iter().map(|exit| (exit.name, number_of(world, exit.to))).collect(),
        things: things(world, viewer, &present)?,
    }))
}

/// Gives each direction its English key, which clients' maps know, and returns the labels.
fn key_for_maps(world: &World, exits: &mut [Exit]) -> BTreeMap<String, String> {
    let compass = Compass::default();
    for at in 0..exits.len() {
        let direction = compass.named(world, &exits[at].name);
        if let Some(free) = direction.filter(|way| exits.iter().all(|it| it.name != way.name)) {
            exits[at].name = free.name.into();
        }
    }
    let labels = exits.iter().map(|exit| (exit.name.clone(), exit_label(world, &exit.name)));
    labels.filter(|(key, label)| key != label).collect()
}

fn inventory(world: &mut World, player: Entity) -> Outcome<Option<InventoryView>> {
    let worn = worn_by(world, player).into_iter().map(|(item, slot)| WornThing {
        slot: name(world, slot),
        name: name(world, item),
        r#ref: item,
        actions: vec!["examine".into(), "remove".into()],
        verbs: verbs_of(world, item),
    });
    let (worn, coins) = (worn.collect(), world.get::<Purse>(player).map(|purse| purse.coins));
    Ok(Some(InventoryView { items: things(world, player, &in_hand(world, player))?, worn, coins }))
}

fn things(world: &mut World, viewer: Entity, all: &[Entity]) -> Outcome<Vec<Thing>> {
    let listed = heaps(world, all).into_iter().take(MOST_LISTED).map(|heap| {
        let actions = actions(world, viewer, heap.first)?;
        Ok(Thing {
            name: heap.description.name,
            count: heap.count as u32,
            r#ref: heap.first,
            actions,
            verbs: verbs_of(world, heap.first),
        })
    });
    listed.collect()
}

fn verbs_of(world: &World, thing: Entity) -> Option<Vec<String>> {
    Some(verbs::listed(world, thing)).filter(|verbs| !verbs.is_empty())
}

fn actions(world: &mut World, viewer: Entity, thing: Entity) -> Outcome<Vec<String>> {
    let (is_held, is_shut) =
        (world.target::<Position>(thing) == Some(viewer), is_shut(world, thing));
    let is_weapon = world.has::<Weapon>(thing);
    let offers = [
        ("examine", true),
        ("get", !is_held && world.has::<Item>(thing)),
        ("talk", world.has::<Npc>(thing) || world.handles::<TalkedTo>(thing)),
        ("use", world.handles::<ItemUsed>(thing)),
        ("wield", is_held && is_weapon),
        ("wear", is_held && !is_weapon && world.has::<Wearable>(thing)),
        ("open", is_shut),
        ("close", !is_shut && world.has::<Openable>(thing)),
        ("empty", !is_shut && world.has::<Container>(thing)),
        ("drop", is_held),
    ];
    let actions = offers.into_iter().filter(|it| it.1).map(|it| it.0.into()).collect();
    Ok(world
        .emit(OfferingActions { viewer, thing, actions })?
        .map(|it| it.actions)
        .unwrap_or_default())
}
