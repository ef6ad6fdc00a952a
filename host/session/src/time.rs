//! Time that can be serialised, which an `Instant` cannot.

use std::time::Duration;

/// A moment, as the time since the gateway started.
pub type Uptime = Duration;

/// `None` if `seconds` is 0, which turns a limit off.
pub fn period(seconds: f64) -> Option<Duration> {
    (seconds > 0.0).then(|| Duration::from_secs_f64(seconds))
}
