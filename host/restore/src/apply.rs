//! Decides what becomes of each thing in an extract, and carries that out.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use mudhost_content::{editing, entries::EntryId};
use mudhost_pack_api::{CharacterRenamed, CharacterRestored, Entity};
use mudhost_runtime::Game;

use super::{
    Choice,
    extract::{Extract, Thing},
    rows::Rows,
    values::{write_character, write_link, write_thing},
};
use crate::identity::{FIRST_UUID, survivors};

/// What becomes of one old belonging.
pub enum Fate {
    /// The character has it, and it stays as it is now.
    Held,
    Remade,
    /// From this holder.
    TakenBack(Option<Entity>),
    /// It exists, and is left where it is.
    Elsewhere,
    NotChosen,
    Lost(&'static str),
}

pub struct Done {
    /// By the places of the things in the extract.
    pub fates: Vec<Fate>,
    pub now: BTreeMap<Entity, Entity>,
    pub notes: BTreeSet<String>,
}

/// The caller rolls back after an error.
pub fn apply(
    game: &mut Game,
    player: Entity,
    extract: &Extract,
    choice: &Choice,
) -> Result<Done, String> {
    let mut rows = Rows::new(extract, survivors(game, &extract.identities));
    rows.now.insert(extract.things[0].entity, player);
    let (fates, holders) = decide(game, &mut rows, choice)?;
    let (mut remade, mut changed) = (Vec::new(), Vec::new());
    for (thing, _) in extract.things.iter().zip(&fates).filter(|it| matches!(it.1, Fate::Remade)) {
        // It was whole as it was. An observer would do again what it did then, such as fill a bag.
        drop(write_thing(game, &mut rows, thing)?);
        remade.push(thing.entity);
    }
    for timer in &extract.timers {
        let is_character = |it| extract.identities.get(it).is_some_and(|it| it.is_character);
        // One that names a character may have paid them already.
        if timer.names.iter().any(|it| remade.contains(it)) && !timer.names.iter().any(is_character)
        {
            rows.set_timer(game, timer);
        }
    }
    for (thing, holder) in extract.things.iter().zip(holders) {
        if let Some(((_, link), holder)) = thing.inside.as_ref().zip(holder) {
            let entity = rows.now[&thing.entity];
            changed.extend(write_link(game, &mut rows, entity, link, holder)?);
        }
    }
    changed.extend(write_character(game, &mut rows, player, choice)?);
    game.observe(changed);
    let name = game.audited_name(player);
    if choice.is_whole {
        game.close_question(player);
    }
    // Packs keep copies of the name. They are not given the old one, which may be another's by now.
    if name != extract.name && (choice.is_whole || !choice.types.is_empty()) {
        game.announce(&CharacterRenamed::new(player, name.clone(), name));
    }
    let things = remade.iter().map(|it| rows.now[it]).collect();
    let as_of = Duration::from_micros(extract.clock.unix);
    game.announce(&CharacterRestored::new(player, choice.is_whole, things, as_of));
    Ok(Done { fates, now: rows.now, notes: rows.notes })
}

/// Makes an empty entity for each thing that is to be made again. Also returns, for each thing that
/// is to be put somewhere, where.
fn decide(
    game: &mut Game,
    rows: &mut Rows,
    choice: &Choice,
) -> Result<(Vec<Fate>, Vec<Option<Entity>>), String> {
    let things = &rows.extract.things;
    let mut held = BTreeSet::from_iter(game.with_contents(rows.now[&things[0].entity]));
    let (mut fates, mut holders) = (vec![Fate::Held], vec![None]);
    let mut chosen = vec![choice.has_all_things];
    for (number, thing) in things.iter().enumerate() {
        let Some((outer, link)) = &thing.inside else { continue };
        let is_named = choice.things.contains(&number);
        chosen.push(is_named || chosen[*outer]);
        // What was in a bag that is elsewhere comes back loose. A part cannot.
        let (mut place, mut holder) = (Some(*outer), None);
        while let Some(around) = place.map(|it| &things[it]).filter(|_| holder.is_none()) {
            holder = rows.now.get(&around.entity).copied().filter(|it| held.contains(it));
            place =
                around.inside.as_ref().filter(|it| it.1.relation == link.relation).map(|it| it.0);
        }
        let relation = game.registry.stored_types().find(|ty| ty.name == link.relation);
        let (relation, now) = (relation.map(|ty| ty.store), rows.now.get(&thing.entity).copied());
        let is_dropped = |it| choice.has_dropped && game.carrier(it).is_none();
        let fate = match (now, relation.zip(holder)) {
            (Some(now), _) if held.contains(&now) => Fate::Held,
            (Some(now), Some((relation, _))) if is_named || is_dropped(now) => {
                held.extend(game.with_contents(now));
                Fate::TakenBack(game.world.targets(relation, now).next())
            }
            (Some(_), _) => Fate::Elsewhere,
            _ if !chosen[number] => Fate::NotChosen,
            (_, None) => Fate::Lost("there is nothing for it to be in"),
            _ => match make(game, rows.extract, thing)? {
                Some(entity) => {
                    rows.now.insert(thing.entity, entity);
                    held.insert(entity);
                    Fate::Remade
                }
                None => Fate::Lost("its entry is no longer in the data"),
            },
        };
        holders.push(holder.filter(|_| matches!(fate, Fate::Remade | Fate::TakenBack(_))));
        fates.push(fate);
    }
    Ok((fates, holders))
}

fn make(game: &mut Game, extract: &Extract, thing: &Thing) -> Result<Option<Entity>, String> {
    let identity = &extract.identities[&thing.entity];
    let entity = match identity.key.as_ref().map(|key| EntryId::of_destroyed(game, key)) {
        None => game.spawn_here("@restore"),
        Some(Some(id)) if id.section == "entity" => {
            let entity = editing::remake_entry(game, &id)?;
            // It is to hold what it held then, and not fresh stock as well.
            let mut stock = game.with_contents(entity);
            stock.retain(|&it| game.own_key(it).is_none() && !game.is_protected(it));
            game.destroy_all(stock).map(|()| entity)?
        }
        Some(_) => return Ok(None),
    };
    game.save_on(FIRST_UUID.of(game), entity, &identity.uuid);
    Ok(Some(entity))
}
