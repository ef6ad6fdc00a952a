use std::fmt;

use serde::{Deserialize, Serialize};

/// A handle to a thing in the world. It stays the same across swaps and restarts, and never
/// comes to mean another thing once its own is destroyed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entity {
    index: u32,
    generation: u32,
}

impl Entity {
    /// A positive number that no other existing entity has, for clients that cannot take a handle.
    /// It is used again once this entity is destroyed.
    pub const fn number(self) -> u32 {
        self.index + 1
    }

    /// Whether an earlier entity had its [number](Self::number).
    pub const fn has_reused_number(self) -> bool {
        self.generation > 1
    }

    #[doc(hidden)]
    #[inline]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    #[doc(hidden)]
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// The handle as one number, for a pack that must keep it in text. No other entity ever has it.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The reverse of [`Entity::to_bits`]. Any other number gives a handle that may mean nothing.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}.{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
