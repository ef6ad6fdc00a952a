//! `@restart` hands the game to a new binary, and nobody notices.

mod clients;
mod failures;
mod operations;
mod ports;
mod relay;

use std::{fs, net::TcpListener, path::Path, process::Command};

use crate::rig::{Ran, Server, assert_has, binary, fixtures::tavern};

fn game() -> Server {
    Server::new().with(&tavern(""))
}

#[track_caller]
fn restart(server: &Server) -> String {
    let said = server.ctl("@restart");
    assert_has(&said, "restarted from");
    said
}

#[track_caller]
fn assert_refused(server: &Server, reason: &str) {
    let said = server.run(&["ctl", "@restart"]).fails();
    assert_has(&said, reason);
    assert_has(&said, "The old binary goes on.");
}

/// Starts the game from a copy of the binary in its folder, for [`install`] to replace.
fn start_installed(mut server: Server) -> Server {
    install(&server, binary());
    server.binary = server.path("mudhost");
    server.start();
    server.binary = binary().into();
    server
}

/// Another process writes the file: one that this process had open could not be executed while
/// any other test was between its fork and its exec.
pub fn install(server: &Server, source: &Path) {
    let mut command = Command::new("install");
    Ran::of(command.arg(source).arg(server.path("next"))).succeeds();
    fs::rename(server.path("next"), server.path("mudhost")).unwrap();
}

fn install_text(server: &Server, program: &str) {
    server.write("program", program);
    install(server, &server.path("program"));
}

/// The real binary, behind a script that first runs one command in its trial and another after it.
fn install_wrapped(server: &Server, in_trial: &str, afterwards: &str) {
    let script = format!(
        "#!/bin/sh\ncase $MUDHOST_HANDOVER in *Trial*) {in_trial};; *) {afterwards};; esac\n\
         exec '{}' \"$@\"",
        binary().display()
    );
    install_text(server, &script);
}

/// An address that nothing listens on. Each test has its own `host`, so none takes another's port.
fn free_address(host: &str) -> String {
    TcpListener::bind((host, 0)).unwrap().local_addr().unwrap().to_string()
}
