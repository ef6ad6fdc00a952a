use std::path::{Path, PathBuf};

/// A game folder: the one place that knows what lies where.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn manifests(&self) -> PathBuf {
        self.0.join("manifests")
    }

    pub fn packs(&self) -> PathBuf {
        self.0.join("packs")
    }

    /// The owner's own wording of messages.
    pub fn locales(&self) -> PathBuf {
        self.0.join("locales")
    }

    /// Everything that the server writes.
    pub fn state(&self) -> PathBuf {
        self.0.join("state")
    }

    /// An empty file that is there once a world has been saved, so that a missing journal or
    /// missing accounts are not taken for a new game's.
    pub fn founded(&self) -> PathBuf {
        self.state().join("founded")
    }

    /// An empty file that is there while a restore moves files.
    pub fn restoring(&self) -> PathBuf {
        self.state().join("restoring")
    }

    /// Where the world host notes what it is doing.
    pub fn activity(&self) -> PathBuf {
        self.state().join("activity")
    }

    /// Private copies of pack libraries, named by hash.
    pub fn builds(&self) -> PathBuf {
        self.state().join("builds")
    }

    /// What `mudhost deploy` has put live, and the way back.
    pub fn releases(&self) -> PathBuf {
        self.state().join("releases")
    }

    /// A path as messages show it: from the game folder, where it is inside.
    pub fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.0).unwrap_or(path).display().to_string()
    }
}

pub fn is_plain(path: &str) -> bool {
    path.len() <= 1024
        && !path.contains(|it: char| it.is_control() || matches!(it, '\\' | '\u{fffd}'))
        && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
