//! Why a script did not run to its end.

use mudhost_confined::Halt;
use mudhost_pack_api::{Stop, Text};
use serde::{Deserialize, Serialize};

use crate::Plain;

/// What the host makes of one request of a script.
pub type Answer = Result<Plain, Failure>;

/// Those that can be caught are saved with waiting scripts, so it grows only at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Failure {
    Refused(Text),
    /// It is beyond a builder's authority.
    Denied(String),
    Fault(String),
    /// A fault that the script cannot catch.
    Fatal(String),
    /// It has passed a limit that is the same in every run.
    Runaway(String),
    /// It has passed a limit of time or memory, which a replay must be told of.
    CutOff(String),
    /// It waits, and what it has done is kept.
    Suspended,
}

impl Failure {
    pub fn can_be_caught(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Denied(_) | Self::Fault(_))
    }

    /// A refusal's keeps its styles.
    pub fn message(&self) -> &str {
        match self {
            Self::Refused(words) => words.as_encoded(),
            Self::Denied(why) | Self::Fault(why) | Self::Fatal(why) => why,
            Self::Runaway(why) | Self::CutOff(why) => why,
            Self::Suspended => "it waits",
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Fault(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Fault(message.into())
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Fail => Self::Refused(Text::new()),
            Halt::Refused(words) => Self::Refused(words),
            Halt::Denied(why) => Self::Denied(why),
            Halt::Fault(why) => Self::Fault(why),
            Halt::PastBudget(why) => Self::Fatal(why),
        }
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Refusal(words) => Self::Refused(words),
            other => Self::Fault(other.to_string()),
        }
    }
}

pub fn into_stop(halt: Halt) -> Stop {
    match Failure::from(halt) {
        Failure::Refused(words) => Stop::Refusal(words),
        other => Stop::Fault(other.message().into()),
    }
}
