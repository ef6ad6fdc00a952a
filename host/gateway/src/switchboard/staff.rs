//! The switchboard's side for running the game: orders, accounts that change, and the config.

use std::{mem::take, net::IpAddr};

use mudhost_accounts::Account;
use mudhost_wire::{AccountId, InputId, Order, Role, SessionId, ToWorld};
use tokio::sync::oneshot;

use super::Switchboard;

impl Switchboard {
    pub fn take_orders(&mut self) -> Vec<(InputId, Order)> {
        take(&mut self.new_orders)
    }

    pub fn answer_order(&mut self, input: InputId, ok: bool, words: &str) {
        let asked = self.ordered.remove_entry(&input);
        self.answer_itself(asked.into_iter().collect(), ok, words);
    }

    /// By name.
    pub fn users(&self) -> Vec<(Account, IpAddr)> {
        let mut all: Vec<_> =
            self.sessions.values().map(|it| (it.account.clone(), it.peer)).collect();
        all.sort_by_key(|(account, _)| account.name.to_ascii_lowercase());
        all
    }

    /// Ends an account's sessions, even those that could have been resumed. The world is not told.
    pub fn hang_up(&mut self, account: AccountId, words: &str) -> Option<SessionId> {
        self.missed.remove(&account);
        self.close_tools(account, words);
        let id = *self.playing.get(&account)?;
        let connection = self.remove(id)?.connection;
        connection.say(words);
        connection.close();
        Some(id)
    }

    /// A session that resumes arrives again, and must not bring its old name or role.
    pub fn update_account(&mut self, account: AccountId, name: &str, role: Role) {
        for tool in self.tools.values_mut().filter(|tool| tool.account.id == account) {
            (tool.account.name, tool.account.role) = (name.into(), role);
        }
        if let Some(session) = self.playing.get(&account).and_then(|id| self.sessions.get_mut(id)) {
            (session.account.name, session.account.role) = (name.into(), role);
        }
    }

    pub fn account(&self, session: SessionId) -> Option<Account> {
        Some(self.sessions.get(&session)?.account.clone())
    }

    /// One at a time. Like an input, it is sent to each new world host until one answers.
    pub fn configure(&mut self, config: String) -> oneshot::Receiver<Result<(), String>> {
        let (message, (reply, verdict)) = (ToWorld::Configure(config), oneshot::channel());
        self.send(&message);
        self.configuring = Some((message, reply));
        verdict
    }

    pub fn deliver_verdict(&mut self, verdict: Result<(), String>) {
        self.configuring.take().map(|(_, reply)| reply.send(verdict));
    }

    pub fn has_world(&self) -> bool {
        self.world_pid.is_some()
    }

    pub fn waiting_inputs(&self) -> usize {
        self.unanswered.len()
    }
}
