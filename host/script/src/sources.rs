//! A pack's scripts as one file, which is kept, swapped and rolled back as a library is.

use mudhost_model::SourceFile;
use serde::{Deserialize, Serialize};

/// Of all the scripts of a pack.
pub const MAX_PACK_BYTES: usize = 4 << 20;
/// No library starts with it.
const HEADER: &[u8] = b"mudhost scripts 1\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub pack: String,
    /// In the order in which they register. Each path starts at the game's folder.
    pub files: Vec<SourceFile>,
}

impl Sources {
    pub const HEADER_BYTES: usize = HEADER.len();

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, HEADER.to_vec()).expect("it is plain data")
    }

    /// Whether a build that starts with these bytes is of scripts.
    pub fn are_in(start: &[u8]) -> bool {
        start.starts_with(HEADER)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(HEADER)?).ok()
    }
}
