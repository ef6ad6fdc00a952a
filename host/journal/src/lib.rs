//! The saved world: a checkpoint file, and a SQLite journal of every batch since. Older rows stay
//! for a time, with a checkpoint and files of their own, as the history that can be replayed.

pub mod backup;
mod checkpoint;
mod copy;
mod database;
mod expiry;
pub mod history;
mod log;
mod log_file;
mod maintenance;
mod mark;
mod past;
mod place;
mod redacted;
mod row;
mod syncer;

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    thread::JoinHandle,
    time::{Duration, Instant},
};

use database::Database;
use log::Log;
use log_file::LogFile;
use maintenance::Maintenance;
use mudhost_config::{Journal as Settings, Sync, durable};
use mudhost_model::Clock;
use mudhost_wire::Batch;
use place::PathCheck;
use syncer::Syncer;

pub use checkpoint::Saved;
pub use copy::{check_world, copy_world, sync_saved};
pub use history::History;
pub use log_file::SYNC_FAILED;
pub use past::{Past, apply};
pub use redacted::RedactedConfig;
pub use row::{Cause, Entry, Flags, Row, Turn};

/// The version of the journal, of the checkpoint and of the host's own records in the world.
const FORMAT: u32 = 3;

/// Applying a row costs about as much as applying this many more bytes.
const ROW_COST: u64 = 1024;
/// Between syncs, where no output waits for them.
const SYNC_PAUSE: Duration = Duration::from_secs(1);
/// However little is to be kept, a checkpoint is not worth making for fewer bytes.
const LEAST_KEPT: u64 = 256 << 10;
const MINUTE: u64 = 60_000_000;

pub struct Journal {
    state: PathBuf,
    /// These two come before the database, so as to end before it.
    syncer: Option<Syncer>,
    log: Log,
    database: Database,
    /// Of the database and of its log.
    places: [PathCheck; 2],
    sync: Sync,
    keep_bytes: u64,
    last_row: u64,
    /// The newest row that may have changed the world. Later ones only record inputs.
    last_change: u64,
    stored_bytes: u64,
    checkpoint_row: u64,
    /// The cost of the rows that no checkpoint covers or is about to.
    tail_cost: u64,
    /// While the tail is being shortened, how many more checkpoints that may take.
    shortening: Option<u8>,
    /// In microseconds.
    keep_time: u64,
    history: History,
    /// Rows before this are being deleted.
    trim_before: Option<u64>,
    /// When a deletion that failed is tried again.
    delete_at: Option<Instant>,
    /// The row at which the history was last made to begin, and the Unix time of the next.
    base_row: u64,
    oldest: Option<u64>,
    appended_bytes: u64,
    maintenance: Option<JoinHandle<Result<Maintenance, String>>>,
    retry_at: Option<Instant>,
    _lock: File,
}

impl Journal {
    /// Reads the world back. A save that is damaged or too new is left as it is. `thorough`
    /// also checks the rows that the checkpoint covers. `least_row` is known to have been stored.
    pub fn open(
        state: &Path,
        settings: &Settings,
        thorough: bool,
        least_row: u64,
    ) -> Result<(Self, Saved), String> {
        // The world host of a gateway that was just killed may take a moment to follow it.
        let lock = File::create(state.join("world.lock"))
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| format!("cannot lock {}: {error}", state.display()))?;
        Database::recover(state).map_err(database::unusable)?;
        let rewritten = log_file::rewrite(state);
        let saved = Saved::read(state, thorough)?;
        if saved.row < least_row {
            return Err(match saved.row {
                0 => database::missing(),
                row => database::damaged(
                    database::FILE,
                    format!("it ends at row {row}, and players have seen row {least_row}"),
                ),
            });
        }
        let cannot_write = |error| format!("cannot write state/{}: {error}", database::FILE);
        // Otherwise every row was synced before, and a full disk is no reason not to start.
        if saved.row > least_row {
            rewritten.map_err(cannot_write)?;
        }
        let database = Database::open(state).map_err(database::unusable)?;
        let log = log_file::path(state).map_err(cannot_write)?;
        let places = [PathCheck::of(state.join(database::FILE))?, PathCheck::of(log)?];
        // The first row may be a checkpoint's own, which stays however old it is.
        let (base_row, mut oldest) = (database.span()?.0, None);
        let _ = database.read_bodies_after(base_row, |_, body| {
            oldest = postcard::from_bytes::<Clock>(body).ok().map(|clock| clock.unix);
            Ok(false)
        });
        let is_mid_trim = database.has_parts_before(base_row).map_err(database::unusable)?;
        let journal = Self {
            state: state.into(),
            stored_bytes: database.stored_bytes().map_err(database::unusable)?,
            trim_before: is_mid_trim.then_some(base_row),
            syncer: None,
            log: Log::default(),
            database,
            places,
            sync: settings.sync,
            keep_bytes: (settings.keep_megabytes * f64::from(1 << 20)) as u64,
            last_row: saved.row,
            last_change: saved.row,
            checkpoint_row: saved.checkpoint_row,
            tail_cost: saved.tail_cost,
            shortening: None,
            keep_time: (settings.keep_hours * 3.6e9) as u64,
            history: History::new(state, saved.row + 1),
            delete_at: None,
            base_row,
            oldest,
            appended_bytes: 0,
            maintenance: None,
            retry_at: None,
            _lock: lock,
        };
        Ok((journal, saved))
    }

    pub fn last_row(&self) -> u64 {
        self.last_row
    }

    /// Makes every row so far outlast a power cut, and waits for that.
    pub fn sync(&self) -> io::Result<()> {
        LogFile::open(&self.state)?.sync_or_exit();
        durable::sync_name(&log_file::path(&self.state)?)
    }

    /// From now on a thread syncs the rows, and gives `on_synced` the newest that is on the disk.
    pub fn start_syncing(&mut self, on_synced: impl Fn(u64) + Send + 'static) -> io::Result<()> {
        // The log is made anew at most starts.
        durable::sync_name(&log_file::path(&self.state)?)?;
        let pause = if self.sync == Sync::Full { Duration::ZERO } else { SYNC_PAUSE };
        let syncer = self.syncer.insert(Syncer::start(&self.state, pause, on_synced)?);
        syncer.request(self.last_row, self.history.take_unsynced());
        Ok(())
    }

    /// The row that must be synced before anybody hears of the world as it is now, if any must.
    pub fn awaited_row(&self) -> Option<u64> {
        (self.syncer.is_some() && self.sync == Sync::Full).then_some(self.last_change)
    }

    /// `None` if play is not recorded.
    pub fn history(&mut self) -> Option<&mut History> {
        (self.keep_time > 0).then_some(&mut self.history)
    }

    /// Grows as rows are added, by one for each eighth of what the journal keeps at most, and for
    /// each minute. Some history is lost with an expired anchor, so each such stretch has its own.
    pub fn stretch(&self, unix: u64) -> u64 {
        self.appended_bytes / (self.keep_bytes.max(LEAST_KEPT) / 8)
            + unix / (self.keep_time / 8).clamp(1, MINUTE)
    }

    /// Stores a row and returns its number.
    pub fn append(&mut self, row: &Row) -> Result<u64, String> {
        let body = postcard::to_stdvec(row).map_err(|error| error.to_string())?;
        self.places.iter().try_for_each(PathCheck::check)?;
        let appended = self.database.append(self.last_row + 1, &body);
        appended.map_err(|error| format!("{error}; is the disk full?"))?;
        self.last_row += 1;
        if !row.changes.is_empty() {
            self.last_change = self.last_row;
        }
        if let Some(syncer) = &self.syncer {
            let files = self.history.take_unsynced();
            // A game in which nothing changes leaves the disk alone.
            if self.last_change == self.last_row || !files.is_empty() {
                syncer.request(self.last_row, files);
            }
        }
        self.log.note_write(body.len() as u64);
        self.history.row = self.last_row + 1;
        self.oldest.get_or_insert(row.clock.unix);
        self.appended_bytes += body.len() as u64;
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

    /// Visits rows from the newest, until `visit` returns false or about `bytes` have been read.
    pub fn read_backwards(&self, bytes: u64, visit: impl FnMut(Row) -> bool) -> Result<(), String> {
        self.database.read_backwards(bytes, visit).map_err(database::unusable)
    }
}
