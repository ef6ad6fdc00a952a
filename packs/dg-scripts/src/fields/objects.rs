//! The fields of objects.

use mudhost_diku_types::{Affect, FlagSet, Flags};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Item, Position, Room, Worn};

use super::{Field, flag_list};
use crate::{
    firing::clock,
    language::words::{abbreviates, first_word, flag, number},
    running::{Done, Run},
    things::{fits_place, is_creature, keywords, name, objects, objects_within, room_of},
};

pub const FIELDS: &[Field] = &[
    ("name", |run, it, _| Ok(keywords(run.world, it))),
    ("shortdesc", |run, it, _| Ok(name(run.world, it))),
    ("type", |run, it, _| run.word(it, "type")),
    ("is_pc", |_, _, _| Ok("-1".into())),
    ("room", |run, it, _| Ok(run.reference(room_of(run.world, it)))),
    ("is_inroom", |run, it, _| {
        let place = run.world.target::<Position>(it);
        Ok(run.reference(place.filter(|&place| run.world.has::<Room>(place))))
    }),
    ("carried_by", |run, it, _| Ok(run.reference(bearer(run.world, it, false)))),
    ("worn_by", |run, it, _| Ok(run.reference(bearer(run.world, it, true)))),
    ("contents", |run, it, _| Ok(run.first_in(objects(run.world, it), ""))),
    ("next_in_list", |run, it, _| {
        let place = run.world.target::<Position>(it);
        Ok(run.next_in(place.map_or(vec![], |place| objects(run.world, place)), it))
    }),
    ("count", |run, it, word| Ok(run.count_within(it, word).to_string())),
    ("has_in", |run, it, word| Ok(flag(run.count_within(it, word) > 0))),
    ("wearflag", |run, it, place| Ok(flag(fits_place(run.world, it, place)))),
    ("affects", |run, it, name| run.has_flag(it, FlagSet::Affects, name)),
    ("extra", |run, entity, name| match name {
        "" => Ok(flag_list(&run.world.call(Flags { entity, set: FlagSet::Object })?)),
        _ => run.has_flag(entity, FlagSet::Object, name),
    }),
    ("timer", |run, it, _| Ok(clock::hours_left(run.world, it).to_string())),
    ("cost", |run, it, change| {
        let add = |item: &mut Item| {
            item.value = i64::from(item.value)
                .saturating_add(number(change))
                .clamp(1, i32::MAX.into()) as u32;
        };
        change_item(run, it, change, add)?;
        Ok(run.world.get::<Item>(it).map_or(0, |item| item.value).to_string())
    }),
    ("weight", |run, it, change| {
        change_item(run, it, change, |item| {
            item.weight = (item.weight + number(change) as f32).max(1.0)
        })?;
        let all = objects_within(run.world, it).into_iter().chain([it]);
        let pounds: f32 = all.filter_map(|it| run.world.get::<Item>(it)).map(|it| it.weight).sum();
        Ok((pounds.round() as i64).to_string())
    }),
    ("oset", reword),
];

fn bearer(world: &World, item: Entity, is_worn: bool) -> Option<Entity> {
    let place = world.target::<Position>(item);
    place.filter(|&it| is_creature(world, it) && world.has::<Worn>(item) == is_worn)
}

fn change_item(
    run: &mut Run,
    entity: Entity,
    argument: &str,
    change: impl FnOnce(&mut Item),
) -> Done {
    if argument.is_empty() || !run.world.has::<Item>(entity) {
        return Ok(());
    }
    run.check_own(entity)?;
    run.change_worth(entity, |world| world.update(entity, change))
}

/// `alias`, `shortdesc` or `longdesc` and a text, or `apply`, a property and an amount.
fn reword(run: &mut Run, entity: Entity, argument: &str) -> Done<String> {
    run.check_own(entity)?;
    let (what, text) = first_word(argument);
    let (mut description, text) =
        (run.world.get::<Description>(entity).unwrap_or_default(), run.plain(text));
    match () {
        _ if abbreviates(what, "alias") => {
            description.keywords = text.split_whitespace().map(Into::into).collect()
        }
        _ if abbreviates(what, "apply") => {
            let (property, value) = first_word(&text);
            let value = number(value).clamp(-100, 100) as i32;
            run.call(Affect { entity, property: property.into(), value, hours: 0 })?
        }
        _ if abbreviates(what, "longdesc") => description.short = text,
        _ if abbreviates(what, "shortdesc") => description.name = text,
        _ => return Ok(flag(false)),
    }
    run.attempt(|world| world.insert(entity, description)).map(|()| flag(true))
}

pub fn is_attribute(field: &str) -> bool {
    ["val0", "val1", "val2", "val3", "cost_per_day"].contains(&field)
}

pub fn attribute(run: &mut Run, entity: Entity, field: &str, argument: &str) -> Done<String> {
    if field == "cost_per_day" && !argument.is_empty() {
        run.check_own(entity)?;
        let rent = run.attribute(entity, field)?.saturating_add(number(argument));
        run.set_attribute(entity, field, rent.max(1))?;
    }
    Ok(run.attribute(entity, field)?.to_string())
}
