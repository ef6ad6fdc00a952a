//! SQLite's log as a file, for syncing it without going through SQLite.
//!
//! Rows that have left the log were synced by SQLite, so syncing the log saves every row. The
//! database's own file must not be opened here: closing it would drop SQLite's locks.

use std::{
    fs::File,
    io::{self, ErrorKind},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    process,
};

use super::database;

/// The exit status of a world host whose journal failed to sync. It is `EX_IOERR`.
pub const SYNC_FAILED: i32 = 74;

pub fn path(state: &Path) -> io::Result<PathBuf> {
    Ok(database::beside(state.join(database::FILE).canonicalize()?, "-wal"))
}

pub struct LogFile(File);

impl LogFile {
    pub fn open(state: &Path) -> io::Result<Self> {
        File::open(path(state)?).map(Self)
    }

    /// Makes every row so far outlast a power cut, or ends the process. After a failure the kernel
    /// counts the pages as written, so a second try would report success and save nothing.
    pub fn sync_or_exit(&self) {
        if let Err(error) = self.0.sync_data() {
            tracing::error!("cannot sync state/{}: {error}; check the disk", database::FILE);
            process::exit(SYNC_FAILED);
        }
    }
}

/// Writes a log that the last world host left over itself, and syncs it. If that host's last sync
/// failed, the newest rows are only in memory, and nothing else would bring them to the disk.
pub fn rewrite(state: &Path) -> io::Result<()> {
    let file = match path(state).and_then(|it| File::options().read(true).write(true).open(it)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    let (mut chunk, mut offset) = (vec![0; 1 << 18], 0);
    while let length @ 1.. = file.read_at(&mut chunk, offset)? {
        file.write_all_at(&chunk[..length], offset)?;
        offset += length as u64;
    }
    if offset == 0 { Ok(()) } else { file.sync_data() }
}
