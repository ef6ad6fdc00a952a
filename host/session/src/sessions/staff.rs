//! What running the game needs: who is on, accounts that change, and the config.

use std::net::IpAddr;

use mudhost_accounts::Account;
use mudhost_config::Config;
use mudhost_wire::{AccountId, Role, SessionId};

use super::Sessions;

impl Sessions {
    /// Players and their addresses, by name.
    pub fn users(&self) -> Vec<(Account, IpAddr)> {
        let connections = self.connections.values();
        let mut all: Vec<_> =
            connections.filter_map(|it| Some((it.player()?.account.clone(), it.peer))).collect();
        all.sort_by_key(|(account, _)| account.name.to_ascii_lowercase());
        all
    }

    /// The session in which an account plays.
    pub fn session_of(&self, account: AccountId) -> Option<SessionId> {
        self.playing.get(&account).copied()
    }

    pub(super) fn disconnect(&mut self, account: AccountId, words: &str) {
        self.missed.remove(&account);
        self.close_tools(account, words);
        if let Some(id) = self.session_of(account) {
            self.close(id, words);
            self.remove_player(id);
        }
    }

    /// A session that resumes arrives again, and must not bring its old name or role.
    pub(super) fn update_account(&mut self, id: AccountId, name: &str, role: Role) {
        let player = self.session_of(id).and_then(|it| self.connections.player_mut(it));
        let tools = self.tools.values_mut().filter(|account| account.id == id);
        for account in tools.chain(player.map(|(player, _)| &mut player.account)) {
            (account.name, account.role) = (name.into(), role);
        }
    }

    pub(super) fn reconfigure(&mut self, config: &Config) {
        let is_new_prompt = config.game.prompt != self.config.game.prompt;
        self.config = config.clone();
        self.addresses.set_limits(&config.limits);
        for id in self.connections.ids() {
            let Some(connection) = self.connections.get_mut(id) else { continue };
            connection.queues.set_rate(config.limits.commands_per_second);
            if is_new_prompt && connection.player().is_some() {
                let settings = connection.queues.settings().clone();
                connection.queues.apply_settings(settings, &config.game.prompt);
                self.watch(id);
            }
        }
    }

    pub(super) fn broadcast(&mut self, words: &str) {
        for id in self.connections.ids() {
            if let Some(connection) = self.connections.get_mut(id) {
                connection.queues.say(words);
            }
        }
    }
}
