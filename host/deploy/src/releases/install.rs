//! Writes a release that the world has taken to the game's folder. It can be cut short at any
//! point and begun again.

use std::{
    collections::BTreeSet,
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::Path,
};

use mudhost_config::durable;

use super::{CURRENT, FileId, PENDING, Release, Releases};

/// Each data file that `export` has changed since the last deploy, as it was before.
pub const EXPORTED: &str = "state/exported";
/// Always the same, so that the next try replaces one that a kill has left.
const UNFINISHED: &str = ".deploy.tmp";

impl Releases {
    /// The pending release, if it has this id and the folder is as it was when that was planned.
    pub(crate) fn offered(&self, id: &str) -> Result<Release, String> {
        let release = self.pending()?.filter(|it| it.id == id);
        let release = release.ok_or("no such release is waiting; run `mudhost deploy SOURCE`")?;
        let mut paths: BTreeSet<_> = self.exported().into_iter().collect();
        paths.extend(release.replaced.keys().chain(release.files.keys()).cloned());
        for name in paths {
            if self.look(&name)?.as_ref() != release.replaced.get(&name) {
                let name = name.strip_prefix(EXPORTED).map_or(&*name, |it| &it[1..]);
                return Err(format!("{name} has changed since the deploy began; run it again"));
            }
        }
        Ok(release)
    }

    /// The files in [`EXPORTED`], by path from the game's folder.
    pub fn exported(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.folder.root().join(EXPORTED)).into_iter();
        let files = entries.flatten().filter(|it| it.file_type().is_file());
        let files = files.filter(|it| mudhost_content::folder::is_data_file(it.path()));
        files.map(|it| self.folder.show(it.path())).collect()
    }

    /// Installs the pending release if it is the one that the world has. The caller holds
    /// [`mudhost_config::state::lock_files`].
    pub fn complete(&self, id_in_world: Option<&str>) -> Result<(), String> {
        let Some(release) = self.pending()?.filter(|it| Some(&*it.id) == id_in_world) else {
            return Ok(());
        };
        // Otherwise a power cut could keep the files and lose the swap.
        mudhost_journal::sync_saved(&self.folder.state())
            .map_err(|error| format!("cannot sync the journal: {error}"))?;
        let (root, changed) = (self.folder.root(), release.changed_paths());
        let (coming, going): (Vec<_>, Vec<_>) =
            changed.iter().copied().partition(|name| release.files.contains_key(*name));
        for name in going.into_iter().chain(coming) {
            let (path, found, wanted) =
                (root.join(name), self.look(name)?, release.files.get(name));
            if found.as_ref() != wanted && found.as_ref() != release.replaced.get(name) {
                tracing::warn!("{name} has changed since the deploy began, so it stays as it is");
                continue;
            }
            match wanted {
                Some(_) if found.as_ref() == wanted => {}
                Some(id) => (replace(&path, &self.read(id)?, id.is_executable()))
                    .map_err(self.cannot("write", &path))?,
                None => {
                    delete(root, name, found.is_some()).map_err(self.cannot("delete", &path))?
                }
            }
        }
        let folders = changed.iter().flat_map(|name| Path::new(name).ancestors().skip(1));
        for folder in folders.collect::<BTreeSet<_>>().into_iter().map(|it| root.join(it)) {
            if folder.is_dir() {
                durable::sync(&folder).map_err(self.cannot("write", &folder))?;
            }
        }
        let current = self.root.join(CURRENT);
        durable::rename(&self.root.join(PENDING), &current).map_err(self.cannot("write", &current))
    }

    fn look(&self, name: &str) -> Result<Option<FileId>, String> {
        let path = self.folder.root().join(name);
        FileId::of(&path).map_err(self.cannot("read", &path))
    }
}

/// It keeps the old file's permissions, but for whether it is executable.
fn replace(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    let unfinished = path.with_file_name(UNFINISHED);
    fs::create_dir_all(path.with_file_name(""))?;
    let _ = fs::remove_file(&unfinished);
    let mut options = File::options();
    let mut file = options.write(true).create_new(true).mode(0o666).open(&unfinished)?;
    let mode = path.metadata().or_else(|_| file.metadata())?.permissions().mode() & 0o666;
    let mode = if is_executable { mode | (mode & 0o444) >> 2 } else { mode };
    file.set_permissions(Permissions::from_mode(mode))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(unfinished, path)
}

/// Also deletes the folders that this leaves empty, but for the game's own, such as `packs/`.
fn delete(root: &Path, name: &str, exists: bool) -> io::Result<()> {
    if exists {
        fs::remove_file(root.join(name))?;
    }
    let folders = Path::new(name).ancestors().skip(1).filter(|it| it.iter().count() > 1);
    folders.for_each(|folder| _ = fs::remove_dir(root.join(folder)));
    Ok(())
}
