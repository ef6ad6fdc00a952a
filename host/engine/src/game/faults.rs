//! Faults as they happen, and pausing. What they mean for a build is decided in `packs`.

use mudhost_pack_api::{Account, Color, Role, Text};
use serde::{Deserialize, Serialize};

use super::{Game, PRIVATE};
use crate::activity::Suspect;

/// A system or timer is paused after this many.
pub const FAULTS_IN_A_ROW: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub suspect: Suspect,
    pub message: String,
    /// It only handed on the fault of a callback that it called.
    pub passed_on: bool,
}

impl Fault {
    /// Takes out what may quote a private line or value, and keeps the source line at the end.
    pub fn hide_message(&mut self) {
        let is_place = |text: &&str| {
            let (file, line) = text.strip_suffix(')').and_then(|it| it.rsplit_once(':')).unzip();
            file.is_some_and(|it| it.ends_with(".rs") || it.ends_with(".toml"))
                && line.is_some_and(|it| it.parse::<u32>().is_ok())
        };
        let place = self.message.rsplit_once(" (").map(|it| it.1).filter(is_place);
        self.message = place.map_or(PRIVATE.into(), |place| format!("{PRIVATE} ({place}"));
    }

    pub fn report(&self) -> String {
        format!("fault in {}: {}", self.suspect.doing, self.message)
    }
}

impl Game {
    pub fn is_paused(&self, key: &str) -> bool {
        self.world.len(self.stores.paused) > 0
            && self.world.record(self.stores.paused, key.as_bytes()).is_some()
    }

    /// Keeps a callback from running until a new build or `@resume`.
    pub fn pause(&mut self, key: &str, reason: &str) {
        if !self.is_paused(key) {
            self.save(self.stores.paused, key.as_bytes(), &reason);
            self.faults_in_a_row.remove(key);
            self.notify_admins(&format!("{key} is paused {reason}, until a new build or @resume"));
        }
    }

    /// Counts one run of a system or timer.
    pub(super) fn count_run(&mut self, key: &str, faulted: bool) {
        if faulted {
            *self.faults_in_a_row.entry(key.into()).or_default() += 1;
        } else if !self.faults_in_a_row.is_empty() {
            self.faults_in_a_row.remove(key);
        }
    }

    /// Pauses the systems and timers that have faulted too often.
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
            self.tell(admin, Text::new().styled(Color::Yellow, "[mudhost] ").plain(message));
        }
    }
}
