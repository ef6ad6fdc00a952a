//! `mudhost backup` and `mudhost restore`.
//!
//! A backup is a gzipped tar file. Its first entry lists the others with their BLAKE3 hashes.

mod gather;
mod restore;

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use mudhost_config::{Folder, state};
use mudhost_journal::backup::{self as archive, unfinished_prefix};
pub use restore::restore;

use crate::{
    Result,
    files::{self, cannot},
    output::say,
};

pub fn backup(folder: &Folder, file: &Path, force: bool) -> Result<()> {
    if !folder.state().join("accounts.db").exists() {
        let root = folder.root().display();
        return Err(format!("no game has run in {root}, so there is nothing to back up").into());
    }
    if files::exists(file) && !force {
        return Err(format!("{} exists; name another file, or add --force", file.display()).into());
    }
    // So that the world and the files are of one release.
    let whole_release = crate::whole_release::hold(folder)?;
    let in_state = || -> Result<Stage> {
        let stage = Stage::take(folder)?;
        gather::gather(folder, &stage.root).map(|()| stage)
    };
    let count = match (!state::has_other_owner(folder)).then(in_state) {
        Some(Ok(stage)) => {
            drop(whole_release);
            archive::write(&stage.root, file, force)?
        }
        // A game's disk that is full or read-only is when a backup is wanted most.
        _ => {
            let beside = std::path::absolute(file)?.with_file_name("");
            let (mut private, prefix) = (tempfile::Builder::new(), unfinished_prefix(file));
            private.prefix(&prefix).permissions(Permissions::from_mode(0o700));
            let stage = private.tempdir_in(&beside).map_err(cannot("write in", &beside))?;
            gather::gather(folder, stage.path())?;
            drop(whole_release);
            archive::write(stage.path(), file, force)?
        }
    };
    let megabytes = file.metadata().map_err(cannot("read", file))?.len() as f64 / 1e6;
    say(format_args!("Wrote {}: {count} files, {megabytes:.1} MB.", file.display()));
    Ok(())
}

/// A private folder, laid out as a game's, for one backup or restore at a time.
struct Stage {
    root: PathBuf,
    _lock: File,
}

impl Stage {
    fn take(folder: &Folder) -> Result<Self> {
        state::prepare(folder)?;
        let (root, lock) = (folder.state().join("backup.tmp"), folder.state().join("backup.lock"));
        let locked = File::create(&lock).and_then(|file| file.lock().map(|()| file));
        let stage = Self { root, _lock: locked.map_err(cannot("lock", &lock))? };
        // One that was killed leaves its files.
        empty(&stage.root)?;
        Ok(stage)
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.root);
    }
}

fn empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(cannot("delete", folder))?;
    }
    Ok(fs::create_dir_all(folder).map_err(cannot("make", folder))?)
}

fn make_parent(path: &Path) -> Result<()> {
    let parent = path.parent().unwrap_or(path);
    Ok(fs::create_dir_all(parent).map_err(cannot("make", parent))?)
}
