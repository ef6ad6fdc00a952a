//! What comes from a client and what goes to it, whatever its protocol.

use mudhost_text::{Text, is_printable};
use mudhost_wire::{PreferencesCommand, Update};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::settings::{Prompt, Settings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientInput {
    /// Holds only printable characters.
    Line(String),
    TooLong,
    /// `args` is a JSON object.
    Action {
        name: String,
        args: String,
    },
    /// The client wants other views. This waits its turn, as it costs the world a snapshot.
    ViewsChanged,
    /// The last line, handed back by the world.
    AccountCommand(PreferencesCommand, String),
    /// By GMCP. Only the login reads it.
    Credentials {
        name: String,
        password: String,
    },
}

impl ClientInput {
    /// A line that came whole, and not as keystrokes.
    pub fn line(text: &str, max_bytes: usize) -> Self {
        if text.len() > max_bytes {
            return Self::TooLong;
        }
        Self::Line(text.replace('\t', " ").replace(|letter| !is_printable(letter), ""))
    }

    /// Each is read as if it were typed, so that the same password works both ways.
    pub fn credentials(name: &str, password: &str, max_bytes: usize) -> Self {
        match [name, password].map(|it| Self::line(it, max_bytes)) {
            [Self::Line(name), Self::Line(password)] => {
                Self::Credentials { name: name.trim().into(), password: password.trim().into() }
            }
            _ => Self::TooLong,
        }
    }

    /// An action may be as long as a line.
    pub fn action(name: &str, args: Map<String, Value>, max_bytes: usize) -> Self {
        let args = Value::Object(args).to_string();
        if name.len() + args.len() > max_bytes {
            return Self::TooLong;
        }
        Self::Action { name: name.replace(|letter| !is_printable(letter), ""), args }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ClientOutput {
    /// Whole lines.
    Text(Text),
    /// `None` is the usual prompt.
    Prompt(Option<Text>),
    /// Whether what the player types from now on is a secret.
    Hide(bool),
    /// The text since the last prompt answers the player, who has typed nothing further.
    Answered,
    /// So many of the client's lines and actions have been answered before the next prompt.
    LinesAnswered(u64),
    Update(Update),
    Settings(ActiveSettings),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActiveSettings {
    pub settings: Settings,
    /// The player's own, or the game's.
    pub prompt: Prompt,
}
