//! An edit in the game: it changes an entry, and then the entity through the same code as a file.

use std::collections::{BTreeSet, HashSet};

use mudhost_confined::Before;
use mudhost_model::Node;
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::Trees;

use crate::{
    applied,
    apply::{Rewritten, check_afresh, first_mention, remove, write_one},
    entries::{EntryId, authority::is_as_filed, definition, edits, record, zones},
    stores::EDITS,
};

/// Makes or changes an entry and its entity. The caller rolls back after an error, and announces
/// what is added to `created`.
pub fn redefine(
    game: &mut Game,
    actor: Entity,
    id: &EntryId,
    node: Node,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    // Going back to the file is going back to what the owner wrote.
    let before =
        (!is_as_filed(game, id, &node)).then(|| Before::of(game, game.keyed_entity(&id.key())));
    record(game, actor, id, Some(node.clone()))?;
    let node = definition(game, id).unwrap_or(node);
    let template = Rewritten::begin(game, &id.key());
    let (entity, changed) = write_one(game, id, node, created)?;
    zones::check(game, id)?;
    before.map_or(Ok(()), |before| before.check_edit(game, actor, entity))?;
    // The files must load into an empty world too, where nothing is left over from before.
    let heirs = template.map_or(vec![], |it| it.telling_heirs(game));
    for member in [entity].into_iter().chain(heirs) {
        if let Some(id) = EntryId::of(game, member)
            && let Some(node) = definition(game, &id)
        {
            check_afresh(game, &id, node).map_err(|mistakes| match member == entity {
                true => mistakes,
                false => format!("That would spoil `{}`: {mistakes}", id.key()),
            })?;
        }
    }
    game.observe(changed);
    Ok(entity)
}

/// Refuses if an edited entry would no longer load, in a pack or in one that depends on it.
pub fn check_edits(game: &mut Game, pack: &str) -> Result<(), String> {
    for (id, edit) in edits(game, "") {
        let is_concerned = game.registry.pack(&id.pack).is_some_and(|it| it.reaches(pack));
        if let Some(node) = edit.live.filter(|_| is_concerned && !id.is_tree()) {
            check_afresh(game, &id, node)
                .map_err(|mistakes| format!("That would spoil `{}`: {mistakes}", id.key()))?;
        }
    }
    Ok(())
}

/// Deletes entries and their entities, unless what remains refers to one of them.
pub fn undefine(game: &mut Game, actor: Entity, ids: &[EntryId]) -> Result<(), String> {
    ids.iter().try_for_each(|id| record(game, actor, id, None))?;
    check_unneeded(game, ids)?;
    let keys: Vec<_> = ids.iter().map(EntryId::key).collect();
    remove(game, &keys)
}

/// Refuses if any entry or tree names one of these.
pub fn check_unneeded(game: &mut Game, ids: &[EntryId]) -> Result<(), String> {
    let (trees, keys) =
        (Trees::of(&game.registry), ids.iter().map(EntryId::key).collect::<HashSet<_>>());
    let in_use = |key: &str, user: String| Err(format!("`{key}` is needed by the {user}."));
    for tree in trees.iter() {
        if let Some(mention) = tree.keys.iter().find(|it| keys.contains(&it.key)) {
            return in_use(&mention.key, format!("tree {}", tree.key));
        }
    }
    users(game, ids).next().map_or(Ok(()), |(key, user)| in_use(&key, user.to_string()))
}

/// The entries that name one of these, each after the first such key.
pub fn users<'g>(game: &'g Game, ids: &'g [EntryId]) -> impl Iterator<Item = (String, EntryId)> {
    let keys: HashSet<_> = ids.iter().map(EntryId::key).collect();
    let packs =
        game.registry.packs.iter().filter(|pack| ids.iter().any(|id| pack.reaches(&id.pack)));
    let entries = packs.flat_map(|pack| {
        let (files, edits) =
            (applied(game, pack.name()), game.keys(EDITS.of(game), &pack.full_key("")));
        let mentions = ids.iter().flat_map(|id| files.mentioning(&id.name));
        let filed = mentions.map(|it| EntryId::of_entry(pack.name(), files.at(it).1));
        let edited = edits.iter().filter_map(|record| EntryId::from_record(record.as_bytes()));
        filed.chain(edited).collect::<BTreeSet<_>>().into_iter().map(move |id| (pack, id))
    });
    entries.filter_map(move |(pack, id)| {
        let node = definition(game, &id).filter(|_| !id.is_tree())?;
        Some((first_mention(game, pack, &id, node, &keys)?, id))
    })
}

/// Makes again the entity of an entry, which play has destroyed.
pub fn remake_entry(game: &mut Game, id: &EntryId) -> Result<Entity, String> {
    let users: Vec<_> = users(game, std::slice::from_ref(id)).map(|(_, it)| it).collect();
    crate::remake(game, id, &users)
}
