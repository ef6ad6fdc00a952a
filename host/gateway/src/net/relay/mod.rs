//! TLS ends in a process of its own, since a session's keys cannot be handed to a new binary.
//!
//! The gateway accepts a client, and gives the relay its socket and one end of a socket pair. The
//! other end carries the client's bytes in the clear, and is handed over like any socket. Each
//! binary starts a relay for its first TLS client. A relay ends with its last connection, once its
//! gateway has been replaced or has gone.

mod channel;
mod process;

use std::{
    cell::RefCell,
    io,
    net::IpAddr,
    os::{fd::AsFd, unix::net::UnixStream as BlockingStream},
    rc::{Rc, Weak},
};

pub use process::run;
use tokio::{
    net::{TcpStream, UnixStream},
    task::spawn_local,
    time::timeout,
};

use self::channel::Channel;
use super::{Certificate, HANDSHAKE_LIMIT};
use crate::binary::Binary;

/// The gateway's side.
pub struct Relay {
    binary: Rc<Binary>,
    pub certificate: Certificate,
    /// Gone while there is no process.
    channel: RefCell<Weak<Channel>>,
}

impl Relay {
    pub fn new(binary: Rc<Binary>, certificate: Certificate) -> Self {
        Self { binary, certificate, channel: RefCell::default() }
    }

    /// What is written before the handshake is over waits. If that fails, the stream ends.
    pub async fn open(&self, client: TcpStream, peer: IpAddr) -> io::Result<UnixStream> {
        let running = self.channel.borrow().upgrade();
        let channel = running.map_or_else(|| self.start(), Ok)?;
        let (ours, theirs) = BlockingStream::pair()?;
        [&ours, &theirs].into_iter().try_for_each(|end| end.set_nonblocking(true))?;
        let (request, sockets) =
            ((peer, self.certificate.current()), [client.as_fd(), theirs.as_fd()]);
        timeout(HANDSHAKE_LIMIT, channel.send(&request, &sockets)).await??;
        UnixStream::from_std(ours)
    }

    fn start(&self) -> io::Result<Rc<Channel>> {
        let (ours, theirs) = Channel::pair()?;
        let mut child = self.binary.child("tls-relay").stdin(theirs).spawn()?;
        let channel = Rc::new(ours);
        self.channel.replace(Rc::downgrade(&channel));
        let reports = channel.clone();
        spawn_local(async move {
            while let Some((report, _)) = reports.receive::<String>().await {
                tracing::debug!("{report}");
            }
            drop(reports);
            if let Ok(status) = child.wait().await {
                tracing::error!(
                    "the TLS relay has ended with {status}, and its clients are cut off"
                );
            }
        });
        Ok(channel)
    }
}
