//! Notices saves by comparing file times. Unlike file events, that cannot miss a new folder, an
//! editor that saves by renaming, or a folder shared into a container.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use mudhost_config::Folder;
use mudhost_model::library_path;
use walkdir::{DirEntry, WalkDir};

use crate::build::cargo::is_dormant;

/// Folders of a crate that do not go into its library. The game reloads `data/` by itself.
const UNBUILT: [&str; 6] = ["assets", "benches", "data", "locales", "target", "tests"];

/// Inode, size and time of change.
type Stamp = (u64, u64, i64, i64);

pub struct Sources {
    folder: Folder,
    /// What cargo says that the libraries were made from, which may lie anywhere.
    inputs: BTreeSet<PathBuf>,
    seen: BTreeMap<PathBuf, Stamp>,
    /// The packs that had a library at the start, each with its inputs as they were first seen.
    first_seen: BTreeMap<String, Option<Vec<(PathBuf, Stamp)>>>,
}

impl Sources {
    pub fn new(folder: &Folder) -> Self {
        let (folder, inputs, seen) = (folder.clone(), BTreeSet::new(), BTreeMap::new());
        let built = crates(&folder).filter(|pack| has_library(&folder, pack));
        let first_seen = built.map(|pack| (pack, None)).collect();
        let mut sources = Self { folder, inputs, seen, first_seen };
        sources.have_changed();
        sources
    }

    pub fn has_crates(&self) -> bool {
        crates(&self.folder).next().is_some()
    }

    pub fn are_all_built(&self) -> bool {
        crates(&self.folder).all(|pack| has_library(&self.folder, &pack))
    }

    /// Whether the pack had a library at the start, and none of its inputs has changed since.
    pub fn is_unedited(&self, pack: &str) -> bool {
        self.first_seen.get(pack).is_some_and(|inputs| {
            inputs.iter().flatten().all(|old| stamp(old.0.clone()).as_ref() == Some(old))
        })
    }

    /// Since the last call.
    pub fn have_changed(&mut self) -> bool {
        let mut paths = vec![self.folder.root().join("Cargo.toml")];
        for name in crates(&self.folder) {
            let home = self.folder.packs().join(&name);
            paths.push(self.folder.manifests().join(format!("{name}.toml")));
            let walk = WalkDir::new(&home).into_iter().filter_entry(may_hold_source).flatten();
            paths.extend(walk.map(DirEntry::into_path).filter(|path| is_source(path)));
        }
        let now = paths.into_iter().chain(self.inputs.iter().cloned()).filter_map(stamp).collect();
        std::mem::replace(&mut self.seen, now) != self.seen
    }

    /// Also watches the files that cargo lists beside a library.
    pub fn follow(&mut self, pack: &str, library: &Path) {
        let rule = fs::read_to_string(library.with_extension("d")).unwrap_or_default();
        let inputs = rule.split_once(": ").unwrap_or_default().1.replace("\\ ", "\0");
        let paths = inputs.split_whitespace().map(|it| PathBuf::from(it.replace('\0', " ")));
        if let Some(first_seen) = self.first_seen.get_mut(pack) {
            first_seen.get_or_insert_with(|| paths.clone().filter_map(stamp).collect());
        }
        for path in paths {
            // One that is known keeps its stamp, or a save during the build would be missed.
            if self.inputs.insert(path.clone()) && !self.seen.contains_key(&path) {
                self.seen.extend(stamp(path));
            }
        }
    }
}

/// The names of the folders in `packs/` that hold a crate which a build takes.
fn crates(folder: &Folder) -> impl Iterator<Item = String> + use<> {
    let homes = fs::read_dir(folder.packs()).into_iter().flatten().flatten();
    let homes = homes.filter(|home| home.path().join("Cargo.toml").exists());
    let (names, root) =
        (homes.map(|it| it.file_name().to_string_lossy().into_owned()), folder.root().to_owned());
    names.filter(move |name| !is_dormant(&root, name))
}

fn has_library(folder: &Folder, pack: &str) -> bool {
    folder.root().join(library_path(pack)).exists()
}

fn may_hold_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    !(name.starts_with(['.', '#']) || entry.depth() == 1 && UNBUILT.contains(&&*name))
}

fn is_source(path: &Path) -> bool {
    path.ends_with("Cargo.toml") || path.extension().is_some_and(|extension| extension == "rs")
}

fn stamp(path: PathBuf) -> Option<(PathBuf, Stamp)> {
    let file = path.metadata().ok()?;
    Some((path, (file.ino(), file.len(), file.ctime(), file.ctime_nsec())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn only_what_goes_into_a_library_counts_as_a_change() {
        let dir = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| files::write(&dir.path().join(path), text.as_bytes());
        write("shared api/lib.rs", "").unwrap();
        let rule = format!("liba.so: {}/shared\\ api/lib.rs\n", dir.path().display());
        write("target/liba.d", &rule).unwrap();
        let mut sources = Sources::new(&Folder::new(dir.path()));
        sources.follow("a", &dir.path().join("target/liba.so"));
        assert!(!sources.have_changed());
        for (path, counts) in [
            ("packs/a/Cargo.toml", true),
            ("packs/a/src/data/mod.rs", true),
            ("manifests/a.toml", true),
            ("shared api/lib.rs", true),
            ("packs/a/src/.#lib.rs", false),
            ("packs/a/data/a.toml", false),
            ("packs/a/tests/a.rs", false),
            ("packs/a/Cargo.lock", false),
            ("packs/liba.so", false),
        ] {
            write(path, "new").unwrap();
            assert_eq!(sources.have_changed(), counts, "{path}");
        }
    }

    #[test]
    fn a_built_pack_is_unedited_until_one_of_its_inputs_changes() {
        let dir = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| files::write(&dir.path().join(path), text.as_bytes());
        for path in ["packs/a/Cargo.toml", "packs/liba.so", "packs/new/Cargo.toml", "types.rs"] {
            write(path, "").unwrap();
        }
        write("target/liba.d", &format!("liba.so: {}/types.rs\n", dir.path().display())).unwrap();
        let (mut sources, library) =
            (Sources::new(&Folder::new(dir.path())), dir.path().join("target/liba.so"));
        sources.follow("a", &library);
        assert!(
            sources.is_unedited("a") && !sources.is_unedited("new") && !sources.are_all_built()
        );
        write("types.rs", "edited").unwrap();
        sources.follow("a", &library);
        assert!(!sources.is_unedited("a"));
    }
}
