//! What a pack defines in `data/**/*.toml`: entities, templates, worlds, components and trees.
//! A `.luau` file there is one [`script`].

mod components;
mod file;
mod index;
pub mod intent;
mod packed;
pub mod references;
pub mod script;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

pub use file::{DataFile, Parsed};
pub use index::Location;
use mudhost_pack_api::abi::description::TypeDeclaration;
pub use packed::PackedEntry;
use serde::{Deserialize, Serialize};

use crate::{
    node::{self, Node, Toml},
    source::SourceFile,
};

/// The version of a component that a data file declares. It has no migrations: fields that the
/// file drops are kept out of sight, and so is the component.
pub const DATA_VERSION: u32 = 0;

/// The key that makes a component in a data file private. It is kept among the declaration's docs,
/// since that struct is saved and cannot gain a field, and no field can have this name.
pub const PRIVATE_KEY: &str = "_private";

/// The key with which an entry or a tree states its zone.
pub const ZONE: &str = "zone";
/// The key with which a zone's own entry keeps players out.
pub const CLOSED: &str = "closed";
/// The key that names the zone whose builder wrote an entry or a tree.
pub const AUTHORITY: &str = "authority";
/// The authority of what has no such key.
pub const OWNER: &str = "*";

const SECTIONS: [&str; 5] = ["entity", "template", "world", "component", "tree"];

/// All of one pack's data files.
#[derive(Debug, Default)]
pub struct Content {
    pub files: Vec<Arc<DataFile>>,
    /// Empty when there are no files.
    pub hash: String,
    index: OnceLock<index::Index>,
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// The part of a pack's data that is not entities. The world keeps a copy, so that the last good
/// one runs after a restart whatever has become of the files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    pub components: Vec<TypeDeclaration>,
    pub trees: Vec<WrittenTree>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenTree {
    pub path: String,
    pub name: String,
    pub node: Node,
}

impl Content {
    pub fn new(files: Vec<Arc<DataFile>>) -> Self {
        let mut hasher = blake3::Hasher::new();
        files.iter().for_each(|file| _ = hasher.update(file.hash.as_bytes()));
        let hash =
            if files.is_empty() { String::new() } else { hasher.finalize().to_hex().to_string() };
        Self { files, hash, index: OnceLock::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.bytes()).sum()
    }

    /// Whether [`Content::declared`] would give the same.
    pub fn declares(&self, declared: &Declared) -> bool {
        let components = self.files.iter().flat_map(|file| &file.components).map(|it| &it.1);
        let without_pack =
            |it: &TypeDeclaration| TypeDeclaration { pack: String::new(), ..it.clone() };
        self.files.iter().flat_map(|file| &file.trees).eq(&declared.trees)
            && components.cloned().eq(declared.components.iter().map(without_pack))
    }

    pub fn declared(&self, pack: &str) -> Declared {
        let mut components = Vec::<TypeDeclaration>::new();
        for (_, component) in self.files.iter().flat_map(|file| &file.components) {
            // A twin is reported with the other mistakes.
            if components.iter().all(|other| other.name != component.name) {
                components.push(TypeDeclaration { pack: pack.into(), ..component.clone() });
            }
        }
        Declared {
            components,
            trees: self.files.iter().flat_map(|file| file.trees.clone()).collect(),
        }
    }
}

/// In the order in which they are written to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sort {
    World,
    Template,
    Entity,
}

impl Sort {
    pub fn section(self) -> &'static str {
        ["world", "template", "entity"][self as usize]
    }

    pub fn of(section: &str) -> Self {
        match section {
            "world" => Self::World,
            "template" => Self::Template,
            _ => Self::Entity,
        }
    }
}

#[derive(Debug)]
pub struct Entry {
    pub sort: Sort,
    pub name: String,
    pub node: Node,
}

/// Refuses what cannot be the name of an entry.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    if (1..=100).contains(&name.len()) && name.chars().all(is_allowed) {
        return Ok(());
    }
    Err(format!("the key {name:?} must be 1 to 100 letters, digits, `-` and `_`"))
}

/// What a data file of either sort says, by section.
pub fn sections(source: &SourceFile) -> Result<Vec<(String, Node)>, String> {
    let Some(key) = script::key_of(Path::new(&source.path)) else {
        return node::parse(&source.text).map_err(|error| source.toml_error(&error));
    };
    let value = Toml::Table(vec![(key, script::read(source)?)]);
    Ok(vec![("tree".into(), Node { line: 1, value })])
}
