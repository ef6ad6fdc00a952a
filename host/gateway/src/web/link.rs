//! One WebSocket: messages in, and frames of messages out, without ever waiting for the client.

use std::{
    future::poll_fn,
    mem::take,
    task::{Context, Poll, ready},
};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use mudhost_wire::client::{Closing, FromClient, ToClient};
use tokio::time::timeout;

use crate::{gateway::Seat, net::LINGER};

pub const MAX_FRAME_BYTES: usize = 64 << 10;

pub enum Trouble {
    Gone,
    /// Its unread output is over the limit.
    Stalled,
    /// It broke the protocol, in this way.
    Misspoke(String),
}

pub struct Link {
    socket: WebSocket,
    _seat: Option<Seat>,
    /// The next frame, but for its closing bracket.
    frame: String,
    max_waiting: usize,
    owes_ping: bool,
}

impl Link {
    pub fn new(socket: WebSocket, seat: Option<Seat>, max_waiting: usize) -> Self {
        Self { socket, _seat: seat, frame: String::new(), max_waiting, owes_ping: false }
    }

    pub fn send(&mut self, message: &ToClient) {
        if let Ok(json) = serde_json::to_string(message) {
            self.frame.push(if self.frame.is_empty() { '[' } else { ',' });
            self.frame += &json;
        }
    }

    /// Keeps proxies from closing a quiet connection.
    pub fn ping(&mut self) {
        self.owes_ping = true;
    }

    /// Writes what is waiting, and reads a message if `listen` says so. Safe to cancel.
    /// `surplus` bytes more than usual may wait.
    pub async fn next(&mut self, listen: bool, surplus: usize) -> Result<FromClient, Trouble> {
        poll_fn(|context| {
            match self.poll_write(context) {
                Poll::Ready(Err(_)) => return Poll::Ready(Err(Trouble::Gone)),
                Poll::Pending if self.frame.len() > self.max_waiting + surplus => {
                    return Poll::Ready(Err(Trouble::Stalled));
                }
                _ => {}
            }
            if listen { self.poll_read(context) } else { Poll::Pending }
        })
        .await
    }

    fn poll_write(&mut self, context: &mut Context) -> Poll<Result<(), axum::Error>> {
        ready!(self.socket.poll_flush_unpin(context))?;
        if !self.frame.is_empty() {
            self.socket.start_send_unpin(Message::text(take(&mut self.frame) + "]"))?;
        } else if take(&mut self.owes_ping) {
            self.socket.start_send_unpin(Message::Ping(Default::default()))?;
        } else {
            return Poll::Ready(Ok(()));
        }
        self.socket.poll_flush_unpin(context)
    }

    fn poll_read(&mut self, context: &mut Context) -> Poll<Result<FromClient, Trouble>> {
        Poll::Ready(Err(match ready!(self.socket.poll_next_unpin(context)) {
            Some(Ok(Message::Text(json))) => match serde_json::from_str(&json) {
                Ok(message) => return Poll::Ready(Ok(message)),
                Err(error) => Trouble::Misspoke(format!(
                    "That frame is not a message of the protocol: {:.200}.",
                    error.to_string()
                )),
            },
            Some(Ok(Message::Binary(_))) => Trouble::Misspoke("Frames must be text.".into()),
            // The next read sends any reply that is due. Other tasks get their turn first.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => {
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
            Some(Err(error)) => match error.into_inner().downcast().map(|error| *error) {
                Ok(tungstenite::Error::Capacity(_)) => {
                    Trouble::Misspoke(format!("A frame holds at most {MAX_FRAME_BYTES} bytes."))
                }
                _ => Trouble::Gone,
            },
            None => Trouble::Gone,
        }))
    }

    /// Sends what is waiting and then `close`, and hangs up.
    pub async fn close(mut self, code: Closing, reason: &str) {
        self.send(&ToClient::Close { code, reason: reason.into() });
        let finish = async {
            self.socket.send(Message::text(take(&mut self.frame) + "]")).await?;
            self.socket.send(Message::Close(None)).await?;
            // Closing with unread input sends a reset, which can destroy the output before it.
            while self.socket.next().await.transpose()?.is_some() {}
            Ok::<_, axum::Error>(())
        };
        let _ = timeout(LINGER, finish).await;
    }
}
