//! Real clients, TLS, and clients that misbehave.

mod abuse;
mod floods;
mod languages;
mod programs;
mod protocols;
mod tls;
mod window;

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    sync::LazyLock,
};

use crate::rig::{
    Server,
    fixtures::{Fixture, Library},
};

fn gallery(mark: &str) -> Library {
    static BUILT: LazyLock<Fixture> = LazyLock::new(|| {
        Fixture::compile("gallery", &[include_str!("../../fixtures/gallery.rs")], "")
    });
    BUILT.marked(mark)
}

fn museum() -> Server {
    Server::new().with(&gallery("Dawn"))
}

/// A short WebSocket frame from a client, masked with zeros.
fn frame(head: u8, payload: &[u8]) -> Vec<u8> {
    [&[head, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

/// Where a program is. Without it a test is skipped, which in CI is a failure.
fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/games".into()]);
    let found = folders.map(|folder| folder.join(name)).find(|file| file.is_file());
    if found.is_none() {
        let why = format!("{name} is not installed; scripts/prerequisites installs it");
        assert!(env::var("CI").as_deref() != Ok("true"), "{why}");
        // Not `eprintln!`, whose words the test runner would keep to itself.
        let _ = writeln!(io::stderr(), "SKIPPED a test: {why}");
    }
    found
}
