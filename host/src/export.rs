//! `mudhost export`.

use std::{
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_config::{Folder, durable};
use mudhost_content::Unexported;
use mudhost_deploy::releases::EXPORTED;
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
    let whole_release = crate::whole_release::hold(folder)?;
    let (edits, is_running) = waiting(folder)?;
    let export = mudhost_content::export(folder, &edits)?;
    if !dry_run {
        for (path, bytes) in &export.files {
            note_for_deploy(folder, path)?;
            files::write(path, bytes)?;
        }
        for path in &export.removed {
            note_for_deploy(folder, path)?;
            durable::remove(path).map_err(files::cannot("delete", path))?;
        }
    }
    drop(whole_release);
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

/// Keeps a file as it was before its first export, so that a deploy can tell what builders have
/// changed in it.
fn note_for_deploy(folder: &Folder, path: &Path) -> Result<()> {
    let record = folder.root().join(EXPORTED).join(folder.show(path));
    if record.exists() {
        Ok(())
    } else {
        files::write(&record, &files::read(path)?.unwrap_or_default())
    }
}

fn unexported(folder: &Folder) -> Result<Vec<Unexported>> {
    Ok(Unexported::from_reply(&control::run_line(folder, LIST)?.text)?)
}
