//! Players' coming and going, and the views that they watch.

use std::{mem::replace, time::Duration};

use mudhost_accounts::Account;
use mudhost_language::{Catalogue, text};
use mudhost_text::{Style, Text};
use mudhost_wire::{Input, SessionId, Wanted};

use super::Sessions;
use crate::{
    backlog::Backlog,
    connection::{Connection, Stage},
    player::Player,
    queues::ClientQueues,
    timers::Timer,
};

/// How long a prompt waits for its views. A world that has no character for the session sends none.
const SNAPSHOT_PATIENCE: Duration = Duration::from_secs(2);
/// In `game.motd`, it stands for the message of that name.
const HELP_HINT: &str = "{help-hint}";

impl Sessions {
    /// Those who are logged in and have a link.
    pub fn players(&self) -> usize {
        let players = self.connections.values().filter_map(Connection::player);
        players.filter(|player| !player.lost && !player.away).count()
    }

    pub(super) fn arrive(&mut self, session: SessionId, account: Account, guided: bool) {
        let replaced = self.playing.get(&account.id).copied().and_then(|old| {
            self.close(old, text!(self.catalogue, "closed-logged-in-elsewhere"));
            self.depart(old)
        });
        let missed_bytes = self.missed_bytes();
        let Some(Connection { queues, stage, peer, .. }) = self.connections.get_mut(session) else {
            return;
        };
        tracing::info!("{} logged in from {peer}", account.name);
        self.counters.logins += 1;
        queues.apply_settings(account.settings.clone(), &self.config.game.prompt);
        let catalogue = &self.catalogue;
        match self.config.game.motd.trim_end() {
            "" => {}
            motd => queues.say(motd.replace(HELP_HINT, &text!(catalogue, "help-hint").to_string())),
        }
        if let Some(replaced) = replaced {
            let heading = text!(catalogue, "missed-since-command");
            show_backlog(queues, heading, &replaced.unconfirmed, catalogue);
        }
        if let Some(missed) = self.missed.remove(&account.id) {
            show_backlog(queues, text!(catalogue, "missed-while-away"), &missed, catalogue);
        }
        queues.postponed_until = self.debts.next_turn(account.id);
        self.playing.insert(account.id, session);
        *stage = Stage::Play(Player::new(account, missed_bytes).into());
        self.announce(session, guided);
    }

    fn announce(&mut self, session: SessionId, guided: bool) {
        let Some((player, queues)) = self.connections.player_mut(session) else { return };
        player.take_turn(queues);
        (player.away, player.prompt, player.wanted) = (false, None, Wanted::default());
        let arrival = player.arrival(session, guided);
        self.submit(arrival);
        self.watch(session);
    }

    /// Tells the world which views the session wants, if that has changed.
    pub(super) fn watch(&mut self, session: SessionId) {
        let Some((player, queues)) = self.connections.player_mut(session) else { return };
        let wanted = queues.wanted();
        if player.away || wanted == player.wanted {
            return;
        }
        player.awaits_snapshot = !wanted.names.is_empty();
        if player.awaits_snapshot {
            self.timers.set(Timer::Snapshot(session), self.now + SNAPSHOT_PATIENCE);
        }
        queues.is_held = player.busy || player.awaits_snapshot;
        player.wanted = wanted;
        let watch = player.watch(session);
        self.send_to_world(watch);
    }

    pub(super) fn stop_awaiting_snapshot(&mut self, session: SessionId) {
        let Some((player, queues)) = self.connections.player_mut(session) else { return };
        player.awaits_snapshot = false;
        player.show_owed_prompt(queues);
    }

    /// Tells the world that the link is lost, but keeps the session for [`Sessions::come_back`].
    /// Refused while it has lines to run, which the world would ignore.
    pub(super) fn step_away(&mut self, session: SessionId) -> bool {
        let Some((player, queues)) = self.connections.player_mut(session) else { return false };
        if player.away || !queues.is_idle() {
            return false;
        }
        player.away = true;
        let account = player.account.id;
        self.submit(Input::LinkLost { session, account });
        true
    }

    pub(super) fn come_back(&mut self, session: SessionId) {
        if self.connections.player_mut(session).is_some_and(|(player, _)| player.away) {
            self.announce(session, false);
        }
    }

    /// The client is gone. Does nothing for a player who was closed or replaced.
    pub(super) fn leave(&mut self, session: SessionId) {
        let Some((player, queues)) = self.connections.player_mut(session) else { return };
        if player.busy {
            player.lost = true;
            return;
        }
        let was_cut = queues.was_cut;
        let Some(player) = self.depart(session) else { return };
        let account = player.account.id;
        if was_cut && player.unconfirmed.total() > 0 {
            self.missed.insert(account, player.unconfirmed);
        }
        if !player.away {
            self.submit(Input::LinkLost { session, account });
        }
    }

    /// Ends a session that the world still takes to be there, unless it is away.
    fn depart(&mut self, session: SessionId) -> Option<Player> {
        let player = self.remove_player(session)?;
        if !player.away {
            self.departed.insert(session, player.account.id);
        }
        Some(player)
    }

    /// Also closes the connection.
    pub(super) fn remove_player(&mut self, session: SessionId) -> Option<Player> {
        let connection = self.connections.get_mut(session).filter(|it| it.player().is_some())?;
        connection.queues.close();
        let Stage::Play(player) = replace(&mut connection.stage, Stage::Ended) else { return None };
        self.playing.remove(&player.account.id);
        Some(*player)
    }
}

fn show_backlog(
    queues: &mut ClientQueues,
    heading: Text,
    backlog: &Backlog,
    catalogue: &Catalogue,
) {
    if backlog.texts().next().is_none() {
        return;
    }
    queues.say(heading.in_style(Style::PLAIN.bold()));
    if !backlog.is_complete() {
        queues.say(text!(catalogue, "missed-more"));
    }
    backlog.texts().for_each(|(_, text)| queues.say(text));
    queues.say(text!(catalogue, "missed-end").in_style(Style::PLAIN.bold()));
}
