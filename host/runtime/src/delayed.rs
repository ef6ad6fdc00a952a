//! Calls that interpreted code has put off. They name their callee, so they outlast a swap.

use mudhost_schema::{Record, Value};
use serde::{Deserialize, Serialize};

use crate::Game;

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

    /// It waits while its pack is absent.
    pub(crate) fn run_delayed(&mut self, key: &[u8]) {
        let registry = self.registry.clone();
        let is_running = |call: &DelayedCall| {
            call.callee.split(':').next().and_then(|it| registry.pack(it)).is_some()
        };
        if let Some(call) = self.load(self.stores.later, key).filter(is_running) {
            self.world.remove_record(self.stores.later, key);
            registry.interpreters.iter().for_each(|code| code.run_delayed(self, &call));
        }
    }
}
