//! What is seen in a thing or a creature.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Bonus, Charges, Closure, Container, Health, Item, LookedAt, Npc, Openable, Position,
    Weapon, Wearable,
};

use super::{carrying::check_open, coins, equipment, load::weight};
use crate::{
    language::{counted, describe, list_lines, name, phrase},
    places::{is_shut, sight},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<LookedAt>();
    pack.component::<Bonus>();
}

pub fn is_creature(world: &World, entity: Entity) -> bool {
    world.has::<Npc>(entity) || world.has::<Account>(entity)
}

pub fn show(world: &mut World, viewer: Entity, thing: Entity, closely: bool) -> Outcome {
    let Some(looked) = world.emit(LookedAt { viewer, thing, extra: vec![] })? else {
        return Ok(());
    };
    let about = |text: &str| phrase(world, &Act::new(viewer, text).item(thing));
    let mut lines = vec![match describe(world, thing).long.trim_end() {
        "" if thing == viewer => "You look much as you remember.".into(),
        "" => about("You see nothing special about {the item}.")?,
        long => long.into(),
    }];
    lines.extend(
        world
            .get(thing)
            .map(|it| about(&format!("{{item.they}} [are] {}.", condition(it))))
            .transpose()?,
    );
    let worn = equipment::lines(world, thing);
    if !worn.is_empty() {
        lines.push(about("{item.they} [are] using:")?.plain(worn));
    }
    match world.get::<Openable>(thing).map(|it| it.state) {
        Some(Closure::Open) => lines.push(about("{item.they} [are] open.")?),
        Some(Closure::Locked) if closely => lines.push(about("{item.they} [are] locked.")?),
        Some(_) => lines.push(about("{item.they} [are] closed.")?),
        None => {}
    }
    if world.has::<Container>(thing) && !is_shut(world, thing) {
        lines.push(contents(world, viewer, thing, "{item.they}")?);
    }
    if closely {
        lines.extend(particulars(world, thing).into_iter().map(Text::from));
    }
    lines.iter().chain(&looked.extra).for_each(|line| world.tell(viewer, line));
    Ok(())
}

pub fn show_inside(world: &mut World, viewer: Entity, container: Entity) -> Outcome {
    check_open(world, viewer, container)?;
    world.tell(viewer, contents(world, viewer, container, "{the item}")?);
    Ok(())
}

fn contents(world: &World, viewer: Entity, container: Entity, subject: &str) -> Outcome<Text> {
    let mut inside = world.sources::<Position>(container);
    inside.retain(|&it| sight::notices(world, viewer, it));
    let state = if inside.is_empty() { "[are] empty." } else { "[hold]:" };
    let heading = phrase(world, &Act::new(viewer, format!("{subject} {state}")).item(container))?;
    Ok(heading.plain(list_lines(world, &inside)))
}

fn condition(health: Health) -> &'static str {
    match health.current / health.max {
        1.0.. => "unhurt",
        0.7.. => "a little hurt",
        0.4.. => "wounded",
        0.15.. => "badly wounded",
        _ => "close to death",
    }
}

fn particulars(world: &World, thing: Entity) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(Item { value, .. }) = world.get(thing) {
        let pounds = (weight(world, thing) * 10.0).round() / 10.0;
        let worth =
            if value > 0 { format!(" Worth: {}.", coins(value.into())) } else { String::new() };
        lines.push(format!("Weight: {pounds} lb.{worth}"));
    }
    match (world.get(thing), world.get(thing)) {
        (Some(Weapon { min, max, kind, .. }), _) => {
            lines.push(format!("Damage: {min} to {max}, {kind}."))
        }
        (None, Some(Wearable { slot })) => lines.push(format!("Worn on: {}.", name(world, slot))),
        (None, None) => {}
    }
    if let Some(bonus) = world.get::<Bonus>(thing).filter(|_| world.has::<Wearable>(thing)) {
        let Bonus { strength, agility, stamina, wits, accuracy, armor, damage, resist } = bonus;
        let named = [
            ("armor", armor),
            ("damage", damage),
            ("accuracy", accuracy),
            ("strength", strength),
            ("agility", agility),
            ("stamina", stamina),
            ("wits", wits),
        ];
        let plain = named.iter().filter(|it| it.1 != 0).map(|(what, by)| format!("{by:+} {what}"));
        let all: Vec<_> = plain
            .chain(resist.iter().map(|(kind, by)| format!("{by:+}% against {kind}")))
            .collect();
        lines.extend((!all.is_empty()).then(|| format!("Gives: {}.", all.join(", "))));
    }
    lines.extend(
        world.get(thing).map(|Charges { left }| format!("{} left.", counted(left.into(), "use"))),
    );
    let verbs = verbs::listed(world, thing);
    lines.extend((!verbs.is_empty()).then(|| format!("You could try: {}.", verbs.join(", "))));
    lines
}
