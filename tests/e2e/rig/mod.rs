//! What the tests play with: a server, its players and its packs.

mod browser;
mod client;
pub mod crates;
pub mod fixtures;
mod player;
mod process;
mod program;
mod server;
mod transport;

use std::{
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

pub use browser::Browser;
pub use client::{Client, ClientKind};
pub use player::Player;
pub use process::Process;
pub use program::{Ran, binary};
pub use server::Server;
pub use transport::Transport;

/// How long anything may take on a machine that is busy with other work.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub const APOLOGY: &str = "Sorry, something went wrong with that. The admins have been told.";

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Asks until there is an answer.
#[track_caller]
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep((start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "there is no {part:?} in:\n{text}");
}
