//! One logged-in connection, as the switchboard keeps it.

use std::{net::IpAddr, rc::Rc};

use mudhost_accounts::Account;
use mudhost_text::Text;
use mudhost_wire::{Input, SessionId, ToWorld, Wanted, Watch};

use super::News;
use crate::{backlog::Backlog, connection::Connection};

pub struct Session {
    pub account: Account,
    /// Where it logged in from.
    pub peer: IpAddr,
    pub connection: Rc<Connection>,
    /// The world's open question.
    pub prompt: Option<Text>,
    /// It has an unanswered input.
    pub busy: bool,
    /// Its client left while it was busy, and the world is told after the answer.
    pub lost: bool,
    /// The world has been told that its link is lost, but its client may resume.
    pub away: bool,
    pub owed_prompt: bool,
    /// The prompt that it is owed ends the answer to a line.
    pub answered: bool,
    /// What the world was last asked to tell it of.
    pub wanted: Wanted,
    /// Its prompt shows views that have yet to come.
    pub awaits_snapshot: bool,
    /// What it was told unasked since it last typed. A dead link swallows that without a word.
    pub unconfirmed: Backlog,
}

impl Session {
    pub fn new(
        account: Account,
        peer: IpAddr,
        connection: Rc<Connection>,
        missed_bytes: usize,
    ) -> Self {
        Self {
            account,
            peer,
            connection,
            prompt: None,
            busy: false,
            lost: false,
            away: false,
            owed_prompt: false,
            answered: false,
            wanted: Wanted::default(),
            awaits_snapshot: false,
            unconfirmed: Backlog::new(missed_bytes),
        }
    }

    /// Keeps back its next line until the world has answered.
    pub fn take_turn(&mut self) {
        self.busy = true;
        self.connection.hold(true);
        self.unconfirmed.clear();
    }

    pub fn prepare_for_output(&self, news: &News) {
        if self.busy { self.connection.stop_deferring() } else { news.queue(&self.connection) }
    }

    pub fn tell(&mut self, text: Text) {
        if !self.busy || self.lost {
            self.unconfirmed.push(text.clone());
        }
        self.connection.say(text);
    }

    /// Shows the prompt that is owed, once it can be filled in.
    pub fn settle(&mut self) {
        if self.awaits_snapshot {
            return;
        }
        self.connection.hold(self.busy);
        if std::mem::take(&mut self.owed_prompt) {
            self.connection.prompt(self.prompt.clone(), std::mem::take(&mut self.answered));
        }
    }

    pub fn arrival(&self, session: SessionId, guided: bool) -> Input {
        let Account { id: account, ref name, role, .. } = self.account;
        Input::Arrive { session, account, name: name.clone(), role, guided }
    }

    pub fn watch(&self, session: SessionId) -> ToWorld {
        ToWorld::Watch(Watch { session, account: self.account.id, wanted: self.wanted.clone() })
    }
}
