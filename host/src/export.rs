//! `mudhost export`.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_config::Folder;
use mudhost_content::Unexported;
use mudhost_gateway::control::{self, ControlError};

use crate::{Result, files, output::say};

const LIST: &str = "@json @edits";
const PATIENCE: Duration = Duration::from_secs(15);

/// The edits that the files lack, and whether the game is running.
pub fn waiting(folder: &Folder) -> Result<(Vec<Unexported>, bool)> {
    Ok(match control::run_line(folder, LIST) {
        Err(ControlError::NotRunning(_)) => (mudhost_engine::unexported_edits(folder)?, false),
        answer => (Unexported::from_reply(&answer?.text)?, true),
    })
}

pub fn export(folder: &Folder, dry_run: bool) -> Result<()> {
    let (edits, is_running) = waiting(folder)?;
    let export = mudhost_content::export(folder, &edits)?;
    if !dry_run {
        export.files.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;
    }
    export.changes.iter().for_each(say);
    if export.changes.is_empty() {
        say("The files have every edit.");
        return Ok(());
    }
    // An edit made before the game has read these files would seem to collide with them.
    let started = Instant::now();
    while is_running && !dry_run && unexported(folder)?.iter().any(|edit| edits.contains(edit)) {
        if started.elapsed() > PATIENCE {
            return Err("the files are written, but the game has not loaded them; `mudhost status` says why".into());
        }
        sleep(Duration::from_millis(100));
    }
    Ok(())
}

fn unexported(folder: &Folder) -> Result<Vec<Unexported>> {
    Ok(Unexported::from_reply(&control::run_line(folder, LIST)?.text)?)
}
