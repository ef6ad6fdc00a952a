//! The switchboard's side for tool sessions, which an account can have beside its player.

use std::{net::IpAddr, rc::Rc};

use mudhost_accounts::Account;
use mudhost_wire::{AccountId, Input, Role, SessionId};
use tokio::sync::oneshot;

use super::Switchboard;
use crate::{connection::Connection, control::Answer};

/// They outlive their sockets, so they are counted by account. One more ends the oldest.
const TOOLS_PER_ACCOUNT: usize = 8;

pub struct Tool {
    pub account: Account,
    peer: IpAddr,
    connection: Rc<Connection>,
}

impl Tool {
    fn close(self, words: &str) {
        self.connection.say(words);
        self.connection.close();
    }
}

impl Switchboard {
    pub fn open_tool(
        &mut self,
        session: SessionId,
        account: Account,
        peer: IpAddr,
        connection: Rc<Connection>,
    ) {
        let own = self.tools.iter().filter(|(_, tool)| tool.account.id == account.id);
        let surplus = own.rev().nth(TOOLS_PER_ACCOUNT - 1).map(|(&id, _)| id);
        if let Some(oldest) = surplus.and_then(|id| self.tools.remove(&id)) {
            oldest.close("You have opened too many other tools.");
        }
        self.tools.insert(session, Tool { account, peer, connection });
    }

    /// `None` once the session has been ended.
    pub fn tool_line(
        &mut self,
        session: SessionId,
        line: String,
    ) -> Option<oneshot::Receiver<Answer>> {
        let account = self.tools.get(&session)?.account.id;
        Some(self.ask(Input::Tool { account, line }))
    }

    /// `None` unless it is a tool session that has logged in.
    pub fn tool_role(&self, session: SessionId) -> Option<Role> {
        Some(self.tools.get(&session)?.account.role)
    }

    pub fn tool_users(&self) -> impl Iterator<Item = (Account, IpAddr)> {
        self.tools.values().map(|tool| (tool.account.clone(), tool.peer))
    }

    pub fn close_tools(&mut self, account: AccountId, words: &str) {
        let own = self.tools.extract_if(.., |_, tool| tool.account.id == account);
        own.for_each(|(_, tool)| tool.close(words));
    }
}
