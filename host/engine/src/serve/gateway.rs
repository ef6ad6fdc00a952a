//! The world host's end of the socket to its gateway.

use std::{
    io::{self, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    sync::Arc,
};

use mudhost_wire::{self as wire, Start, ToWorld};

use super::outbox::Outbox;

/// A few hundred lines, so that a backlog of them does not hold up a tick.
const READ_SIZE: usize = 16 << 10;

pub struct Gateway {
    pub socket: UnixStream,
    pub outbox: Arc<Outbox>,
    received: Vec<u8>,
    read_buffer: Box<[u8]>,
}

impl Gateway {
    pub fn greet() -> io::Result<Self> {
        let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.peer_addr()?;
        // A pack that reads its standard input, or a program that it starts, must not get this.
        rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
        socket.write_all(&wire::greeting())?;
        Ok(Self {
            outbox: Arc::new(Outbox::new(socket.try_clone()?)),
            socket,
            received: Vec::new(),
            read_buffer: vec![0; READ_SIZE].into(),
        })
    }

    pub fn wait_for_start(&mut self) -> io::Result<Start> {
        loop {
            if let Some((message, length)) = wire::decode(&self.received)? {
                self.received.drain(..length);
                return if let ToWorld::Start(start) = message {
                    Ok(start)
                } else {
                    Err(io::Error::other("it sent no start"))
                };
            }
            self.read()?;
        }
    }

    pub fn read(&mut self) -> io::Result<()> {
        match self.socket.read(&mut self.read_buffer) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(length) => self.received.extend_from_slice(&self.read_buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn take_messages(&mut self) -> io::Result<Vec<ToWorld>> {
        let (mut messages, mut used) = (Vec::new(), 0);
        while let Some((message, length)) = wire::decode(&self.received[used..])? {
            messages.push(message);
            used += length;
        }
        self.received.drain(..used);
        Ok(messages)
    }
}
