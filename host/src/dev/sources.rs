//! Notices saves by comparing file times. Unlike file events, that cannot miss a new folder, an
//! editor that saves by renaming, or a folder shared into a container.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use mudhost_config::Folder;
use walkdir::{DirEntry, WalkDir};

/// Folders of a crate that do not go into its library. The game reloads `data/` by itself.
const UNBUILT: [&str; 5] = ["assets", "benches", "data", "target", "tests"];

/// Inode, size and time of change.
type Stamp = (u64, u64, i64, i64);

pub struct Sources {
    folder: Folder,
    /// What cargo says that the libraries were made from, which may lie anywhere.
    inputs: BTreeSet<PathBuf>,
    seen: BTreeMap<PathBuf, Stamp>,
}

impl Sources {
    pub fn new(folder: &Folder) -> Self {
        let (folder, inputs, seen) = (folder.clone(), BTreeSet::new(), BTreeMap::new());
        let mut sources = Self { folder, inputs, seen };
        sources.have_changed();
        sources
    }

    /// Since the last call.
    pub fn have_changed(&mut self) -> bool {
        let mut paths = vec![self.folder.root().join("Cargo.toml")];
        let homes = fs::read_dir(self.folder.packs()).into_iter().flatten().flatten();
        for home in homes.map(|it| it.path()).filter(|it| it.join("Cargo.toml").exists()) {
            let name = home.file_name().unwrap_or_default().display();
            paths.push(self.folder.manifests().join(format!("{name}.toml")));
            let walk = WalkDir::new(&home).into_iter().filter_entry(may_hold_source).flatten();
            paths.extend(walk.map(DirEntry::into_path).filter(|path| is_source(path)));
        }
        let now = paths.into_iter().chain(self.inputs.iter().cloned()).filter_map(stamp).collect();
        std::mem::replace(&mut self.seen, now) != self.seen
    }

    /// Also watches the files that cargo lists beside a library.
    pub fn follow(&mut self, library: &Path) {
        let rule = fs::read_to_string(library.with_extension("d")).unwrap_or_default();
        let inputs = rule.split_once(": ").unwrap_or_default().1.replace("\\ ", "\0");
        for path in inputs.split_whitespace().map(|it| PathBuf::from(it.replace('\0', " "))) {
            // One that is known keeps its stamp, or a save during the build would be missed.
            if self.inputs.insert(path.clone()) && !self.seen.contains_key(&path) {
                self.seen.extend(stamp(path));
            }
        }
    }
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
        sources.follow(&dir.path().join("target/liba.so"));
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
}
