//! The message files that a game folder has for its language.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locales {
    /// As `game.language` gives it, in lower case.
    pub language: String,
    /// Those of that language and of English.
    pub files: Vec<LocaleFile>,
    /// Why other files are not read.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocaleFile {
    /// Whose messages it has: a pack's, or those of `host` or `web`.
    pub pack: String,
    pub language: String,
    /// It is in the game's own `locales/`, and so comes before the pack's.
    pub is_owners: bool,
    pub path: String,
    pub text: String,
}

impl Locales {
    /// With no files.
    pub fn of(language: &str) -> Self {
        Self {
            language: language.to_lowercase().replace('_', "-"),
            files: vec![],
            problems: vec![],
        }
    }
}

impl Default for Locales {
    fn default() -> Self {
        Self::of("en")
    }
}
