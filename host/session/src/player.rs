//! A connection that has logged in to play.

use std::mem::take;

use mudhost_accounts::Account;
use mudhost_text::Text;
use mudhost_wire::{Input, SessionId, ToWorld, Wanted, Watch};
use serde::{Deserialize, Serialize};

use crate::{backlog::Backlog, dialogue::AccountCommand, queues::ClientQueues};

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub account: Account,
    /// The world's open question.
    pub prompt: Option<Text>,
    /// `settings` or `password`, while one is under way.
    pub account_command: Option<AccountCommand>,
    /// What `!` repeats.
    pub last_command: Option<String>,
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

impl Player {
    pub fn new(account: Account, missed_bytes: usize) -> Self {
        Self {
            account,
            prompt: None,
            account_command: None,
            last_command: None,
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
    pub fn take_turn(&mut self, queues: &mut ClientQueues) {
        (self.busy, queues.is_held) = (true, true);
        self.unconfirmed.clear();
    }

    pub fn tell(&mut self, queues: &mut ClientQueues, text: Text) {
        if !self.busy || self.lost {
            self.unconfirmed.push(text.clone());
        }
        queues.say(text);
    }

    /// Answers a line without the world.
    pub fn answer(&mut self, queues: &mut ClientQueues, text: impl Into<Text>) {
        self.unconfirmed.clear();
        queues.say(text);
        self.owed_prompt = true;
        self.show_owed_prompt(queues);
    }

    /// Does nothing until the prompt can be filled in.
    pub fn show_owed_prompt(&mut self, queues: &mut ClientQueues) {
        if self.awaits_snapshot {
            return;
        }
        queues.is_held = self.busy;
        if take(&mut self.owed_prompt) {
            queues.prompt(self.prompt.clone(), take(&mut self.answered));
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
