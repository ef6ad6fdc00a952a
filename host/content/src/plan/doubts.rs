//! Sums up what is or may be wrong with a plan, so that the world's thread can refuse a change with
//! thousands of mistakes by looking at the few that it shows.

use std::collections::BTreeMap;

use foldhash::HashMap;
use mudhost_link::RunningPack;
use mudhost_model::spelling;

use super::overlay::Overlay;
use crate::statements::Unresolved;

pub(crate) const MAX_ERRORS_SHOWN: usize = 50;

/// Some mistakes, or some uses of a key.
#[derive(Default)]
pub(crate) struct Tally {
    pub count: usize,
    /// The first writes that have any, by their places in the plan.
    pub first: Vec<usize>,
}

impl Tally {
    fn add(&mut self, write: usize) {
        self.count += 1;
        if self.first.len() < MAX_ERRORS_SHOWN && self.first.last() != Some(&write) {
            self.first.push(write);
        }
    }
}

#[derive(Default)]
pub(crate) struct Doubts {
    /// Those that need no world to find.
    pub mistakes: Tally,
    /// Other packs' keys, which only the world can vouch for.
    pub foreign: BTreeMap<String, Tally>,
    /// The pack's own names that are used and not defined. The first few have a suggestion.
    pub undefined: HashMap<String, Option<String>>,
}

impl Doubts {
    pub(super) fn of(
        pack: &RunningPack,
        overlay: &Overlay,
        writes: &[(usize, Unresolved)],
    ) -> Self {
        let (mut doubts, mut sorted_names) = (Self::default(), None);
        for (write, (_, read)) in writes.iter().enumerate() {
            (0..read.mistake_count()).for_each(|_| doubts.mistakes.add(write));
            for key in read.keys() {
                let (owner, name) = key.split_once(':').unwrap_or((pack.name(), key));
                if owner != pack.name() {
                    doubts.foreign.entry(key.into()).or_default().add(write);
                } else if overlay.first(name).is_none() {
                    let is_shown = doubts.mistakes.first.len() < MAX_ERRORS_SHOWN;
                    doubts.undefined.entry(name.into()).or_insert_with(|| {
                        let names = is_shown
                            .then(|| sorted_names.get_or_insert_with(|| sorted(overlay)))?;
                        let first_from = |start: &[u8]| {
                            names.get(names.partition_point(|it| it.as_bytes() < start)).copied()
                        };
                        spelling::nearest_sorted(name, first_from).map(Into::into)
                    });
                    doubts.mistakes.add(write);
                }
            }
        }
        doubts
    }
}

fn sorted<'c>(overlay: &Overlay<'c>) -> Vec<&'c str> {
    let mut names: Vec<_> = overlay.names().filter(|name| overlay.first(name).is_some()).collect();
    names.sort_unstable();
    names
}
