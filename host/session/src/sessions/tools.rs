//! Tool sessions: the usual login, then staff commands for a character that may be in play
//! elsewhere, or not at all. The world checks and audits each like a typed line.

use std::net::IpAddr;

use mudhost_accounts::Account;
use mudhost_terminal::{ClientInput, ClientOutput};
use mudhost_wire::{AccountId, Input, SessionId, Update};
use serde_json::json;

use super::{Sessions, lines::too_long};
use crate::connection::Stage;

/// They outlive their sockets, so they are counted by account. One more ends the oldest.
const TOOLS_PER_ACCOUNT: usize = 8;

impl Sessions {
    pub fn tool_users(&self) -> impl Iterator<Item = (Account, IpAddr)> {
        let tools = self.tools.iter();
        tools.filter_map(|(&id, account)| Some((account.clone(), self.connections.get(id)?.peer)))
    }

    pub(super) fn open_tool(&mut self, id: SessionId, account: Account) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        tracing::info!("{} opened a tool from {}", account.name, connection.peer);
        connection.stage = Stage::Tool;
        self.reply_to_tool(id, true, &account.name);
        let own = self.tools.iter().filter(|(_, other)| other.id == account.id);
        if let Some((&oldest, _)) = own.rev().nth(TOOLS_PER_ACCOUNT - 1) {
            self.tools.remove(&oldest);
            self.close(oldest, "You have opened too many other tools.");
        }
        self.tools.insert(id, account);
    }

    pub(super) fn run_tool_input(&mut self, id: SessionId, input: ClientInput) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let Some(account) = self.tools.get(&id).map(|it| it.id) else { return };
        match input {
            ClientInput::Line(line) if line.trim() == "quit" => connection.queues.close(),
            ClientInput::Line(line) => {
                connection.awaits_reply = true;
                self.request(Input::ToolLine { session: id, account, line }, Some(id));
            }
            ClientInput::TooLong => {
                self.reply_to_tool(id, false, &too_long(&self.config, &self.catalogue).to_string())
            }
            ClientInput::Action { .. } => self.reply_to_tool(id, false, "A tool has no actions."),
            ClientInput::ViewsChanged
            | ClientInput::AccountCommand(..)
            | ClientInput::Credentials { .. } => {}
        }
    }

    /// Answers the tool's last line, and lets its next one run.
    pub(super) fn reply_to_tool(&mut self, id: SessionId, ok: bool, text: &str) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        connection.awaits_reply = false;
        let data = json!({ "id": connection.queues.lines_taken(), "ok": ok, "text": text });
        let (name, gmcp, data) = ("reply".into(), String::new(), data.to_string());
        connection.queues.show(ClientOutput::Update(Update::Signal { name, gmcp, data }));
    }

    pub(super) fn close_tools(&mut self, account: AccountId, words: &str) {
        let own: Vec<_> = self.tools.extract_if(.., |_, other| other.id == account).collect();
        own.into_iter().for_each(|(id, _)| self.close(id, words));
    }
}
