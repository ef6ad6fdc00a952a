//! Makes saved objects, with what had changed in them.

use mudhost_diku_types::{Affect, SetAttribute};
use mudhost_pack_api::{Inheritance, prelude::*};
use mudhost_stdlib_types::{
    Container, Description, Details, Equip, Inscribe, Item, Position, Purse, Writable,
};

use super::records::Thing;
use crate::{objects, rules::tried};

/// Gives all that it made. What has lost its container goes to the holder.
pub fn make(
    world: &mut World,
    pack: &str,
    things: &[Thing],
    holder: Entity,
) -> Outcome<Vec<Entity>> {
    let mut made = Vec::<Option<Entity>>::new();
    for thing in things {
        let Some(item) = spawn(world, pack, thing)? else {
            made.push(None);
            continue;
        };
        describe(world, item, thing)?;
        change(world, item, thing)?;
        let place = thing.inside.and_then(|at| *made.get(at)?).unwrap_or(holder);
        world.link(item, Position::default(), place)?;
        if thing.is_worn {
            // What finds no free place on the body stays in hand.
            tried(world, |world| world.call(Equip { item }))?;
        }
        made.push(Some(item));
    }
    Ok(made.into_iter().flatten().collect())
}

fn spawn(world: &mut World, pack: &str, thing: &Thing) -> Outcome<Option<Entity>> {
    let template = world.find(&format!("{pack}:{}", thing.template));
    if thing.template.starts_with("obj-") {
        return template.map(|it| world.spawn_from(it)).transpose();
    }
    let description = Description { name: thing.template.clone(), ..Description::default() };
    let item = world.spawn((description, Item::default()))?;
    template.map_or(Ok(()), |kind| world.inherit(item, Inheritance::IsA, kind))?;
    let first = thing.numbers.get("val0").map_or(0, |&it| it.max(0));
    match &*thing.template {
        "container" => {
            world.insert(item, Container { max_weight: first as f32, ..Container::default() })?
        }
        "money" => world.insert(item, Purse { coins: first as u64 })?,
        _ => {}
    }
    Ok(Some(item))
}

fn describe(world: &mut World, item: Entity, thing: &Thing) -> Outcome {
    let Some(old) = world.get::<Description>(item) else { return Ok(()) };
    let mut new = old.clone();
    new.name = thing.name.clone().filter(|it| !it.is_empty()).unwrap_or(new.name);
    new.short = thing.in_room.clone().unwrap_or(new.short);
    if let Some(keywords) = &thing.keywords {
        new.keywords = keywords.split_whitespace().map(String::from).collect();
    }
    let mut details = thing.details.clone();
    details.retain(|(words, text)| !words.is_empty() && !text.is_empty());
    // An object has no description but the detail that answers to its own keywords.
    let is_own =
        |words: &str| words.split(' ').any(|word| new.keywords.iter().any(|it| it == word));
    if let Some(at) = details.iter().rposition(|it| is_own(&it.0)) {
        new.long = details.remove(at).1;
    }
    if !thing.details.is_empty() {
        world.insert(item, Details { of: details.into_iter().collect() })?;
    }
    if new != old {
        world.insert(item, new)?;
    }
    let Some(text) = thing.writing.clone().filter(|it| !it.is_empty()) else { return Ok(()) };
    if !world.has::<Writable>(item) {
        world.insert(item, Writable { letters: 2000 })?;
    }
    world.call(Inscribe { paper: item, text })
}

fn change(world: &mut World, item: Entity, thing: &Thing) -> Outcome {
    let mut refused = Vec::new();
    for (name, &value) in &thing.numbers {
        let is_set = match (&**name, world.get::<Item>(item)) {
            ("weight", Some(old)) => {
                world.insert(item, Item { weight: value.max(0) as f32, ..old }).map(|()| true)
            }
            ("cost", Some(old)) => {
                world.insert(item, Item { value: value.max(0) as u32, ..old }).map(|()| true)
            }
            _ => tried(world, |world| {
                world.call(SetAttribute { entity: item, name: name.clone(), value })
            }),
        };
        refused.extend((!is_set?).then_some(name));
    }
    for (property, &value) in &thing.applies {
        let affect =
            Affect { entity: item, property: property.clone(), value: value as i32, hours: 0 };
        refused.extend((!tried(world, |world| world.call(affect))?).then_some(property));
    }
    for (flag, &is_set) in &thing.flags {
        match objects::tag_for(flag) {
            Some(tag) if is_set => world.tag(item, tag)?,
            Some(tag) => _ = world.untag(item, tag),
            None => refused.push(flag),
        }
    }
    if !refused.is_empty() {
        tracing::warn!("an imported {} has arrived without {refused:?}", thing.template);
    }
    Ok(())
}
