//! Keeps the journal to its size and age: checkpoints, expiry, and deleting what has expired.

use std::{
    thread::JoinHandle,
    time::{Duration, Instant},
};

use mudhost_platform as platform;

use super::{
    Journal, LEAST_KEPT, MINUTE, checkpoint,
    database::PART_BYTES,
    expiry::{Expired, Expiry},
    history,
};

/// A tail of this cost takes about a quarter of a second to apply.
const TAIL_LIMIT: u64 = 32 << 20;
/// One of this cost is not worth a checkpoint before a restart.
const SHORT_TAIL: u64 = 1 << 20;
/// Play adds to the tail while a checkpoint is written, so it may never get short.
const SHORTENING_ROUNDS: u8 = 3;
/// Deleting takes larger steps once the journal is this far past its size.
const BEHIND_BYTES: u64 = 256 << 20;
const CHECKPOINT_RETRY: Duration = Duration::from_secs(5);
const DELETION_RETRY: Duration = Duration::from_secs(1);

pub(crate) enum Maintenance {
    Checkpoint(u64),
    Expired(Expired),
    RetiredBuilds(history::Tally),
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<JoinHandle<T>> {
    let behind_play = || {
        platform::lower_priority(10);
        work()
    };
    std::thread::Builder::new().name("upkeep".into()).spawn(behind_play).ok()
}

impl Journal {
    /// Starts or collects a checkpoint, and deletes a little of what is past keeping. True if there
    /// is more to delete.
    pub fn maintain(&mut self, unix: u64) -> bool {
        self.log.maintain(&self.state, &self.database);
        if let Some(thread) = self.maintenance.take_if(|thread| thread.is_finished()) {
            self.collect(thread.join().unwrap_or_else(|_| Err("its thread panicked".into())));
        } else if self.can_delete() {
            let failure = self.delete_some().err();
            if let (Some(error), None) = (&failure, self.delete_at) {
                tracing::warn!("expired play cannot be deleted, and will be tried again: {error}");
            }
            self.delete_at = failure.map(|_| Instant::now() + DELETION_RETRY);
        }
        self.start_maintenance(unix);
        self.can_delete()
    }

    /// Has [`Journal::maintain`] write checkpoints until the next start has few rows to apply.
    pub fn shorten_tail(&mut self) {
        self.shortening = Some(SHORTENING_ROUNDS);
    }

    /// A checkpoint that has failed is not waited for.
    pub fn is_shortening_tail(&self) -> bool {
        self.shortening.is_some() && self.retry_at.is_none()
    }

    fn can_delete(&self) -> bool {
        // Until its output has been sent, a row is the only record that its lines were answered.
        let is_sent = |limit: u64| {
            self.syncer.as_ref().is_none_or(|it| it.synced_row() >= limit.min(self.last_change))
        };
        // Deleting writes to the log, faster than a slow disk lets that be emptied.
        self.trim_before.map_or(self.history.has_unwanted(), is_sent)
            && !self.log.is_being_emptied()
            && self.delete_at.is_none_or(|time| Instant::now() >= time)
    }

    fn delete_some(&mut self) -> Result<(), String> {
        let Some(limit) = self.trim_before else { return self.history.delete_one() };
        let behind = self.stored_bytes.saturating_sub(self.keep_bytes.saturating_add(BEHIND_BYTES));
        let step = PART_BYTES as u64 + behind / 8;
        let freed = self.database.trim_before(limit, step).map_err(|error| error.to_string())?;
        self.stored_bytes = self.stored_bytes.saturating_sub(freed);
        self.trim_before = (freed > 0).then_some(limit);
        self.log.note_write(freed);
        Ok(())
    }

    fn start_maintenance(&mut self, unix: u64) {
        if self.maintenance.is_some() || self.retry_at.is_some_and(|time| Instant::now() < time) {
            return;
        }
        let rounds = self.shortening.filter(|_| self.tail_cost > SHORT_TAIL);
        self.shortening = rounds.and_then(|rounds| rounds.checked_sub(1));
        if self.retry_at.take().is_some()
            || self.shortening.is_some()
            || self.tail_cost > (self.keep_bytes / 2).clamp(LEAST_KEPT, TAIL_LIMIT)
        {
            self.tail_cost = 0;
            let state = self.state.clone();
            let work = move || checkpoint::write(&state).map(Maintenance::Checkpoint);
            self.maintenance = in_background(work);
        } else if let Some(expiry) = self.due_expiry(unix) {
            let (state, records) = (self.state.clone(), self.keep_time > 0);
            let checkpoint_row = self.checkpoint_row;
            let work =
                move || expiry.run(&state, checkpoint_row, records).map(Maintenance::Expired);
            self.maintenance = in_background(work);
        } else if self.history.take_wish_for_tally() {
            let state = self.state.clone();
            let work = move || Ok(Maintenance::RetiredBuilds(history::retired_builds(&state)));
            self.maintenance = in_background(work);
        }
    }

    fn collect(&mut self, maintenance: Result<Maintenance, String>) {
        match maintenance {
            Ok(Maintenance::Checkpoint(row)) => self.checkpoint_row = row,
            Ok(Maintenance::RetiredBuilds(tally)) => self.history.learn(tally),
            Ok(Maintenance::Expired(Expired {
                base_row,
                checkpoint_row,
                last_row,
                oldest,
                unwanted,
            })) => {
                self.history.condemn(unwanted, last_row);
                (self.base_row, self.checkpoint_row) = (base_row, checkpoint_row);
                self.oldest = oldest.or(self.oldest.filter(|_| self.last_row > last_row));
                // The base's own row stays: the gateway may yet need the newest row's output.
                self.trim_before = Some(base_row);
            }
            Err(error) => {
                tracing::warn!("a checkpoint failed, and will be tried again: {error}");
                self.retry_at = Some(Instant::now() + CHECKPOINT_RETRY);
            }
        }
    }

    /// Each costs a checkpoint, so it waits until a good part is due.
    fn due_expiry(&mut self, unix: u64) -> Option<Expiry> {
        let is_deleting = self.trim_before.is_some() || self.history.has_unwanted();
        if is_deleting || self.last_row <= self.base_row {
            return None;
        }
        let bytes = if std::mem::take(&mut self.history.has_too_many_builds) {
            self.stored_bytes / 2
        } else if self.stored_bytes > self.keep_bytes.max(LEAST_KEPT) {
            self.stored_bytes - self.keep_bytes / 4 * 3
        } else {
            0
        };
        let (before, slack) = match self.keep_time {
            0 => (u64::MAX, MINUTE),
            time => (unix.saturating_sub(time), time / 8),
        };
        let is_old = self.oldest.is_some_and(|oldest| oldest + self.keep_time + slack < unix);
        (bytes > 0 || is_old).then_some(Expiry { bytes, before })
    }
}
