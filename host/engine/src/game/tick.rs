//! One tick: the `Tick` event, queued events, timers, time-outs, and then the systems.

use std::time::{Duration, Instant};

use mudhost_pack_api::{Stop, Tick, abi::description::Kind};

use super::{Game, stores::key_part};
use crate::registry::{LiveType, Registry};

/// How long a system has taken.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub runs: u64,
    pub last: Duration,
    pub total: Duration,
    pub longest: Duration,
}

impl Game {
    pub fn tick(&mut self, delta: Duration, linkless_limit: Duration) {
        let registry = self.registry.clone();
        self.clock.tick += 1;
        // What this tick itself queues or sets waits for the next.
        let last_serial = self.last_serial();
        self.announce(&Tick::new(self.clock.tick, delta));
        self.run_queued_events(&registry, last_serial);
        self.fire_timers(&registry, last_serial);
        self.time_out_linkless(linkless_limit.as_micros() as u64);
        self.run_systems(&registry, delta);
    }

    /// The keys of one kind's rows for as long as they are `due`, merged in key order.
    fn due<'r>(
        &self,
        registry: &'r Registry,
        is_kind: impl Fn(&LiveType) -> bool,
        due: impl Fn(&[u8]) -> bool,
    ) -> Vec<(Vec<u8>, &'r LiveType)> {
        let mut all = Vec::new();
        for ty in registry.types.iter().filter(|ty| self.world.len(ty.store) > 0 && is_kind(ty)) {
            let keys = self.world.records(ty.store, &[]).map(|(key, _)| key);
            all.extend(keys.take_while(|key| due(key)).map(|key| (key.to_vec(), ty)));
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }

    fn run_queued_events(&mut self, registry: &Registry, last_serial: u64) {
        let is_event = |ty: &LiveType| matches!(ty.kind, Kind::Event { .. });
        for (key, ty) in self.due(registry, is_event, |key| key_part(key, 0) <= last_serial) {
            if let Some(mut payload) = self.world.record(ty.store, &key).map(<[u8]>::to_vec) {
                self.world.remove_record(ty.store, &key);
                // There is no emitter left to hear of a cancellation.
                let _ = self.dispatch(registry, ty, &mut payload);
            }
        }
    }

    fn fire_timers(&mut self, registry: &Registry, last_serial: u64) {
        let runs = |ty: &LiveType| {
            ty.kind == Kind::Timer
                && ty.provider.is_some_and(|id| !self.is_paused(&registry.callbacks[id].key))
        };
        let due = self.due(registry, runs, |key| key_part(key, 0) <= self.clock.now);
        // A timer that faults stays first in its type's line, and is tried again next tick.
        let mut held_up = Vec::new();
        for (key, ty) in due.into_iter().filter(|(key, _)| key_part(key, 1) <= last_serial) {
            let Some(id) = ty.provider.filter(|id| !held_up.contains(id)) else { continue };
            let (Some(row), Some(binding)) =
                (self.world.record(ty.store, &key), registry.subject(id))
            else {
                continue;
            };
            let mut input = Vec::new();
            let projected = binding.to_pack(row, &mut input).map_err(Stop::from);
            let mark = self.mark();
            self.world.remove_record(ty.store, &key);
            let outcome = projected.and_then(|()| self.run(id, &input, &mut Vec::new()));
            if self.count_run(&registry.callbacks[id].key, &outcome) {
                self.roll_back(mark);
                held_up.push(id);
            }
        }
    }

    fn run_systems(&mut self, registry: &Registry, delta: Duration) {
        let input = postcard::to_stdvec(&(self.clock.tick, delta)).unwrap_or_default();
        for &id in &registry.systems {
            let key = &registry.callbacks[id].key;
            if self.is_paused(key) {
                continue;
            }
            let started = Instant::now();
            let outcome = self.run(id, &input, &mut Vec::new());
            let took = started.elapsed();
            self.count_run(key, &outcome);
            let timing = self.timings.entry(key.clone()).or_default();
            *timing = Timing {
                runs: timing.runs + 1,
                last: took,
                total: timing.total + took,
                longest: timing.longest.max(took),
            };
        }
    }
}
