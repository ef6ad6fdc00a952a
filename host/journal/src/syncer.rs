//! The thread that syncs the journal. Each sync covers all the rows written before it began, so
//! under load many rows share one, and the world's thread never waits for it.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{Builder, JoinHandle},
    time::{Duration, Instant},
};

use mudhost_config::durable;

use super::{Journal, log_file::LogFile, mark};

#[derive(Default)]
struct Progress {
    /// The newest row that is to be synced.
    wanted: u64,
    /// New files that the rows up to it name.
    files: Vec<PathBuf>,
    /// The newest row that is on the disk, and has been reported.
    synced: u64,
    is_closing: bool,
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Progress>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// Returns early at the `limit`, if there is one.
    fn wait_until(
        &self,
        limit: Option<Instant>,
        holds: impl Fn(&Progress) -> bool,
    ) -> MutexGuard<'_, Progress> {
        let time = limit.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()));
        let waited = self.changed.wait_timeout_while(self.lock(), time, |it| !holds(it));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// A row whose sync has been requested.
#[derive(Clone)]
pub struct SyncPoint {
    shared: Arc<Shared>,
    row: u64,
}

impl SyncPoint {
    pub fn wait(&self) {
        drop(self.shared.wait_until(None, |progress| progress.synced >= self.row));
    }
}

impl Journal {
    /// [`Journal::awaited_row`], for another thread to wait for.
    pub fn sync_point(&self) -> Option<SyncPoint> {
        Some(SyncPoint { shared: self.syncer.as_ref()?.shared.clone(), row: self.awaited_row()? })
    }
}

pub struct Syncer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Syncer {
    /// It rests for `pause` after each sync. `on_synced` is given the newest row that each covers.
    pub fn start(
        state: &Path,
        pause: Duration,
        on_synced: impl Fn(u64) + Send + 'static,
    ) -> io::Result<Self> {
        let (log, mark) = (LogFile::open(state)?, mark::Writer::new(state));
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let work = move || run(&theirs, &log, mark, pause, on_synced);
        Ok(Self { shared, thread: Some(Builder::new().name("syncer".into()).spawn(work)?) })
    }

    pub fn request(&self, row: u64, files: Vec<PathBuf>) {
        self.shared.change(|progress| {
            progress.wanted = row;
            progress.files.extend(files);
        });
    }

    pub fn synced_row(&self) -> u64 {
        self.shared.lock().synced
    }
}

impl Drop for Syncer {
    /// Finishes what has been requested.
    fn drop(&mut self) {
        self.shared.change(|progress| progress.is_closing = true);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(
    shared: &Shared,
    log: &LogFile,
    mut mark: mark::Writer,
    pause: Duration,
    on_synced: impl Fn(u64),
) {
    loop {
        let mut progress =
            shared.wait_until(mark.sync_at(), |it| it.wanted > it.synced || it.is_closing);
        let (files, is_closing) = (std::mem::take(&mut progress.files), progress.is_closing);
        let wanted = Some(progress.wanted).filter(|&row| row > progress.synced);
        drop(progress);
        if let Some(row) = wanted {
            sync_history(&files);
            log.sync_or_exit();
            mark.write(row);
            on_synced(row);
            shared.change(|progress| progress.synced = row);
        }
        if is_closing || mark.sync_at().is_some_and(|time| time <= Instant::now()) {
            mark.sync();
        }
        if is_closing {
            return;
        }
        if wanted.is_some() && !pause.is_zero() {
            drop(shared.wait_until(Some(Instant::now() + pause), |it| it.is_closing));
        }
    }
}

/// Only a replay needs these, so play goes on without them.
fn sync_history(files: &[PathBuf]) {
    let folders = files.iter().filter_map(|file| file.parent());
    let paths: BTreeSet<_> = files.iter().map(PathBuf::as_path).chain(folders).collect();
    // Each file before the folder that names it.
    for path in paths.into_iter().rev() {
        if let Some(error) = durable::sync(path).err().filter(|it| it.kind() != ErrorKind::NotFound)
        {
            tracing::warn!(
                "some play may not replay, as {} failed to sync: {error}",
                path.display()
            );
        }
    }
}
