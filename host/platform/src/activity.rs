//! What the world host is doing, kept in a mapped file. The gateway times hangs by it, and after
//! a death the next world host reads from it whom to blame.

use std::{
    cell::Cell,
    fs::{self, File},
    io::{self, Write},
    ops::Range,
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use mudhost_model::{CrashContext, NOTE_WORDS, Note, OWN_THREAD, REGISTERING, Suspect};
use mudhost_wire::{InputId, activity::Phase};

use crate::linux;

// In words. The first two are the pulse that the gateway reads.
const BEAT: usize = 0;
const PHASE: usize = 1;
const INPUT: usize = 2;
/// Not zero once a thread other than the world's is ending the process.
const STRAY: usize = 3;
const SLOTS_START: usize = 4;
const SLOT_WORDS: usize = NOTE_WORDS;
pub const JOB_SLOTS: usize = 64;
const WORDS: usize = SLOTS_START + SLOT_WORDS * (4 + JOB_SLOTS);

// For `note_last_thread`, which can be given no arguments. A world host has one activity.
static FIRST: OnceLock<Activity> = OnceLock::new();
/// A list that only grows, and has no lock: a thread may crash while another build is being added.
static FIRST_BUILD: OnceLock<Box<Build>> = OnceLock::new();
thread_local!(static OWN_SLOT: Cell<Option<Slot>> = const { Cell::new(None) });

/// A build that has been opened, and so may have threads of its own.
struct Build {
    hash: String,
    code: OnceLock<Vec<Range<usize>>>,
    note: Note,
    next: OnceLock<Box<Build>>,
}

fn builds() -> impl Iterator<Item = &'static Build> {
    std::iter::successors(FIRST_BUILD.get(), |build| build.next.get()).map(|build| &**build)
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// The innermost callback on the world's thread.
    Callback,
    /// The build that is being brought in.
    Attempt,
    Job(usize),
    /// The owner of the thread that ended the process, if that was not the world's.
    Stray,
    /// The build that is being opened on another thread than the world's.
    Opening,
}

impl Slot {
    fn start(self) -> usize {
        let index = match self {
            Self::Callback => 0,
            Self::Attempt => 1,
            Self::Job(index) => 2 + index,
            Self::Stray => 2 + JOB_SLOTS,
            Self::Opening => 3 + JOB_SLOTS,
        };
        SLOTS_START + SLOT_WORDS * index
    }
}

#[derive(Clone, Copy)]
pub struct Activity(&'static [AtomicU64]);

impl Activity {
    /// Reads what the previous world host left, and starts afresh.
    pub fn take_over(path: &Path) -> io::Result<(Self, CrashContext)> {
        let mut left = fs::read(path).unwrap_or_default();
        left.resize(WORDS * 8, 0);
        let suspect = |slot: Slot| {
            let suspect: Suspect = postcard::from_bytes(&left[slot.start() * 8..]).ok()?;
            (!suspect.pack.is_empty()).then_some(suspect)
        };
        let input = u64::from_ne_bytes(left.as_chunks().0[INPUT]);
        let crash_context = match left.as_chunks().0[STRAY] {
            [0, 0, 0, 0, 0, 0, 0, 0] => CrashContext {
                input: (input != 0).then_some(InputId(input)),
                callback: suspect(Slot::Callback),
                attempt: suspect(Slot::Attempt),
                strays: (0..JOB_SLOTS).map(Slot::Job).filter_map(suspect).collect(),
            },
            _ => match suspect(Slot::Stray) {
                Some(stray) if stray.doing == REGISTERING => {
                    CrashContext { attempt: Some(stray), ..Default::default() }
                }
                stray => CrashContext { strays: Vec::from_iter(stray), ..Default::default() },
            },
        };
        // Written in place and in full: a store to a hole would crash once the disk is full.
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.write_all(&[0; WORDS * 8])?;
        let words = linux::map_words(&file)?;
        // The gateway takes a pulse that is the same as the dead host's for a stale one.
        words[BEAT].store(u64::from(std::process::id()) << 32, Relaxed);
        FIRST.get_or_init(|| Self(words));
        Ok((Self(words), crash_context))
    }

    /// Names the pack of a build that is about to be opened, in case it starts a thread.
    pub fn introduce(&self, pack: &str, build: &str) {
        let suspect =
            Suspect { pack: pack.into(), build: build.into(), doing: OWN_THREAD.into(), job: None };
        let (code, next) = Default::default();
        let mut new = Box::new(Build { hash: build.into(), code, note: suspect.note(), next });
        while let Err(later) = builds().last().map_or(&FIRST_BUILD, |last| &last.next).set(new) {
            new = later;
        }
    }

    /// Starts a new piece of work, which restarts the gateway's hang timer.
    #[inline]
    pub fn enter(&self, phase: Phase) {
        let words = self.0;
        words[BEAT].store(words[BEAT].load(Relaxed).wrapping_add(1), Relaxed);
        words[PHASE].store(phase as u64, Relaxed);
    }

    /// For another thread: the pulse and the callback, while pack code is running.
    pub fn pack_at_work(&self) -> Option<(u64, Suspect)> {
        let words = self.0;
        let suspect = |slot: Slot| {
            let note = words[slot.start()..][..SLOT_WORDS].iter().map(|word| word.load(Relaxed));
            let bytes: Vec<_> = note.flat_map(u64::to_ne_bytes).collect();
            postcard::from_bytes(&bytes).ok().filter(|it: &Suspect| !it.pack.is_empty())
        };
        let suspect = suspect(Slot::Callback).or_else(|| suspect(Slot::Attempt));
        let suspect = suspect.filter(|_| words[PHASE].load(Relaxed) == Phase::Pack as u64)?;
        Some((words[BEAT].load(Relaxed), suspect))
    }

    pub fn set_input(&self, input: Option<InputId>) {
        self.0[INPUT].store(input.map_or(0, |input| input.0), Relaxed);
    }

    #[inline]
    pub fn set(&self, slot: Slot, note: Option<&Note>) {
        if let Slot::Job(_) | Slot::Opening = slot {
            OWN_SLOT.set(Some(slot));
        }
        let note = note.map_or(&[0][..], |note| &note.0);
        self.0[slot.start()..].iter().zip(note).for_each(|(word, &n)| word.store(n, Relaxed));
    }
}

/// Notes where an introduced build has been loaded, before its registration can start a thread.
pub fn locate(hash: &str, library: &Path) {
    if let Some(build) = builds().filter(|build| build.hash == hash).last() {
        build.code.get_or_init(|| linux::read_only_segments(library));
    }
}

/// For the thread that is ending the process. Without this, a crash on another thread would be
/// laid on whichever callback the world's thread happened to be in.
pub fn note_last_thread() {
    let Some(activity) = FIRST.get().filter(|_| !linux::is_main_thread()) else { return };
    let words = activity.0;
    words[STRAY].store(1, Relaxed);
    if let Some(slot) = OWN_SLOT.get() {
        let (from, to) = (slot.start(), Slot::Stray.start());
        (0..SLOT_WORDS)
            .for_each(|it| words[to + it].store(words[from + it].load(Relaxed), Relaxed));
    } else {
        let owner = linux::thread_entry().and_then(owner_of);
        activity.set(Slot::Stray, owner.map(|build| &build.note));
    }
}

fn owner_of(address: usize) -> Option<&'static Build> {
    builds().find(|build| build.code.get().into_iter().flatten().any(|it| it.contains(&address)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_found_while_other_threads_add_more() {
        let activity = Activity(&[]);
        std::thread::scope(|scope| {
            for thread in 0..4 {
                scope.spawn(move || {
                    for address in thread * 100..(thread + 1) * 100 {
                        let hash = address.to_string();
                        activity.introduce("pack", &hash);
                        let code = std::iter::once(address..address + 1).collect();
                        builds().find(|it| it.hash == hash).unwrap().code.set(code).unwrap();
                        assert_eq!(owner_of(address).map(|it| &it.hash), Some(&hash));
                    }
                });
            }
        });
        assert_eq!(builds().count(), 400);
    }
}
