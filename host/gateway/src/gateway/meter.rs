//! The figures behind the metrics, besides those that the sessions count.

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use mudhost_wire::{RECENT_LOG, Readings};
use serde::{Deserialize, Serialize};

const KEPT_READINGS: usize = 300;

/// What has happened since `mudhost run` started, under whichever binary and world host.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Meter {
    /// One for each second, oldest first.
    pub recent: VecDeque<(SystemTime, Readings)>,
    #[serde(skip)]
    pub heard_at: Option<Instant>,
    pub ticks: u64,
    pub tick_time: Duration,
    pub pack_times: BTreeMap<String, Duration>,
    pub faults: u64,
    pub world_deaths: u64,
    pub failed_backups: u64,
    pub last_backup: Option<SystemTime>,
}

impl Meter {
    pub fn record(&mut self, mut readings: Readings) {
        readings.log.drain(..).for_each(|line| RECENT_LOG.push(&line));
        self.ticks += readings.ticks;
        self.tick_time += readings.tick_time;
        self.faults += readings.faults;
        for (pack, &time) in &readings.pack_times {
            *self.pack_times.entry(pack.clone()).or_default() += time;
        }
        if self.recent.len() == KEPT_READINGS {
            self.recent.pop_front();
        }
        self.recent.push_back((SystemTime::now(), readings));
        self.heard_at = Some(Instant::now());
    }
}
