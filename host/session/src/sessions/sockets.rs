//! Sockets, from the accept to the close, and what is telnet's own among that.

use std::{
    mem::{replace, take},
    net::IpAddr,
    time::Duration,
};

use mudhost_language::text;
use mudhost_terminal::Terminal;
use mudhost_text::Text;
use mudhost_wire::{
    SessionId,
    client::{CloseCode, ToClient},
};

use super::Sessions;
use crate::{
    connection::{Client, Connection, Stage},
    dialogue::Login,
    event::Effect,
    queues::ClientQueues,
    socket::{Socket, SocketId, SocketState},
    time::period,
    timers::Timer,
};

/// For each step before a client can be talked to: a PROXY header, TLS, a request, a `hello`.
pub const HANDSHAKE_LIMIT: Duration = Duration::from_secs(15);
/// How long the greeting waits for a client to say whether it needs `net.encoding`.
const ENCODING_PATIENCE: Duration = Duration::from_secs(1);

/// A WebSocket's status codes.
const NORMAL_CLOSURE: u16 = 1000;
const GOING_AWAY: u16 = 1001;
const PROTOCOL_ERROR: u16 = 1002;
const TRY_AGAIN_LATER: u16 = 1013;

impl Sessions {
    pub fn next_socket_id(&self) -> SocketId {
        SocketId(self.last_socket + 1)
    }

    /// `None` if it was refused or has been dropped. The caller then closes it at once.
    pub fn socket(&self, id: SocketId) -> Option<&Socket> {
        self.sockets.get(&id)
    }

    /// In no order.
    pub fn socket_ids(&self) -> impl Iterator<Item = SocketId> {
        self.sockets.keys().copied()
    }

    pub fn has_sockets(&self) -> bool {
        !self.sockets.is_empty()
    }

    /// Whether to read from the socket.
    pub fn wants_input(&self, id: SocketId) -> bool {
        match self.sockets.get(&id).map(|it| &it.state) {
            Some(SocketState::AwaitingHello { .. }) => true,
            Some(&SocketState::Open(session)) => {
                self.connections.get(session).is_some_and(|it| it.queues.wants_input())
            }
            _ => false,
        }
    }

    /// The bytes for a telnet client whose address has too many connections.
    pub fn telnet_refusal(&self) -> Vec<u8> {
        let text = text!(self.catalogue, "login-too-many-connections");
        Terminal::refusal(&self.config, &self.catalogue, &text)
    }

    /// Also says whether the address may have another connection.
    pub(super) fn add_socket(&mut self, peer: IpAddr, state: SocketState) -> (SocketId, bool) {
        let id = self.next_socket_id();
        self.last_socket = id.0;
        let mut socket = Socket::new(peer, state, &self.config);
        let is_allowed = self.addresses.connect(peer);
        if !is_allowed {
            tracing::debug!("refused {peer}: over limits.connections_per_address");
        }
        socket.is_counted = is_allowed;
        self.sockets.insert(id, socket);
        (id, is_allowed)
    }

    pub(super) fn with_socket(&mut self, id: SocketId, change: impl FnOnce(&mut Socket)) {
        if let Some(socket) = self.sockets.get_mut(&id) {
            change(socket);
        }
    }

    /// An open socket and its connection.
    pub(super) fn open_socket(&mut self, id: SocketId) -> Option<(&mut Socket, &mut Connection)> {
        let socket = self.sockets.get_mut(&id)?;
        let connection = self.connections.get_mut(socket.session()?)?;
        Some((socket, connection))
    }

    /// Starts a session, at its login.
    pub(super) fn add_connection(&mut self, mut connection: Connection) -> SessionId {
        connection.queues.set_rate(self.config.limits.commands_per_second);
        Login::greet(&mut connection.queues, &self.config, &self.catalogue);
        let id = self.connections.insert(connection);
        if let Some(limit) = period(self.config.limits.login_seconds) {
            self.timers.set(Timer::Login(id), self.now + limit);
        }
        id
    }

    pub(super) fn attach(&mut self, socket: SocketId, session: SessionId) {
        self.with_socket(socket, |it| it.state = SocketState::Open(session));
        if let Some(connection) = self.connections.get_mut(session) {
            connection.socket = Some(socket);
        }
        self.schedule_keep_alive(socket);
    }

    pub(super) fn accept_telnet(&mut self, peer: IpAddr) {
        if let (refused, false) = self.add_socket(peer, SocketState::Handshake) {
            self.remove_socket(refused);
        }
    }

    pub(super) fn start_telnet(&mut self, socket: SocketId, assets: Option<String>) {
        let Some(&Socket { peer, state: SocketState::Handshake, .. }) = self.socket(socket) else {
            return;
        };
        let terminal = Terminal::open(&self.config, assets);
        if terminal.awaits_encoding() {
            self.timers.set(Timer::Encoding(socket), self.now + ENCODING_PATIENCE);
        }
        let client = Client::Telnet(terminal.into());
        let session = self.add_connection(Connection::new(peer, client, false));
        self.attach(socket, session);
    }

    pub(super) fn stop_awaiting_encoding(&mut self, socket: SocketId) {
        self.with_terminal(socket, |terminal, _| terminal.stop_awaiting_encoding());
        self.effects.push(Effect::Wake(socket));
    }

    pub(super) fn with_terminal(
        &mut self,
        socket: SocketId,
        change: impl FnOnce(&mut Terminal, &mut ClientQueues),
    ) {
        if let Some((_, Connection { client: Client::Telnet(terminal), queues, .. })) =
            self.open_socket(socket)
        {
            change(terminal, queues);
        }
    }

    pub(super) fn end_input(&mut self, socket: SocketId, was_reset: bool) {
        self.with_terminal(socket, |_, queues| {
            queues.input_ended = true;
            queues.was_cut |= was_reset;
        });
    }

    pub(super) fn discard_output(&mut self, socket: SocketId) {
        self.with_socket(socket, Socket::mark_broken);
        self.with_terminal(socket, |_, queues| queues.was_cut = true);
    }

    pub(super) fn render(&mut self, socket: SocketId) {
        let catalogue = self.catalogue.clone();
        if let Some((socket, connection)) = self.open_socket(socket) {
            connection.render(Some(socket), &catalogue);
        }
    }

    fn schedule_keep_alive(&mut self, socket: SocketId) {
        if let Some(quiet) = self.socket(socket).and_then(|it| it.keep_alive) {
            self.timers.set(Timer::KeepAlive(socket), self.now + quiet);
        }
    }

    /// Keeps proxies from closing a quiet connection.
    pub(super) fn keep_alive(&mut self, id: SocketId) {
        let Some((socket, connection)) = self.open_socket(id) else { return };
        match &mut connection.client {
            Client::Telnet(terminal) => terminal.keep_alive(),
            _ => socket.owes_ping = true,
        }
        self.effects.push(Effect::Wake(id));
        self.schedule_keep_alive(id);
    }

    pub(super) fn drop_if_stalled(&mut self, id: SocketId) {
        let now = self.now;
        let Some((socket, connection)) = self.open_socket(id) else { return };
        if socket.unsent().len() > socket.max_unsent + connection.queues.surplus_bytes(now) {
            let peer = connection.peer;
            tracing::info!("dropped {peer}: its unread output is over limits.output_bytes");
            self.remove_socket(id);
        }
    }

    pub(super) fn remove_socket(&mut self, id: SocketId) {
        let Some(socket) = self.sockets.remove(&id) else { return };
        self.timers.cancel_for_socket(id);
        self.effects.push(Effect::Wake(id));
        if socket.is_counted {
            self.addresses.disconnect(socket.peer);
        }
        let Some(session) = socket.session() else { return };
        let Some(connection) = self.connections.get_mut(session) else { return };
        connection.socket = None;
        match connection.client {
            Client::Web(_) => self.wait_for_resumption(session),
            _ => connection.queues.close(),
        }
    }

    /// Its caller sends what is unsent, and hangs up.
    pub(super) fn close_socket(&mut self, id: SocketId) {
        self.with_socket(id, |it| it.state = SocketState::Closing);
        self.timers.cancel_for_socket(id);
        self.effects.push(Effect::Wake(id));
    }

    pub(super) fn close_websocket(&mut self, id: SocketId, code: CloseCode, reason: &str) {
        self.with_socket(id, |it| {
            it.push_message(&ToClient::Close { code, reason: reason.into() });
            it.close_status.get_or_insert(match code {
                CloseCode::Ended | CloseCode::Moved => NORMAL_CLOSURE,
                CloseCode::Version | CloseCode::Protocol => PROTOCOL_ERROR,
                CloseCode::Busy => TRY_AGAIN_LATER,
            });
        });
        self.close_socket(id);
    }

    /// Closes a session after some last words.
    pub(super) fn close(&mut self, id: SessionId, words: impl Into<Text>) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.queues.say(words);
            connection.queues.close();
        }
    }

    /// Gives the client its last output, and lets go of it. A browser is told `code` and `reason`.
    pub(super) fn finish(&mut self, id: SessionId, code: CloseCode, reason: &str) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        if connection.awaits_reply && matches!(connection.stage, Stage::Login { .. }) {
            self.effects.push(Effect::CancelAccountRequest(id));
        }
        let socket_id = connection.socket.take();
        let mut socket = socket_id.and_then(|it| self.sockets.get_mut(&it));
        connection.queues.was_cut |= socket.is_none();
        connection.queues.close();
        connection.render(socket.as_deref_mut(), &self.catalogue);
        match (replace(&mut connection.client, Client::Gone), socket_id.zip(socket)) {
            (Client::Telnet(mut terminal), Some((socket_id, socket))) => {
                terminal.say_goodbye(&self.catalogue);
                terminal.stop_compressing();
                socket.push_bytes(terminal.take_output());
                // The client may come straight back, while this socket lingers.
                if take(&mut socket.is_counted) {
                    self.addresses.disconnect(socket.peer);
                }
                self.close_socket(socket_id);
            }
            (Client::Web(web), _) => {
                self.tokens.remove(&web.token);
                if let Some(socket_id) = socket_id {
                    self.close_websocket(socket_id, code, reason);
                }
            }
            _ => {}
        }
        self.timers.cancel_for_session(id);
        self.tools.remove(&id);
        self.leave(id);
    }

    pub(super) fn close_all(&mut self) {
        let is_new = |it: &Socket| it.session().is_none() && !it.is_closing();
        let mut new: Vec<_> =
            self.sockets.iter().filter(|it| is_new(it.1)).map(|it| *it.0).collect();
        new.sort_unstable();
        new.into_iter().for_each(|socket| self.remove_socket(socket));
        self.sockets.values_mut().for_each(|it| _ = it.close_status.get_or_insert(GOING_AWAY));
        for id in self.connections.ids() {
            if let Some(connection) = self.connections.get_mut(id) {
                connection.queues.close();
            }
        }
    }
}
