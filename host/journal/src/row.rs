//! One journal row, as postcard. These enums grow only at the end.

use mudhost_model::{Author, Clock, CrashContext, Fault, JobResult, PackChecksum};
use mudhost_wire::{AccountId, Death, Input, InputId, Output, SessionId};
use mudhost_world::Changes;
use serde::{Deserialize, Serialize};

use super::RedactedConfig;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Row {
    /// After the row's last input.
    pub clock: Clock,
    /// This batch's inputs, after those of earlier batches that changed nothing.
    pub inputs: Vec<Entry>,
    pub changes: Changes,
    pub outputs: Vec<Output>,
    pub authors: Vec<Author>,
}

#[derive(Debug, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a turn")]
pub enum Entry {
    Turn(Turn),
    /// The end of a batch that changed nothing, with a checksum in place of its output.
    Unchanged {
        output: u32,
    },
    /// Other builds run from here on.
    Swapped,
    /// The folder holds what this file of the history says.
    FolderScan(String),
    /// A replay can start here. The file has what the engine knew besides the world.
    Anchor(Clock, String),
    /// What follows does not follow from what came before, and replays only from an anchor.
    Gap,
}

/// One input, which is one transaction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// As it began.
    pub clock: Clock,
    pub cause: Cause,
    /// Present when it differs from the last one recorded.
    pub config: Option<RedactedConfig>,
    /// What `Game::measure` let into it.
    pub measured: Vec<Vec<u8>>,
    pub pack_checksums: Vec<PackChecksum>,
    /// The first few.
    pub faults: Vec<Fault>,
    pub flags: Flags,
}

/// One byte, which in format 1 was `failed` alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Flags {
    /// It was answered with a refusal or an apology.
    pub failed: bool,
    /// Its line, its output and the messages of its faults are private.
    pub private: bool,
}

impl From<u8> for Flags {
    fn from(bits: u8) -> Self {
        Self { failed: bits & 1 != 0, private: bits & 2 != 0 }
    }
}

impl From<Flags> for u8 {
    fn from(flags: Flags) -> Self {
        Self::from(flags.failed) | Self::from(flags.private) << 1
    }
}

/// Something from outside the world. Nothing else changes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    Gateway {
        id: InputId,
        input: Input,
        /// It is run again, after the fresh look at the folder that it asked for.
        rescanned: bool,
        /// Why it gets an apology in place of another try.
        poisoned: Option<String>,
    },
    Tick {
        delta: u64,
    },
    /// A world host started, under a new gateway or under the same.
    Start {
        resumed: bool,
        death: Option<Death>,
        crash_context: Box<CrashContext>,
    },
    /// It loads the builds that last ran.
    Restore,
    /// It acts on the blame for its predecessor's end.
    ApplyBlame,
    /// A look at the latest scan.
    Files,
    Configure {
        accepted: bool,
    },
    Job(Box<JobResult>),
    /// A test reached into the world.
    Test,
    /// Views faulted, which admins are told of and which may send a build back.
    ViewFaults(Vec<Fault>),
    /// The journal can be written again.
    Recovery,
    /// A link that dropped while it could not.
    LinkLost(SessionId, AccountId),
    /// A line that nothing took and that changed nothing. It may have been a password, so neither
    /// it nor its answer is recorded. `None` for the console's or a tool's.
    UnclaimedLine(Option<SessionId>),
}
