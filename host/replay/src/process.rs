//! Runs a request in a process of its own, where a pack that crashes or hangs harms nobody.
//!
//! The request and the config go by standard input, so no secret touches the disk. The child
//! answers in files, since packs may print.

use std::{
    fs,
    io::{self, Read, Write},
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::{Child, ExitCode, Stdio},
    sync::atomic::{AtomicU8, Ordering::Relaxed},
    time::{Duration, Instant},
};

use mudhost_config::{Config, Folder};
use mudhost_model::Suspect;
use mudhost_platform::{
    self as platform,
    activity::{self, Activity},
};
use mudhost_wire::activity::{Phase, Pulse};
use tempfile::TempDir;

use super::{ReplayRequest, Report, rehearsal::HISTORY_FOLDERS};

const SCRATCH: &str = "replay-";
/// A scratch folder this old is left from a replay that was killed.
const STALE: Duration = Duration::from_secs(3600);
const POLL: Duration = Duration::from_millis(10);

/// In `state/`, which is private, and from where libraries are known to run.
pub(crate) fn scratch(folder: &Folder) -> Result<TempDir, String> {
    if !folder.state().exists() {
        return Err(format!("no game has run in {}", folder.root().display()));
    }
    for entry in fs::read_dir(folder.state()).into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(SCRATCH) && age > Some(STALE) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    let made = tempfile::Builder::new().prefix(SCRATCH).tempdir_in(folder.state());
    made.map_err(|error| format!("cannot write in {}: {error}", folder.state().display()))
}

/// The child's side: `mudhost replay-child`, in its scratch folder.
pub fn replay_for_parent(folder: &Folder, parent: u32) -> ExitCode {
    platform::die_with(parent);
    platform::on_process_end(activity::note_last_thread);
    let work = || -> Result<(), Box<dyn std::error::Error>> {
        let mut request = Vec::new();
        io::stdin().read_to_end(&mut request)?;
        let (request, shows_private, config): (ReplayRequest, bool, String) =
            postcard::from_bytes(&request)?;
        let (scratch, shown) = (std::env::current_dir()?, AtomicU8::new(0));
        let progress = |done: f64| {
            let percent = (done * 100.0) as u8;
            if shown.fetch_max(percent, Relaxed) < percent {
                let _ = fs::write(scratch.join("progress"), [percent]);
            }
        };
        let outcome = super::run(
            folder,
            &toml::from_str(&config)?,
            request,
            shows_private,
            &scratch,
            &progress,
        );
        Ok(fs::write(scratch.join("outcome"), postcard::to_stdvec(&outcome)?)?)
    };
    if work().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// As [`replay`](super::replay), in a child of this binary. `progress` is given percentages. The
/// request's paths must be absolute.
pub fn replay_in_child(
    folder: &Folder,
    config: &Config,
    request: ReplayRequest,
    shows_private: bool,
    progress: impl FnMut(u8),
) -> Result<Report, String> {
    let scratch = scratch(folder)?;
    let text = toml::to_string(config).map_err(|error| error.to_string())?;
    let request =
        postcard::to_stdvec(&(request, shows_private, text)).map_err(|error| error.to_string())?;
    let run = || {
        let mut child = platform::own_child("replay-child")
            .arg("--dir")
            .arg(folder.root())
            .current_dir(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        // If it has died already, that shows below.
        let _ = child.stdin.take().map(|mut pipe| pipe.write_all(&request));
        attend(&mut child, scratch.path(), mudhost_native::probe_limit(config), progress)
    };
    let end = run().map_err(|error| format!("cannot run a process for the replay: {error}"))?;
    if let Ok(Ok(outcome)) =
        fs::read(scratch.path().join("outcome")).map(|it| postcard::from_bytes(&it))
    {
        return outcome;
    }
    let last = Activity::take_over(&scratch.path().join(HISTORY_FOLDERS[0]).join("activity"));
    let failure = match last.ok().and_then(|(_, last)| last.callback.or(last.attempt)) {
        Some(Suspect { pack, doing, .. }) if doing.starts_with(&format!("{pack}:")) => {
            format!("{doing} {end}")
        }
        Some(Suspect { pack, doing, .. }) => format!("{pack} {end} while {doing}"),
        None => format!("the replay {end}"),
    };
    Ok(Report { text: String::new(), failure: Some(failure) })
}

/// For the gate that new builds must pass. Its report goes to the log.
pub fn rehearse_in_child(
    folder: &Folder,
    config: &Config,
    libraries: Vec<PathBuf>,
) -> Result<(), String> {
    let report =
        replay_in_child(folder, config, ReplayRequest::Rehearse { libraries }, false, drop)?;
    report.text.lines().for_each(|line| tracing::info!("{line}"));
    report.failure.map_or(Ok(()), Err)
}

/// Waits for the child, and says how it ended.
fn attend(
    child: &mut Child,
    scratch: &Path,
    patience: Duration,
    mut progress: impl FnMut(u8),
) -> io::Result<String> {
    let mut pulses = HISTORY_FOLDERS.map(|_| (None, Instant::now()));
    loop {
        if let Some(status) = child.try_wait()? {
            let exit = || format!("ended the process ({status})");
            return Ok(status.signal().map_or_else(exit, platform::describe_signal));
        }
        for (history, (last, since)) in HISTORY_FOLDERS.iter().zip(&mut pulses) {
            let bytes = fs::read(scratch.join(history).join("activity")).unwrap_or_default();
            let pulse = bytes.first_chunk().map(Pulse::read).filter(|it| it.phase == Phase::Pack);
            if pulse.is_none() || std::mem::replace(last, pulse) != pulse {
                *since = Instant::now();
            } else if since.elapsed() > patience {
                child.kill()?;
                return child.wait().map(|_| format!("hung for {patience:?}"));
            }
        }
        if let Ok(&[percent]) = fs::read(scratch.join("progress")).as_deref() {
            progress(percent);
        }
        std::thread::sleep(POLL);
    }
}
