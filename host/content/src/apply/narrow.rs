//! Finds when an edit can be applied without reading the rest of its pack again.

use foldhash::{HashMap, HashSet};
use mudhost_link::RunningPack;
use mudhost_model::{Content, DataFile, data::Sort};
use mudhost_runtime::Game;

use crate::entries;

/// The files that differ from those last applied, if they only add or change entities and trees.
/// Anything else can bear on what other files say.
pub fn changed_files(
    game: &Game,
    pack: &RunningPack,
    applied: &Content,
    now: &Content,
) -> Option<Content> {
    let mut before: HashMap<_, _> = applied.files.iter().map(|it| (&it.path, &**it)).collect();
    let (mut changed, nothing) = (Vec::new(), DataFile::empty(Err(String::new())));
    for file in &now.files {
        let old = before.remove(&file.path).unwrap_or(&nothing);
        if old.hash != file.hash {
            is_narrow(game, pack, old, file).then(|| changed.push(file.clone()))?;
        }
    }
    let is_unedited = entries::edits(game, &pack.full_key("")).is_empty();
    (before.is_empty() && is_unedited).then(|| Content::new(changed))
}

fn is_narrow(game: &Game, pack: &RunningPack, old: &DataFile, new: &DataFile) -> bool {
    let mut before: HashMap<_, _> = old.entries.iter().map(|it| (&it.name, it)).collect();
    let entries_fit =
        new.entries.iter().all(|entry| match (before.remove(&entry.name), entry.sort) {
            (Some(old), Sort::Entity) => old.sort == Sort::Entity,
            (Some(old), sort) => {
                old.sort == sort && mudhost_model::nodes::same(Some(&old.node), Some(&entry.node))
            }
            (None, sort) => {
                sort == Sort::Entity && game.keyed_entity(&pack.full_key(&entry.name)).is_none()
            }
        });
    let trees: HashSet<_> = new.trees.iter().map(|tree| &tree.name).collect();
    entries_fit
        && old.intent.is_like(&new.intent)
        && before.is_empty()
        && old.trees.iter().all(|tree| trees.contains(&tree.name))
        && old.components.iter().map(|it| &it.1).eq(new.components.iter().map(|it| &it.1))
}
