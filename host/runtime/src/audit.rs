//! The record of who used which of the staff's commands.

use mudhost_pack_api::{Account, Entity, Text};
use serde::{Deserialize, Serialize};

use super::Game;

/// Of each sort of use, so that neither a player's tries nor a page that polls can push out changes.
const KEPT: u64 = 10_000;
const MAX_LINE_CHARS: usize = 500;
/// The outcome of a use that the gateway has yet to finish.
const BEGUN: &str = "begun";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Use {
    Changing,
    Reading,
    /// The actor may not use the command.
    Denied,
    /// An admin was shown something private.
    Private,
}

#[derive(Serialize, Deserialize)]
pub struct Audited {
    /// The number of the input, by which the journal knows it.
    pub input: u64,
    pub unix_seconds: u64,
    pub actor: String,
    pub line: String,
    pub outcome: String,
}

impl Game {
    /// The note waits outside the world until the line has ended, so no rollback can lose it.
    pub(crate) fn note_use(&mut self, actor: Entity, sort: Use, line: &str) {
        let name = self.audited_name(actor);
        let mut chars = line.trim().chars();
        let mut line: String = chars.by_ref().take(MAX_LINE_CHARS).collect();
        line.extend(chars.next().map(|_| '…'));
        self.turn.uses.push((name, sort, line));
    }

    /// For a line that the engine runs itself, and that is in no table of commands.
    pub fn note_staff_change(&mut self, actor: Entity, line: &str) {
        self.note_use(actor, Use::Changing, line);
    }

    pub fn audited_name(&self, actor: Entity) -> String {
        match self.get_host::<Account>(actor) {
            Some(account) => account.name,
            None if actor == self.operator => mudhost_wire::CONSOLE_NAME.into(),
            None => self.handle_of(actor),
        }
    }

    /// Takes back the note of a command that can change things, where this use of it does not.
    pub fn note_only_reading(&mut self) {
        self.turn.uses.first_mut().into_iter().for_each(|(_, sort, _)| *sort = Use::Reading);
    }

    /// Takes back the note of a command that was to run another, which does not exist.
    pub fn note_unclaimed(&mut self) {
        self.turn.uses.clear();
        self.turn.privacy.is_unclaimed = true;
    }

    /// Keeps `@undo` from a line that is play or time passing, and no edit.
    pub fn note_lasting(&mut self) {
        self.turn.is_lasting = true;
    }

    /// Whether the running line is one for `@undo`.
    pub fn is_staff_change(&self) -> bool {
        !self.turn.is_lasting && self.turn.uses.first().is_some_and(|it| it.1 == Use::Changing)
    }

    /// Without `can_save` the uses are only logged, so that admins can look about on a full disk.
    pub fn audit(&mut self, ok: bool, can_save: bool) {
        let (mut uses, mut seen) = (std::mem::take(&mut self.turn.uses), String::new());
        if let Some((viewer, looks)) = self.turn.privacy.take_looks() {
            seen = format!("[private: {}]", looks.join(", "));
            match uses.first_mut() {
                Some((_, sort, line)) => (*sort, *line) = (Use::Private, format!("{line} {seen}")),
                None => uses.push((self.audited_name(viewer), Use::Private, seen.clone())),
            }
        }
        for (actor, sort, line) in uses {
            let outcome = match (sort, ok) {
                (Use::Denied, _) => "denied",
                _ if self.turn.order.is_some() => BEGUN,
                (_, true) => "done",
                (_, false) => "failed",
            };
            // The line itself may hold a private value, as that of `@set` does.
            log(sort, &actor, outcome, if sort == Use::Private { &seen } else { &line });
            if can_save {
                let (input, unix_seconds) = (self.clock.input, self.clock.unix / 1_000_000);
                let outcome = outcome.into();
                self.append_audited(sort, &Audited { input, unix_seconds, actor, line, outcome });
            }
        }
    }

    /// For what happens to a member of staff without a line of theirs.
    pub(crate) fn audit_now(&mut self, actor: Entity, line: &str) {
        let (actor, line, outcome) = (self.audited_name(actor), line.to_string(), "done".into());
        log(Use::Changing, &actor, "done", &line);
        let (input, unix_seconds) = (self.clock.input, self.clock.unix / 1_000_000);
        self.append_audited(Use::Changing, &Audited { input, unix_seconds, actor, line, outcome });
    }

    /// Gives its outcome to the use that was handed to the gateway with this ticket.
    pub fn settle_audited(&mut self, ticket: u64, ok: bool) {
        let found = [Use::Changing, Use::Reading].into_iter().find_map(|sort| {
            let prefix = [sort as u8];
            let newest = self.world.records(self.stores.audit, &prefix).rev();
            let mut uses = newest
                .filter_map(|(key, row)| Some((key, postcard::from_bytes::<Audited>(row).ok()?)));
            let found = uses.find(|(_, it)| it.input <= ticket);
            found.filter(|(_, it)| it.input == ticket).map(|(key, it)| (sort, key.to_vec(), it))
        });
        let Some((sort, key, mut audited)) = found else { return };
        audited.outcome = if ok { "done" } else { "failed" }.into();
        log(sort, &audited.actor, &audited.outcome, &audited.line);
        self.save(self.stores.audit, &key, &audited);
    }

    fn append_audited(&mut self, sort: Use, audited: &Audited) {
        let (table, prefix) = (self.stores.audit, [sort as u8]);
        let last = self.world.records(table, &prefix).next_back();
        let serial = last.map_or(0, |(key, _)| super::stores::key_part(&key[1..], 0) + 1);
        let key = |serial: u64| [&prefix[..], &serial.to_be_bytes()].concat();
        self.save(table, &key(serial), audited);
        serial.checked_sub(KEPT).map(|oldest| self.world.remove_record(table, &key(oldest)));
    }

    /// Oldest first. Only admins get the looks at private things.
    pub fn audited(&self, viewer: Entity) -> Vec<Audited> {
        let is_admin = self.rank(viewer).is_admin();
        let rows = self.world.records(self.stores.audit, &[]);
        let rows = rows.filter(|(key, _)| is_admin || key[0] != Use::Private as u8);
        let mut all: Vec<Audited> =
            rows.filter_map(|(_, row)| postcard::from_bytes(row).ok()).collect();
        all.sort_by_key(|it| it.input);
        all
    }
}

fn log(sort: Use, actor: &str, outcome: &str, line: &str) {
    let shown = Text::from(line);
    match sort {
        Use::Reading => tracing::debug!("audit: {actor} {outcome}: {shown}"),
        _ => tracing::info!("audit: {actor} {outcome}: {shown}"),
    }
}
