//! Tries a library in a process of its own, where a crash or a hang harms nobody.

use std::{
    io::{self, Read, Seek, Write},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{ExitCode, Stdio},
    time::{Duration, Instant},
};

use mudhost_platform as platform;

use super::Library;

/// Sets the verdict apart from anything that the pack prints.
const VERDICT: &str = "\n[mudhost probe] ";
const GOOD: &str = "good";

/// The hang limit, but long enough for a process to start on a busy machine.
pub fn probe_limit(config: &mudhost_config::Config) -> Duration {
    Duration::from_secs_f64(config.limits.hang_seconds.max(3.0))
}

/// The child's side: `mudhost probe`.
pub fn probe(library: &Path, parent: u32) -> ExitCode {
    platform::die_with(parent);
    match Library::open(library, "") {
        Ok(_) => print!("{VERDICT}{GOOD}\0"),
        Err(reason) => print!("{VERDICT}{reason}\0"),
    }
    ExitCode::SUCCESS
}

/// The parent's side. The outer error is the machine's, and the inner one the library's.
pub fn run(library: &Path, limit: Duration) -> io::Result<Result<(), String>> {
    // A file and not a pipe, so that a pack which prints a lot is not taken for hung.
    let mut output = tempfile::tempfile_in(library.parent().unwrap_or(library))?;
    // Room for the verdict, or a disk that has just filled up would be taken for a bad build.
    output.write_all(&[0; 4096])?;
    output.rewind()?;
    let mut child = platform::own_child("probe")
        .arg(library)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let deadline = Instant::now() + limit;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill()?;
            child.wait()?;
            return Ok(Err(format!("hung for {limit:?} while registering")));
        }
        std::thread::sleep(Duration::from_micros(500));
    };
    let mut printed = Vec::new();
    output.seek(io::SeekFrom::Start(output.metadata()?.len().saturating_sub(1 << 16)))?;
    output.read_to_end(&mut printed)?;
    let printed = String::from_utf8_lossy(&printed);
    let verdict = printed.rsplit_once(VERDICT).and_then(|(_, rest)| rest.split_once('\0'));
    Ok(match (verdict, status.signal()) {
        (Some((GOOD, _)), _) => Ok(()),
        (Some((reason, _)), _) => Err(reason.into()),
        (None, Some(signal)) if platform::is_sent_from_outside(signal) => {
            return Err(io::Error::other("its probe was killed"));
        }
        (None, Some(signal)) => {
            Err(format!("{} while registering", platform::describe_signal(signal)))
        }
        (None, None) => Err(format!("ended the process ({status}) while registering")),
    })
}
