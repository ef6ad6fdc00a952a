//! How a pack's files differ from those last applied. A file with the same hash is not looked into.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use mudhost_model::{Content, DataFile, Node, data::PackedEntry, map_in_parallel, nodes};

use super::ENTRIES_AT_ONCE;
use crate::entries::EntryId;

#[derive(Default)]
pub(super) struct Differences<'c> {
    /// The new record of each entry or tree that has come, changed or moved, or `None` if it has gone.
    pub filed: Vec<(EntryId, Option<Vec<u8>>)>,
    /// The names of the entries that have come, changed or gone.
    pub changed: BTreeSet<&'c str>,
}

#[derive(Clone, Copy)]
enum Member<'c> {
    Entry(&'c PackedEntry),
    Tree(&'c Node),
}

impl Member<'_> {
    fn node(self) -> Node {
        match self {
            Self::Entry(entry) => entry.unpack().node,
            Self::Tree(node) => node.clone(),
        }
    }
}

/// Each after its section and name, and its file's path.
fn members(file: &DataFile) -> impl Iterator<Item = ((&str, &str), (&str, Member<'_>))> {
    let entries = file.entries.iter().map(|it| ((it.sort.section(), &*it.name), Member::Entry(it)));
    let trees = file.trees.iter().map(|it| (("tree", &*it.name), Member::Tree(&it.node)));
    entries.chain(trees).map(|(id, member)| (id, (&*file.path, member)))
}

fn only_in<'c>(one: &'c Content, other: &Content) -> impl Iterator<Item = &'c DataFile> + use<'c> {
    let hashes: HashSet<_> = other.files.iter().map(|file| file.hash).collect();
    one.files.iter().map(|file| &**file).filter(move |file| !hashes.contains(&file.hash))
}

impl<'c> Differences<'c> {
    pub fn between(pack: &str, applied: &'c Content, now: &'c Content) -> Self {
        let mut before: HashMap<_, _> = only_in(applied, now).flat_map(members).collect();
        let mut found = Self::default();
        let mut note = |(section, name): (&str, &'c str), record, has_changed: bool| {
            found.filed.push((EntryId::new(pack, section, name), record));
            found.changed.extend((has_changed && section != "tree").then_some(name));
        };
        // The second of two twins finds nothing left, and so counts as changed.
        let pairs =
            only_in(now, applied).flat_map(members).map(|(id, new)| (id, before.remove(&id), new));
        let pairs: Vec<_> = pairs.collect();
        let differences = map_in_parallel(&pairs, ENTRIES_AT_ONCE, |&(id, old, (path, new))| {
            let node = new.node();
            let same = old.filter(|(_, old)| nodes::identical(&old.node(), &node));
            same.is_none_or(|(old_path, _)| old_path != path).then(|| {
                let record =
                    postcard::to_extend(&(path, nodes::unlined(node)), Vec::with_capacity(2048));
                (id, record.expect("records are plain data").to_vec(), same.is_none())
            })
        });
        differences
            .into_iter()
            .flatten()
            .for_each(|(id, record, is_new)| note(id, Some(record), is_new));
        before.into_keys().for_each(|id| note(id, None, true));
        found.filed.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }
}
