//! One client, from its first prompt until it has left, and the table of them all.

use std::{collections::VecDeque, mem::replace, net::IpAddr};

use foldhash::HashMap;
use mudhost_language::Catalogue;
use mudhost_terminal::{Capabilities, Terminal};
use mudhost_wire::SessionId;
use serde::{Deserialize, Serialize};

use crate::{
    dialogue::Login,
    player::Player,
    queues::ClientQueues,
    socket::{Socket, SocketId},
    web_client::WebClient,
};

#[derive(Serialize, Deserialize)]
pub enum Client {
    Telnet(Box<Terminal>),
    Web(Box<WebClient>),
    /// It has left. A player's connection stays until the world has answered their last line.
    Gone,
}

#[derive(Serialize, Deserialize)]
pub enum Stage {
    Login {
        step: Login,
        is_tool: bool,
    },
    Play(Box<Player>),
    /// It sends staff commands, and does not play.
    Tool,
    Ended,
}

#[derive(Serialize, Deserialize)]
pub struct Connection {
    /// Where it logs in from.
    pub peer: IpAddr,
    pub client: Client,
    pub socket: Option<SocketId>,
    pub queues: ClientQueues,
    pub stage: Stage,
    /// Its lines wait for a reply from the accounts, or for the answer to a tool's line.
    pub awaits_reply: bool,
    #[serde(skip)]
    is_changed: bool,
}

impl Connection {
    pub fn new(peer: IpAddr, client: Client, is_tool: bool) -> Self {
        Self {
            peer,
            client,
            socket: None,
            queues: ClientQueues::default(),
            stage: Stage::Login { step: Login::AskName, is_tool },
            awaits_reply: false,
            is_changed: false,
        }
    }

    pub fn player(&self) -> Option<&Player> {
        match &self.stage {
            Stage::Play(player) => Some(player),
            _ => None,
        }
    }

    pub fn terminal(&mut self) -> Option<&mut Terminal> {
        match &mut self.client {
            Client::Telnet(terminal) => Some(terminal),
            _ => None,
        }
    }

    /// What the client says that it can do.
    pub fn capabilities(&self) -> Capabilities {
        match &self.client {
            Client::Telnet(terminal) => terminal.capabilities(),
            _ => Capabilities::BROWSER,
        }
    }

    /// Turns the waiting output into the socket's bytes.
    pub fn render(&mut self, socket: Option<&mut Socket>, catalogue: &Catalogue) {
        let is_early = matches!(&self.client, Client::Telnet(it) if it.awaits_encoding());
        let output = if is_early && !self.queues.is_closed() {
            Vec::new()
        } else {
            self.queues.take_output()
        };
        match (&mut self.client, socket) {
            (Client::Telnet(terminal), Some(socket)) => {
                terminal.show(output, catalogue);
                socket.push_bytes(terminal.take_output());
            }
            (Client::Web(web), socket) => web.show(output, socket, catalogue),
            _ => {}
        }
    }
}

/// It notes which connections an event has changed, so that no change can forget to run the next
/// line or to wake the socket.
#[derive(Default, Serialize, Deserialize)]
pub struct Connections {
    by_id: HashMap<SessionId, Box<Connection>>,
    last_id: u64,
    /// Empty between events.
    #[serde(skip)]
    changed: VecDeque<SessionId>,
    /// The one to blame for a panic.
    #[serde(skip)]
    pub last_changed: Option<SessionId>,
}

impl Connections {
    pub fn insert(&mut self, connection: Connection) -> SessionId {
        self.last_id += 1;
        self.by_id.insert(SessionId(self.last_id), Box::new(connection));
        SessionId(self.last_id)
    }

    pub fn remove(&mut self, id: SessionId) {
        self.by_id.remove(&id);
    }

    pub fn get(&self, id: SessionId) -> Option<&Connection> {
        self.by_id.get(&id).map(|it| &**it)
    }

    pub fn get_mut(&mut self, id: SessionId) -> Option<&mut Connection> {
        let connection = self.by_id.get_mut(&id)?;
        self.last_changed = Some(id);
        if !replace(&mut connection.is_changed, true) {
            self.changed.push_back(id);
        }
        Some(connection)
    }

    pub fn player_mut(&mut self, id: SessionId) -> Option<(&mut Player, &mut ClientQueues)> {
        match self.get_mut(id)? {
            Connection { stage: Stage::Play(player), queues, .. } => Some((player, queues)),
            _ => None,
        }
    }

    /// In no order.
    pub fn values(&self) -> impl Iterator<Item = &Connection> {
        self.by_id.values().map(|it| &**it)
    }

    /// Oldest first, as the order of a hash table would not survive serialising.
    pub fn ids(&self) -> Vec<SessionId> {
        let mut ids: Vec<_> = self.by_id.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// It is not listed again until [`Connections::mark_unchanged`].
    pub fn pop_changed(&mut self) -> Option<SessionId> {
        self.changed.pop_front()
    }

    pub fn mark_unchanged(&mut self, id: SessionId) -> Option<&mut Connection> {
        let connection = self.by_id.get_mut(&id)?;
        (connection.is_changed, self.last_changed) = (false, Some(id));
        Some(connection)
    }
}
