//! How a pack's files differ from those last applied. A file with the same hash is not looked into.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use mudhost_model::{Content, DataFile, Node, nodes};

use crate::entries::EntryId;

#[derive(Default)]
pub(super) struct Differences<'c> {
    /// The new record of each entry or tree that has come, changed or moved, or `None` if it has gone.
    pub filed: Vec<(EntryId, Option<Vec<u8>>)>,
    /// The names of the entries that have come, changed or gone.
    pub changed: BTreeSet<&'c str>,
}

/// Each after its section and name.
fn members(file: &DataFile) -> impl Iterator<Item = ((&str, &str), &Node)> {
    let entries = file.entries.iter().map(|it| ((it.sort.section(), it.name.as_str()), &it.node));
    entries.chain(file.trees.iter().map(|it| (("tree", it.name.as_str()), &it.node)))
}

fn only_in<'c>(one: &'c Content, other: &Content) -> impl Iterator<Item = &'c DataFile> + use<'c> {
    let hashes: HashSet<_> = other.files.iter().map(|file| file.hash).collect();
    one.files.iter().map(|file| &**file).filter(move |file| !hashes.contains(&file.hash))
}

impl<'c> Differences<'c> {
    pub fn between(pack: &str, applied: &'c Content, now: &'c Content) -> Self {
        let with_path = |file: &'c DataFile| members(file).map(|(id, it)| (id, (&file.path, it)));
        let mut before: HashMap<_, _> = only_in(applied, now).flat_map(with_path).collect();
        let mut found = Self::default();
        let mut note = |(section, name): (&str, &'c str), record, has_changed: bool| {
            found.filed.push((EntryId::new(pack, section, name), record));
            found.changed.extend((has_changed && section != "tree").then_some(name));
        };
        // The second of two twins finds nothing left, and so counts as changed.
        for (id, (path, node)) in only_in(now, applied).flat_map(with_path) {
            let same = before.remove(&id).filter(|(_, old)| nodes::identical(old, node));
            if same.is_none_or(|(old_path, _)| old_path != path) {
                let record = postcard::to_stdvec(&(path, nodes::unlined(node.clone())));
                note(id, Some(record.expect("records are plain data")), same.is_none());
            }
        }
        before.into_keys().for_each(|id| note(id, None, true));
        found.filed.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }
}
