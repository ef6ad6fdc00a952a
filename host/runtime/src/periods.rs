//! Systems that run every so often: whenever the game's clock passes a multiple of their period.
//!
//! That needs nothing saved, so an idle game writes nothing. Only a run that has changed or said
//! something is noted, which keeps it from being repeated after a crash.

use std::time::Duration;

use mudhost_link::Callback;
use mudhost_pack_api::Entity;

use super::{Game, behaviour::Deadlines};

impl Game {
    fn last_run(&self, world: Entity, system: &Callback) -> Option<u64> {
        self.load_on::<Deadlines>(self.stores.last_runs, world)?.remove(&system.key)
    }

    pub(crate) fn set_last_run(&mut self, world: Entity, system: &Callback, at: Option<u64>) {
        if system.period.is_some() && self.last_run(world, system) != at {
            let mut all: Deadlines = self.load_on(self.stores.last_runs, world).unwrap_or_default();
            all.remove(&system.key);
            all.extend(at.map(|at| (system.key.clone(), at)));
            self.save_on(self.stores.last_runs, world, &all);
        }
    }

    /// When a system last came due before this tick.
    pub(crate) fn last_due(&mut self, system: &Callback, tick: Duration) -> u64 {
        let before = self.clock.now.saturating_sub(tick.as_micros() as u64);
        let Some(period) = system.period else { return before };
        let (now, multiple) = (self.clock.now, before / period * period);
        if now / period == before / period {
            return multiple;
        }
        // No record has the very tick, which was a little after the multiple.
        let seen = self.came_due.insert(system.key.clone(), now);
        self.measure(seen).filter(|at| (multiple..=before).contains(at)).unwrap_or(multiple)
    }

    /// The time that a system is to be given, if it is due.
    pub(crate) fn delta_for(
        &self,
        world: Entity,
        system: &Callback,
        last_due: u64,
    ) -> Option<Duration> {
        let now = self.clock.now;
        let Some(period) = system.period else {
            return Some(Duration::from_micros(now - last_due));
        };
        // An older note is from before its pack was away, and that time is not made up.
        let noted = self.last_run(world, system).filter(|&at| at / period + 1 >= last_due / period);
        let since = noted.unwrap_or(last_due);
        (now / period > since / period).then(|| Duration::from_micros(now - since))
    }

    /// For when the ticks break off. No tick covers the time since the last, which may be as long
    /// as `tick`, so a run that came due in it would be lost.
    pub fn keep_due_systems(&mut self, tick: Duration) {
        let (registry, now) = (self.registry.clone(), self.clock.now);
        let worlds: Vec<_> = self.world.entities_with(self.stores.world_state).collect();
        for system in registry.systems.iter().map(|&id| &registry.callbacks[id]) {
            let is_recent = |&it: &u64| now >= it && u128::from(now % it) < tick.as_micros();
            let Some(period) = system.period.filter(is_recent) else { continue };
            for &world in &worlds {
                let last = self.last_run(world, system).max(Some((now / period - 1) * period));
                self.set_last_run(world, system, last);
            }
        }
    }
}
