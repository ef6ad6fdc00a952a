//! When a timer is due, as one number. That starts the timer's key, and is half of its id.

/// In microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    GameTime(u64),
    /// Since 1.1.
    WallClock(u64),
}

impl Due {
    /// The first byte of a time by the wall clock. As a game time that is 200,000 years
    /// away, and far from the round numbers that a pack of 1.0 may have meant "never" by.
    pub const WALL_CLOCK: u8 = 0x57;
    /// In the year 4253.
    const LATEST_UNIX: u64 = u64::MAX >> 8;

    pub fn from_bits(bits: u64) -> Self {
        match bits.to_be_bytes()[0] {
            Self::WALL_CLOCK => Self::WallClock(bits & Self::LATEST_UNIX),
            _ => Self::GameTime(bits),
        }
    }

    pub fn to_bits(self) -> u64 {
        match self {
            Self::GameTime(time) if Self::from_bits(time) == self => time,
            Self::GameTime(_) => u64::MAX,
            Self::WallClock(time) => {
                u64::from(Self::WALL_CLOCK) << 56 | time.min(Self::LATEST_UNIX)
            }
        }
    }
}
