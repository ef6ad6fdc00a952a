//! The WebSocket protocol: `hello`, numbered lines, and resuming a session on a new socket.

use std::{net::IpAddr, time::Duration};

use mudhost_language::text;
use mudhost_terminal::ClientInput;
use mudhost_wire::{
    Role, SessionId, Wanted,
    client::{CloseCode, FromClient, ToClient, VERSION},
};

use super::{HANDSHAKE_LIMIT, Sessions};
use crate::{
    connection::{Client, Connection},
    socket::{Socket, SocketId, SocketState},
    timers::Timer,
    web_client::WebClient,
};

pub const MAX_FRAME_BYTES: usize = 64 << 10;
pub const HELLO_FIRST: &str = "The first message must be `hello`.";
/// The world is not told of a socket that is back within this time, as after a page reload.
const GRACE: Duration = Duration::from_secs(3);

impl Sessions {
    pub(super) fn accept_websocket(&mut self, peer: IpAddr, new_token: String) {
        match self.add_socket(peer, SocketState::AwaitingHello { new_token }) {
            (id, true) => self.timers.set(Timer::Hello(id), self.now + HANDSHAKE_LIMIT),
            (id, false) => {
                let why = text!(self.catalogue, "login-too-many-connections");
                self.close_websocket(id, CloseCode::Busy, &why.to_string());
            }
        }
    }

    pub(super) fn receive_frame(&mut self, socket: SocketId, json: &str) {
        let message = serde_json::from_str(json).map_err(|error| {
            format!("That frame is not a message of the protocol: {:.200}.", error.to_string())
        });
        let handled = message.and_then(|message| match self.socket(socket).map(Socket::session) {
            Some(Some(session)) => self.receive_message(socket, session, message),
            _ => self.receive_hello(socket, message),
        });
        if let Err(reason) = handled {
            self.refuse_frame(socket, &reason);
        }
    }

    /// A client that breaks the protocol loses its session too.
    pub(super) fn refuse_frame(&mut self, socket: SocketId, reason: &str) {
        match self.socket(socket).map(|it| &it.state) {
            Some(&SocketState::Open(session)) => self.finish(session, CloseCode::Protocol, reason),
            Some(SocketState::AwaitingHello { .. }) => {
                self.close_websocket(socket, CloseCode::Protocol, reason);
            }
            _ => {}
        }
    }

    /// The error is for the client.
    fn receive_hello(&mut self, socket: SocketId, message: FromClient) -> Result<(), String> {
        let Some(Socket { peer, state: SocketState::AwaitingHello { new_token }, .. }) =
            self.socket(socket)
        else {
            return Ok(());
        };
        let (peer, new_token) = (*peer, new_token.clone());
        let FromClient::Hello { version, token, seen, tool } = message else {
            return Err(HELLO_FIRST.into());
        };
        self.timers.cancel(Timer::Hello(socket));
        if version != VERSION {
            let why =
                text!(self.catalogue, "closed-protocol-version", own = VERSION, asked = version);
            self.close_websocket(socket, CloseCode::Version, &why.to_string());
        } else if let Some(&session) = token.and_then(|token| self.tokens.get(&token)) {
            self.resume(socket, session, seen);
        } else {
            let client = WebClient::new(new_token.clone(), self.missed_bytes());
            let mut connection = Connection::new(peer, Client::Web(client.into()), tool);
            connection.queues.want(Wanted::everything());
            let session = self.add_connection(connection);
            self.tokens.insert(new_token, session);
            self.welcome(socket, session, None);
        }
        Ok(())
    }

    /// `seen` is the last text that the client has.
    fn resume(&mut self, socket: SocketId, session: SessionId, seen: u64) {
        let Some(connection) = self.connections.get_mut(session) else { return };
        let old = connection.socket;
        connection.render(old.and_then(|old| self.sockets.get_mut(&old)), &self.catalogue);
        if let Some(old) = old {
            let why = text!(self.catalogue, "closed-other-window");
            self.close_websocket(old, CloseCode::Moved, &why.to_string());
        }
        self.timers.cancel(Timer::Detached(session));
        self.welcome(socket, session, Some(seen));
        self.come_back(session);
    }

    fn welcome(&mut self, socket: SocketId, session: SessionId, seen: Option<u64>) {
        self.attach(socket, session);
        let (game, catalogue) = (self.config.game.name.clone(), self.catalogue.clone());
        if let Some((socket, Connection { client: Client::Web(web), .. })) =
            self.open_socket(socket)
        {
            socket.push_message(&ToClient::Welcome {
                version: VERSION,
                game,
                token: web.token.clone(),
                resumed: seen.is_some(),
                received: web.received,
            });
            if let Some(seen) = seen {
                web.catch_up(seen, socket, &catalogue);
            }
        }
    }

    /// The error is for the client.
    fn receive_message(
        &mut self,
        socket: SocketId,
        session: SessionId,
        message: FromClient,
    ) -> Result<(), String> {
        // An editor sends a whole tree in one line.
        let max_bytes = match self.tools.get(&session).map(|account| account.role) {
            Some(Role::Builder | Role::Admin) => MAX_FRAME_BYTES,
            _ => self.config.limits.line_bytes as usize,
        };
        let Some((socket, Connection { client: Client::Web(web), queues, .. })) =
            self.open_socket(socket)
        else {
            return Ok(());
        };
        let mut take = |id: u64, input| {
            // The lines that were skipped would be taken for repeats when they came, and never run.
            if id > web.received + 1 {
                return Err(format!("The next id is {}, not {id}.", web.received + 1));
            }
            if id > web.received {
                web.received = id;
                queues.push_input(input);
            }
            Ok(ToClient::Ack { received: web.received })
        };
        socket.push_message(&match message {
            FromClient::Hello { .. } => return Err("Only the first message can be `hello`.".into()),
            FromClient::Ping => ToClient::Pong,
            FromClient::Unknown => ToClient::Unknown,
            FromClient::Line { id, text } => take(id, ClientInput::line(&text, max_bytes))?,
            FromClient::Action { id, name, args } => {
                take(id, ClientInput::action(&name, args, max_bytes))?
            }
        });
        Ok(())
    }

    /// The session has lost its socket.
    pub(super) fn wait_for_resumption(&mut self, id: SessionId) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        // Only logged-in sessions wait, or strangers could leave any number behind.
        let patience = match connection.player().is_some() || self.tools.contains_key(&id) {
            true => Duration::from_secs_f64(self.config.game.linkless_seconds),
            false => Duration::ZERO,
        };
        connection.render(None, &self.catalogue);
        if let Client::Web(web) = &mut connection.client {
            web.expiry = self.now + patience;
        }
        self.timers.set(Timer::Detached(id), self.now + GRACE.min(patience));
    }

    pub(super) fn check_detached(&mut self, id: SessionId) {
        let Some(Connection { client: Client::Web(web), queues, .. }) =
            self.connections.get_mut(id)
        else {
            return;
        };
        let expiry = web.expiry;
        if self.now >= expiry {
            self.tokens.remove(&web.token);
            queues.input_ended = true;
        } else {
            let next = if self.step_away(id) { expiry } else { expiry.min(self.now + GRACE) };
            self.timers.set(Timer::Detached(id), next);
        }
    }
}
