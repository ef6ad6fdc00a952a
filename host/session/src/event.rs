//! What goes into the state machine, and what comes out.

use std::net::IpAddr;

use mudhost_accounts::{AccountError, AccountReply, AccountRequest};
use mudhost_config::Config;
use mudhost_terminal::telnet::mssp::TelnetPorts;
use mudhost_wire::{AccountId, Input, InputId, Locales, Order, Output, Role, SessionId, ToWorld};
use serde::{Deserialize, Serialize};

use crate::socket::SocketId;

/// Something that has happened. One about a socket or a session that is gone does nothing.
#[derive(Clone, Debug)]
pub enum Event<'a> {
    /// Makes the socket `Sessions::next_socket_id`, unless the address has too many connections.
    TelnetAccepted {
        peer: IpAddr,
    },
    /// It can be written to. `assets` is the URL of packs' assets, if players can reach one.
    TelnetReady {
        socket: SocketId,
        assets: Option<String>,
    },
    /// Bytes from a telnet client.
    Received {
        socket: SocketId,
        bytes: &'a [u8],
    },
    /// A telnet client will send no more. The lines that it did send still run.
    ReadEnded {
        socket: SocketId,
        was_reset: bool,
    },
    /// A telnet client takes no more output. The lines that it did send still run.
    WriteFailed(SocketId),

    /// Makes the socket `Sessions::next_socket_id`. `token` is a new secret, for its session if it
    /// starts one.
    WebSocketOpened {
        peer: IpAddr,
        token: String,
    },
    /// A text frame from a WebSocket.
    Frame {
        socket: SocketId,
        json: &'a str,
    },
    /// A frame that the protocol does not allow, with a reason for the client.
    BadFrame {
        socket: SocketId,
        reason: String,
    },
    PingSent(SocketId),

    /// Turns the output that waits for this socket into its unsent bytes.
    Render(SocketId),
    /// So many of the socket's unsent bytes have been written.
    Sent {
        socket: SocketId,
        bytes: usize,
    },
    /// The socket takes no more for now. It is dropped if too much is unsent.
    WriteBlocked(SocketId),
    /// The socket is gone.
    Closed(SocketId),

    /// A world host takes inputs. It is sent every one that is still unanswered.
    WorldReady,
    /// Inputs wait from now on.
    WorldSuspended,
    /// One batch from the world host.
    WorldOutput(Vec<Output>),
    /// An input of the gateway's own, which gets the id `Sessions::next_input_id`.
    Request(Input),
    /// The outcome of an [`Effect::Order`], for whoever gave it.
    OrderDone {
        input: InputId,
        ok: bool,
        words: &'a str,
    },
    /// One restart serves all who have asked so far. A later `@restart` may mean a later binary.
    RestartBegun,
    /// The outcome of the restart that has begun, for every admin who waits for it.
    RestartDone {
        ok: bool,
        words: &'a str,
    },

    /// The outcome of an [`Effect::AskAccounts`].
    AccountsAnswered {
        session: SessionId,
        reply: Result<AccountReply, AccountError>,
    },
    AccountChanged {
        account: AccountId,
        name: &'a str,
        role: Role,
    },
    /// Ends an account's sessions, even those that could have been resumed. The world is not told.
    Disconnect {
        account: AccountId,
        words: &'a str,
    },
    ConfigChanged(&'a Config),
    /// The game's language and its message files, as the world host has read them.
    LocalesChanged(Locales),
    /// The URL of packs' assets from now on, as for [`Event::TelnetReady`].
    AssetsMoved(Option<&'a str>),
    /// The ports that MSSP reports from now on.
    Listening(TelnetPorts),
    /// Open pages have older files than the game now serves.
    WebClientChanged,
    /// Words for every client, logged in or not.
    Broadcast(&'a str),
    /// Every client gets its last output, and is closed.
    CloseAll,

    /// `Sessions::next_deadline` has passed.
    TimePassed,
    /// Wakes a few of the sockets whose output was deferred.
    ReleaseDeferred,
}

impl Event<'_> {
    /// The socket that it comes from.
    pub(crate) fn socket(&self) -> Option<SocketId> {
        match *self {
            Self::TelnetReady { socket, .. }
            | Self::Received { socket, .. }
            | Self::ReadEnded { socket, .. }
            | Self::WriteFailed(socket)
            | Self::Frame { socket, .. }
            | Self::BadFrame { socket, .. }
            | Self::PingSent(socket)
            | Self::Render(socket)
            | Self::Sent { socket, .. }
            | Self::WriteBlocked(socket)
            | Self::Closed(socket) => Some(socket),
            _ => None,
        }
    }
}

/// Something for the caller to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// The socket has output to render, has room for input again, is closing, or is gone.
    Wake(SocketId),
    /// Send [`Event::ReleaseDeferred`], between other work, while `Sessions::has_deferred`.
    OutputDeferred,
    SendToWorld(ToWorld),
    /// The world's answer to an [`Event::Request`].
    Answered(InputId, Answer),
    /// A staff command for the gateway. Reply with [`Event::OrderDone`].
    Order(InputId, Order),
    /// Reply with [`Event::AccountsAnswered`]. A session has one request at a time.
    AskAccounts(SessionId, AccountRequest),
    /// The session has ended, so a password that still waits need not be hashed.
    CancelAccountRequest(SessionId),
    /// Reply with [`Event::RestartBegun`], and then [`Event::RestartDone`].
    RestartWanted,
}

/// The outcome of an admin line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub ok: bool,
    /// Whole lines, each with its line break.
    pub text: String,
}
