//! The entries that the world keeps, and the edits that are made to them in the game.
//!
//! The world keeps each entry as the files last gave it, and an edit is that entry as it is to be.
//! Whenever the files are read, each edit is merged with them. One that the files have caught up
//! with is dropped, which is all that an export needs from the running game.

pub mod authority;
mod files;
mod merge;
pub mod renames;
pub mod zones;

use std::fmt;

use mudhost_model::{
    Declared, Node, PRIVATE,
    data::{Entry, PackedEntry, Sort},
    nodes,
};
use mudhost_pack_api::{Account, Entity};
use mudhost_runtime::{Game, NamedStore};
use serde::{Deserialize, Serialize};

use crate::stores::{DECLARED, EDITS, FILED};

pub use files::{
    Merged, edited_place, has_edited_trees, meet_files, remind, tell_of_refusal, with_edited_trees,
};
pub use merge::merge;

/// In the place of every entry that has been edited.
const EDITED: &str = "as edited in the game";
/// The data file for entries that no file has yet.
pub const NEW_ENTRIES: &str = "built.toml";
const MAX_ENTRY_BYTES: usize = 256 << 10;

/// The data file for a script that no file has yet.
pub fn new_script_file(name: &str) -> String {
    format!("scripts/{name}.luau")
}

/// Names one entry, such as `[entity.well]` in the pack `village`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryId {
    pub pack: String,
    pub section: String,
    pub name: String,
}

impl EntryId {
    pub fn new(pack: &str, section: &str, name: &str) -> Self {
        Self { pack: pack.into(), section: section.into(), name: name.into() }
    }

    pub fn of_entry(pack: &str, entry: &PackedEntry) -> Self {
        Self::new(pack, entry.sort.section(), &entry.name)
    }

    /// An entry with this name.
    pub fn entry(&self, node: Node) -> Entry {
        Entry { sort: Sort::of(&self.section), name: self.name.clone(), node }
    }

    /// The entry that defines an entity. A copy in a cloned world has none.
    pub fn of(game: &Game, entity: Entity) -> Option<Self> {
        let key = game.own_key(entity)?;
        let (pack, name) = key.split_once(':')?;
        Some(Self::new(pack, sort_of(game, entity).section(), name))
    }

    /// The entry of a key whose entity play has destroyed.
    pub fn of_destroyed(game: &Game, key: &str) -> Option<Self> {
        let keys = game.registry.packs.iter().map(|pack| pack.full_key(key));
        let mut known: Vec<_> =
            keys.filter_map(|key| Some((game.keyed_entity(&key)?, key))).collect();
        known.dedup();
        let [(entity, key)] = &known[..] else { return None };
        let (pack, name) = key.split_once(':').filter(|_| !game.world.is_alive(*entity))?;
        let ids = ["entity", "template", "world"].map(|section| Self::new(pack, section, name));
        ids.into_iter().find(|id| definition(game, id).is_some())
    }

    pub fn key(&self) -> String {
        [&self.pack, ":", &self.name].concat()
    }

    pub fn is_tree(&self) -> bool {
        self.section == "tree"
    }

    fn record(&self) -> Vec<u8> {
        [&self.pack, ":", &self.section, ".", &self.name].concat().into()
    }

    pub fn from_record(record: &[u8]) -> Option<Self> {
        let (pack, rest) = str::from_utf8(record).ok()?.split_once(':')?;
        rest.split_once('.').map(|(section, name)| Self::new(pack, section, name))
    }
}

pub fn sort_of(game: &Game, entity: Entity) -> Sort {
    match (game.is_world(entity), game.is_template(entity)) {
        (true, _) => Sort::World,
        (_, true) => Sort::Template,
        _ => Sort::Entity,
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}:{}", self.section, self.pack, self.name)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Edit {
    /// `None` for an entry that has been deleted.
    pub live: Option<Node>,
    /// Where the files have since said something else. The game goes by the edit meanwhile.
    pub collisions: Vec<Vec<String>>,
    pub authors: Vec<Entity>,
}

/// A pack's components and trees, as the world last took them from its files.
pub fn declared(game: &Game, pack: &str) -> Declared {
    game.load(DECLARED.of(game), pack.as_bytes()).unwrap_or_default()
}

/// Whether any of the places in some messages is that of an edit.
pub fn names_an_edit(messages: &str) -> bool {
    messages.contains(EDITED)
}

/// An entry's file, and what that last said.
pub fn filed(game: &Game, id: &EntryId) -> Option<(String, Node)> {
    game.load(FILED.of(game), &id.record())
}

pub fn edit(game: &Game, id: &EntryId) -> Option<Edit> {
    game.load(EDITS.of(game), &id.record())
}

/// The edits of every pack, or of those whose `pack:` is `prefix`.
pub fn edits(game: &Game, prefix: &str) -> Vec<(EntryId, Edit)> {
    let records = game.world.records(EDITS.of(game), prefix.as_bytes());
    records
        .filter_map(|(key, row)| EntryId::from_record(key).zip(postcard::from_bytes(row).ok()))
        .collect()
}

/// An entry as the game goes by it.
pub fn definition(game: &Game, id: &EntryId) -> Option<Node> {
    Definition::of(game, id)?.decode()
}

/// The record that [`definition`] reads.
pub(crate) enum Definition {
    Edited(Vec<u8>),
    Filed(Vec<u8>),
}

impl Definition {
    pub fn of(game: &Game, id: &EntryId) -> Option<Self> {
        let key = id.record();
        let record = |table: NamedStore| game.world.record(table.of(game), &key).map(Vec::from);
        record(EDITS).map(Self::Edited).or_else(|| record(FILED).map(Self::Filed))
    }

    pub fn decode(&self) -> Option<Node> {
        match self {
            Self::Edited(record) => postcard::from_bytes::<Edit>(record).ok()?.live,
            Self::Filed(record) => postcard::from_bytes::<(&str, Node)>(record).ok().map(|it| it.1),
        }
    }
}

/// Records what an entry is to be, and leaves its entity or tree to the caller.
pub fn record(
    game: &mut Game,
    actor: Entity,
    id: &EntryId,
    mut live: Option<Node>,
) -> Result<(), String> {
    mudhost_model::check_name(&id.name)?;
    live.iter_mut().for_each(|node| authority::stamp(game, actor, id, node));
    live.iter().try_for_each(check_size)?;
    zones::check_allowed(game, actor, id, live.as_ref())?;
    let mut edit = Edit { live: live.map(nodes::unlined), ..edit(game, id).unwrap_or_default() };
    if !edit.authors.contains(&actor) {
        edit.authors.push(actor);
    }
    store(game, id, edit);
    game.note_edit();
    Ok(())
}

/// Whatever is recorded has to fit in a data file.
pub fn check_size(node: &Node) -> Result<(), String> {
    let text = nodes::to_text(node);
    if text.len() > MAX_ENTRY_BYTES {
        return Err(format!("An entry can be {} KiB long.", MAX_ENTRY_BYTES >> 10));
    }
    nodes::parse(&format!("[[{text}]]")).map(drop).map_err(|_| "That is nested too deeply.".into())
}

/// Settles an edit's collisions in its favour.
pub fn keep(game: &mut Game, id: &EntryId, edit: Edit) {
    store(game, id, Edit { collisions: vec![], ..edit });
}

/// Takes an entry back to an earlier edit, whatever its file says by now.
pub fn put_back(game: &mut Game, id: &EntryId, edit: Edit) {
    store(game, id, edit);
}

/// Forgets whatever the files agree with.
fn store(game: &mut Game, id: &EntryId, mut edit: Edit) {
    let file = filed(game, id).map(|(_, node)| node);
    let differs = |path: &[String]| {
        !nodes::same(nodes::at(file.as_ref(), path), nodes::at(edit.live.as_ref(), path))
    };
    if differs(&[]) {
        edit.collisions.retain(|path| differs(path));
        game.save(EDITS.of(game), &id.record(), &edit);
    } else {
        game.world.remove_record(EDITS.of(game), &id.record());
    }
    zones::refresh(game, id);
}

/// Gives an entry, and any edit of it, a new name.
pub fn move_entry(game: &mut Game, id: &EntryId, name: &str) {
    let new = EntryId::new(&id.pack, &id.section, name);
    for table in [FILED.of(game), EDITS.of(game)] {
        game.world.move_record(table, &id.record(), &new.record());
    }
}

/// Changes both sides of an entry alike, so that its edit still merges with its file.
pub fn respell(game: &mut Game, id: &EntryId, change: impl Fn(&mut Node)) {
    if let Some((path, mut node)) = filed(game, id) {
        change(&mut node);
        game.save(FILED.of(game), &id.record(), &(path, node));
    }
    if let Some(mut edit) = edit(game, id) {
        edit.live.iter_mut().for_each(change);
        game.save(EDITS.of(game), &id.record(), &edit);
    }
}

/// The names of an edit's authors.
pub fn authors(game: &Game, edit: &Edit) -> Vec<String> {
    edit.authors.iter().map(|&it| author(game, it)).collect()
}

pub fn author(game: &Game, actor: Entity) -> String {
    game.get_host::<Account>(actor).map_or("ctl".into(), |it| it.name)
}

/// Both sides of each of an edit's collisions, unless they are private.
pub fn describe_collisions(game: &Game, id: &EntryId, edit: &Edit) -> Vec<String> {
    let (path, file) = filed(game, id).unzip();
    let line = |at: &Vec<String>| {
        let [theirs, ours] = [&file, &edit.live].map(|node| {
            let shown = node.clone().map(|node| game.entry_as_shown(None, node));
            match (nodes::at(node.as_ref(), at), nodes::at(shown.as_ref(), at)) {
                (None, _) => "nothing".into(),
                (_, None) => PRIVATE.into(),
                (_, Some(value)) => nodes::to_text(value),
            }
        });
        let what = if at.is_empty() { id.to_string() } else { format!("{id}, {}", at.join(".")) };
        format!(
            "{what}: {} has {theirs}, and the game has {ours}",
            path.as_deref().unwrap_or("the data")
        )
    };
    edit.collisions.iter().map(line).collect()
}
