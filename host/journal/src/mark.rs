//! `state/journal.mark`: the number of a row that is known to be on the disk.
//!
//! SQLite takes damage in its log for the log's end. The mark tells the two apart. It is written
//! only after that row is synced, so it may lag, but it is never ahead of a whole journal.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use mudhost_config::durable;

use super::database;

pub const FILE: &str = "journal.mark";
/// The most by which the mark on the disk lags.
const PERIOD: Duration = Duration::from_secs(1);

/// 0 if there is none, or a power cut has torn it. Read it before the journal, which may be growing.
pub fn read(state: &Path) -> Result<u64, String> {
    match fs::read(state.join(FILE)) {
        Ok(bytes) => {
            let row = bytes.first_chunk().copied().map(u64::from_le_bytes);
            Ok(row.filter(|&row| encode(row) == bytes).unwrap_or(0))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
        Err(error) => Err(format!("cannot read state/{FILE}: {error}")),
    }
}

/// The error for a journal that ends at `last_row`, before the mark.
pub fn lost_rows(last_row: u64, mark: u64) -> String {
    format!(
        "state/{journal} has lost rows: it ends at row {last_row}, and row {mark} had been saved. \
         It has been left as it is. Put back state/{journal}-wal if that was moved, or restore a \
         backup. To go on without those changes, delete state/{FILE}",
        journal = database::FILE
    )
}

fn encode(row: u64) -> Vec<u8> {
    let row = row.to_le_bytes();
    [&row[..], &crc32fast::hash(&row).to_le_bytes()].concat()
}

/// Its failures only make the mark lag, so they are logged and stop nothing.
pub struct Writer {
    path: PathBuf,
    file: Option<File>,
    sync_at: Option<Instant>,
    is_failing: bool,
}

impl Writer {
    pub fn new(state: &Path) -> Self {
        Self { path: state.join(FILE), file: None, sync_at: None, is_failing: false }
    }

    pub fn write(&mut self, row: u64) {
        let written = self.open().and_then(|file| file.write_all_at(&encode(row), 0));
        self.report(written);
        self.sync_at.get_or_insert_with(|| Instant::now() + PERIOD);
    }

    /// When [`Writer::sync`] is due; `None` if nothing has been written since the last.
    pub fn sync_at(&self) -> Option<Instant> {
        self.sync_at
    }

    pub fn sync(&mut self) {
        if let (Some(_), Some(file)) = (self.sync_at.take(), &self.file) {
            self.report(file.sync_data());
        }
    }

    fn open(&mut self) -> io::Result<&File> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                let file =
                    File::options().write(true).create(true).truncate(false).open(&self.path)?;
                durable::sync_name(&self.path)?;
                file
            }
        };
        Ok(self.file.insert(file))
    }

    fn report(&mut self, result: io::Result<()>) {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if let (Err(error), false) = (result, was_failing) {
            tracing::warn!("cannot write state/{FILE}, so lost rows could go unnoticed: {error}");
        }
    }
}
