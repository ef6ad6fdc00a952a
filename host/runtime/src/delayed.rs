//! Calls that interpreted code has put off. They name their callee, so they outlast a swap.

use std::collections::BTreeMap;

use mudhost_link::CallbackId;
use mudhost_pack_api::Stop;
use mudhost_schema::{Record, Value};
use serde::{Deserialize, Serialize};

use crate::{Game, LoadedRegistry, timers::SET_ASIDE};

/// All packs share one store, which a broken tree must not fill.
const MAX_SET_ASIDE: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub struct DelayedCall {
    /// As in `village:toll`.
    pub callee: String,
    /// Its parameters as they were.
    pub shape: Record,
    pub row: Vec<u8>,
}

impl DelayedCall {
    pub(crate) fn arguments(stored: &[u8]) -> Option<Vec<Value>> {
        let Self { shape, row, .. } = postcard::from_bytes(stored).ok()?;
        shape.decode(&row).ok()
    }
}

impl Game {
    /// Each with its key.
    pub fn delayed_calls(&self) -> impl Iterator<Item = (Vec<u8>, DelayedCall)> {
        let records = self.world.records(self.stores.later, &[]);
        records.filter_map(|(key, row)| Some((key.to_vec(), postcard::from_bytes(row).ok()?)))
    }

    pub fn redirect_delayed_calls(&mut self, from: &str, to: &str) {
        for (key, call) in
            self.delayed_calls().filter(|(_, it)| it.callee == from).collect::<Vec<_>>()
        {
            self.save(self.stores.later, &key, &DelayedCall { callee: to.into(), ..call });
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
        self.world.remove_record(later, key);
        let Some((id, input)) = bind(&registry, &call) else {
            let callee = &call.callee;
            return self
                .notify_admins(&format!("a delayed call was dropped, as `{callee}` is gone"));
        };
        let has_faulted = input.is_none_or(|input| {
            matches!(self.run(id, &input, &mut Vec::new()), Err(Stop::Fault(_)))
        });
        if !has_faulted || self.try_again(later, key, &row) {
            return;
        }
        let callback = &registry.callbacks[id].key;
        match self.world.records(later, &SET_ASIDE).count() {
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

fn bind(registry: &LoadedRegistry, call: &DelayedCall) -> Option<(CallbackId, Option<Vec<u8>>)> {
    registry.interpreters.iter().find_map(|code| code.bind_delayed(registry, call))
}
