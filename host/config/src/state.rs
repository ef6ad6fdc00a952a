//! The `state/` directory: private to its owner, and to one server at a time.

use std::{
    fs::{self, DirBuilder, File, Permissions, TryLockError},
    io::ErrorKind,
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
};

use crate::{Folder, durable};

pub fn prepare(folder: &Folder) -> Result<(), String> {
    let state = folder.state();
    let made = match DirBuilder::new().mode(0o700).create(&state) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && state.is_dir() => {
            fs::set_permissions(&state, Permissions::from_mode(0o700))
        }
        made => made.and_then(|()| durable::sync_name(&state)),
    };
    made.map_err(|error| {
        format!("cannot use {}: {error}; it must be a directory that you own", state.display())
    })
}

/// Fails while the folder may hold a part of one game and a part of another.
pub fn check_no_partial_restore(folder: &Folder) -> Result<(), String> {
    if !folder.restoring().exists() {
        return Ok(());
    }
    Err("a restore was cut short here; run `mudhost restore FILE --force` again. The files that \
         it had moved aside are in state/replaced-TIME/"
        .into())
}

/// Root can write there, and would leave files that the owner cannot.
pub fn has_other_owner(folder: &Folder) -> bool {
    fs::metadata(folder.state()).is_ok_and(|it| it.uid() != rustix::process::geteuid().as_raw())
}

/// The lock lasts until the file is closed, however the process ends.
pub fn lock(folder: &Folder) -> Result<File, String> {
    prepare(folder)?;
    let failed = |error| format!("cannot lock state/lock: {error}");
    let file = File::create(folder.state().join("lock")).map_err(failed)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(failed(error)),
        Err(TryLockError::WouldBlock) => Err(format!(
            "a game is already running in {}; stop it first, or use another folder",
            folder.root().display()
        )),
    }
}

/// Held from before a release is swapped in until the folder has all of its files. It waits for
/// those who hold [`share_files`].
pub fn lock_files(folder: &Folder) -> Result<File, String> {
    let locked = File::open(folder.state()).and_then(|state| state.lock().map(|()| state));
    locked.map_err(|error| format!("cannot lock {}: {error}", folder.state().display()))
}

/// Waits for a release that is going live, and keeps the next one waiting. `None` if no game has
/// run here.
pub fn share_files(folder: &Folder) -> Option<File> {
    File::open(folder.state()).ok().filter(|state| state.lock_shared().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_is_private_and_takes_one_server() {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder::new(dir.path());
        DirBuilder::new().mode(0o755).create(folder.state()).unwrap();
        let first = lock(&folder).unwrap();
        assert_eq!(fs::metadata(folder.state()).unwrap().permissions().mode() & 0o777, 0o700);
        assert!(lock(&folder).unwrap_err().contains("already running"));
        drop(first);
        assert!(lock(&folder).is_ok());
    }
}
