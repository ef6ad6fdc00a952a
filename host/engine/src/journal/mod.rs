//! The saved world: a checkpoint file, and a SQLite journal of every batch since.

mod checkpoint;
mod database;
mod row;

use std::{
    fs::File,
    path::{Path, PathBuf},
    thread::JoinHandle,
    time::{Duration, Instant},
};

use mudhost_config::Journal as Settings;
use mudhost_wire::Batch;

pub use checkpoint::Saved;
use database::Database;
pub use row::{Cause, Clock, Entry, Row};

/// The version of the journal, of the checkpoint and of the host's own records in the world.
const FORMAT: u32 = 1;

/// Applying a row costs about as much as applying this many more bytes.
const ROW_COST: u64 = 1024;
/// A tail of this cost takes about a quarter of a second to apply.
const TAIL_LIMIT: u64 = 32 << 20;
const CHECKPOINT_RETRY: Duration = Duration::from_secs(5);

pub struct Journal {
    state: PathBuf,
    database: Database,
    keep_bytes: u64,
    last_row: u64,
    stored_bytes: u64,
    checkpoint_row: u64,
    /// The cost of the rows that no checkpoint covers or is about to.
    tail_cost: u64,
    checkpointing: Option<JoinHandle<Result<u64, String>>>,
    retry_at: Option<Instant>,
    _lock: File,
}

impl Journal {
    /// Reads the world back. Nothing is written to a save that is damaged or too new. `thorough`
    /// also checks the rows that the checkpoint covers.
    pub fn open(
        state: &Path,
        settings: &Settings,
        thorough: bool,
    ) -> Result<(Self, Saved), String> {
        // The world host of a gateway that was just killed may take a moment to follow it.
        let lock = File::create(state.join("world.lock"))
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| format!("cannot lock {}: {error}", state.display()))?;
        let saved = Saved::read(state, thorough)?;
        let database = Database::open(state, settings.sync).map_err(database::unusable)?;
        let journal = Self {
            state: state.into(),
            stored_bytes: database.stored_bytes().map_err(database::unusable)?,
            database,
            keep_bytes: (settings.keep_megabytes * f64::from(1 << 20)) as u64,
            last_row: saved.row,
            checkpoint_row: saved.checkpoint_row,
            tail_cost: saved.tail_cost,
            checkpointing: None,
            retry_at: None,
            _lock: lock,
        };
        Ok((journal, saved))
    }

    pub fn last_row(&self) -> u64 {
        self.last_row
    }

    /// Stores a row and returns its number.
    pub fn append(&mut self, row: &Row) -> Result<u64, String> {
        let body = postcard::to_stdvec(row).map_err(|error| error.to_string())?;
        self.database.append(self.last_row + 1, &body).map_err(|error| error.to_string())?;
        self.last_row += 1;
        self.stored_bytes += body.len() as u64;
        self.tail_cost += body.len() as u64 + ROW_COST;
        Ok(self.last_row)
    }

    /// The output of the rows after `row`, for a gateway that missed it.
    pub fn batches_after(&self, row: u64) -> Result<Vec<Batch>, String> {
        let mut batches = Vec::new();
        // Only rows whose output has been sent are trimmed, but a checkpoint may cover others.
        let before_oldest = self.database.span()?.0.saturating_sub(1);
        self.database.read_after(row.max(before_oldest), |number, row, _| {
            batches.push(Batch { row: Some(number), outputs: row.outputs });
            Ok(())
        })?;
        Ok(batches)
    }

    /// Starts or collects a checkpoint, and deletes a few rows that are past keeping.
    pub fn maintain(&mut self) {
        if let Some(thread) = self.checkpointing.take_if(|thread| thread.is_finished()) {
            match thread.join().unwrap_or_else(|_| Err("its thread panicked".into())) {
                Ok(row) => self.checkpoint_row = row,
                Err(error) => {
                    tracing::warn!("a checkpoint failed, and will be tried again: {error}");
                    self.retry_at = Some(Instant::now() + CHECKPOINT_RETRY);
                }
            }
        }
        let due = match self.retry_at {
            Some(time) => Instant::now() >= time,
            None => self.tail_cost > (self.keep_bytes / 2).clamp(256 << 10, TAIL_LIMIT),
        };
        if due && self.checkpointing.is_none() {
            (self.tail_cost, self.retry_at) = (0, None);
            let state = self.state.clone();
            let thread = std::thread::Builder::new().name("checkpoint".into());
            self.checkpointing = thread.spawn(move || checkpoint::write(&state)).ok();
        }
        if self.stored_bytes > self.keep_bytes {
            // The checkpoint's own row stays: the gateway may yet need the newest row's output.
            let freed = self.database.trim_before(self.checkpoint_row).unwrap_or(0);
            self.stored_bytes = self.stored_bytes.saturating_sub(freed);
        }
    }
}
