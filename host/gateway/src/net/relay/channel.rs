//! Packets, with descriptors, between the gateway and its relay. Both are of one binary.

use std::{
    io::{self, ErrorKind, IoSlice, IoSliceMut},
    mem::MaybeUninit,
    os::fd::{BorrowedFd, OwnedFd},
};

use mudhost_wire::{decode, encode};
use rustix::{
    cmsg_space,
    net::{
        AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
        SendAncillaryMessage, SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
    },
};
use serde::{Serialize, de::DeserializeOwned};
use tokio::{io::Interest, net::UnixDatagram};

use crate::net::tls::MAX_FILE_BYTES;

const MAX_PACKET_BYTES: usize = 2 * MAX_FILE_BYTES + 1024;

/// The socket is of sequenced packets, which unlike datagrams have an end. Tokio only waits on it.
pub struct Channel(UnixDatagram);

impl Channel {
    /// One end, and the descriptor of the other.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        let (ours, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, flags, None)?;
        Ok((Self::new(ours)?, theirs))
    }

    pub fn new(socket: OwnedFd) -> io::Result<Self> {
        UnixDatagram::from_std(socket.into()).map(Self)
    }

    /// It takes two descriptors at most.
    pub async fn send(
        &self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        encode(message, &mut bytes);
        let send = || {
            let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(2))];
            let mut rights = SendAncillaryBuffer::new(&mut space);
            rights.push(SendAncillaryMessage::ScmRights(descriptors));
            Ok(sendmsg(&self.0, &[IoSlice::new(&bytes)], &mut rights, SendFlags::NOSIGNAL)?)
        };
        self.0.async_io(Interest::WRITABLE, send).await.map(drop)
    }

    /// `None` once the other end has closed and all that it sent has been read. Safe to cancel.
    pub async fn receive<T: DeserializeOwned>(&self) -> Option<(T, Vec<OwnedFd>)> {
        loop {
            match self.0.async_io(Interest::READABLE, || read_packet(&self.0)).await {
                // The other end closed with packets unread. Its own are still to come.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                read => {
                    let (bytes, descriptors) = read.ok()?;
                    return Some((decode(&bytes).ok()??.0, descriptors));
                }
            }
        }
    }
}

fn read_packet(socket: &UnixDatagram) -> io::Result<(Vec<u8>, Vec<OwnedFd>)> {
    let mut bytes = vec![0; MAX_PACKET_BYTES];
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(2))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let read =
        recvmsg(socket, &mut [IoSliceMut::new(&mut bytes)], &mut rights, RecvFlags::CMSG_CLOEXEC)?;
    bytes.truncate(read.bytes);
    let descriptors = rights.drain().filter_map(|message| match message {
        RecvAncillaryMessage::ScmRights(descriptors) => Some(descriptors),
        _ => None,
    });
    Ok((bytes, descriptors.flatten().collect()))
}
