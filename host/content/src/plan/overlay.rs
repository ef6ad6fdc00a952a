//! A pack's entries as the game is to go by them: the files', under the edits made in the game.

use std::collections::BTreeMap;

use mudhost_model::{
    Content, Node,
    data::{Location, PackedEntry, Sort},
    nodes,
};

use super::basis::StoredEdit;
use crate::entries::{Edit, EntryId, Merged, edited_place, merge};

/// Those edits that differ from the files, by name. Each has its place, or is `None` if deleted.
pub(super) type Edited = BTreeMap<String, Vec<(Sort, Option<(String, PackedEntry)>)>>;

pub(super) struct Overlay<'c> {
    pub content: &'c Content,
    pub edited: &'c Edited,
}

#[derive(Clone, Copy)]
pub(super) struct Found<'c> {
    /// `None` for one that only the game has.
    pub location: Option<Location>,
    pub path: &'c str,
    pub entry: &'c PackedEntry,
}

impl Found<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.path, self.entry.line)
    }

    /// As the files have them, and then those that only the game has.
    pub fn rank(&self) -> impl Ord + use<> {
        let name =
            self.location.is_none().then(|| (self.entry.sort.section(), self.entry.name.clone()));
        (name, self.location)
    }
}

impl<'c> Overlay<'c> {
    /// More than one is a mistake.
    pub fn named(&self, name: &str) -> Vec<Found<'c>> {
        let mut edits: Vec<_> = self.edited.get(name).into_iter().flatten().collect();
        let as_edited = |location, (_, live): &'c (Sort, Option<(String, PackedEntry)>)| {
            live.as_ref().map(|(path, entry)| Found { location, path, entry })
        };
        let mut all = Vec::new();
        for location in self.content.named(name) {
            let (path, entry) = self.content.at(location);
            all.extend(match edits.iter().position(|it| it.0 == entry.sort) {
                Some(at) => as_edited(Some(location), edits.remove(at)),
                None => Some(Found { location: Some(location), path, entry }),
            });
        }
        all.extend(edits.into_iter().filter_map(|edit| as_edited(None, edit)));
        all
    }

    pub fn first(&self, name: &str) -> Option<Found<'c>> {
        if self.edited.contains_key(name) {
            return self.named(name).first().copied();
        }
        let location = self.content.named(name).next()?;
        let (path, entry) = self.content.at(location);
        Some(Found { location: Some(location), path, entry })
    }

    /// Every name, some perhaps twice and some perhaps deleted.
    pub fn names(&self) -> impl Iterator<Item = &'c str> {
        let content = self.content;
        let in_files = content.locations().map(|it| content.at(it).1.name.as_str());
        in_files.chain(self.edited.keys().map(String::as_str))
    }
}

/// Merges the edits with the files. Also returns those whose files have changed.
pub(super) fn merge_edits(content: &Content, edits: &[StoredEdit]) -> (Edited, Vec<Merged>) {
    let (mut edited, mut merged) = (Edited::new(), Vec::new());
    for stored in edits {
        let edit = postcard::from_bytes::<Edit>(&stored.edit).ok();
        let Some((id, edit)) = EntryId::from_record(&stored.record).zip(edit) else { continue };
        let filed = stored.filed.as_ref().and_then(|it| postcard::from_bytes(it).ok());
        let base = filed.map(|(_, node): (String, Node)| node);
        let ((path, file), mut collisions) = (in_files(content, &id).unzip(), Vec::new());
        let file = file.as_ref();
        let live = merge(base.as_ref(), file, edit.live.as_ref(), &mut collisions);
        if !id.is_tree() && !nodes::same(file, live.as_ref()) {
            let entry = live.clone().map(|node| (edited_place(&id, path), id.entry(node).into()));
            edited.entry(id.name.clone()).or_default().push((Sort::of(&id.section), entry));
        }
        if !nodes::same(base.as_ref(), file) {
            merged.push(Merged { id, live: live.map(nodes::unlined), collisions });
        }
    }
    (edited, merged)
}

fn in_files<'c>(content: &'c Content, id: &EntryId) -> Option<(&'c str, Node)> {
    if id.is_tree() {
        let mut trees = content.files.iter().flat_map(|file| &file.trees);
        return trees.find(|it| it.name == id.name).map(|it| (it.path.as_str(), it.node.clone()));
    }
    let mut namesakes = content.named(&id.name).map(|it| content.at(it));
    namesakes
        .find(|it| it.1.sort.section() == id.section)
        .map(|(path, it)| (path, it.unpack().node))
}
