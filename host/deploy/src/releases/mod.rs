//! `state/releases/`: what `mudhost deploy` has put live, what it is about to, and the way back.
//!
//! | File | Holds |
//! |---|---|
//! | `files/` | The contents of every file that the other two name |
//! | `pending.json` | A release that has been offered to the world, and is not yet in the game's folder |
//! | `current.json` | The last release that was written to the game's folder |
//! | `staged/` | The next release, laid out as a game folder so that it can be scanned |
//!
//! The world stores the id of its release in the transaction that swaps it in. That alone decides
//! whether a pending release is completed or discarded.

mod install;
mod store;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use mudhost_config::{Folder, durable};
use serde::{Deserialize, Serialize};

pub use install::EXPORTED;
pub use store::FileId;

const PENDING: &str = "pending.json";
const CURRENT: &str = "current.json";

/// Files, by path from the game's folder.
pub type Listing = BTreeMap<String, FileId>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Release {
    pub id: String,
    /// Where it came from, in words.
    pub source: String,
    pub files: Listing,
    /// What the game's folder held. Those that `files` lacks are deleted.
    pub replaced: Listing,
    /// What `--undo` returns to, the next one last.
    pub earlier: Vec<EarlierRelease>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierRelease {
    pub source: String,
    pub files: Listing,
    /// Whether `files` has the sources of the packs' crates.
    pub has_sources: bool,
    /// The files that the deploy after it added.
    pub lacks: BTreeSet<String>,
    /// Where git's HEAD was, if the deploy after it was of a git ref.
    pub head: Option<GitHead>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GitHead {
    pub commit: String,
    pub branch: Option<String>,
}

impl Release {
    /// The paths that it writes or deletes.
    pub fn changed_paths(&self) -> BTreeSet<&String> {
        let paths = self.files.keys().chain(self.replaced.keys());
        paths.filter(|path| self.files.get(*path) != self.replaced.get(*path)).collect()
    }

    fn contents(&self) -> BTreeSet<&FileId> {
        let earlier = self.earlier.iter().map(|it| &it.files);
        earlier.chain([&self.files]).flat_map(Listing::values).collect()
    }
}

pub struct Releases {
    folder: Folder,
    root: PathBuf,
}

impl Releases {
    pub fn of(folder: &Folder) -> Self {
        Self { folder: folder.clone(), root: folder.releases() }
    }

    pub fn current(&self) -> Result<Option<Release>, String> {
        self.load(CURRENT)
    }

    pub fn pending(&self) -> Result<Option<Release>, String> {
        self.load(PENDING)
    }

    /// Puts a release on the disk with all that it needs, so that it can be completed after a
    /// power cut.
    pub fn propose(&self, release: &Release) -> Result<(), String> {
        let current = self.current()?;
        let synced = current.as_ref().map(Release::contents).unwrap_or_default();
        let new = release.contents().into_iter().filter(|id| !synced.contains(id));
        let folders = [self.root.join(store::FILES), self.root.clone(), self.folder.state()];
        for path in new.map(|id| self.path_of(id)).chain(folders) {
            durable::sync(&path).map_err(self.cannot("write", &path))?;
        }
        let (path, json) = (self.root.join(PENDING), serde_json::to_vec(release));
        (json.map_err(io::Error::other).and_then(|json| durable::write(&path, &json)))
            .map_err(self.cannot("write", &path))
    }

    /// For a pending release that the world has not taken.
    pub fn discard(&self) -> Result<(), String> {
        let path = self.root.join(PENDING);
        match durable::remove(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(self.cannot("delete", &path)),
        }
    }

    fn load(&self, name: &str) -> Result<Option<Release>, String> {
        let path = self.root.join(name);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(self.cannot("read", &path))?,
        };
        serde_json::from_slice(&bytes).map(Some).map_err(|error| {
            let shown = self.folder.show(&path);
            format!("{shown} is damaged ({error}); delete it, and deploy again")
        })
    }

    fn cannot(&self, verb: &str, path: &Path) -> impl Fn(io::Error) -> String + use<> {
        let what = format!("cannot {verb} {}", self.folder.show(path));
        move |error| format!("{what}: {error}")
    }
}
