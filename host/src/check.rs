//! `mudhost check`.

use std::process::ExitCode;

use mudhost_config::{Config, Folder};

use crate::output::{complain, say};

pub fn check(folder: &Folder, config: &Config) -> ExitCode {
    let report = mudhost_engine::check(folder, config);
    report.packs.iter().for_each(say);
    report.notes.iter().for_each(|note| say(format!("Note: {note}")));
    report.errors.iter().for_each(complain);
    if !report.errors.is_empty() {
        return ExitCode::FAILURE;
    }
    say("No errors.");
    ExitCode::SUCCESS
}
