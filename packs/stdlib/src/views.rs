//! What clients are shown besides text, and what they can click.

mod buttons;
mod things;

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Description, Exit, Health, Mana, Position, Purse, Room, ShowingViews, Zone,
};

use self::things::{Thing, things, verbs_of};
use crate::{
    bodies::{effects, score::shown},
    items::{equipment::worn_by, in_hand},
    language::name,
    places::{
        directions::{Compass, exit_label},
        exits::known_exits,
        numbers::number_of,
        shown::title,
        sight,
    },
};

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
    pack.event::<ShowingViews>();
    pack.view(once_in_game(vitals)).gmcp("Char.Vitals");
    pack.view(once_in_game(room)).gmcp("Room.Info");
    pack.view(once_in_game(inventory));
    pack.view(once_in_game(|world, player| {
        let shown = effects::on(world, player)
            .into_iter()
            .map(|(it, _)| ShownEffect { name: it.name, harmful: it.harmful });
        Ok(Some(EffectsView { effects: shown.collect() }))
    }));
    pack.action("go", "go {exit}");
    things::register(pack);
    buttons::register(pack);
}

/// A view that is hidden while a pack keeps the character out of the game.
pub fn once_in_game<V>(
    view: fn(&mut World, Entity) -> Outcome<Option<V>>,
) -> impl Fn(&mut World, Entity) -> Outcome<Option<V>> {
    move |world, viewer| match world.emit(ShowingViews { viewer })? {
        Some(_) => view(world, viewer),
        None => Ok(None),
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
