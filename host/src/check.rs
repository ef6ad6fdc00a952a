//! `mudhost check`.

use std::process::ExitCode;

use mudhost_config::{Config, Folder};

use crate::output::{complain, say};

pub fn check(folder: &Folder, config: &Config) -> ExitCode {
    let mut report = mudhost_engine::check_with_saved_game(folder, config);
    match mudhost_gateway::check(folder, config) {
        Ok(warnings) => report.notes.extend(warnings),
        Err(error) => report.errors.push(error),
    }
    report.errors.append(&mut report.warnings);
    if report.packs.is_empty() && report.errors.is_empty() {
        let root = folder.root().display();
        report.notes.push(format!("{root} has no packs; is it the game's folder?"));
    }
    report.packs.iter().for_each(say);
    report.notes.iter().for_each(|note| say(format!("Note: {note}")));
    report.errors.iter().for_each(complain);
    if !report.errors.is_empty() {
        return ExitCode::FAILURE;
    }
    say("No errors.");
    ExitCode::SUCCESS
}
