//! Decides which builds run, and swaps them in.

mod admin;
mod blame;
mod callback_names;
mod config;
mod data;
mod edits;
mod linking;
mod locales;
mod making;
mod migrate;
mod opening;
mod outcome;
mod prepare;
mod reconcile;
mod record;
mod release;
mod release_plan;
mod report;
mod revisions;
mod snapshot;
mod swap;
mod trouble;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
    rc::Rc,
    sync::Arc,
};

use mudhost_config::Config;
use mudhost_link::Revision;
use mudhost_runtime::Game;
use serde::{Deserialize, Serialize};

use crate::files::{FolderScan, PackFiles};

pub use admin::PackCommand;
pub use blame::PoisonInputs;
pub use linking::link;
pub use migrate::{convert_row, shaped_since};
pub use opening::{OpenBuild, Opened, Unopened, open_in_thread};
pub use prepare::{Preparation, Prepared};
pub use release::{DeployError, Leniency};
pub use release_plan::{ReleasePlan, counted};
pub use snapshot::PacksSnapshot;
pub use trouble::Trouble;
use trouble::{Causes, Reason};

/// Why a build is barred after `@rollback`.
const ROLLED_BACK: &str = "was rolled back";

/// What a swap does to one pack.
#[derive(Clone)]
enum Change {
    Run(Arc<Revision>, SwapReason),
    Remove,
}

type Changes = BTreeMap<String, Change>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SwapReason {
    FromFiles,
    /// Its hooks run even if the build is the same.
    Forced,
    /// A build kept in `state/`. Any that came after it are forgotten.
    Kept,
    /// Only its trees change. The audit log has that, so admins are told nothing.
    Edited,
}

/// Whether load and unload hooks run.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hooks {
    Run,
    /// The world host has restarted under a running game, which its packs are not to notice.
    Resume,
    /// For `mudhost check`.
    Skip,
}

pub struct Packs {
    pub config: Rc<Config>,
    builds: PathBuf,
    hooks: Hooks,
    /// `None` until the first scan.
    pub scan: Option<FolderScan>,
    libraries: HashMap<String, Result<OpenBuild, String>>,
    /// How many libraries this process has opened.
    pub loads: usize,
    pub troubles: BTreeMap<String, Trouble>,
    /// For each pack, the swaps that were tried and rolled back, which are not tried again as
    /// they stand.
    failed: BTreeMap<String, BTreeMap<[u8; 32], Reason>>,
    /// The game time at which each fault was last reported.
    reported: BTreeMap<String, u64>,
    /// What the open batch has swapped, for the log once it is stored.
    pub news: Vec<String>,
    /// For `mudhost check`: what swaps have done to stored data, by pack.
    pub effects: Vec<(String, String)>,
    /// For `mudhost check`: what loads, but cannot work as it is written.
    pub warnings: Vec<String>,
    /// The like, which do not fail the check.
    pub notes: Vec<String>,
    /// For each pack, the build that `@reload` last let in. `None` until the first scan.
    released: Option<BTreeMap<String, String>>,
    preparing: Option<prepare::Preparing>,
}

impl Packs {
    pub fn new(config: Rc<Config>, builds: PathBuf, hooks: Hooks) -> Self {
        Self {
            config,
            builds,
            hooks,
            scan: None,
            libraries: HashMap::new(),
            loads: 0,
            troubles: BTreeMap::new(),
            failed: BTreeMap::new(),
            reported: BTreeMap::new(),
            news: Vec::new(),
            effects: Vec::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            released: None,
            preparing: None,
        }
    }

    pub fn set_scan(&mut self, scan: FolderScan) {
        mudhost_platform::drop_elsewhere(self.scan.replace(scan));
    }

    /// The hashes of the builds that run, or that a rollback or a restart may need.
    pub fn builds_in_use(&self, game: &Game) -> HashSet<String> {
        let records = record::names(game).into_iter().map(|name| record::load(game, &name));
        records
            .flat_map(|record| record.previous.into_iter().chain(record.current))
            .filter_map(|build| build.hash)
            .collect()
    }

    fn is_disabled(&self, name: &str) -> bool {
        self.is_disabled_with(name, self.scan.as_ref().and_then(|scan| scan.packs.get(name)))
    }

    /// By the config, or by the manifest among these files of the pack.
    fn is_disabled_with(&self, name: &str, found: Option<&PackFiles>) -> bool {
        self.config.packs.disabled.iter().any(|disabled| disabled.replace('_', "-") == name)
            || found.is_some_and(PackFiles::is_disabled)
    }
}
