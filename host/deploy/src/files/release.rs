//! Offers a staged release to the world, and writes it to the folder if the world takes it.

use std::fs::File;

use mudhost_config::{Config, Folder, state};

use super::{FolderScan, Scanner};
use crate::releases::Releases;

/// Hands the world a release's scan, or why there is none, and waits to hear whether it has taken
/// it. `None` if the world host is ending.
pub type Offer = Box<dyn FnOnce(Result<FolderScan, String>) -> Option<bool> + Send>;

/// Scans the staged release, and keeps its builds. Until the lock is dropped, nothing else that
/// mudhost runs reads or writes the folder's files.
pub fn read_release(
    folder: &Folder,
    config: &Config,
    id: &str,
) -> Result<(FolderScan, File), String> {
    let (releases, limit) = (Releases::of(folder), mudhost_native::probe_limit(config));
    let scan = Scanner::new(releases.staged(), folder.builds(), Some(limit))
        .syncing()
        .scan(&config.game.language);
    let lock = state::lock_files(folder)?;
    // Only now, since a later deploy may have been staging its own files during the scan.
    releases.offered(id).map(|_| (scan, lock))
}

/// Writes the rest of the release that the world has, if the folder lacks any of it.
pub fn complete_release(folder: &Folder, id: &str) -> Result<(), String> {
    let releases = Releases::of(folder);
    if releases.pending()?.is_none_or(|pending| pending.id != id) {
        return Ok(());
    }
    let _lock = state::lock_files(folder)?;
    releases.complete(Some(id))
}
