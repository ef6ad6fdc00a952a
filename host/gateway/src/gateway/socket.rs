//! A task's hold on its socket in the state machine.

use std::rc::Rc;

use mudhost_session::{Event, SocketId};
use tokio::sync::Notify;

use super::Gateway;

/// Dropping it tells the sessions that the socket is gone.
pub struct SocketHandle {
    pub gateway: Rc<Gateway>,
    pub id: SocketId,
    wakeup: Rc<Notify>,
}

impl SocketHandle {
    /// `accepted` is an event that makes a socket.
    pub fn open(gateway: Rc<Gateway>, accepted: Event) -> Self {
        let (id, wakeup) = (gateway.sessions().next_socket_id(), Rc::new(Notify::new()));
        gateway.state.borrow_mut().sockets.insert(id, wakeup.clone());
        gateway.handle(accepted);
        Self { gateway, id, wakeup }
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
