//! Gives a check the time limit that the gateway gives a running game.

use std::{
    io,
    panic::resume_unwind,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use mudhost_model::Suspect;
use mudhost_platform::activity::Activity;

/// As much as the world's own thread has.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a thread. If one callback takes longer than `limit`, returns which, and leaves the
/// thread to end with the process.
pub fn watch<T: Send + 'static>(
    activity: Activity,
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Result<T, Suspect>> {
    let (working, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _working = working;
        work()
    })?;
    let (mut last, mut since) = (None, Instant::now());
    while ended.recv_timeout(limit / 8) == Err(RecvTimeoutError::Timeout) {
        match activity.pack_at_work() {
            Some((beat, suspect)) if last == Some(beat) && since.elapsed() >= limit => {
                return Ok(Err(suspect));
            }
            Some((beat, _)) if last != Some(beat) => (last, since) = (Some(beat), Instant::now()),
            _ => {}
        }
    }
    Ok(Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic))))
}
