//! From a game folder's files to a [`Survey`] of what could be loaded. All of it but
//! [`Library::open`] runs off the world's thread.

mod elf;
mod library;
mod manifest;
mod probe;
mod scanner;
mod stage;
mod watcher;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

pub use library::Library;
pub use manifest::{Dependency, Manifest, is_pack_name};
pub use probe::{probe, probe_limit};
pub use scanner::Scanner;
pub use stage::kept_path;
pub use watcher::{Request, watch};

use crate::content::Content;

/// What the folder holds for each pack, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    pub(crate) packs: BTreeMap<String, Found>,
}

/// Each error names its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    pub library: Option<Result<Staged, String>>,
    pub manifest: Option<Result<SourceFile, String>>,
    pub content: Arc<Content>,
    /// Whether `packs/NAME` is a crate, and so expects a library.
    pub has_crate: bool,
}

/// A library that is whole, has passed its probe, and has a private copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Staged {
    pub path: String,
    pub hash: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// As messages show it.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    /// A message that starts with the file and the line of a byte in it.
    pub fn error_at(&self, offset: usize, message: impl std::fmt::Display) -> String {
        format!(
            "{}:{}: {message}",
            self.path,
            mudhost_config::text_file::line_at(&self.text, offset)
        )
    }

    pub fn toml_error(&self, error: &toml::de::Error) -> String {
        let message = mudhost_config::text_file::explain(&self.text, error);
        self.error_at(error.span().map_or(0, |span| span.start), message)
    }
}

/// The file that cargo makes for a pack.
pub fn library_path(pack: &str) -> String {
    format!("packs/lib{}.so", pack.replace('-', "_"))
}

/// Enough of a hash to tell builds apart by eye.
pub fn short(hash: &str) -> &str {
    hash.get(..8).unwrap_or(hash)
}
