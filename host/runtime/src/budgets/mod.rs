//! What a zone may spend. It is counted in steps and things, never in time, so that a replay agrees.

mod coins;
mod meters;
pub(crate) mod pausing;
mod things;

use serde::{Deserialize, Serialize};

use crate::{Game, pack_grant};

pub(crate) use meters::Meters;
pub use meters::{Metered, cost};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// In one input or tick.
    pub steps: u64,
    /// Made in one input or tick.
    pub spawns: u64,
    /// Made so far, and still there.
    pub entities: u64,
    /// Made or taken in one hour of game time.
    pub coins: u64,
    /// Calls that wait to run.
    pub calls: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 50_000, spawns: 2000, entities: 50_000, coins: 100_000, calls: 10_000 }
    }
}

/// What the world keeps of one zone's spending.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spending {
    /// The hour that `coins` and `has_warned` are of.
    hour: u64,
    pub coins: u64,
    has_warned: bool,
    /// It may count calls that were cancelled.
    pub calls: u64,
}

const HOUR: u64 = 3_600_000_000;

/// The column that marks what a zone has made.
fn made_by(zone: &str) -> String {
    format!("host:made by {zone}")
}

impl Game {
    pub fn spending(&self, zone: &str) -> Spending {
        let saved: Spending = self.load(self.stores.spending, zone.as_bytes()).unwrap_or_default();
        match self.clock.now / HOUR {
            hour if hour == saved.hour => saved,
            hour => Spending { hour, coins: 0, has_warned: false, ..saved },
        }
    }

    pub(crate) fn change_spending(&mut self, zone: &str, change: impl FnOnce(&mut Spending)) {
        let mut spending = self.spending(zone);
        change(&mut spending);
        self.save(self.stores.spending, zone.as_bytes(), &spending);
    }

    /// A zone's own, or else its pack's.
    pub fn budget(&self, zone: &str) -> Budget {
        let given = |grant: &str| self.load(self.stores.budgets, grant.as_bytes());
        given(zone).or_else(|| given(pack_grant(zone))).unwrap_or_default()
    }

    /// How many of the entities that a zone has made are still there.
    pub fn entities_made_by(&self, zone: &str) -> u64 {
        self.world.store(&made_by(zone)).map_or(0, |store| self.world.len(store) as u64)
    }
}
