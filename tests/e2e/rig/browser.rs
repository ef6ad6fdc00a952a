//! A WebSocket client that never reconnects, and fails on a text that is missing or repeated.

use std::collections::VecDeque;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::Transport;

pub struct Browser {
    pub socket: WebSocket<Transport>,
    unread: VecDeque<Value>,
    last_line: u64,
    last_text: u64,
    is_tool: bool,
}

impl Browser {
    /// Stops at the first prompt of the login.
    #[track_caller]
    pub fn over(transport: Transport, is_tool: bool) -> Self {
        let url = format!("ws://{}/ws", transport.socket().peer_addr().unwrap());
        let Ok((socket, _)) = tungstenite::client(url, transport) else { panic!("no upgrade") };
        let mut browser =
            Self { socket, unread: VecDeque::new(), last_line: 0, last_text: 0, is_tool };
        browser.post(&json!({ "type": "hello", "version": 1, "tool": is_tool }));
        while browser.message()["type"] != "prompt" {}
        browser
    }

    /// The message that would send this line. It must be the next to be sent.
    pub fn line(&mut self, text: &str) -> Value {
        self.last_line += 1;
        json!({ "type": "line", "id": self.last_line, "text": text })
    }

    #[track_caller]
    pub fn send(&mut self, text: &str) {
        let line = self.line(text);
        self.post(&line);
    }

    /// All the text up to the end of the answer to the last line.
    #[track_caller]
    pub fn answer(&mut self) -> String {
        let mut lines = Vec::new();
        loop {
            let message = self.message();
            match message["type"].as_str().unwrap() {
                "text" if !self.is_tool => {
                    let spans = message["spans"].as_array().unwrap().iter();
                    lines.push(spans.map(|it| it["text"].as_str().unwrap()).collect::<String>());
                }
                "prompt" if !self.is_tool && message["answered"] == self.last_line => break,
                "event" if message["name"] == "reply" => {
                    assert_eq!(message["data"]["id"], self.last_line, "{message}");
                    break lines.push(message["data"]["text"].as_str().unwrap().into());
                }
                "close" => panic!("disconnected: {message}"),
                _ => {}
            }
        }
        lines.join("\n")
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.answer()
    }

    #[track_caller]
    pub fn message(&mut self) -> Value {
        while self.unread.is_empty() {
            if let Message::Text(frame) = self.socket.read().expect("disconnected") {
                self.unread = serde_json::from_str(&frame).unwrap();
            }
        }
        let message = self.unread.pop_front().unwrap();
        if message["type"] == "text" {
            self.last_text += 1;
            assert_eq!(message["seq"], self.last_text, "a text was lost or sent twice");
        }
        message
    }

    #[track_caller]
    fn post(&mut self, message: &Value) {
        self.socket.send(Message::text(message.to_string())).expect("disconnected");
    }
}
