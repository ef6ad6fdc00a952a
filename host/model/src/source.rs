//! A text file of a pack, and the names of its library.

use serde::{Deserialize, Serialize};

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
