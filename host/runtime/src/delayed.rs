//! Calls that interpreted code has put off. They name their callee, so they outlast a swap.

use std::collections::BTreeMap;

use mudhost_link::CallbackId;
use mudhost_model::{
    Permit,
    delayed::{DelayedCall, permit_in, redirected, stored},
};
use mudhost_pack_api::{Stop, abi::due::Due};
use mudhost_world::RowKey;

use crate::{Game, LoadedRegistry, timers::SET_ASIDE};

/// All packs share one store, which a broken tree must not fill.
const MAX_SET_ASIDE: usize = 10_000;
const MAX_WAITING: usize = 1_000_000;

impl Game {
    /// After an error, a builder's tree is undone and paused.
    pub fn put_off(
        &mut self,
        call: &DelayedCall,
        permit: Option<&Permit>,
        micros: u64,
    ) -> Result<(), String> {
        if self.world.len(self.stores.later) >= MAX_WAITING {
            return Err(format!("{MAX_WAITING} delayed calls are waiting already"));
        }
        permit.map_or(Ok(()), |it| self.count_delayed_call(&it.zones[0]))?;
        let due = Due::GameTime(self.clock.now.saturating_add(micros));
        let (key, _) = self.waiting_key(due.to_bits(), &[]);
        self.world.put_record(self.stores.later, &key, &stored(call, permit));
        Ok(())
    }

    fn count_delayed_call(&mut self, zone: &str) -> Result<(), String> {
        let (mut calls, most) = (self.spending(zone).calls, self.budget(zone).calls);
        // Some may have been cancelled, or have gone with their world.
        if calls >= most {
            let all = self.world.records(self.stores.later, &[]).filter_map(|it| permit_in(it.1));
            calls = all.filter(|it| it.zones[0] == zone).count() as u64;
            self.spend(calls);
        }
        if calls >= most {
            let excess = format!("more than {most} delayed calls waiting");
            return Err(self.turn.abort_reason.insert(excess).clone());
        }
        self.change_spending(zone, |it| it.calls = calls + 1);
        Ok(())
    }

    fn count_finished_call(&mut self, zone: &str) {
        self.change_spending(zone, |it| it.calls = it.calls.saturating_sub(1));
    }

    /// Each with its key.
    pub fn delayed_calls(&self) -> impl Iterator<Item = (Vec<u8>, DelayedCall)> {
        let records = self.world.records(self.stores.later, &[]);
        records.filter_map(|(key, row)| Some((key.to_vec(), postcard::from_bytes(row).ok()?)))
    }

    /// Also the scripts that wait for an answer.
    pub fn redirect_delayed_calls(&mut self, from: &str, to: &str) {
        for store in [self.stores.later, self.stores.asking] {
            let mut rows = Vec::new();
            self.world.for_each_row(store, |key, row| {
                rows.extend(redirected(row, from, to).map(|it| (key, it)))
            });
            for (key, row) in rows {
                match key {
                    RowKey::Key(key) => self.world.put_record(store, &key, &row),
                    RowKey::Entity(player) => _ = self.world.set(store, player, &row),
                    RowKey::Link { .. } => {}
                }
            }
        }
    }

    /// It waits while its pack is absent. One that faults is tried again, and set aside, as a timer is.
    pub(crate) fn run_delayed(&mut self, key: &[u8]) {
        let (registry, later) = (self.registry.clone(), self.stores.later);
        let is_running = |call: &DelayedCall| {
            call.callee.split(':').next().and_then(|it| registry.pack(it)).is_some()
        };
        let Some(call) = self.load(later, key).filter(is_running) else { return };
        let row = self.world.record(later, key).unwrap_or_default().to_vec();
        let permit = permit_in(&row);
        let zones = permit.as_ref().map_or(&[][..], |it| &it.zones);
        if zones.iter().any(|zone| self.is_spent(zone)) {
            return;
        }
        if let Some(suspended) = call.suspended() {
            let id = self.resumer(&call);
            if id.is_some_and(|id| self.has_run_away(id)) {
                return;
            }
            self.world.remove_record(later, key);
            // One that starts again holds nothing that a pause could outdate.
            if suspended.source.is_none()
                && id.is_some_and(|id| self.is_script_paused(id, permit.as_ref()))
            {
                return self.set_aside(later, key, &row);
            }
            zones.iter().take(1).for_each(|zone| self.count_finished_call(zone));
            return self.wake_script(&row, &call.callee, suspended.actor);
        }
        self.world.remove_record(later, key);
        let Some((id, input)) = bind(&registry, &call) else {
            let callee = &call.callee;
            return self
                .notify_admins(&format!("a delayed call was dropped, as `{callee}` is gone"));
        };
        let own = registry.callbacks[id].authority.as_slice();
        if self.is_halted(id, zones) || self.is_halted(id, own) {
            return self.set_aside(later, key, &row);
        }
        let has_faulted = input.is_none_or(|input| {
            let input = postcard::to_extend(&permit, input).expect("it is plain data");
            matches!(self.run(id, &input, &mut Vec::new()), Err(Stop::Fault(_)))
        });
        if let (false, Some(zone)) = (has_faulted, zones.first()) {
            self.count_finished_call(zone);
        }
        if !has_faulted || self.try_again(later, key, &row) {
            return;
        }
        // A builder's calls have a limit of their own.
        if permit.is_some() {
            return self.set_aside(later, key, &row);
        }
        let callback = &registry.callbacks[id].key;
        match self.world.records(later, &SET_ASIDE).filter(|it| permit_in(it.1).is_none()).count() {
            0 => self.notify_admins(&format!(
                "a delayed call of {callback} is set aside until its pack changes or @resume, as \
                 it faults or its params have changed"
            )),
            MAX_SET_ASIDE.. => {
                return self.notify_admins(&format!(
                    "a delayed call of {callback} was dropped, as {MAX_SET_ASIDE} are set aside"
                ));
            }
            _ => {}
        }
        self.set_aside(later, key, &row);
    }

    /// How many calls are set aside, for each callback that has some and starts with `prefix`.
    pub(crate) fn delayed_calls_set_aside(&self, prefix: &str) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for (_, row) in self.world.records(self.stores.later, &SET_ASIDE) {
            let bound = postcard::from_bytes(row).ok().and_then(|it| bind(&self.registry, &it));
            let key = bound.map(|(id, _)| &self.registry.callbacks[id].key);
            if let Some(key) = key.filter(|key| key.starts_with(prefix)) {
                *counts.entry(key.clone()).or_default() += 1;
            }
        }
        counts
    }

    /// Lets the calls that were set aside run again, if their callee starts with `prefix`.
    pub fn retry_delayed_calls(&mut self, prefix: &str) {
        self.bring_back(self.stores.later, |row| {
            postcard::from_bytes(row).is_ok_and(|it: DelayedCall| it.callee.starts_with(prefix))
        });
    }
}

pub(crate) fn bind(
    registry: &LoadedRegistry,
    call: &DelayedCall,
) -> Option<(CallbackId, Option<Vec<u8>>)> {
    registry.interpreters.iter().find_map(|code| code.bind_delayed(registry, call))
}
