//! Running a public game.

mod accounts;
mod backups;
mod config;
mod moderation;
mod monitoring;
mod staff_work;

use crate::rig::{Player, Server, fixtures::census};

fn game() -> Server {
    Server::new().with(&census()).started()
}

#[track_caller]
fn refusal(server: &Server, line: &str) -> String {
    server.run(&["ctl", line]).fails()
}

/// What a login line is answered with, whether or not the connection then closes.
fn try_login(server: &Server, line: &str) -> String {
    let mut visitor = Player::connect(&server.address);
    visitor.send(line);
    visitor.try_next().unwrap_or_else(|| format!("{} <closed>", visitor.prompt))
}
