//! Faults as they happen, and pausing. What they mean for a build is decided in `packs`.

use mudhost_model::Fault;
use mudhost_pack_api::{Account, Entity, Role, Text};

use super::Game;

/// A system is paused, or a timer set aside, after this many.
pub const FAULTS_IN_A_ROW: u32 = 3;

/// The key under which a system is paused in one world alone.
fn in_world(key: &str, world: Entity) -> String {
    format!("{key} in {world}")
}

impl Game {
    pub fn is_paused(&self, key: &str) -> bool {
        self.world.len(self.stores.paused) > 0
            && self.world.record(self.stores.paused, key.as_bytes()).is_some()
    }

    pub(crate) fn is_paused_in(&self, key: &str, world: Entity) -> bool {
        self.world.len(self.stores.paused) > 0
            && (self.is_paused(key) || self.is_paused(&in_world(key, world)))
    }

    /// The keys that start with `prefix` of all that is paused, even in part, each with the reason.
    pub fn pauses(&self, prefix: &str) -> Vec<(String, String)> {
        let reason = |key: &str| self.load(self.stores.paused, key.as_bytes()).unwrap_or_default();
        let keys = self.keys(self.stores.paused, prefix).into_iter();
        let timers = self.timers_set_aside(prefix).into_iter().map(|(key, count)| {
            (
                key,
                format!("for {count} of its timers, after {FAULTS_IN_A_ROW} faults in a row each"),
            )
        });
        let calls = self.delayed_calls_set_aside(prefix).into_iter().map(|(key, count)| {
            (
                key,
                format!(
                    "for {count} of its delayed calls, which are paused, fault or have other params"
                ),
            )
        });
        keys.map(|key| (key.clone(), reason(&key))).chain(timers).chain(calls).collect()
    }

    /// The keys of the callbacks that are paused, even in part.
    pub fn paused_callbacks(&self) -> Vec<String> {
        let callback = |(key, _): (String, _)| key.split(" in #").next().map(String::from);
        self.pauses("").into_iter().filter_map(callback).collect()
    }

    /// Ends the pauses whose keys start with `prefix`, and returns those keys.
    pub fn resume(&mut self, prefix: &str) -> Vec<String> {
        let keys = self.pauses(prefix).into_iter().map(|(key, _)| key).collect();
        self.remove_keys(self.stores.paused, prefix);
        self.retry_timers(prefix);
        self.retry_delayed_calls(prefix);
        keys
    }

    pub(crate) fn forget_faults_in(&mut self, world: Entity) {
        let suffix = in_world("", world);
        self.faults_in_a_row.retain(|key, _| !key.ends_with(&suffix));
        for key in self.keys(self.stores.paused, "").iter().filter(|key| key.ends_with(&suffix)) {
            self.world.remove_record(self.stores.paused, key.as_bytes());
        }
    }

    /// Keeps a callback from running until a new build or `@resume`.
    pub fn pause(&mut self, key: &str, reason: &str) {
        if !self.is_paused(key) {
            self.save(self.stores.paused, key.as_bytes(), &reason);
            self.faults_in_a_row.remove(key);
            self.notify_admins(&format!("{key} is paused {reason}, until a new build or @resume"));
        }
    }

    /// Counts a system's runs in one tick, each a world and whether it faulted there. Unless it
    /// faults in the main world and every other, each world answers for itself.
    pub(crate) fn count_runs(&mut self, key: &str, runs: &[(Entity, bool)]) {
        let faults = runs.iter().filter(|(_, faulted)| *faulted).count();
        if faults == 0 && self.faults_in_a_row.is_empty() {
            return;
        }
        let everywhere = faults == runs.len() && runs.iter().any(|&(world, _)| world == self.main);
        self.count_run(key, everywhere);
        for &(world, faulted) in runs {
            self.count_run(&in_world(key, world), faulted && !everywhere);
        }
    }

    fn count_run(&mut self, key: &str, faulted: bool) {
        if faulted {
            *self.faults_in_a_row.entry(key.into()).or_default() += 1;
        } else {
            self.faults_in_a_row.remove(key);
        }
    }

    /// Pauses the systems that have faulted too often.
    pub fn pause_repeat_offenders(&mut self) {
        let counts = self.faults_in_a_row.iter();
        let mut keys: Vec<_> = counts
            .filter(|(_, count)| **count >= FAULTS_IN_A_ROW)
            .map(|(key, _)| key.clone())
            .collect();
        keys.sort();
        keys.iter()
            .for_each(|key| self.pause(key, &format!("after {FAULTS_IN_A_ROW} faults in a row")));
    }

    /// Tells the log and every connected admin of something that went wrong.
    pub fn notify_admins(&mut self, message: &str) {
        self.recorded_notices.iter_mut().for_each(|notices| notices.push(message.into()));
        self.warn(message);
    }

    /// As [`Game::notify_admins`]. Only a test hears the message of a fault in a private line.
    pub fn report_fault(&mut self, fault: &Fault) {
        self.recorded_notices.iter_mut().for_each(|notices| notices.push(fault.report()));
        let mut shown = fault.clone();
        if self.turn.privacy.is_private {
            shown.hide_message();
        }
        self.warn(&shown.report());
    }

    fn warn(&mut self, message: &str) {
        // A message may quote a player, so it is logged as text and indented under its first line.
        tracing::warn!("{}", Text::from(message).to_string().replace('\n', "\n    "));
        self.tell_admins(message);
    }

    pub fn tell_admins(&mut self, message: &str) {
        let is_admin = |&player: &_| {
            self.get_host::<Account>(player).is_some_and(|account| account.role == Role::Admin)
        };
        let admins: Vec<_> =
            self.world.entities_with(self.stores.session).filter(is_admin).collect();
        for admin in admins {
            self.tell_notice(admin, message);
        }
    }
}
