//! `state/control.sock`, through which the game's owner asks for status and runs admin lines.
//!
//! A connection carries one request and one reply, each a line of JSON.

mod client;
mod server;

use std::{fs::File, io, path::PathBuf};

pub use client::{ControlError, run_line, status};
use mudhost_config::Folder;
pub use mudhost_session::Answer;
use mudhost_wire::PackStatus;
use serde::{Deserialize, Serialize};
pub(crate) use server::{SavedCall, SavedControl, Server};

pub use crate::net::ListenAddresses;
use crate::platform;

const SOCKET: &str = "control.sock";

/// What `mudhost status --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    #[serde(flatten)]
    pub addresses: ListenAddresses,
    /// Of the binary that runs. 1.0 does not say.
    pub version: Option<semver::Version>,
    pub tick: u64,
    pub world_pid: u32,
    /// Connections that are logged in.
    pub players: usize,
    pub packs: Vec<PackStatus>,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Status,
    Line(String),
}

/// The socket's path, which is good while the returned directory stays open. A socket address
/// holds only 107 bytes, so it cannot go through the folder's own path.
fn socket_path(folder: &Folder) -> io::Result<(File, PathBuf)> {
    let state = File::open(folder.state())?;
    let path = platform::path_to(&state).join(SOCKET);
    Ok((state, path))
}
