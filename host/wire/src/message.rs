use mudhost_text::Text;
use serde::{Deserialize, Serialize};

use crate::{Locales, Order, Readings, Update, Watch};

/// One logged-in connection. A gateway never uses an id twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(pub u64);

/// An account, for as long as the game exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccountId(pub u128);

/// The gateway numbers its inputs from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct InputId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Player,
    Builder,
    Admin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToWorld {
    Start(Start),
    Input(InputId, Input),
    /// Answered by [`ToGateway::Status`].
    Status,
    /// Finish the inputs received so far, as far as they can be answered at once, and exit.
    Stop,
    Watch(Watch),
    /// As [`Start::config`]. Answered by [`ToGateway::Configured`].
    Configure(String),
    /// A restart is near, so make the next start a quick one, while play goes on. Answered by
    /// [`ToGateway::Checkpointed`].
    Checkpoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The config in force, as TOML, so that a newer world host can add keys of its own.
    pub config: String,
    /// `None` until a world host of this gateway has been ready. Then the newest journal row
    /// that the gateway has heard of, from [`ToGateway::Ready`] or a [`Batch`].
    pub last_row: Option<u64>,
    /// How the world host before this one ended, unless it was asked to stop.
    pub death: Option<Death>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Death {
    Signal(i32),
    Exit(i32),
    /// The gateway killed it for making no progress.
    Hang,
}

/// Every input gets exactly one [`Output::Answer`], [`Output::Restart`], [`Output::Preferences`]
/// or [`Output::Order`].
///
/// The gateway keeps at most one input of a session unanswered, which gives players fair turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Somebody logged in. This session replaces any other of the account. `guided` is false
    /// after the one-line forms of login, which lead straight into the game.
    Arrive { session: SessionId, account: AccountId, name: String, role: Role, guided: bool },
    /// A typed line, free of control characters. One from a replaced session does nothing.
    Line { session: SessionId, account: AccountId, line: String },
    /// The connection closed without an [`Output::Close`].
    LinkLost { session: SessionId, account: AccountId },
    /// A line from `mudhost ctl`, run as an admin.
    Console { line: String },
    /// Takes its turn, and is answered, like a `Line`. `args` is a JSON object.
    Action { session: SessionId, account: AccountId, name: String, args: String },
    /// An account has this name and role, or with `None` has been deleted. It may come twice.
    Account { account: AccountId, now: Option<(String, Role)> },
    /// Takes a character out of play. The gateway has closed its `session`, if it had one.
    Expel { account: AccountId, session: Option<SessionId> },
    /// How an [`Order`] ended, for the audit log.
    Settled { ticket: u64, ok: bool },
    /// A `ToolLine` as version 1.0 sent and stored it.
    Tool { account: AccountId, line: String },
    /// A staff command with the rights of an account's character, in play or not. It is answered
    /// like `Console`.
    ToolLine { session: SessionId, account: AccountId, line: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToGateway {
    /// Inputs may be sent. `row` is the newest row of the journal.
    Ready {
        row: u64,
    },
    /// The world cannot start, for a reason that the owner can read.
    Failed(String),
    Batch(Batch),
    Status(WorldStatus),
    /// Asks to be stopped and started again from the same binary, to shed retired libraries.
    Replace,
    /// After [`ToWorld::Stop`]: all output has been sent and the journal is closed.
    Stopped,
    /// After an error, the config is as it was.
    Configured(Result<(), String>),
    Readings(Readings),
    Checkpointed,
    /// The language, with the owner's files for `host` and `web`. It comes before `Ready`, and
    /// after each change.
    Locales(Locales),
}

/// The output of some transactions, all of them stored. Each session that it touches gets its
/// part and then one prompt, in one write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The journal row that holds it; `None` when nothing changed.
    pub row: Option<u64>,
    pub outputs: Vec<Output>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// One or more lines for a player, without a final line break.
    Text { session: SessionId, text: Text },
    /// The session's prompt from now on; `None` for the usual one.
    Prompt { session: SessionId, prompt: Option<Text> },
    /// The player has left: send what is waiting, and close.
    Close { session: SessionId },
    /// Lines for the `mudhost ctl` or the tool that sent this input.
    ConsoleText { input: InputId, text: Text },
    /// The input is done. `ok` is false after a refusal or a fault.
    Answer { input: InputId, ok: bool },
    /// The input was an admin's `@restart`. The gateway carries it out and answers it itself.
    Restart { input: InputId },
    /// Changed views come last in their batch, and so before its prompt.
    Update { session: SessionId, update: Update },
    /// The input was a player's line about their account. The gateway carries it out and answers
    /// it itself.
    Preferences { input: InputId, command: PreferencesCommand, args: String },
    /// What a character was told while it had no link.
    Missed { account: AccountId, text: Text },
    /// A character without a link has left play, so what it missed is stale.
    Forget { account: AccountId },
    /// The gateway carries it out, and answers the input itself.
    Order { input: InputId, order: Order },
    /// An earlier line of this account's caused those of the batch's outputs. It is never stored.
    Charge { account: AccountId, outputs: std::ops::Range<usize> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PreferencesCommand {
    Settings,
    Password,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldStatus {
    pub tick: u64,
    /// Running packs in load order, then the others by name.
    pub packs: Vec<PackStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackStatus {
    pub name: String,
    pub version: Option<String>,
    /// The hash of the running library.
    pub build: Option<String>,
    /// `active` while a build runs.
    pub state: String,
    /// Why the newest file was refused.
    pub error: Option<String>,
    /// The newest file only waits for `@reload`, as `packs.auto_reload` is off.
    #[serde(default)]
    pub awaits_reload: bool,
}
