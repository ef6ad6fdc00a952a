//! Entities that a pack defines in `data/**/*.toml`.

mod apply;
mod node;
mod values;

use std::sync::Arc;

pub use apply::apply;
pub use node::{Node, Toml, parse};
pub use values::Reader;

use crate::{files::SourceFile, spelling};

/// All of one pack's data files.
#[derive(Debug, Default)]
pub struct Content {
    files: Vec<Arc<DataFile>>,
    /// Empty when there are no files.
    pub hash: String,
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Content {
    pub fn new(files: Vec<Arc<DataFile>>) -> Self {
        let mut hasher = blake3::Hasher::new();
        files.iter().for_each(|file| _ = hasher.update(file.hash.as_bytes()));
        let hash =
            if files.is_empty() { String::new() } else { hasher.finalize().to_hex().to_string() };
        Self { files, hash }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn entity_count(&self) -> usize {
        self.files.iter().map(|file| file.entities.len()).sum()
    }
}

#[derive(Debug)]
pub struct DataFile {
    path: String,
    hash: blake3::Hash,
    /// Each `[entity.KEY]`.
    entities: Vec<(String, Node)>,
    errors: Vec<String>,
}

impl DataFile {
    pub fn parse(source: &SourceFile) -> Self {
        let hash = blake3::Hasher::new()
            .update(source.path.as_bytes())
            .update(source.text.as_bytes())
            .finalize();
        let mut file = Self { path: source.path.clone(), hash, entities: vec![], errors: vec![] };
        match node::parse(&source.text) {
            Err(error) => file.errors.push(source.toml_error(&error)),
            Ok(sections) => {
                for (name, section) in sections {
                    match section.value {
                        Toml::Table(entities) if name == "entity" => file.entities = entities,
                        _ => file.errors.push(format!(
                            "{}:{}: a data file holds tables named [entity.KEY], and this is `{name}`{}",
                            source.path,
                            section.line,
                            spelling::hint(&name, ["entity"]),
                        )),
                    }
                }
            }
        }
        file
    }

    pub fn unreadable(error: String) -> Self {
        let hash = blake3::hash(error.as_bytes());
        Self { path: String::new(), hash, entities: vec![], errors: vec![error] }
    }
}
