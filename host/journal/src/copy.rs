//! Copies of the saved world, for backups.

use std::{
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use mudhost_config::{Folder, durable};

use super::{
    Saved, checkpoint,
    database::{self, Database},
    history, log_file, mark,
};

/// Copies the world into the empty folder `to`, as it was at one row of the journal, and reads the
/// copy back. It may fail if a running game makes a checkpoint meanwhile; then try again.
pub fn copy_world(folder: &Folder, to: &Path) -> Result<(), String> {
    let (state, is_founded) = (&folder.state(), folder.founded().exists());
    // First, so that the journal reaches at least as far.
    for file in [mark::FILE, checkpoint::FILE] {
        match fs::copy(state.join(file), to.join(file)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(format!("cannot copy state/{file}: {error}"));
            }
            _ => {}
        }
    }
    match Database::inspect(state, false)? {
        Some(database) => database.copy_to(&to.join(database::FILE))?,
        None if is_founded => return Err(database::missing()),
        None => {}
    }
    // So that the copy has no row that the game could still lose. A disk that cannot sync is
    // no reason to go without a backup.
    let _ = sync_saved(state);
    // A file that goes meanwhile has expired. None ever changes, so a link is as good as a copy.
    for file in fs::read_dir(state.join(history::FOLDER)).into_iter().flatten().flatten() {
        let (folder, name) = (to.join(history::FOLDER), file.file_name());
        // The next start links it again.
        if to.join("builds").join(&name).exists() {
            continue;
        }
        let copy = || fs::copy(file.path(), folder.join(&name)).map(drop);
        let copied = fs::create_dir_all(&folder)
            .and_then(|()| fs::hard_link(file.path(), folder.join(&name)).or_else(|_| copy()));
        if let Some(error) = copied.err().filter(|error| error.kind() != ErrorKind::NotFound) {
            return Err(format!("cannot copy {}: {error}", file.path().display()));
        }
    }
    check_world(to)
}

/// Makes every row that a game has stored outlast a power cut, from any thread or process.
pub fn sync_saved(state: &Path) -> io::Result<()> {
    match durable::sync(&log_file::path(state)?) {
        // A game that has closed its journal has no log.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        synced => synced,
    }
}

/// Whether a game could start from the world in this folder. The error names the file.
pub fn check_world(state: &Path) -> Result<(), String> {
    Saved::read(state, true).map(drop)
}
