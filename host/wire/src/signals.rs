//! Views and signals between the world host and the gateway. Values are JSON text.
//!
//! The gateway sends a [`Watch`] after a session's `Arrive`, and again whenever what it wants
//! changes. A new world host gets every watch again, after the unanswered inputs. A watch ends
//! with its session. It is no input: it has no answer, and leaves no mark on the journal or dice.

use serde::{Deserialize, Serialize};

use crate::{AccountId, SessionId};

/// Replaces a session's watch. Unless it wants nothing, an [`Update::Snapshot`] follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub session: SessionId,
    pub account: AccountId,
    pub wanted: Wanted,
}

/// Which views to keep a session told of. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub all: bool,
    /// By name, as a prompt's placeholders give them.
    pub names: Vec<String>,
    /// By GMCP module: `Char` covers `Char.Vitals`.
    pub modules: Vec<String>,
}

impl Wanted {
    pub fn everything() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    pub fn covers(&self, view: &ViewEntry) -> bool {
        self.names.contains(&view.name) || self.covers_package(&view.gmcp)
    }

    pub fn covers_package(&self, package: &str) -> bool {
        self.all || self.modules.iter().any(|module| is_within(package, module))
    }
}

/// Whether a GMCP package is this module, or inside it.
pub fn is_within(package: &str, module: &str) -> bool {
    package.split_at_checked(module.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(module) && (rest.is_empty() || rest.starts_with('.'))
    })
}

/// Give these to the session's [`ViewCache`](crate::ViewCache). None calls for a new prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    /// Replaces all that went before. `views` are the wanted ones that are visible, by name.
    Snapshot { catalogue: Catalogue, views: Vec<(String, String)> },
    /// The whole new value of each view that changed; `None` if it is no longer visible.
    Views(Vec<(String, Option<String>)>),
    /// A one-off. It is stored with its transaction, and sent whether or not the session watches.
    Signal { name: String, gmcp: String, data: String },
}

/// What a player's role lets them use. Clients get this as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub views: Vec<ViewEntry>,
    pub actions: Vec<ActionEntry>,
    /// In order of name.
    pub commands: Vec<String>,
    #[serde(default)]
    pub forms: Vec<FormEntry>,
}

/// One way to type a command, for completion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormEntry {
    pub command: String,
    pub parts: Vec<PartEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartEntry {
    /// Empty for a fixed word.
    pub name: String,
    /// `choice`, `integer`, `number`, `word`, `text` or `name`.
    #[serde(rename = "type")]
    pub kind: String,
    pub choices: Vec<String>,
    /// For a `name`: lists in views, such as `room.things`.
    pub from: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewEntry {
    pub name: String,
    pub title: String,
    pub gmcp: String,
    /// In the order in which the pack declares them.
    pub fields: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionEntry {
    pub name: String,
    pub title: String,
    /// The line that it stands for, with `{argument}` for each argument.
    pub command: String,
    pub args: Vec<ArgumentEntry>,
    /// That line in the game's language, for a player to finish.
    #[serde(default)]
    pub typed: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArgumentEntry {
    pub name: String,
    /// `string`, `integer`, `number` or `boolean`.
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    /// The only strings allowed, unless it is empty.
    pub choices: Vec<String>,
}
