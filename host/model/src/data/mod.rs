//! What a pack defines in `data/**/*.toml`: entities, templates, worlds, components and trees.
//! A `.luau` file there is one [`script`].

mod components;
mod index;
pub mod intent;
pub mod references;
pub mod script;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

pub use index::Location;
use intent::{Intent, REMOVED};
use mudhost_pack_api::abi::description::TypeDeclaration;
use serde::{Deserialize, Serialize};

use crate::{
    node::{self, Node, Toml},
    source::SourceFile,
    spelling,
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
        self.files.iter().map(|file| file.bytes).sum()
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

#[derive(Debug)]
pub struct DataFile {
    pub path: String,
    pub hash: blake3::Hash,
    /// What it was made from, for the history.
    pub source: Result<SourceFile, String>,
    pub bytes: usize,
    pub entries: Vec<Entry>,
    /// Each with its line.
    pub components: Vec<(usize, TypeDeclaration)>,
    pub trees: Vec<WrittenTree>,
    pub intent: Intent,
    pub errors: Vec<String>,
    /// Whether it has [`references`], which are yet to be filled in.
    pub has_references: bool,
}

impl DataFile {
    pub fn empty(source: Result<SourceFile, String>) -> Self {
        let (path, identity) = match &source {
            Ok(file) => (file.path.as_str(), &file.text),
            Err(error) => ("", error),
        };
        let hash =
            blake3::Hasher::new().update(path.as_bytes()).update(identity.as_bytes()).finalize();
        Self {
            path: path.into(),
            hash,
            bytes: identity.len(),
            entries: vec![],
            components: vec![],
            trees: vec![],
            intent: Intent::default(),
            errors: vec![],
            has_references: false,
            source,
        }
    }

    pub fn unreadable(error: String) -> Self {
        Self { errors: vec![error.clone()], ..Self::empty(Err(error)) }
    }

    pub fn parse(source: &SourceFile) -> Self {
        let mut file = Self::empty(Ok(source.clone()));
        let sections = sections(source).map_err(|error| file.errors.push(error));
        for (section, node) in sections.unwrap_or_default() {
            file.has_references |= !file.is_script() && references::has_reference(&node);
            let Node { line, value } = node;
            match value {
                value if section == REMOVED => {
                    let added = file.intent.add_removed(&Node { line, value });
                    added.unwrap_or_else(|(line, problem)| file.mistake(line, &problem));
                }
                Toml::Table(members) if SECTIONS.contains(&section.as_str()) => {
                    members.into_iter().for_each(|(name, node)| file.add(&section, name, node));
                }
                _ => {
                    let (all, hint) = (
                        SECTIONS.join(", "),
                        spelling::hint(&section, SECTIONS.into_iter().chain([REMOVED])),
                    );
                    file.mistake(
                        line,
                        &format!("`{section}` is not a table of one of these: {all}{hint}"),
                    );
                }
            }
        }
        file
    }

    fn is_script(&self) -> bool {
        script::key_of(Path::new(&self.path)).is_some()
    }

    fn add(&mut self, section: &str, name: String, mut node: Node) {
        if name.contains(':') {
            return self.mistake(
                node.line,
                &format!("a pack writes only its own things, so `{name}` cannot be defined here"),
            );
        } else if let Err(problem) = check_name(&name) {
            return self.mistake(node.line, &problem);
        } else if !matches!(node.value, Toml::Table(_)) {
            return self.mistake(
                node.line,
                &format!("`{name}` must be a table, written [{section}.{name}]"),
            );
        } else if let Some(list) = node.get(REMOVED).filter(|it| matches!(it.value, Toml::List(_)))
        {
            return self.mistake(
                list.line,
                &format!("`{REMOVED}` belongs at the top of the file, before any [table]"),
            );
        } else if let Err((line, problem)) = self.intent.take_rename(section, &name, &mut node) {
            return self.mistake(line, &problem);
        }
        let sort = match section {
            "tree" if let Some(text) = node.get(script::SCRIPT).filter(|_| !self.is_script()) => {
                let problem =
                    format!("a script is a file of its own, such as data/scripts/{name}.luau");
                return self.mistake(text.line, &problem);
            }
            "tree" => return self.trees.push(WrittenTree { path: self.path.clone(), name, node }),
            "component" => {
                return match components::declare(&name, &node) {
                    Ok(component) => self.components.push((node.line, component)),
                    Err((line, problem)) => self.mistake(line, &problem),
                };
            }
            _ => Sort::of(section),
        };
        self.entries.push(Entry { sort, name, node });
    }

    fn mistake(&mut self, line: usize, problem: &str) {
        self.errors.push(format!("{}:{line}: {problem}", self.path));
    }
}
