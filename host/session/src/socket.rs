//! What is known of one socket, and the bytes that it has yet to take.

use std::{net::IpAddr, time::Duration};

use mudhost_config::Config;
use mudhost_wire::{SessionId, client::ToClient};
use serde::{Deserialize, Serialize};

use crate::time::period;

const SHORTEST_KEEP_ALIVE: Duration = Duration::from_millis(10);

/// Never used twice. A web session has several sockets in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SocketId(pub u64);

#[derive(Serialize, Deserialize)]
pub(crate) enum SocketState {
    /// Telnet, until its stream is ready.
    Handshake,
    AwaitingHello {
        new_token: String,
    },
    Open(SessionId),
    Closing,
}

#[derive(Serialize, Deserialize)]
pub struct Socket {
    pub(crate) peer: IpAddr,
    pub(crate) state: SocketState,
    /// It counts against `limits.connections_per_address`.
    pub(crate) is_counted: bool,
    /// These two are as the config had them when the socket opened.
    pub(crate) max_unsent: usize,
    pub(crate) keep_alive: Option<Duration>,
    pub(crate) owes_ping: bool,
    #[serde(default)]
    pub(crate) close_status: Option<u16>,
    #[serde(with = "mudhost_terminal::bytes")]
    out: Vec<u8>,
    /// How much of `out` has been written.
    sent: usize,
    /// A write failed, so output is thrown away.
    is_broken: bool,
}

impl Socket {
    /// For a WebSocket, the text of one frame, to be sent whole.
    pub fn unsent(&self) -> &[u8] {
        &self.out[self.sent..]
    }

    /// Whether to send what is unsent and then hang up.
    pub fn is_closing(&self) -> bool {
        matches!(self.state, SocketState::Closing)
    }

    /// For the last frame of a WebSocket that is closing.
    pub fn close_status(&self) -> Option<u16> {
        self.close_status
    }

    /// A WebSocket's ping keeps proxies from closing it.
    pub fn owes_ping(&self) -> bool {
        self.owes_ping
    }

    pub(crate) fn new(peer: IpAddr, state: SocketState, config: &Config) -> Self {
        Self {
            peer,
            state,
            is_counted: false,
            max_unsent: config.limits.output_bytes as usize,
            keep_alive: period(config.net.keepalive_seconds).map(|it| it.max(SHORTEST_KEEP_ALIVE)),
            owes_ping: false,
            close_status: None,
            out: Vec::new(),
            sent: 0,
            is_broken: false,
        }
    }

    pub(crate) fn session(&self) -> Option<SessionId> {
        match self.state {
            SocketState::Open(session) => Some(session),
            _ => None,
        }
    }

    pub(crate) fn push_bytes(&mut self, bytes: Vec<u8>) {
        match self.out.is_empty() {
            _ if self.is_broken => {}
            true => self.out = bytes,
            false => self.out.extend(bytes),
        }
    }

    /// Adds a message to the next frame, which is a JSON array.
    pub(crate) fn push_message(&mut self, message: &ToClient) {
        let Ok(json) = serde_json::to_vec(message) else { return };
        let is_first = self.out.pop().is_none();
        self.out.reserve(json.len() + 2);
        self.out.push(if is_first { b'[' } else { b',' });
        self.out.extend(json);
        self.out.push(b']');
    }

    pub(crate) fn mark_sent(&mut self, bytes: usize) {
        self.sent += bytes;
        if self.sent >= self.out.len() {
            // An idle connection keeps no buffer.
            (self.out, self.sent) = (Vec::new(), 0);
        } else if self.sent > self.out.len() / 2 {
            self.out.drain(..std::mem::take(&mut self.sent));
        }
    }

    pub(crate) fn mark_broken(&mut self) {
        (self.out, self.sent, self.is_broken) = (Vec::new(), 0, true);
    }
}
