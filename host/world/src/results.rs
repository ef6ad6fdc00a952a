//! The results of pure functions, each kept until something that it read is written.
//!
//! Writes pay nothing for this. They are found in the undo log, at the next lookup, commit or
//! rollback.

use foldhash::HashMap;

use crate::{Place, Reads, World, reads::written_by, undo::Undo};

/// About what the hash tables take for a result, and for each place that it read.
const RESULT_BYTES: usize = 96;
const PLACE_BYTES: usize = 64;

#[derive(Debug, Default)]
pub struct Results {
    kept: HashMap<Box<[u8]>, Kept>,
    watched: HashMap<Place, Watch>,
    /// Counts the writes to watched places.
    writes: u64,
    /// How much of the undo log has been looked at.
    seen: usize,
    bytes: usize,
}

#[derive(Debug)]
struct Kept {
    value: Box<[u8]>,
    reads: Box<[(Place, u64)]>,
    /// The count of writes at which it was last known to be right.
    checked_at: u64,
}

#[derive(Debug, Default)]
struct Watch {
    /// The rows that any result has read.
    mask: u64,
    written_at: u64,
}

/// A function that is running. It holds what had been read before, if that was being tracked.
#[must_use]
pub struct OpenResult(Option<Reads>);

impl Kept {
    fn bytes(&self, key: &[u8]) -> usize {
        RESULT_BYTES + key.len() + self.value.len() + size_of_val(&*self.reads)
    }
}

impl Results {
    /// Looks at the writes that are new in the log.
    pub(crate) fn catch_up(&mut self, log: &[Undo]) {
        self.note_writes(&log[self.seen..]);
        self.seen = log.len();
    }

    /// For just before the log is cut to this length by a rollback. Undoing a write is a write, unless
    /// no result has been made since.
    pub(crate) fn note_rollback(&mut self, log: &[Undo], length: usize) {
        if length < self.seen {
            let undone = &log[length..self.seen];
            self.note_writes(undone);
            // The id of a store that is undefined again goes to the next.
            if undone.iter().any(|undo| matches!(undo, Undo::Define)) {
                *self = Self::default();
            }
            self.seen = length;
        }
    }

    /// For just before the log is emptied by a commit.
    pub(crate) fn note_commit(&mut self, log: &[Undo]) {
        self.catch_up(log);
        self.seen = 0;
    }

    fn note_writes(&mut self, log: &[Undo]) {
        if self.watched.is_empty() {
            return;
        }
        for (place, mask) in log.iter().flat_map(written_by) {
            if let Some(watch) = self.watched.get_mut(&place).filter(|it| it.mask & mask != 0) {
                self.writes += 1;
                watch.written_at = self.writes;
            }
        }
    }
}

impl World {
    /// A result that is still right. Whoever is tracking reads is given those that it made.
    pub fn recall(&mut self, key: &[u8]) -> Option<&[u8]> {
        self.results.catch_up(&self.undo);
        let Results { kept, watched, writes, .. } = &mut self.results;
        let kept = kept.get_mut(key)?;
        let is_unwritten = |(place, _): &(Place, u64)| watched[place].written_at <= kept.checked_at;
        if kept.checked_at != *writes && !kept.reads.iter().all(is_unwritten) {
            return None;
        }
        kept.checked_at = *writes;
        self.tracker.add_all(kept.reads.iter().copied());
        Some(&kept.value)
    }

    /// Tracks what a function reads. It must write nothing before [`World::end_result`].
    pub fn begin_result(&mut self) -> OpenResult {
        let outer = self.tracker.is_on().then(|| self.take_reads());
        self.track_reads();
        OpenResult(outer)
    }

    /// Keeps a key's value, if it is given one and the function has read nothing but the world.
    pub fn end_result(&mut self, OpenResult(outer): OpenResult, result: Option<(&[u8], &[u8])>) {
        let reads = self.take_reads();
        if let Some(outer) = outer {
            self.tracker.resume(outer);
            self.tracker.add_all(reads.iter().map(|(&place, &mask)| (place, mask)));
        }
        let Some((key, value)) = result.filter(|_| !reads.contains_key(&Place::Outside)) else {
            return;
        };
        self.results.catch_up(&self.undo);
        let Results { kept, watched, writes, bytes, .. } = &mut self.results;
        let places = watched.len();
        reads.iter().for_each(|(&place, mask)| watched.entry(place).or_default().mask |= mask);
        let new =
            Kept { value: value.into(), reads: reads.into_iter().collect(), checked_at: *writes };
        *bytes += new.bytes(key) + (watched.len() - places) * PLACE_BYTES;
        *bytes -= kept.insert(key.into(), new).map_or(0, |old| old.bytes(key));
    }

    pub fn result_bytes(&self) -> usize {
        self.results.bytes
    }

    /// Forgets them all. They are returned, since they may be slow to free.
    pub fn take_results(&mut self) -> Results {
        std::mem::replace(
            &mut self.results,
            Results { seen: self.undo.len(), ..Results::default() },
        )
    }
}
