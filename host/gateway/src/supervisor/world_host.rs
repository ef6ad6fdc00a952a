//! One world host process and the socket to it.

use std::{
    io,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::ExitStatusExt},
    },
    path::Path,
    process::ExitStatus,
    time::Duration,
};

use mudhost_wire::{Death, GREETING_LEN, ToGateway, ToWorld, check_greeting, decode, encode};
use tokio::{process::Child, time::timeout};

use super::socket;
use crate::binary::Binary;

const GREETING_LIMIT: Duration = Duration::from_secs(5);
const KEPT_BYTES: usize = 1 << 20;

pub enum HostEvent {
    Message(ToGateway),
    /// It closed its socket, and so should be about to exit.
    Silent,
    /// It is gone, and everything that it wrote has been returned.
    Ended(Death),
}

pub struct WorldHost {
    pub pid: u32,
    child: Child,
    reader: socket::Reader,
    writer: socket::Writer,
    incoming: Vec<u8>,
    /// How much of `incoming` has been decoded.
    decoded: usize,
    outgoing: Vec<u8>,
    is_silent: bool,
    is_hung: bool,
    death: Option<Death>,
}

impl WorldHost {
    /// Starts the process and checks its greeting. The error completes "cannot start: ...".
    ///
    /// It must be called on the main thread: the child dies with the thread that spawned it.
    pub async fn launch(binary: &Binary, folder: &Path) -> Result<Self, String> {
        let mut host = Self::spawn(binary, folder).map_err(|error| error.to_string())?;
        let greeted = match timeout(GREETING_LIMIT, host.read_greeting()).await {
            Ok(Some(greeting)) => check_greeting(&greeting),
            Ok(None) => Err("it ended without answering as a mudhost world host".into()),
            Err(_) => Err(format!("it did not answer within {GREETING_LIMIT:?}")),
        };
        if greeted.is_err() {
            let _ = host.child.kill().await;
        }
        greeted.map(|()| host)
    }

    async fn read_greeting(&mut self) -> Option<[u8; GREETING_LEN]> {
        while self.incoming.len() < GREETING_LEN {
            self.reader.read(&mut self.incoming).await.ok().filter(|&count| count > 0)?;
        }
        self.decoded = GREETING_LEN;
        self.incoming.first_chunk().copied()
    }

    fn spawn(binary: &Binary, folder: &Path) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let (reader, writer) = socket::split(ours)?;
        let child = binary
            .child("world-host")
            .current_dir(folder)
            .stdin(OwnedFd::from(theirs))
            .kill_on_drop(true)
            .spawn()?;
        Ok(Self {
            pid: child.id().unwrap_or_default(),
            child,
            reader,
            writer,
            incoming: Vec::new(),
            decoded: 0,
            outgoing: Vec::new(),
            is_silent: false,
            is_hung: false,
            death: None,
        })
    }

    pub fn send(&mut self, message: &ToWorld) {
        encode(message, &mut self.outgoing);
    }

    pub fn send_frames(&mut self, frames: &[u8]) {
        self.outgoing.extend(frames);
    }

    pub fn kill_as_hung(&mut self) {
        self.is_hung = true;
        let _ = self.child.start_kill();
    }

    /// Reads and writes at once, so neither process can block the other. Safe to cancel.
    pub async fn next(&mut self) -> HostEvent {
        loop {
            match decode(&self.incoming[self.decoded..]) {
                Ok(Some((message, length))) => {
                    self.decoded += length;
                    return HostEvent::Message(message);
                }
                Ok(None) => drop(self.incoming.drain(..std::mem::take(&mut self.decoded))),
                Err(error) => {
                    // Its successor sends again whatever was stored after the last good frame.
                    tracing::error!("the world host sent a broken message ({error}); ending it");
                    (self.incoming, self.decoded, self.is_silent) = (Vec::new(), 0, true);
                    let _ = self.child.start_kill();
                }
            }
            if let Some(death) = self.death {
                return HostEvent::Ended(death);
            }
            if self.incoming.is_empty() {
                self.incoming.shrink_to(KEPT_BYTES);
            }
            tokio::select! {
                biased;
                written = self.writer.write(&self.outgoing), if !self.outgoing.is_empty() => {
                    // After an error it is dying, and its successor gets these inputs.
                    self.outgoing.drain(..written.unwrap_or(self.outgoing.len()));
                }
                read = self.reader.read(&mut self.incoming), if !self.is_silent => {
                    if !matches!(read, Ok(1..)) {
                        self.is_silent = true;
                        return HostEvent::Silent;
                    }
                }
                status = self.child.wait() => {
                    self.death = Some(self.cause(status));
                    self.drain();
                }
            }
        }
    }

    /// All that a dead process wrote is in the socket already. Waiting for the end of the file
    /// would wait for any grandchild that has inherited it.
    fn drain(&mut self) {
        while !self.is_silent {
            self.is_silent = !matches!(self.reader.try_read(&mut self.incoming), Ok(1..));
        }
    }

    fn cause(&self, status: io::Result<ExitStatus>) -> Death {
        let status = status.ok();
        match status.and_then(|status| status.signal()) {
            Some(_) if self.is_hung => Death::Hang,
            Some(signal) => Death::Signal(signal),
            None => Death::Exit(status.and_then(|status| status.code()).unwrap_or(-1)),
        }
    }
}
