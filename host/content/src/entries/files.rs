//! What becomes of edits when a pack's files are read.

use std::path::Path;

use mudhost_model::{Content, Node, WrittenTree, data::script, nodes};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;

use super::{
    EDITED, Edit, EntryId, NEW_ENTRIES, describe_collisions, edit, edits, filed, merge,
    new_script_file, renames, store, zones,
};
use crate::stores::{EDITS, FILED};

const ADVICE: &str = "The game goes by the edit until `@edits keep KEY` or `@edits drop KEY`.";

/// An edit, joined with a change to its file.
pub struct Merged {
    pub id: EntryId,
    pub live: Option<Node>,
    pub collisions: Vec<Vec<String>>,
}

fn home(id: &EntryId, path: Option<&str>) -> String {
    path.map_or_else(|| format!("packs/{}/data/{NEW_ENTRIES}", id.pack), Into::into)
}

/// An edited entry's file, as messages show it.
fn shown(id: &EntryId, path: &str) -> String {
    format!("`{}` {EDITED}, {path}", id.key())
}

/// As messages show it. `path` is that of its file, if it has one.
pub fn edited_place(id: &EntryId, path: Option<&str>) -> String {
    shown(id, &home(id, path))
}

/// Remembers what the files now say, and what that makes of the edits.
pub fn meet_files(game: &mut Game, records: &[(EntryId, Option<Vec<u8>>)], merged: &[Merged]) {
    let table = FILED.of(game);
    for (id, record) in records {
        match record {
            Some(record) => game.world.put_record(table, &id.record(), record),
            None => _ = game.world.remove_record(table, &id.record()),
        }
    }
    records.iter().for_each(|(id, _)| zones::refresh(game, id));
    for Merged { id, live, collisions } in merged {
        let mut edit = Edit { live: live.clone(), ..edit(game, id).unwrap_or_default() };
        edit.collisions.retain(|known| !collisions.contains(known));
        edit.collisions.extend(collisions.iter().cloned());
        if !collisions.is_empty() {
            let news = collision_news(&describe_collisions(game, id, &edit));
            game.notify_admins(&news);
            tell_builders(game, &edit.authors, &news);
        }
        store(game, id, edit);
    }
}

pub fn has_edited_trees(game: &Game, pack: &str) -> bool {
    game.world.records(EDITS.of(game), format!("{pack}:tree.").as_bytes()).next().is_some()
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
                let own = script::text_of(&node)
                    .map(|_| format!("packs/{pack}/data/{}", new_script_file(&id.name)));
                let (path, name) = (home(id, own.as_deref()), id.name.clone());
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
        game.tell_notice(player, &collision_news(&lines));
    }
}

/// Tells builders of files that are refused over an edit of theirs.
pub fn tell_of_refusal(game: &mut Game, message: &str) {
    if !super::names_an_edit(message) {
        return;
    }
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
            game.tell_notice(author, news);
        }
    }
}
