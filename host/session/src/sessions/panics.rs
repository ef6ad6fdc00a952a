//! A panic in one connection's code ends that connection alone.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mudhost_wire::SessionId;

use super::Sessions;
use crate::{connection::Client, event::Effect, queues::ClientQueues, socket::SocketId};

impl Sessions {
    /// Runs work that concerns one connection. A panic is laid on `socket`, or without one on the
    /// connection that was last being changed.
    pub(super) fn isolate<T>(
        &mut self,
        socket: Option<SocketId>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.connections.last_changed = None;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if outcome.is_none() {
            self.contain_panic(socket);
        }
        outcome
    }

    #[cold]
    fn contain_panic(&mut self, socket: Option<SocketId>) {
        let session = match socket.and_then(|it| self.socket(it)) {
            Some(socket) => socket.session(),
            None => self.connections.last_changed,
        };
        socket.into_iter().for_each(|socket| self.abandon_socket(socket));
        session.into_iter().for_each(|session| self.abandon_session(session));
    }

    fn abandon_socket(&mut self, id: SocketId) {
        let Some(socket) = self.sockets.remove(&id) else { return };
        tracing::error!("closed the connection of {}, after a panic in mudhost", socket.peer);
        self.timers.cancel_for_socket(id);
        self.effects.push(Effect::Wake(id));
        if socket.is_counted {
            self.addresses.disconnect(socket.peer);
        }
    }

    /// Its client's state is dropped unread, as that may be what is broken. To the world it is a
    /// lost link, so the player can log in again and go on.
    fn abandon_session(&mut self, id: SessionId) {
        let is_busy = self.inputs.has_one_of(id);
        let Some(connection) = self.connections.get_mut(id) else { return };
        (connection.client, connection.queues) = (Client::Gone, ClientQueues::default());
        connection.socket.take().into_iter().for_each(|socket| self.abandon_socket(socket));
        if let Some((player, queues)) = self.connections.player_mut(id) {
            queues.close();
            player.unconfirmed.clear();
            player.busy = is_busy;
        }
        self.effects.push(Effect::CancelAccountRequest(id));
        self.tokens.retain(|_, session| *session != id);
        self.timers.cancel_for_session(id);
        self.tools.remove(&id);
        self.leave(id);
    }
}
