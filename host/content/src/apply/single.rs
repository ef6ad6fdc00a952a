//! One entry at a time, so that an edit in the game costs the same in a pack of any size.

use std::collections::HashSet;

use mudhost_link::RunningPack;
use mudhost_model::{Node, data::Sort};
use mudhost_pack_api::Entity;
use mudhost_runtime::{Changed, Game};

use super::{Placed, entity_for, write_placed};
use crate::{
    entries::{self, EntryId},
    keys::{explain, look_up},
    statements::{LastWritten, Mistake, Part, Unresolved},
    stores::LAST_WRITTEN,
};

/// Writes an entry to its entity, which is made if need be. The caller rolls back after an error.
pub fn write_one(
    game: &mut Game,
    id: &EntryId,
    node: Node,
    created: &mut Vec<Entity>,
) -> Result<(Entity, Vec<Changed>), String> {
    write_by_line(game, id, node, created).map_err(joined)
}

fn joined(mistakes: Vec<Mistake>) -> String {
    mistakes.into_iter().map(|(_, message)| message).collect::<Vec<_>>().join("\n")
}

fn write_by_line(
    game: &mut Game,
    id: &EntryId,
    node: Node,
    created: &mut Vec<Entity>,
) -> Result<(Entity, Vec<Changed>), Vec<Mistake>> {
    let (registry, key, entry) = (game.registry.clone(), id.key(), id.entry(node));
    let of_whole = |problem| vec![(0, problem)];
    let pack = registry.running(&id.pack).map_err(of_whole)?;
    let entity = entity_for(game, &key, entry.sort, created).map_err(of_whole)?;
    let mut changed = Vec::new();
    let placed = Placed { sort: entry.sort, line: 0, key, entity, is_from_files: false };
    let find = |key: &str| look_up(game, pack, None, key).ok_or_else(|| explain(game, pack, key));
    let resolved = Unresolved::read(&registry, pack, &entry).resolve(&registry, find);
    let mistakes = write_placed(game, &registry, &placed, resolved, &mut changed);
    if mistakes.is_empty() { Ok((entity, changed)) } else { Err(mistakes) }
}

/// Gives an entry that is about to be written its entity, so that others can name it already.
pub fn reserve(game: &mut Game, id: &EntryId, created: &mut Vec<Entity>) -> Result<Entity, String> {
    entity_for(game, &id.key(), Sort::of(&id.section), created)
}

pub fn check_afresh(game: &mut Game, id: &EntryId, node: Node) -> Result<(), String> {
    let mistakes = mistakes_afresh(game, id, node);
    if mistakes.is_empty() { Ok(()) } else { Err(joined(mistakes)) }
}

/// The mistakes that an entry would have as a new entity, with nothing left from before.
pub fn mistakes_afresh(game: &mut Game, id: &EntryId, node: Node) -> Vec<Mistake> {
    if game.registry.pack(&id.pack).is_none() {
        return vec![];
    }
    // No entry can have the empty name.
    let (mark, stand_in) = (game.mark(), EntryId::new(&id.pack, &id.section, ""));
    let mistakes = write_by_line(game, &stand_in, node, &mut Vec::new()).err();
    game.roll_back(mark);
    mistakes.unwrap_or_default()
}

/// The first of some keys that an entry refers to.
pub fn first_mention(
    game: &Game,
    pack: &RunningPack,
    id: &EntryId,
    node: Node,
    keys: &HashSet<String>,
) -> Option<String> {
    let entry = id.entry(node);
    Unresolved::read(&game.registry, pack, &entry)
        .keys()
        .map(|key| pack.full_key(key))
        .find(|key| keys.contains(key))
}

/// Makes a new entity for an entry whose old one play has destroyed. The entries in `users` refer
/// to it, and are written again. The caller rolls back after an error.
pub fn remake(game: &mut Game, id: &EntryId, users: &[EntryId]) -> Result<Entity, String> {
    let (key, mut created) = (id.key(), Vec::new());
    let definition = |game: &Game, id: &EntryId| {
        entries::definition(game, id).ok_or_else(|| format!("There is no entry for the {id}."))
    };
    let old = game.keyed_entity(&key);
    game.world.remove_record(game.stores.keys, key.as_bytes());
    game.world.remove_record(LAST_WRITTEN.of(game), key.as_bytes());
    let (entity, mut changed) = write_one(game, id, definition(game, id)?, &mut created)?;
    for user in users.iter().filter(|&user| user != id) {
        old.inspect(|&old| leave_where_it_is(game, &user.key(), old, entity));
        changed.extend(write_one(game, user, definition(game, user)?, &mut created)?.1);
    }
    game.announce_created(created);
    game.observe(changed);
    Ok(entity)
}

/// What began in the old chest is not taken from wherever play has put it, to be in the new one.
fn leave_where_it_is(game: &mut Game, key: &str, old: Entity, new: Entity) {
    let Some(entity) = game.keyed_entity(key) else { return };
    let is_elsewhere = |relation: &str| {
        let ty = game.registry.type_named(relation).filter(|ty| ty.is_exclusive());
        ty.is_some_and(|ty| game.world.targets(ty.store, entity).next().is_some())
    };
    let said: LastWritten = game.load(LAST_WRITTEN.of(game), key.as_bytes()).unwrap_or_default();
    let said = said.into_iter().map(|(part, digests)| match part {
        Part::Link(relation, target) if target == old && is_elsewhere(&relation) => {
            (Part::Link(relation, new), digests)
        }
        part => (part, digests),
    });
    let said: LastWritten = said.collect();
    game.save(LAST_WRITTEN.of(game), key.as_bytes(), &said);
}
