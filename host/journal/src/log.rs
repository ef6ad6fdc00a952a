//! Empties SQLite's log into the journal's file. Left to itself, SQLite does that in the middle of
//! a write, and the world's thread waits for the disk.

use std::{
    path::Path,
    thread::{Builder, JoinHandle},
    time::{Duration, Instant},
};

use super::database::Database;

const PAGE_BYTES: u64 = 4096;
/// 8 MB.
const FULL_PAGES: u32 = 2000;
/// So few that the world's thread can copy them.
const FEW_PAGES: u32 = 256;
const MOST_ROUNDS: usize = 16;
/// A reader, such as a backup, can keep the log from being emptied.
const RETRY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Log {
    copier: Option<JoinHandle<()>>,
    not_before: Option<Instant>,
    /// About how much it has grown since it was last measured.
    new_pages: u64,
}

impl Log {
    pub fn note_write(&mut self, bytes: u64) {
        self.new_pages += 2 + bytes / PAGE_BYTES;
    }

    pub fn is_being_emptied(&self) -> bool {
        self.copier.is_some()
    }

    pub fn maintain(&mut self, state: &Path, database: &Database) {
        if self.copier.take_if(|copier| copier.is_finished()).is_some() {
            // The log starts again only at a write that finds all of it copied, and under steady
            // play only the writer itself can catch up.
            if let Ok((FULL_PAGES.., 1..=FEW_PAGES)) = database.log_pages() {
                let _ = database.copy_log();
            }
            self.not_before = Some(Instant::now() + RETRY);
        }
        let is_due = self.new_pages >= FEW_PAGES.into()
            && self.copier.is_none()
            && self.not_before.is_none_or(|time| Instant::now() >= time);
        if !is_due {
            return;
        }
        self.new_pages = 0;
        if let Ok((FULL_PAGES.., 1..)) = database.log_pages() {
            let (state, thread) = (state.to_owned(), Builder::new().name("log copier".into()));
            self.copier = thread.spawn(move || _ = catch_up(&state)).ok();
        }
    }
}

fn catch_up(state: &Path) -> rusqlite::Result<()> {
    let database = Database::join(state)?;
    for _ in 0..MOST_ROUNDS {
        if let (FULL_PAGES.., 1..) = database.log_pages()? {
            database.copy_log()?;
        }
    }
    Ok(())
}

impl Drop for Log {
    /// Only the last connection to close removes the log.
    fn drop(&mut self) {
        let _ = self.copier.take().map(JoinHandle::join);
    }
}
