//! One tick: the `Tick` event, queued events and messages, timers, time-outs, and the systems.

use std::time::{Duration, Instant};

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{
    Entity, Stop, Tick,
    abi::{description::Kind, due::Due},
};
use mudhost_world::StoreId;
use serde::{Deserialize, Serialize};

use super::{DelayedCall, Game, stores::key_part};

/// How long a system has taken, or all of a pack's, over all worlds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Timing {
    pub runs: u64,
    pub last: Duration,
    pub total: Duration,
    pub longest: Duration,
}

impl Timing {
    fn add(&mut self, took: Duration) {
        (self.runs, self.last) = (self.runs + 1, took);
        (self.total, self.longest) = (self.total + took, self.longest.max(took));
    }
}

/// Where a number lies in the key of something that waits. The keys sort by time and then by serial.
pub mod part {
    pub const DUE: usize = 0;
    pub const SERIAL: usize = 1;
    pub const WORLD: usize = 2;
    /// Of a timer that has faulted: how often.
    pub const FAULTS: usize = 3;
    pub const SENDER: usize = 3;
    pub const RECIPIENT: usize = 4;
}

impl Game {
    pub fn tick(&mut self, delta: Duration, linkless_limit: Duration) {
        let registry = self.registry.clone();
        self.clock.tick += 1;
        self.turn.meters.begin_tick();
        // What this tick itself queues or sets waits for the next.
        let last_serial = self.last_serial();
        self.announce(&Tick::new(self.clock.tick, delta));
        self.run_queued(&registry, last_serial);
        self.fire_timers(&registry, last_serial);
        for key in self.due(self.stores.later, last_serial) {
            if self.is_world(world_in(&key)) {
                let run = |game: &mut Self| game.charged_as(&key, |game| game.run_delayed(&key));
                self.within(world_in(&key), run);
            }
        }
        self.time_out_linkless(linkless_limit.as_micros() as u64);
        self.end_restraints();
        self.run_systems(&registry, delta);
    }

    /// One tick by hand, in the middle of an admin's line.
    pub fn step(&mut self, delta: Duration, linkless_limit: Duration) {
        let actor = self.turn.actor.take();
        self.clock.now += delta.as_micros() as u64;
        self.within(self.main, |game| game.tick(delta, linkless_limit));
        self.turn.actor = actor;
    }

    /// The key for something that waits until `due` in the current world, and its serial.
    pub fn waiting_key(&mut self, due: u64, ends: &[Entity]) -> (Vec<u8>, u64) {
        let serial = self.next_serial();
        self.note_payer(serial);
        let entities =
            [self.current_world()].into_iter().chain(ends.iter().copied()).map(Entity::to_bits);
        ([due, serial].into_iter().chain(entities).flat_map(u64::to_be_bytes).collect(), serial)
    }

    /// The keys in a table that are due, in running worlds.
    fn due(&mut self, table: StoreId, last_serial: u64) -> Vec<Vec<u8>> {
        let passed = |prefix: &'static [u8]| {
            let keys = self.world.records(table, prefix).map(|(key, _)| key);
            keys.take_while(|key| self.clock.until(key_part(key, part::DUE)) <= 0)
        };
        let by_game_time = passed(&[]).take_while(|key| key[0] != Due::WALL_CLOCK);
        let keys = by_game_time.chain(passed(&[Due::WALL_CLOCK]));
        let mut keys: Vec<_> = keys
            .filter(|key| key_part(key, part::SERIAL) <= last_serial)
            .map(<[u8]>::to_vec)
            .collect();
        keys.retain_mut(|key| {
            if !self.is_world(world_in(key)) {
                self.move_to_survivor(table, key);
            }
            self.is_running(world_in(key))
        });
        keys
    }

    /// Moves what waits in a destroyed world to that of the first living entity that it names, or
    /// else drops it. An effect on a player must end even if the world where it began has gone.
    fn move_to_survivor(&mut self, table: StoreId, key: &mut [u8]) {
        let row = self.world.record(table, key).unwrap_or_default().to_vec();
        self.world.remove_record(table, key);
        let values = match self.registry.type_stored_in(table) {
            Some(ty) => ty.record.decode(&row).ok(),
            None => DelayedCall::arguments(&row),
        };
        let mut named = vec![Entity::from_bits(key_part(key, part::RECIPIENT))];
        for mut value in values.into_iter().flatten() {
            value.for_each_entity(&mut |entity| named.push(*entity));
        }
        let lives = |&it: &Entity| self.world.is_alive(it) && !self.is_template(it);
        if let Some(survivor) = named.into_iter().find(lives) {
            key.as_chunks_mut().0[part::WORLD] = self.world_of(survivor).to_bits().to_be_bytes();
            self.world.put_record(table, key, &row);
        }
    }

    /// The same for several types, merged in order.
    pub(crate) fn due_of<'r>(
        &mut self,
        types: impl Iterator<Item = &'r LiveType>,
        last_serial: u64,
    ) -> Vec<(Vec<u8>, &'r LiveType)> {
        let mut all: Vec<_> = types
            .flat_map(|ty| self.due(ty.store, last_serial).into_iter().map(move |key| (key, ty)))
            .collect();
        all.sort_by_key(|(key, _)| {
            (self.clock.until(key_part(key, part::DUE)), key_part(key, part::SERIAL))
        });
        all
    }

    fn run_queued(&mut self, registry: &Registry, last_serial: u64) {
        let types = registry
            .types
            .iter()
            .filter(|ty| matches!(ty.kind, Kind::Event { .. } | Kind::Message));
        for (key, ty) in self.due_of(types, last_serial) {
            // If this tick has destroyed its world, the next one decides what becomes of it.
            let row = self.world.record(ty.store, &key).filter(|_| self.is_world(world_in(&key)));
            let Some(mut payload) = row.map(<[u8]>::to_vec) else { continue };
            self.world.remove_record(ty.store, &key);
            let ends =
                [part::SENDER, part::RECIPIENT].map(|part| Entity::from_bits(key_part(&key, part)));
            // There is no sender left to hear of a refusal or a cancellation.
            let provider = ty.provider.and_then(|id| Some((id, registry.subject(id)?)));
            let _ = self.charged_as(&key, |game| match provider {
                Some((id, binding)) if game.world.is_alive(ends[1]) => {
                    game.within(game.world_of(ends[1]), |game| {
                        let mut input = postcard::to_stdvec(&ends)?;
                        binding.to_pack(&payload, &mut input)?;
                        game.run(id, &input, &mut Vec::new())
                    })
                }
                None => {
                    game.within(world_in(&key), |game| game.dispatch(registry, ty, &mut payload))
                }
                _ => Ok(false),
            });
        }
    }

    fn run_systems(&mut self, registry: &Registry, delta: Duration) {
        let worlds: Vec<_> = self.world.entities_with(self.stores.world_state).collect();
        let mut by_pack = vec![None; registry.packs.len()];
        for &id in &registry.systems {
            let (system, started, mut runs) = (&registry.callbacks[id], Instant::now(), vec![]);
            let (key, last_due) = (&system.key, self.last_due(system, delta));
            for &world in &worlds {
                let Some(delta) = self.delta_for(world, system, last_due) else { continue };
                let before = (self.world.savepoint(), self.outputs.len());
                if !self.is_paused_in(key, world) && self.runs_system(world, registry, id) {
                    let input = postcard::to_stdvec(&(self.clock.tick, delta)).unwrap_or_default();
                    let outcome = self.within(world, |game| game.run(id, &input, &mut Vec::new()));
                    runs.push((world, matches!(outcome, Err(Stop::Fault(_)))));
                }
                let has_acted = before != (self.world.savepoint(), self.outputs.len());
                self.set_last_run(world, system, has_acted.then_some(self.clock.now));
            }
            if !runs.is_empty() {
                self.count_runs(key, &runs);
                let took = started.elapsed();
                self.timings.entry(key.clone()).or_default().add(took);
                *by_pack[registry.callbacks[id].pack].get_or_insert(Duration::ZERO) += took;
            }
        }
        for (pack, took) in registry.packs.iter().zip(by_pack) {
            let Some(took) = took else { continue };
            self.timings.entry(pack.name().into()).or_default().add(took);
            *self.readings.pack_times.entry(pack.name().into()).or_default() += took;
        }
    }
}

pub(crate) fn world_in(key: &[u8]) -> Entity {
    Entity::from_bits(key_part(key, part::WORLD))
}
