//! A client's bytes, in the clear: straight from its socket, or by way of the TLS relay.

use std::{
    io::{self, IoSlice},
    os::fd::{AsRawFd, OwnedFd, RawFd},
    pin::Pin,
    task::{Context, Poll, ready},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    net::{RecvFlags, recv},
};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::{TcpStream, UnixStream},
};

pub enum Stream {
    Direct(TcpStream),
    Relayed(UnixStream),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedStream {
    pub descriptor: RawFd,
    is_relayed: bool,
}

macro_rules! either {
    ($stream:expr, $inner:ident => $action:expr) => {
        match $stream {
            Stream::Direct($inner) => $action,
            Stream::Relayed($inner) => $action,
        }
    };
}

impl Stream {
    /// It is good for as long as the stream is open.
    pub fn save(&self) -> SavedStream {
        let is_relayed = matches!(self, Self::Relayed(_));
        SavedStream { descriptor: either!(self, it => it.as_raw_fd()), is_relayed }
    }

    pub fn restore(saved: SavedStream, descriptor: OwnedFd) -> io::Result<Self> {
        match saved.is_relayed {
            false => TcpStream::from_std(descriptor.into()).map(Self::Direct),
            true => UnixStream::from_std(descriptor.into()).map(Self::Relayed),
        }
    }

    /// Waits for a byte or the end, and takes nothing. Tokio's readiness alone may be a false alarm.
    pub async fn readable(&self) -> io::Result<()> {
        either!(self, it => {
            let peek = || Ok(recv(it, &mut [0], RecvFlags::PEEK)?);
            it.async_io(Interest::READABLE, peek).await.map(drop)
        })
    }

    /// A read stops short at an urgent byte, which telnet's Synch has. Tokio's own `poll_read` takes a
    /// short read for the last, and would leave the lines behind that byte unread.
    pub fn poll_read_past_urgent(
        &mut self,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let Self::Direct(stream) = self else { return Pin::new(self).poll_read(context, buffer) };
        loop {
            ready!(stream.poll_read_ready(context))?;
            match stream.try_read_buf(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read.map(drop)),
            }
        }
    }

    /// Whether input that seemed to end in order did not. The relay passes on a client's own close
    /// by shutting one direction, and a broken link by closing both.
    pub fn was_cut_at_relay(&self) -> bool {
        let Self::Relayed(stream) = self else { return false };
        let mut sources = [PollFd::new(stream, PollFlags::empty())];
        poll(&mut sources, Some(&Timespec::default())).is_ok_and(|hung_up| hung_up > 0)
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        either!(self.get_mut(), it => Pin::new(it).poll_read(context, buffer))
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        either!(self.get_mut(), it => Pin::new(it).poll_write(context, bytes))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        either!(self.get_mut(), it => Pin::new(it).poll_write_vectored(context, parts))
    }

    /// Otherwise hyper copies each file that it serves.
    fn is_write_vectored(&self) -> bool {
        true
    }

    /// Neither kind has a buffer.
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        either!(self.get_mut(), it => Pin::new(it).poll_shutdown(context))
    }
}
