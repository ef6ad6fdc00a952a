//! The start of `state/activity`, a file that the world host maps and the gateway reads to time
//! hangs. The rest of the file is the world host's note to its successor.

/// Bytes that [`Pulse::read`] needs: two native-endian `u64`, the beat and then the phase.
pub const PULSE_LEN: usize = 16;

/// What the world thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Waiting for input, which may take any time.
    Idle = 0,
    /// In the host's own code, such as a write to a slow disk.
    Host = 1,
    /// In a pack's code.
    Pack = 2,
}

/// One reading. A pulse that is not idle and stays the same is a hang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// Changes whenever the world thread starts a new piece of work.
    pub beat: u64,
    pub phase: Phase,
}

impl Pulse {
    pub fn read(bytes: &[u8; PULSE_LEN]) -> Self {
        let (words, _) = bytes.as_chunks::<8>();
        let phase = match u64::from_ne_bytes(words[1]) {
            0 => Phase::Idle,
            2 => Phase::Pack,
            _ => Phase::Host,
        };
        Self { beat: u64::from_ne_bytes(words[0]), phase }
    }
}
