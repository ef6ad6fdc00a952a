//! `state/history/`: the builds, data files and notes that the journal's inputs name, by hash.
//!
//! Every file but a build is postcard: the names of the files that it needs, and then its value.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fs,
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use mudhost_config::durable;
use serde::{Serialize, de::DeserializeOwned};

pub const FOLDER: &str = "history";
/// The checkpoint at which the history begins.
pub const BASE: &str = "history/base";

/// Of builds that only the history keeps. One process can load fewer than a thousand.
const MAX_RETIRED_BUILDS: usize = 300;
const MAX_RETIRED_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub struct History {
    state: PathBuf,
    /// The row that will store the inputs now being recorded.
    pub(crate) row: u64,
    /// The last row in which this process has named each file.
    named: HashMap<String, u64>,
    /// What the newest scan or anchor needs. The next will need most of it too, so it stays even
    /// if its rows have expired.
    in_use: Vec<String>,
    /// Files to delete, unless they are named again first.
    unwanted: Vec<String>,
    /// The files that this process has begun to name, until the syncer takes them.
    unsynced: BTreeSet<PathBuf>,
    /// The files that a [`Stager`] has written, until they are named.
    staged: Arc<Mutex<HashSet<String>>>,
    /// The retired builds at the last count, and every build since, which may have retired another.
    retired: Option<Tally>,
    wants_tally: bool,
    pub(crate) has_too_many_builds: bool,
}

/// Writes files on another thread before a row names them, so that play waits neither for the
/// writing nor for the disk.
#[derive(Clone)]
pub struct Stager {
    folder: PathBuf,
    staged: Arc<Mutex<HashSet<String>>>,
}

impl Stager {
    /// For [`History::keep_as`], which writes the file itself if this has failed.
    pub fn stage(&self, hash: String, value: &impl Serialize) {
        let path = self.folder.join(&hash);
        let written = fs::create_dir_all(&self.folder).and_then(|()| write_alone(&path, value));
        if written.and_then(|()| durable::sync(&path)).is_ok() {
            self.staged.lock().unwrap_or_else(PoisonError::into_inner).insert(hash);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    builds: usize,
    bytes: u64,
}

impl Tally {
    fn with(self, bytes: u64) -> Self {
        Self { builds: self.builds + 1, bytes: self.bytes + bytes }
    }

    fn is_too_many(self) -> bool {
        self.builds > MAX_RETIRED_BUILDS || self.bytes > MAX_RETIRED_BYTES
    }
}

impl History {
    pub(crate) fn new(state: &Path, row: u64) -> Self {
        Self { state: state.into(), row, ..Self::default() }
    }

    /// Returns the file's name.
    pub fn keep(&mut self, needs: &[String], value: &impl Serialize) -> io::Result<String> {
        let bytes = postcard::to_stdvec(&(needs, value)).map_err(io::Error::other)?;
        needs.clone_into(&mut self.in_use);
        self.keep_file(blake3::hash(&bytes).to_hex().to_string(), |path| write(path, &bytes))
    }

    /// As [`History::keep`], for a value that has a hash and needs nothing.
    pub fn keep_as(&mut self, hash: String, value: &impl Serialize) -> io::Result<String> {
        let is_staged = self.staged.lock().unwrap_or_else(PoisonError::into_inner).remove(&hash);
        // An expiry may have deleted it since.
        if is_staged && self.state.join(FOLDER).join(&hash).exists() {
            self.named.insert(hash.clone(), self.row);
            self.unsynced.insert(self.state.join(FOLDER));
        }
        self.keep_file(hash, |path| write_alone(path, value))
    }

    pub fn stager(&self) -> Stager {
        Stager { folder: self.state.join(FOLDER), staged: self.staged.clone() }
    }

    pub fn keep_build(&mut self, hash: &str) -> io::Result<String> {
        let name = format!("{hash}.so");
        let build = self.state.join("builds").join(&name);
        if !self.named.contains_key(&name) {
            let size = build.metadata().map_or(0, |it| it.len());
            self.retired = self.retired.map(|tally| tally.with(size));
            self.wants_tally |= self.retired.is_none_or(Tally::is_too_many);
        }
        self.keep_file(name, |path| {
            let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
            match (identity(path), identity(&build)) {
                (Some(kept), running) if running.is_none_or(|it| it == kept) => Ok(()),
                _ => fs::hard_link(&build, path).or_else(|_| write(path, &fs::read(&build)?)),
            }
        })
    }

    fn keep_file(
        &mut self,
        name: String,
        make: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<String> {
        if let Some(row) = self.named.get_mut(&name) {
            *row = self.row;
            return Ok(name);
        }
        let folder = self.state.join(FOLDER);
        fs::create_dir_all(&folder)?;
        make(&folder.join(&name))?;
        self.unsynced.extend([folder.join(&name), folder]);
        self.named.insert(name.clone(), self.row);
        Ok(name)
    }

    pub(crate) fn take_unsynced(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.unsynced).into_iter().collect()
    }

    pub(crate) fn take_wish_for_tally(&mut self) -> bool {
        !self.has_unwanted() && std::mem::take(&mut self.wants_tally)
    }

    pub(crate) fn learn(&mut self, tally: Tally) {
        (self.retired, self.has_too_many_builds) = (Some(tally), tally.is_too_many());
    }

    /// `names` are the files that no row up to `last_row` needs.
    pub(crate) fn condemn(&mut self, mut names: Vec<String>, last_row: u64) {
        let in_use: HashSet<_> = self.in_use.iter().collect();
        names.retain(|name| !in_use.contains(name));
        names.retain(|name| self.named.get(name).is_none_or(|&row| row <= last_row));
        names.iter().for_each(|name| _ = self.named.remove(name));
        self.unwanted = names;
    }

    pub(crate) fn has_unwanted(&self) -> bool {
        !self.unwanted.is_empty()
    }

    /// A file that cannot be deleted is found again at the next expiry. To keep it on the list
    /// would hold up that expiry.
    pub(crate) fn delete_one(&mut self) -> Result<(), String> {
        let name = self.unwanted.pop().filter(|name| !self.named.contains_key(name));
        name.map_or(Ok(()), |name| delete(&self.state.join(FOLDER).join(name)))
    }
}

pub(crate) fn delete(path: &Path) -> Result<(), String> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(format!("cannot delete {}: {error}", path.display()))
        }
        _ => Ok(()),
    }
}

fn files(state: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten()
}

/// Of every file but the base.
pub(crate) fn names(state: &Path) -> impl Iterator<Item = String> {
    let files = files(state).filter(|file| file.path() != state.join(BASE));
    files.map(|file| file.file_name().to_string_lossy().into_owned())
}

pub(crate) fn retired_builds(state: &Path) -> Tally {
    let builds = files(state).filter(|it| it.file_name().to_string_lossy().ends_with(".so"));
    let retired = builds.filter_map(|it| it.metadata().ok()).filter(|it| it.nlink() == 1);
    retired.fold(Tally::default(), |tally, it| tally.with(it.len()))
}

fn write_alone(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let needs = Vec::<String>::new();
    write(path, &postcard::to_stdvec(&(needs, value)).map_err(io::Error::other)?)
}

/// A file of that name is not trusted: a power cut may have kept its name and lost its contents.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(Into::into)
}

/// Returns the names of the files that it needs, and its value.
pub fn read<T: DeserializeOwned>(state: &Path, name: &str) -> Result<(Vec<String>, T), String> {
    let cannot = |error: String| format!("cannot read state/{FOLDER}/{name}: {error}");
    let bytes = fs::read(state.join(FOLDER).join(name)).map_err(|it| cannot(it.to_string()))?;
    postcard::from_bytes(&bytes).map_err(|error| cannot(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expiry_spares_the_files_that_the_next_scan_will_name() {
        let state = tempfile::tempdir().unwrap();
        let mut history = History::new(state.path(), 1);
        for data in ["old", "current"] {
            let needs = [history.keep_as(data.into(), &data).unwrap()];
            history.keep(&needs, &()).unwrap();
        }
        history.condemn(names(state.path()).collect(), 1);
        while history.has_unwanted() {
            history.delete_one().unwrap();
        }
        assert_eq!(names(state.path()).collect::<Vec<_>>(), ["current"]);
    }
}
