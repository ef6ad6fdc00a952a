//! What a piece of work read, and what a transaction wrote, in terms that can be compared.

use std::{
    cell::{Cell, RefCell},
    hash::BuildHasher,
};

use foldhash::{HashMap, quality::FixedState};

use crate::{Entity, StoreId, World, page::PAGE, undo::Undo};

/// A part of the world. Each goes with a mask, which for a page says which of its rows are meant,
/// and otherwise is all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Page(StoreId, u32),
    LinksFrom(StoreId, Entity),
    LinksTo(StoreId, Entity),
    /// By the hash of its key.
    Record(StoreId, u64),
    /// Anything in a store.
    Store(StoreId),
    /// Which stores there are.
    Names,
    /// Everything reads this, and emptying a store writes it.
    Layouts,
    /// What changes without a write, such as the time.
    Outside,
}

pub type Reads = HashMap<Place, u64>;

const ALL: u64 = u64::MAX;
const USUAL_READS: usize = 28;

impl Place {
    pub(crate) fn record(table: StoreId, key: &[u8]) -> Self {
        Self::Record(table, FixedState::default().hash_one(key))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tracker {
    is_on: Cell<bool>,
    reads: RefCell<Reads>,
}

impl Tracker {
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    pub fn resume(&mut self, reads: Reads) {
        (self.is_on, self.reads) = (true.into(), reads.into());
    }

    pub fn add_all(&mut self, more: impl Iterator<Item = (Place, u64)>) {
        if self.is_on() {
            let reads = self.reads.get_mut();
            more.for_each(|(place, mask)| *reads.entry(place).or_default() |= mask);
        }
    }
}

/// The places that one entry of the undo log has written. A page counts as written whole.
pub(crate) fn written_by(undo: &Undo) -> impl Iterator<Item = (Place, u64)> {
    let whole = |place| Some((place, ALL));
    let store = |id| whole(Place::Store(id));
    let places = match *undo {
        Undo::Row(id, index, _) => {
            [Some((Place::Page(id, index / PAGE), 1 << (index % PAGE))), store(id), None]
        }
        Undo::Page(id, number, _) => [whole(Place::Page(id, number)), store(id), None],
        Undo::Link(id, source, target, _) => {
            [whole(Place::LinksFrom(id, source)), whole(Place::LinksTo(id, target)), store(id)]
        }
        Undo::Record(id, ref key, _) => [whole(Place::record(id, key)), store(id), None],
        Undo::Store(..) => [whole(Place::Layouts), None, None],
        Undo::Define => [whole(Place::Names), None, None],
    };
    places.into_iter().flatten()
}

impl World {
    /// Notes every read from here until [`World::take_reads`].
    pub fn track_reads(&mut self) {
        self.tracker.resume(Reads::with_capacity_and_hasher(USUAL_READS, Default::default()));
        self.note(|| Place::Layouts);
    }

    pub fn take_reads(&mut self) -> Reads {
        self.tracker.is_on.set(false);
        self.tracker.reads.take()
    }

    #[inline]
    pub fn note(&self, place: impl FnOnce() -> Place) {
        if self.tracker.is_on.get() {
            self.add_read(place(), ALL);
        }
    }

    #[inline]
    pub(crate) fn note_rows(&self, column: StoreId, page: u32, mask: u64) {
        if self.tracker.is_on.get() {
            self.add_read(Place::Page(column, page), mask);
        }
    }

    #[inline]
    pub(crate) fn note_row(&self, column: StoreId, index: u32) {
        self.note_rows(column, index / PAGE, 1 << (index % PAGE));
    }

    #[cold]
    fn add_read(&self, place: Place, mask: u64) {
        *self.tracker.reads.borrow_mut().entry(place).or_default() |= mask;
    }

    /// What has been written since the last commit, among the places that somebody `has_read`.
    pub fn writes(&self, has_read: impl Fn(&Place) -> bool) -> Reads {
        // Earlier entries may then be of another layout.
        if self.undo.iter().any(|undo| matches!(undo, Undo::Store(..))) {
            return Reads::from_iter([(Place::Layouts, ALL)]);
        }
        let mut writes = Reads::default();
        for undo in &self.undo {
            for (place, mask) in written_by(undo).filter(|(place, _)| has_read(place)) {
                *writes.entry(place).or_default() |= match (undo, place) {
                    (Undo::Page(id, number, old), Place::Page(..)) => {
                        self.changed_slots(*id, *number, old)
                    }
                    _ => mask,
                };
            }
        }
        writes
    }
}
