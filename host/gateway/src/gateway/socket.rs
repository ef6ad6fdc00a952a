//! A task's hold on its socket, in the state machine and in the list of what is handed over.

use std::{cell::RefCell, os::fd::RawFd, rc::Rc};

use mudhost_session::{Event, SocketId};
use serde::{Deserialize, Serialize};
use tokio::{sync::Notify, time::timeout};

use super::{Gateway, gate::Pass};
use crate::net::{
    Arrival, HANDSHAKE_LIMIT, PortKind, SavedArrival, SavedStream, Stream, websocket::Frames,
};

/// What the gateway knows of a socket, besides what the sessions do.
pub(super) struct OpenSocket {
    pub wakeup: Rc<Notify>,
    /// `None` until it has its stream.
    link: Option<(SavedStream, Option<Rc<RefCell<Frames>>>)>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSocket {
    pub id: SocketId,
    pub stream: SavedStream,
    /// `None` for telnet.
    pub frames: Option<Frames>,
}

impl OpenSocket {
    pub fn save(&self, id: SocketId) -> Option<SavedSocket> {
        let (stream, frames) = self.link.as_ref()?;
        Some(SavedSocket {
            id,
            stream: *stream,
            frames: frames.as_ref().map(|it| it.borrow().clone()),
        })
    }
}

/// Dropping it tells the sessions that the socket is gone.
pub struct SocketHandle {
    pub gateway: Rc<Gateway>,
    pub id: SocketId,
    wakeup: Rc<Notify>,
}

impl SocketHandle {
    /// `accepted` is an event that makes a socket.
    pub fn open(gateway: Rc<Gateway>, accepted: Event) -> Self {
        let id = gateway.sessions().next_socket_id();
        let socket = Self::resume(gateway, id);
        socket.gateway.handle(accepted);
        socket
    }

    /// For a socket that the sessions have from before a handover.
    pub fn resume(gateway: Rc<Gateway>, id: SocketId) -> Self {
        let wakeup = Rc::new(Notify::new());
        let socket = OpenSocket { wakeup: wakeup.clone(), link: None };
        gateway.state.borrow_mut().sockets.insert(id, socket);
        Self { gateway, id, wakeup }
    }

    /// From now on it is handed over. The stream must stay open for as long as this handle.
    pub fn attach(&self, stream: &Stream, frames: Option<Rc<RefCell<Frames>>>) {
        if let Some(socket) = self.gateway.state.borrow_mut().sockets.get_mut(&self.id) {
            socket.link = Some((stream.save(), frames));
        }
    }

    /// `None` if the socket was refused or has been dropped.
    pub fn is_closing(&self) -> Option<bool> {
        self.gateway.sessions().socket(self.id).map(|socket| socket.is_closing())
    }

    pub fn wants_input(&self) -> bool {
        self.gateway.sessions().wants_input(self.id)
    }

    /// Waits until there may be new output, or room for input, or an end.
    pub async fn woken(&self) {
        self.wakeup.notified().await;
    }
}

impl Drop for SocketHandle {
    fn drop(&mut self) {
        self.gateway.state.borrow_mut().sockets.remove(&self.id);
        self.gateway.handle(Event::Closed(self.id));
        self.gateway.wakeups.socket_gone.notify_one();
    }
}

/// A connection of which nothing has been read. It is handed over for as long as it waits.
pub struct Waiting {
    listing: Listing,
    pub arrival: Arrival,
}

struct Listing(Rc<Gateway>, RawFd);

impl Drop for Listing {
    fn drop(&mut self) {
        self.0.state.borrow_mut().arrivals.remove(&self.1);
    }
}

impl Waiting {
    pub fn new(gateway: Rc<Gateway>, port: PortKind, arrival: Arrival) -> Self {
        let saved = SavedArrival { port, stream: arrival.stream.save(), peer: arrival.peer };
        gateway.state.borrow_mut().arrivals.insert(saved.stream.descriptor, saved);
        Self { listing: Listing(gateway, saved.stream.descriptor), arrival }
    }

    /// Waits while a handover is near. The next one waits for the pass.
    pub async fn proceed(self) -> (Arrival, Pass) {
        let pass = self.listing.0.gates.handshakes.enter().await;
        (self.arrival, pass)
    }

    /// As [`Waiting::proceed`], once the client has sent something. `None` if it takes too long.
    pub async fn proceed_when_heard(self) -> Option<(Arrival, Pass)> {
        timeout(HANDSHAKE_LIMIT, self.arrival.stream.readable()).await.ok()?.ok()?;
        Some(self.proceed().await)
    }
}
