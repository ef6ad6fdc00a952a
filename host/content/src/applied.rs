//! The entries that a pack's files had when the world last took them in.

use std::{collections::BTreeMap, sync::Arc};

use mudhost_model::{Content, DataFile, Node, WrittenTree};
use mudhost_runtime::Game;

use crate::{entries::EntryId, stores::FILED};

/// Usually the files themselves, which the running pack holds on to. If they changed while no world
/// host was watching, it is the world's copy of each entry, in no order and on no line.
pub fn applied(game: &Game, pack: &str) -> Arc<Content> {
    match game.registry.pack(pack) {
        Some(running) => running.revision.applied.get_or_init(|| from_world(game, pack)).clone(),
        None => from_world(game, pack),
    }
}

fn from_world(game: &Game, pack: &str) -> Arc<Content> {
    let (mut files, prefix) = (BTreeMap::new(), format!("{pack}:"));
    for (record, row) in game.world.records(FILED.of(game), prefix.as_bytes()) {
        let filed = postcard::from_bytes::<(String, Node)>(row).ok();
        let Some((id, (path, node))) = EntryId::from_record(record).zip(filed) else { continue };
        let (entries, trees): &mut (Vec<_>, Vec<_>) = files.entry(path.clone()).or_default();
        match id.is_tree() {
            true => trees.push(WrittenTree { path, name: id.name, node }),
            false => entries.push(id.entry(node).into()),
        }
    }
    let file = |(path, (entries, trees))| Arc::new(DataFile::remembered(path, entries, trees));
    Arc::new(Content::new(files.into_iter().map(file).collect()))
}
