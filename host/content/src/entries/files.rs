//! What becomes of edits when a pack's files are read.

use std::{collections::BTreeMap, path::Path};

use mudhost_model::{Content, Node, WrittenTree, nodes};
use mudhost_pack_api::{Color, Entity, Text};
use mudhost_runtime::Game;

use super::{
    EDITED, EntryId, NEW_ENTRIES, describe_collisions, edits, filed, merge, renames, store,
};
use crate::stores::FILED;

const ADVICE: &str = "The game goes by the edit until `@edits keep KEY` or `@edits drop KEY`.";

/// Each entry of a pack's files, with its file.
pub type Written<'c> = BTreeMap<EntryId, (&'c str, &'c Node)>;

fn home(id: &EntryId, path: Option<&str>) -> String {
    path.map_or_else(|| format!("packs/{}/data/{NEW_ENTRIES}", id.pack), Into::into)
}

/// An edited entry's file, as messages show it.
fn shown(id: &EntryId, path: &str) -> String {
    format!("`{}` {EDITED}, {path}", id.key())
}

pub fn remember_files(game: &mut Game, written: &Written) {
    for (id, &(path, node)) in written {
        game.save(FILED.of(game), &id.record(), &(path, nodes::unlined(node.clone())));
    }
}

/// Remembers what the files say, and merges that into the edits. Returns each entry that differs
/// from the files, with its place, or `None` for one that is deleted.
pub fn meet_files(
    game: &mut Game,
    pack: &str,
    written: &Written,
) -> BTreeMap<EntryId, Option<(String, Node)>> {
    let prefix = format!("{pack}:");
    let bases: Vec<_> = (edits(game, &prefix).into_iter())
        .map(|(id, edit)| (filed(game, &id).map(|(_, node)| node), id, edit))
        .collect();
    for record in game.keys(FILED.of(game), &prefix) {
        if EntryId::from_record(record.as_bytes()).is_none_or(|id| !written.contains_key(&id)) {
            game.world.remove_record(FILED.of(game), record.as_bytes());
        }
    }
    remember_files(game, written);
    let mut differing = BTreeMap::new();
    for (base, id, mut edit) in bases {
        let ((path, file), mut collisions) = (written.get(&id).copied().unzip(), Vec::new());
        let live = merge(base.as_ref(), file, edit.live.as_ref(), &mut collisions);
        edit.live = live.clone().map(nodes::unlined);
        edit.collisions.retain(|known| !collisions.contains(known));
        edit.collisions.extend(collisions.iter().cloned());
        if !collisions.is_empty() {
            let news = collision_news(&describe_collisions(game, &id, &edit));
            game.notify_admins(&news);
            tell_builders(game, &edit.authors, &news);
        }
        store(game, &id, edit);
        if !nodes::same(file, live.as_ref()) {
            let place = shown(&id, &home(&id, path));
            differing.insert(id, live.map(|node| (place, node)));
        }
    }
    differing
}

/// A pack's trees with its edits, in the order that they will have once they are exported.
pub fn with_edited_trees(
    game: &Game,
    pack: &str,
    mut trees: Vec<WrittenTree>,
    content: Option<&Content>,
) -> Vec<WrittenTree> {
    let mut edited = edits(game, &format!("{pack}:tree."));
    let renames = content.filter(|_| !edited.is_empty()).map(|it| renames::due(game, pack, it));
    edited.retain_mut(|(id, edit)| {
        let (base, listed) = (filed(game, id), format!("tree.{}", id.name));
        if let Some((_, to)) = renames.iter().flatten().find(|(from, _)| *from == listed) {
            id.name = to.trim_start_matches("tree.").into();
        }
        let position = trees.iter().position(|tree| tree.name == id.name);
        let file = position.map(|at| trees[at].node.clone());
        let base = base.as_ref().map(|(_, node)| node);
        let live = merge(base, file.as_ref(), edit.live.as_ref(), &mut Vec::new());
        let differs = !nodes::same(file.as_ref(), live.as_ref());
        match (position, live) {
            (Some(at), Some(node)) => trees[at].node = node,
            (Some(at), None) => _ = trees.remove(at),
            (None, Some(node)) => {
                let (path, name) = (home(id, None), id.name.clone());
                let at = trees.partition_point(|it| Path::new(&it.path) <= Path::new(&path));
                trees.insert(at, WrittenTree { path, name, node });
            }
            (None, None) => {}
        }
        differs
    });
    for tree in &mut trees {
        if let Some((id, _)) = edited.iter().find(|(id, _)| id.name == tree.name) {
            tree.path = shown(id, &tree.path);
        }
    }
    trees
}

/// Tells a builder who arrives of the collisions that wait for them.
pub fn remind(game: &mut Game, player: Entity) {
    if !game.rank(player).is_staff() {
        return;
    }
    let own = edits(game, "").into_iter().filter(|(_, edit)| edit.authors.contains(&player));
    let lines: Vec<_> = own.flat_map(|(id, edit)| describe_collisions(game, &id, &edit)).collect();
    if !lines.is_empty() {
        game.tell(player, notice(&collision_news(&lines)));
    }
}

/// Tells builders of files that are refused over an edit of theirs.
pub fn tell_of_refusal(game: &mut Game, message: &str) {
    let mut authors = Vec::new();
    for (id, edit) in edits(game, "") {
        authors.extend(edit.authors.into_iter().filter(|_| message.contains(&shown(&id, ""))));
    }
    authors.sort();
    authors.dedup();
    tell_builders(game, &authors, &format!("Changed files do not fit an edit of yours: {message}"));
}

fn collision_news(lines: &[String]) -> String {
    format!("A file and an edit in the game collide.\n{}\n{ADVICE}", lines.join("\n"))
}

/// Admins have been told already.
fn tell_builders(game: &mut Game, authors: &[Entity], news: &str) {
    for &author in authors {
        if !game.is_admin(author) {
            game.tell(author, notice(news));
        }
    }
}

fn notice(news: &str) -> Text {
    Text::new().styled(Color::Yellow, "[mudhost] ").plain(news)
}
