//! Reading and writing the owner's files, with errors that name them.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use mudhost_config::durable;

use crate::Result;

/// Contents, by path from the game's folder.
pub type Files = BTreeMap<String, Vec<u8>>;

/// For `map_err`, as in `cannot("read", path)`.
pub fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> String + use<> {
    let what = format!("cannot {verb} {}", path.display());
    move |error| format!("{what}: {error}")
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(bytes.map_err(cannot("read", path))?)),
    }
}

/// Whether anything has that name, even a link that leads nowhere.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Makes the folders too. No running game, full disk or power cut finds half a file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(durable::write(path, bytes).map_err(cannot("write", path))?)
}

pub fn write_all(root: &Path, files: &Files) -> Result<()> {
    files.iter().try_for_each(|(path, bytes)| write(&root.join(path), bytes))
}

/// Deletes a file, and the folders below `root` that this leaves empty.
pub fn remove(root: &Path, file: &str) -> Result<()> {
    let path = root.join(file);
    if exists(&path) {
        durable::remove(&path).map_err(cannot("delete", &path))?;
    }
    // The first level is the game's own: `packs/`, `manifests/`.
    for folder in path.ancestors().skip(1).take(file.matches('/').count().saturating_sub(1)) {
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}
