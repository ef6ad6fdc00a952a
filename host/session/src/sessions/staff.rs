//! What running the game needs: who is on, accounts that change, and the config.

use std::net::IpAddr;

use mudhost_accounts::Account;
use mudhost_config::Config;
use mudhost_language::HOST;
use mudhost_text::fold;
use mudhost_wire::{AccountId, Role, SessionId, client::ToClient};

use super::{Sessions, built_in_catalogue};
use crate::{
    connection::{Client, Connection},
    event::Effect,
};

impl Sessions {
    /// Players and their addresses, by name.
    pub fn users(&self) -> Vec<(Account, IpAddr)> {
        let connections = self.connections.values();
        let mut all: Vec<_> =
            connections.filter_map(|it| Some((it.player()?.account.clone(), it.peer))).collect();
        all.sort_by_cached_key(|(account, _)| fold(&account.name));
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
        // A page holds what the old role let it see, and would go on asking for more.
        if self.tools.values().any(|account| account.id == id && account.role > role) {
            let role = format!("{role:?}").to_lowercase();
            self.close_tools(id, &format!("Your role is now {role}, so you are logged out."));
        }
        let player = self.session_of(id).and_then(|it| self.connections.player_mut(it));
        let tools = self.tools.values_mut().filter(|account| account.id == id);
        for account in tools.chain(player.map(|(player, _)| &mut player.account)) {
            (account.name, account.role) = (name.into(), role);
        }
    }

    pub(super) fn reconfigure(&mut self, config: &Config) {
        let is_new_prompt = config.game.prompt != self.usual_prompt;
        (self.config, self.usual_prompt) = (config.clone(), config.game.prompt.clone());
        if self.catalogue.pack(HOST).is_none() {
            self.catalogue = built_in_catalogue(config);
        }
        self.addresses.set_limits(&config.limits);
        self.for_each_connection(|this, id| {
            let Some(connection) = this.connections.get_mut(id) else { return };
            connection.queues.set_rate(config.limits.commands_per_second);
            if is_new_prompt && connection.player().is_some() {
                let settings = connection.queues.settings().clone();
                connection.queues.apply_settings(settings, &config.game.prompt);
                this.watch(id);
            }
        });
    }

    pub(super) fn move_assets(&mut self, url: Option<&str>) {
        self.for_each_connection(|this, id| {
            if let Some(Connection { client: Client::Telnet(terminal), .. }) =
                this.connections.get_mut(id)
            {
                terminal.set_assets(url);
            }
        });
    }

    pub(super) fn tell_pages_of_new_client(&mut self) {
        self.for_each_connection(|this, id| {
            if let Some(&mut Connection { client: Client::Web(_), socket: Some(socket), .. }) =
                this.connections.get_mut(id)
            {
                this.with_socket(socket, |it| it.push_message(&ToClient::Outdated));
                this.effects.push(Effect::Wake(socket));
            }
        });
    }

    pub(super) fn broadcast(&mut self, words: &str) {
        self.for_each_connection(|this, id| {
            if let Some(connection) = this.connections.get_mut(id) {
                connection.queues.say(words);
            }
        });
    }

    fn for_each_connection(&mut self, work: impl Fn(&mut Self, SessionId)) {
        for id in self.connections.ids() {
            self.isolate(None, |this| work(this, id));
        }
    }
}
