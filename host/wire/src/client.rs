//! The JSON of the WebSocket, as `docs/protocol.md` describes it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Catalogue;

/// Raised only for a change that an existing client would misread.
pub const VERSION: u32 = 1;

/// One to a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum FromClient {
    Hello {
        version: u32,
        #[serde(default)]
        token: Option<String>,
        /// The `seq` of the last text that the client has.
        #[serde(default)]
        seen: u64,
        /// The session sends staff commands, and does not play.
        #[serde(default)]
        tool: bool,
    },
    Line {
        id: u64,
        text: String,
    },
    Action {
        id: u64,
        name: String,
        #[serde(default)]
        args: Map<String, Value>,
    },
    Ping,
    /// From a later client, which learns from the answer that this game lacks it.
    #[serde(other)]
    Unknown,
}

/// A frame is an array of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum ToClient {
    Welcome {
        version: u32,
        game: String,
        token: String,
        resumed: bool,
        received: u64,
    },
    Ack {
        received: u64,
    },
    Text {
        seq: u64,
        spans: Vec<Span>,
    },
    Prompt {
        spans: Vec<Span>,
        hidden: bool,
        answered: u64,
        /// Only while a question is open.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        choices: Option<Vec<Choice>>,
    },
    Snapshot {
        catalogue: Catalogue,
        views: Map<String, Value>,
    },
    Delta {
        views: Map<String, Value>,
    },
    Event {
        name: String,
        data: Value,
    },
    Pong,
    /// The game now serves another version of its web client.
    Outdated,
    Unknown,
    Close {
        code: CloseCode,
        reason: String,
    },
}

/// An answer that a question offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub line: String,
}

/// Why the server closes a socket.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloseCode {
    Ended,
    /// The session goes on, on another socket.
    Moved,
    Busy,
    Version,
    Protocol,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Span {
    pub text: String,
    /// `red` and the seven other names, `bright-red` and so on, or `#rrggbb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bold: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub underline: bool,
    /// The text is something to type, with a backtick at each end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub quoted: bool,
    /// The line that a click sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// What a click puts on the command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    /// Makes this a drawing, which `spans` draw and these words stand for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alt: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
}
