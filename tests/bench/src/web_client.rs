//! A client of the WebSocket protocol. It knows when a line is done, whatever the answer says.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::{
    net::TcpStream,
    time::{timeout, timeout_at},
};
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::client::{PASSWORD, letters};

pub struct WebClient {
    socket: WebSocketStream<TcpStream>,
    sent: u64,
    answered: u64,
    /// The view `room`.
    pub room: Value,
    /// The last text that came.
    pub text: String,
}

/// Applies a JSON merge patch.
fn patch(value: &mut Value, change: &Value) {
    let (Value::Object(fields), Value::Object(changes)) = (&mut *value, change) else {
        return *value = change.clone();
    };
    for (name, change) in changes {
        match change {
            Value::Null => _ = fields.remove(name),
            _ => patch(fields.entry(name).or_insert(Value::Null), change),
        }
    }
}

impl WebClient {
    pub async fn log_in(address: SocketAddr, number: usize) -> Self {
        let stream = TcpStream::connect(address).await.expect("the game is running");
        stream.set_nodelay(true).expect("it is a TCP socket");
        let opened = client_async(format!("ws://{address}/ws"), stream).await;
        let (socket, _) = opened.expect("it serves a WebSocket");
        let mut client =
            Self { socket, sent: 0, answered: 0, room: Value::Null, text: String::new() };
        client.send(json!({"type": "hello", "version": 1})).await;
        client.ask(&format!("connect Player{} {PASSWORD}", letters(number))).await;
        client
    }

    async fn send(&mut self, message: Value) {
        self.socket.send(message.to_string().into()).await.expect("nobody is disconnected");
    }

    async fn read(&mut self) {
        let frame = self.socket.next().await.and_then(Result::ok).expect("nobody is disconnected");
        let messages: Vec<Value> = serde_json::from_slice(&frame.into_data()).unwrap_or_default();
        for message in &messages {
            let room = &message["views"]["room"];
            match message["type"].as_str() {
                Some("prompt") => self.answered = message["answered"].as_u64().unwrap_or(0),
                Some("text") => {
                    let spans = message["spans"].as_array().into_iter().flatten();
                    self.text = spans.filter_map(|it| it["text"].as_str()).collect();
                }
                Some("snapshot") => self.room = room.clone(),
                Some("delta") if !room.is_null() => patch(&mut self.room, room),
                _ => {}
            }
        }
    }

    /// Gives the time until the prompt that follows the line's answer.
    pub async fn ask(&mut self, line: &str) -> Duration {
        let start = Instant::now();
        self.sent += 1;
        self.send(json!({"type": "line", "id": self.sent, "text": line})).await;
        while self.answered < self.sent {
            let read = timeout(Duration::from_secs(120), self.read()).await;
            assert!(read.is_ok(), "`{line}` was never answered");
        }
        start.elapsed()
    }

    pub async fn listen_until(&mut self, time: Instant) {
        while timeout_at(time.into(), self.read()).await.is_ok() {}
    }

    pub fn exits(&self) -> Vec<String> {
        self.room["exits"].as_object().into_iter().flat_map(|exits| exits.keys().cloned()).collect()
    }
}
