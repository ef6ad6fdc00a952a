//! What the runtime makes and the journal stores.

use mudhost_pack_api::abi::{description::TypeDeclaration, due::Due};
use mudhost_wire::Output;
use mudhost_world::Footprint;
use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use crate::faults::Suspect;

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

impl Clock {
    /// How long it is until the bits of a [`Due`], by their own clock. Negative once they are past.
    pub fn until(&self, due: u64) -> i128 {
        match Due::from_bits(due) {
            Due::GameTime(time) => i128::from(time) - i128::from(self.now),
            Due::WallClock(time) => i128::from(time) - i128::from(self.unix),
        }
    }
}

/// What made some of a row's changes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Author {
    pub input: u64,
    /// Its key; `None` for the host itself.
    pub callback: Option<String>,
    pub footprint: Footprint,
}

/// Of what one pack did from getting control until another did: its writes, its output, and what it
/// passed on. Up to the first checksum that differs, every pack was given the same in both runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackChecksum {
    /// How often control had changed hands.
    pub step: u32,
    /// Its place in the load order.
    pub pack: u16,
    pub checksum: [u8; 2],
}

/// What a job's thread hands back to the engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult {
    pub job: String,
    pub id: u64,
    pub suspect: Suspect,
    /// The result's type, in the build that ran it.
    pub returns: TypeDeclaration,
    pub outcome: Result<Vec<u8>, String>,
}

pub fn checksum(outputs: &[Output]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let _ = postcard::serialize_with_flavor(outputs, Hashing(&mut hasher));
    hasher.finalize()
}

/// Saves copying a long text only to add it up.
struct Hashing<'h>(&'h mut crc32fast::Hasher);

impl Flavor for Hashing<'_> {
    type Output = ();

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.update(bytes);
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub fn utc(unix_seconds: u64) -> String {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(unix_seconds);
    humantime::format_rfc3339_seconds(time).to_string()
}
