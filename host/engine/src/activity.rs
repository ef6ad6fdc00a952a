//! What the world host is doing, kept in a mapped file. The gateway times hangs by it, and after
//! a death the next world host reads from it whom to blame.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use mudhost_wire::{InputId, activity::Phase};
use serde::{Deserialize, Serialize};

use crate::platform;

// In words. The first two are the pulse that the gateway reads.
const BEAT: usize = 0;
const PHASE: usize = 1;
const INPUT: usize = 2;
const SLOTS_START: usize = 4;
const SLOT_WORDS: usize = 48;
pub const JOB_SLOTS: usize = 8;
const WORDS: usize = SLOTS_START + SLOT_WORDS * (2 + JOB_SLOTS);

/// A piece of one build's code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub pack: String,
    pub build: String,
    /// A callback's key, or what the host was doing with the build.
    pub doing: String,
}

/// A suspect, encoded once so that noting it costs a few stores.
#[derive(Clone, Debug)]
pub struct Note(Box<[u64]>);

impl Suspect {
    pub fn note(&self) -> Note {
        let mut bytes = postcard::to_stdvec(self).unwrap_or_default();
        bytes.resize(bytes.len().next_multiple_of(8).min(SLOT_WORDS * 8), 0);
        Note(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// The innermost callback on the world's thread.
    Callback,
    /// The build that is being brought in.
    Attempt,
    Job(usize),
}

impl Slot {
    fn start(self) -> usize {
        let index = match self {
            Self::Callback => 0,
            Self::Attempt => 1,
            Self::Job(index) => 2 + index,
        };
        SLOTS_START + SLOT_WORDS * index
    }
}

/// What a world host was doing when it ended.
#[derive(Clone, Debug, Default)]
pub struct LastWords {
    pub input: Option<InputId>,
    pub callback: Option<Suspect>,
    pub attempt: Option<Suspect>,
    pub jobs: Vec<Suspect>,
}

#[derive(Clone, Copy)]
pub struct Activity(&'static [AtomicU64]);

impl Activity {
    /// Reads what the previous world host left, and starts afresh.
    pub fn take_over(path: &Path) -> io::Result<(Self, LastWords)> {
        let mut left = fs::read(path).unwrap_or_default();
        left.resize(WORDS * 8, 0);
        let suspect = |slot: Slot| {
            let suspect: Suspect = postcard::from_bytes(&left[slot.start() * 8..]).ok()?;
            (!suspect.pack.is_empty()).then_some(suspect)
        };
        let input = u64::from_ne_bytes(left.as_chunks().0[INPUT]);
        let last_words = LastWords {
            input: (input != 0).then_some(InputId(input)),
            callback: suspect(Slot::Callback),
            attempt: suspect(Slot::Attempt),
            jobs: (0..JOB_SLOTS).map(Slot::Job).filter_map(suspect).collect(),
        };
        // Written in place and in full: a store to a hole would crash once the disk is full.
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.write_all(&[0; WORDS * 8])?;
        let words = platform::map_words(&file)?;
        // The gateway takes a pulse that is the same as the dead host's for a stale one.
        words[BEAT].store(u64::from(std::process::id()) << 32, Relaxed);
        Ok((Self(words), last_words))
    }

    /// Starts a new piece of work, which restarts the gateway's hang timer.
    #[inline]
    pub fn enter(&self, phase: Phase) {
        let words = self.0;
        words[BEAT].store(words[BEAT].load(Relaxed).wrapping_add(1), Relaxed);
        words[PHASE].store(phase as u64, Relaxed);
    }

    pub fn set_input(&self, input: Option<InputId>) {
        self.0[INPUT].store(input.map_or(0, |input| input.0), Relaxed);
    }

    #[inline]
    pub fn set(&self, slot: Slot, note: Option<&Note>) {
        let note = note.map_or(&[0][..], |note| &note.0);
        self.0[slot.start()..].iter().zip(note).for_each(|(word, &n)| word.store(n, Relaxed));
    }
}
