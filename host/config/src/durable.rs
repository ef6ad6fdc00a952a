//! Changes to files that outlast a power cut once they have returned.
//!
//! A file's contents reach the disk when the file is synced, and its name when its folder is.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::Path,
    process,
};

/// Syncs a file's contents, or a folder's list of names.
pub fn sync(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    match file.sync_all() {
        // Some shared and network file systems have no way to sync a folder.
        Err(error) if error.kind() == ErrorKind::InvalidInput && path.is_dir() => Ok(()),
        synced => synced,
    }
}

/// Syncs the folder that holds `path`, and so whether that name exists.
pub fn sync_name(path: &Path) -> io::Result<()> {
    sync(folder_of(path))
}

/// Makes a folder, and those above it that are missing.
pub fn create_folders(path: &Path) -> io::Result<()> {
    let missing = path.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists());
    let missing: Vec<_> = missing.collect();
    fs::create_dir_all(path)?;
    missing.into_iter().try_for_each(sync_name)
}

/// Replaces a file in one step, so that a power cut leaves all of the old one or all of the new.
/// It keeps the old one's permissions, and makes the folders that it needs.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_file_name(format!(".{}.tmp", process::id()));
    let write = || {
        create_folders(folder_of(path))?;
        let mut file = File::create(&unfinished)?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        rename(&unfinished, path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&unfinished))
}

/// The contents of `from` must have been synced.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_name(to)?;
    if folder_of(from) == folder_of(to) { Ok(()) } else { sync_name(from) }
}

/// Deletes a file.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    sync_name(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
