//! One journal row, as postcard. These enums grow only at the end.

use mudhost_wire::{Input, Output};
use mudhost_world::Changes;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Row {
    /// After the row's last input.
    pub clock: Clock,
    /// This batch's inputs, after those of earlier batches that changed nothing.
    pub inputs: Vec<Entry>,
    pub changes: Changes,
    pub outputs: Vec<Output>,
}

/// All that a transaction knows of time. Times are in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// Counts inputs of every kind. Dice derive from it.
    pub input: u64,
    pub tick: u64,
    /// How long the world has run.
    pub now: u64,
    pub unix: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Entry {
    Input(Clock, Cause),
    /// The end of a batch that changed nothing, with a checksum in place of its output.
    Unchanged {
        output: u32,
    },
    /// The packs that run from here on, in order, with the hashes of their library and data.
    Swapped(Vec<(String, Option<String>, String)>),
}

/// Something from outside the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    Gateway(Input),
    Tick {
        delta: u64,
    },
    /// A world host started, under a new gateway or under the same.
    Start {
        resumed: bool,
    },
    /// A look at the packs' files, or at the builds kept for them.
    Files,
    Job {
        job: String,
        id: u64,
        result: Result<Vec<u8>, String>,
    },
    /// A test reached into the world.
    Test,
}
