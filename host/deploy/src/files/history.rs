//! Scans and data on their way into the history, and back out for a replay.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_journal::{
    History,
    history::{self, Stager},
};
use mudhost_model::{Content, DataFile, SourceFile, short};
use mudhost_native::kept_path;
use mudhost_platform::activity::Activity;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{FolderScan, PackFiles, Staged};

/// The message files are stored as the data of a pack with no name, since this cannot gain a field.
#[derive(Serialize, Deserialize)]
pub struct StoredScan(Vec<(String, StoredPackFiles)>);

#[derive(Default, Serialize, Deserialize)]
struct StoredPackFiles {
    library: Option<Result<Staged, String>>,
    manifest: Option<Result<SourceFile, String>>,
    data: Vec<String>,
    assets: Vec<String>,
    has_crate: bool,
}

/// Writes new data files into the history on the thread that has read them.
pub struct DataStager {
    /// `None` if play is not recorded.
    stager: Option<Stager>,
    /// Those of the last scan.
    hashes: HashSet<blake3::Hash>,
}

impl DataStager {
    pub fn new(history: Option<&History>) -> Self {
        Self { stager: history.map(History::stager), hashes: HashSet::new() }
    }

    pub fn stage(&mut self, scan: &FolderScan) {
        let Some(stager) = &self.stager else { return };
        let known = std::mem::take(&mut self.hashes);
        for file in scan.packs.values().flat_map(|found| &found.content.files) {
            self.hashes.insert(file.hash);
            if !known.contains(&file.hash) {
                stager.stage(file.hash.to_string(), &file.source);
            }
        }
    }
}

/// Makes one file of the history, and keeps those that it needs.
pub struct HistoryWriter<'h> {
    history: &'h mut History,
    needs: Vec<String>,
}

impl<'h> HistoryWriter<'h> {
    pub fn new(history: &'h mut History) -> Self {
        Self { history, needs: Vec::new() }
    }

    /// One that the game has lost is lost to its replay too.
    pub fn build(&mut self, hash: &str) -> io::Result<()> {
        match self.history.keep_build(hash) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            kept => kept.map(|name| self.needs.push(name)),
        }
    }

    pub fn content(&mut self, content: &Content) -> io::Result<Vec<String>> {
        let keep =
            |it: &Arc<DataFile>| self.history.keep_as(it.hash.to_hex().as_str().into(), &it.source);
        let names: Vec<_> = content.files.iter().map(keep).collect::<Result<_, _>>()?;
        self.needs.extend(names.iter().cloned());
        Ok(names)
    }

    pub fn scan(&mut self, scan: &FolderScan) -> io::Result<StoredScan> {
        let mut packs = Vec::new();
        for (name, found) in &scan.packs {
            let PackFiles { library, manifest, content, assets, has_crate } = found.clone();
            library.iter().flatten().try_for_each(|staged| self.build(&staged.hash))?;
            let data = self.content(&content)?;
            packs.push((
                name.clone(),
                StoredPackFiles { library, manifest, data, assets, has_crate },
            ));
        }
        if let Some(locales) = &scan.locales {
            let data = vec![self.history.keep(&[], &**locales)?];
            self.needs.extend(data.clone());
            packs.push((String::new(), StoredPackFiles { data, ..StoredPackFiles::default() }));
        }
        Ok(StoredScan(packs))
    }

    pub fn finish(mut self, value: &impl Serialize) -> io::Result<String> {
        self.needs.sort();
        self.needs.dedup();
        self.history.keep(&self.needs, value)
    }
}

/// Where a replay gets its files. It only reads `state/`, and loads builds from its own folder.
pub struct HistoryReader {
    state: PathBuf,
    pub builds: PathBuf,
    pub activity: Activity,
    /// glibc loads a file once however many links it has, and with it its statics.
    pub needs_copies: bool,
    data: HashMap<String, Arc<DataFile>>,
}

impl HistoryReader {
    pub fn new(state: &Path, scratch: &Path) -> Result<Self, String> {
        let builds = scratch.join("builds");
        let (activity, _) = fs::create_dir_all(&builds)
            .and_then(|()| Activity::take_over(&scratch.join("activity")))
            .map_err(|error| format!("cannot write in {}: {error}", scratch.display()))?;
        Ok(Self {
            state: state.into(),
            builds,
            activity,
            needs_copies: false,
            data: HashMap::new(),
        })
    }

    /// Also fetches the builds that it needs, as far as they are there.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        let (needs, value) = history::read(&self.state, name)?;
        let mut builds = needs.iter().filter_map(|name| name.strip_suffix(".so"));
        builds.try_for_each(|hash| self.fetch_build(hash)).map(|()| value)
    }

    pub fn fetch_build(&self, hash: &str) -> Result<(), String> {
        let target = kept_path(&self.builds, hash);
        let is_fetched = |folder: &&str| {
            let source = kept_path(&self.state.join(folder), hash);
            (!self.needs_copies && fs::hard_link(&source, &target).is_ok())
                || fs::copy(&source, &target).is_ok()
        };
        if target.exists() || ["builds", history::FOLDER].iter().any(is_fetched) {
            return Ok(());
        }
        Err(format!("build {} cannot be copied from state/{}", short(hash), history::FOLDER))
    }

    pub fn content(&mut self, names: &[String]) -> Result<Arc<Content>, String> {
        let mut files = Vec::new();
        for name in names {
            if !self.data.contains_key(name) {
                let source: Result<SourceFile, String> = self.read(name)?;
                let file = DataFile::new(source);
                self.data.insert(name.clone(), Arc::new(file));
            }
            files.push(self.data[name].clone());
        }
        Ok(Arc::new(Content::new(files)))
    }

    pub fn scan(&mut self, kept: StoredScan) -> Result<FolderScan, String> {
        let mut scan = FolderScan::default();
        for (name, StoredPackFiles { library, manifest, data, assets, has_crate }) in kept.0 {
            if let ("", [locales]) = (name.as_str(), &data[..]) {
                scan.locales = Some(Arc::new(self.read(locales)?));
                continue;
            }
            let content = self.content(&data)?;
            scan.packs.insert(name, PackFiles { library, manifest, content, assets, has_crate });
        }
        Ok(scan)
    }
}
