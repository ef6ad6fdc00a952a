//! The switchboard's side for players: coming, typing and going.

use std::{net::IpAddr, rc::Rc};

use mudhost_accounts::Account;
use mudhost_text::{Style, Text};
use mudhost_wire::{Input, SessionId, Wanted};

use super::{Session, Switchboard};
use crate::{backlog::Backlog, connection::Connection};

impl Switchboard {
    pub fn arrive(
        &mut self,
        session: SessionId,
        account: Account,
        peer: IpAddr,
        guided: bool,
        connection: Rc<Connection>,
    ) {
        if let Some(old) = self.playing.get(&account.id).copied()
            && let Some(state) = self.depart(old)
        {
            state.connection.say("You have logged in from somewhere else. Goodbye.");
            state.connection.close();
            recount(&connection, "Since your last command:", &state.unconfirmed);
        }
        if let Some(missed) = self.missed.remove(&account.id) {
            recount(&connection, "While you were away:", &missed);
        }
        connection.postpone_lines(self.debts.next_turn(account.id));
        self.playing.insert(account.id, session);
        self.sessions.insert(session, Session::new(account, peer, connection, self.missed_bytes));
        self.announce(session, guided);
    }

    fn announce(&mut self, session: SessionId, guided: bool) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.take_turn();
        (state.away, state.prompt, state.wanted) = (false, None, Wanted::default());
        let arrival = state.arrival(session, guided);
        self.submit(arrival);
        self.watch(session);
    }

    pub fn line(&mut self, session: SessionId, line: String) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.take_turn();
        let account = state.account.id;
        self.submit(Input::Line { session, account, line });
    }

    pub fn action(&mut self, session: SessionId, name: String, args: String) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.take_turn();
        let account = state.account.id;
        self.submit(Input::Action { session, account, name, args });
    }

    /// Tells the world which views the session wants, if that has changed.
    pub fn watch(&mut self, session: SessionId) {
        let Some(state) = self.sessions.get_mut(&session).filter(|it| !it.away) else { return };
        let wanted = state.connection.wanted();
        if wanted != state.wanted {
            state.awaits_snapshot = !wanted.names.is_empty();
            state.connection.hold(state.busy || state.awaits_snapshot);
            state.wanted = wanted;
            let watch = state.watch(session);
            self.send(&watch);
        }
    }

    pub fn awaits_snapshot(&self, session: SessionId) -> bool {
        self.sessions.get(&session).is_some_and(|state| state.awaits_snapshot)
    }

    pub fn stop_awaiting_snapshot(&mut self, session: SessionId) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.awaits_snapshot = false;
        state.settle();
    }

    /// Answers a line without the world.
    pub fn tell(&mut self, session: SessionId, text: Text) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.unconfirmed.clear();
        state.connection.say(text);
        state.owed_prompt = true;
        state.settle();
    }

    /// Whether the session's next line answers a question of the world's.
    pub fn is_asked(&self, session: SessionId) -> bool {
        self.sessions.get(&session).is_some_and(|state| state.prompt.is_some())
    }

    pub fn is_playing(&self, session: SessionId) -> bool {
        self.sessions.contains_key(&session)
    }

    /// Tells the world that the link is lost, but keeps the session for
    /// [`Switchboard::come_back`]. Refused while it has lines to run, which the world would ignore.
    pub fn step_away(&mut self, session: SessionId) -> bool {
        let is_free = |state: &&mut Session| !state.away && state.connection.is_idle();
        let Some(state) = self.sessions.get_mut(&session).filter(is_free) else { return false };
        state.away = true;
        let account = state.account.id;
        self.submit(Input::LinkLost { session, account });
        true
    }

    pub fn come_back(&mut self, session: SessionId) {
        if self.sessions.get(&session).is_some_and(|state| state.away) {
            self.announce(session, false);
        }
    }

    /// The client is gone. Does nothing for a session that was closed or replaced.
    pub fn leave(&mut self, session: SessionId) {
        self.tools.remove(&session);
        if let Some(state) = self.sessions.get_mut(&session).filter(|state| state.busy) {
            state.lost = true;
        } else if let Some(state) = self.depart(session) {
            let account = state.account.id;
            if state.connection.was_cut() && state.unconfirmed.total() > 0 {
                self.missed.insert(account, state.unconfirmed);
            }
            if !state.away {
                self.submit(Input::LinkLost { session, account });
            }
        }
    }

    /// Ends a session that the world still takes to be there, unless it is away.
    fn depart(&mut self, session: SessionId) -> Option<Session> {
        let state = self.remove(session)?;
        if !state.away {
            self.departed.insert(session, state.account.id);
        }
        Some(state)
    }

    pub fn players(&self) -> usize {
        self.sessions.values().filter(|session| !session.lost && !session.away).count()
    }
}

fn recount(connection: &Connection, heading: &str, backlog: &Backlog) {
    if backlog.texts().next().is_none() {
        return;
    }
    connection.say(Text::new().styled(Style::PLAIN.bold(), heading));
    if !backlog.is_complete() {
        connection.say("(There was more, before this.)");
    }
    backlog.texts().for_each(|(_, text)| connection.say(text));
    connection.say(Text::new().styled(Style::PLAIN.bold(), "You are up to date."));
}
