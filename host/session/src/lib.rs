//! Every client's state, from its first byte to its last, as one state machine.
//!
//! [`Sessions::handle`] takes an [`Event`] and returns [`Effect`]s. It does no I/O and reads no
//! clock and no entropy, so between any two events the value can be serialised, and another process
//! can go on from it. The format must describe itself, as JSON does. The config and the messages
//! are left out, so [`Event::ConfigChanged`] must follow, and then [`Event::LocalesChanged`].
//!
//! The next release reads what this one writes. So give a new field a default, and see
//! `handover/snapshot.rs` in the gateway before any other change of shape.
//!
//! The value holds session tokens and passwords that are being typed. Never write it to a disk.

mod backlog;
mod connection;
mod dialogue;
mod event;
mod limits;
mod player;
mod queues;
mod sessions;
mod socket;
#[cfg(test)]
mod tests;
mod time;
mod timers;
mod web_client;

pub use event::{Answer, Effect, Event};
pub use limits::{AddressLimits, MAX_SURPLUS_BYTES};
pub use mudhost_terminal::{bytes, telnet::mssp::TelnetPorts};
pub use sessions::{Counters, HANDSHAKE_LIMIT, MAX_FRAME_BYTES, Sessions};
pub use socket::{Socket, SocketId};
pub use time::{Uptime, period};
