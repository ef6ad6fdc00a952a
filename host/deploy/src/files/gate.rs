//! With `rehearsal.required`, keeps each new build from the world until it has been rehearsed.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use mudhost_config::{Config, Folder};
use mudhost_model::{SourceFile, short};
use mudhost_native::kept_path;

use super::{FolderScan, Staged};

/// Runs recent play with some libraries. The error is why they must not go live.
pub type Rehearse = fn(&Folder, &Config, Vec<PathBuf>) -> Result<(), String>;

pub struct RehearsalGate {
    rehearse: Rehearse,
    pub(super) folder: Folder,
    pub(super) config: Config,
    /// The builds that have run, or passed.
    admitted: HashSet<String>,
    /// Why, for each set of builds that has failed with the data and settings as they are.
    refusals: HashMap<BTreeSet<String>, String>,
    /// Each pack's data and manifest.
    data: Vec<(String, Option<Result<SourceFile, String>>)>,
}

impl RehearsalGate {
    pub fn new(
        folder: Folder,
        config: Config,
        in_use: HashSet<String>,
        rehearse: Rehearse,
    ) -> Self {
        Self {
            rehearse,
            folder,
            config,
            admitted: in_use,
            refusals: HashMap::new(),
            data: Vec::new(),
        }
    }

    pub(super) fn forget_refusals(&mut self) {
        self.refusals.clear();
    }

    /// For the builds of a release, which `mudhost deploy` has rehearsed.
    pub(super) fn admit(&mut self, hashes: &[String]) {
        self.admitted.extend(hashes.iter().cloned());
    }

    pub(super) fn filter(&mut self, scan: &mut FolderScan) {
        let staged = scan.packs.values().filter_map(|it| it.library.as_ref()?.as_ref().ok());
        let hashes = staged.map(|staged| staged.hash.clone());
        let mut new: BTreeSet<_> = hashes.filter(|it| !self.admitted.contains(it)).collect();
        // A world that has never run a build has nothing to rehearse with.
        if !self.config.rehearsal.required || self.admitted.is_empty() {
            return self.admitted.extend(new);
        }
        let packs = scan.packs.values();
        let data = packs.map(|it| (it.content.hash.clone(), it.manifest.clone())).collect();
        if std::mem::replace(&mut self.data, data) != self.data {
            self.forget_refusals();
        }
        // Builds may need each other, but a bad one must not keep the others out.
        let without = |left: &String| new.iter().filter(|it| *it != left).cloned().collect();
        let alone = new.iter().map(|hash| BTreeSet::from([hash.clone()]));
        let sets: Vec<_> =
            [new.clone()].into_iter().chain(new.iter().map(without)).chain(alone).collect();
        for set in sets {
            if !set.is_empty() && set.is_subset(&new) && self.passes(&set) {
                new.retain(|hash| !set.contains(hash));
                self.admitted.extend(set);
            }
        }
        for library in scan.packs.values_mut().filter_map(|found| found.library.as_mut()) {
            if let Ok(Staged { path, hash }) = &library
                && let Some(why) =
                    self.refusals.get(&new).filter(|_| new.contains(hash)).or_else(|| {
                        self.refusals
                            .get(&BTreeSet::from([hash.clone()]))
                            .filter(|_| new.contains(hash))
                    })
            {
                *library =
                    Err(format!("{path} (build {}) failed its rehearsal: {why}", short(hash)));
            }
        }
    }

    fn passes(&mut self, set: &BTreeSet<String>) -> bool {
        if self.refusals.contains_key(set) {
            return false;
        }
        let libraries = set.iter().map(|hash| kept_path(&self.folder.builds(), hash)).collect();
        let failure = (self.rehearse)(&self.folder, &self.config, libraries).err();
        failure.map(|why| self.refusals.insert(set.clone(), why)).is_none()
    }
}
