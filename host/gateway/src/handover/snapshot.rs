//! What one binary hands to the next: two lines of JSON, an [`Envelope`] and a [`Snapshot`].
//!
//! It holds tokens, passwords that are being typed and the TLS key, so it is only ever in memory.
//!
//! A field may be added with a default, and one that is unknown is ignored. Any other change of a
//! type that it holds raises [`VERSION`], and must still read the version before.

use std::{ffi::OsString, os::fd::RawFd};

use mudhost_config::{Config, Folder};
use mudhost_session::Sessions;
use serde::{Deserialize, Serialize};

use crate::{
    control::SavedControl,
    gateway::{SavedConnections, SavedGateway},
    net::{Pem, SavedPort},
    supervisor::Progress,
};

pub const VERSION: u32 = 1;
pub const OLDEST_READABLE: u32 = 1;

/// Enough to give the game back. It never changes, so a binary that cannot read the rest reads this.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub version: u32,
    /// All that are handed over, the next two included.
    pub descriptors: Vec<RawFd>,
    /// `state/lock`.
    pub lock: RawFd,
    /// The binary that wrote this.
    pub binary: RawFd,
    /// Where `@restart` looks for a binary.
    pub path: OsString,
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot<S = Sessions> {
    pub folder: OsString,
    pub gateway: SavedGateway<S>,
    pub connections: SavedConnections,
    pub ports: Vec<SavedPort>,
    pub control: SavedControl,
    pub world: Progress,
    /// For `@log`.
    pub log: Vec<String>,
    pub web_client: String,
    /// These two are for the binary that wrote them, if it gets the game back. The config is TOML,
    /// and a new binary goes by the files.
    pub old_config: String,
    pub old_certificate: Option<Pem>,
}

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(
        "it reads versions {OLDEST_READABLE} to {VERSION} of the handover, and the running mudhost \
         writes version {0}; stop the game and start it again"
    )]
    Version(u32),
    /// Without serde's words, which may quote a password.
    #[error("it cannot read the running game's state, at byte {0}")]
    Unreadable(usize),
}

impl From<serde_json::Error> for SnapshotError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.column())
    }
}

impl<S: Serialize> Snapshot<S> {
    /// Those of its listeners and connections.
    pub fn descriptors(&self) -> impl Iterator<Item = RawFd> {
        let SavedConnections { sockets, arrivals } = &self.connections;
        let streams = sockets.iter().map(|it| it.stream).chain(arrivals.iter().map(|it| it.stream));
        (streams.map(|it| it.descriptor))
            .chain(self.ports.iter().map(|it| it.descriptor))
            .chain(self.control.calls.iter().map(|it| it.descriptor))
            .chain([self.control.listener])
    }

    pub fn write(&self, envelope: &Envelope) -> serde_json::Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(envelope)?;
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, self)?;
        Ok(bytes)
    }
}

impl Envelope {
    /// Also returns the bytes after it.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8]), SnapshotError> {
        let (line, rest) = bytes.split_at(bytes.iter().position(|&it| it == b'\n').unwrap_or(0));
        Ok((serde_json::from_slice(line)?, rest))
    }
}

impl Snapshot {
    pub fn read(bytes: &[u8]) -> Result<Self, SnapshotError> {
        match Envelope::read(bytes)? {
            (Envelope { version: OLDEST_READABLE..=VERSION, .. }, rest) => {
                Ok(serde_json::from_slice(rest)?)
            }
            (Envelope { version, .. }, _) => Err(SnapshotError::Version(version)),
        }
    }

    pub fn old_config(&self) -> Result<Config, String> {
        toml::from_str(&self.old_config).map_err(|error| error.message().into())
    }

    /// The arguments lead elsewhere if they go through a link that has been changed.
    pub fn check_folder(&self, folder: &Folder) -> Result<(), String> {
        if folder.root() == self.folder {
            return Ok(());
        }
        let (found, running) = (folder.root().display(), self.folder.display());
        Err(format!("the command line now leads to {found}, and the game runs in {running}"))
    }
}
