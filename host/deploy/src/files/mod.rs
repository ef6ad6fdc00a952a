//! From a game folder's files to a [`FolderScan`] of what could be loaded, off the world's thread.

mod gate;
mod history;
mod release;
mod scanner;
mod scripts;
mod settling;
mod stage;
mod translator;
mod watcher;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use mudhost_model::{Content, Manifest, SourceFile};
use mudhost_wire::Locales;
use serde::{Deserialize, Serialize};

pub use gate::{RehearsalGate, Rehearse};
pub use history::{DataStager, HistoryReader, HistoryWriter, StoredScan};
pub use release::{Offer, complete_release, read_release};
pub use scanner::{Scanner, read_source};
pub use scripts::{is_script, luau_files, scripts_in};
pub use watcher::{Request, watch};

/// What the folder holds for each pack, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FolderScan {
    pub packs: BTreeMap<String, PackFiles>,
    /// `None` leaves the world with those that it has.
    pub locales: Option<Arc<Locales>>,
}

impl FolderScan {
    /// Each as `PACK:PATH`.
    pub fn assets(&self) -> BTreeSet<String> {
        let packs = self.packs.iter();
        packs
            .flat_map(|(name, it)| it.assets.iter().map(move |path| format!("{name}:{path}")))
            .collect()
    }
}

/// Each error names its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackFiles {
    pub library: Option<Result<Staged, String>>,
    pub manifest: Option<Result<SourceFile, String>>,
    /// A bad asset is among its errors.
    pub content: Arc<Content>,
    /// The good files in `assets/`, by path from there.
    pub assets: Vec<String>,
    /// Whether `packs/NAME` is a crate, and so expects a library.
    pub has_crate: bool,
}

impl PackFiles {
    /// Whether its manifest turns it off.
    pub fn is_disabled(&self) -> bool {
        let source = self.manifest.iter().flatten().find(|it| it.text.contains("disabled"));
        source.is_some_and(|it| Manifest::parse(it.clone()).is_ok_and(|it| it.disabled))
    }
}

/// A library that is whole and has passed its probe, or a pack's scripts. It has a private copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Staged {
    pub path: String,
    pub hash: String,
}

impl Staged {
    pub fn of_scripts(pack: &str, hash: String) -> Self {
        Self { path: format!("packs/{pack}/scripts"), hash }
    }

    pub fn is_of_scripts(&self) -> bool {
        self.path.ends_with("/scripts")
    }
}
