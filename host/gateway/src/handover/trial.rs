//! Asks a child of the new binary whether it could take over.
//!
//! Its standard input is a socket. It writes a greeting, reads a snapshot to its end, and writes
//! its verdict as JSON. Every release must keep to this.

use std::{
    io::{self, Read, Write},
    os::{
        fd::{AsFd, OwnedFd},
        unix::{net::UnixStream as BlockingStream, process::ExitStatusExt},
    },
    process::{ExitStatus, Stdio},
    time::Duration,
};

use mudhost_config::{Config, Flag, Folder};
use mudhost_session::Event;
use mudhost_text::is_printable;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::UnixStream,
    process::{ChildStderr, Command},
    time::timeout,
};

use super::{
    launch::Launch,
    snapshot::{OLDEST_READABLE, Snapshot, VERSION},
};
use crate::{
    binary::Binary,
    net::{self, Certificate, Ports},
};

/// The oldest version that the child reads follows it, as a little-endian `u32`.
const MAGIC: [u8; 8] = *b"mudhost\0";
const TIME_LIMIT: Duration = Duration::from_secs(15);
const MAX_VERDICT_BYTES: u64 = 64 << 10;
const MAX_COMPLAINT_BYTES: u64 = 500;

type Verdict = Result<(), String>;

enum Unanswered {
    BeforeGreeting,
    AfterGreeting,
}

/// The gateway's side. The error completes "Cannot restart: ...".
pub async fn try_out(binary: &Binary, snapshot: &[u8]) -> Verdict {
    match timeout(TIME_LIMIT, ask_child(binary, snapshot)).await {
        Ok(verdict) => verdict.unwrap_or_else(|error| Err(error.to_string())),
        Err(_) => Err(format!("it did not answer within {TIME_LIMIT:?}")),
    }
}

async fn ask_child(binary: &Binary, snapshot: &[u8]) -> io::Result<Verdict> {
    let (ours, theirs) = BlockingStream::pair()?;
    ours.set_nonblocking(true)?;
    let mut child = Command::from(Launch::Trial.command(binary))
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()?;
    let (answer, complaint) = tokio::join!(
        converse(UnixStream::from_std(ours)?, snapshot),
        read_complaint(child.stderr.take())
    );
    let ending = describe(child.wait().await?) + &complaint;
    Ok(answer.unwrap_or_else(|unanswered| match unanswered {
        Unanswered::BeforeGreeting => Err(format!(
            "it ended without answering as a mudhost of 1.1 or later does; it {ending}"
        )),
        Unanswered::AfterGreeting => Err(format!("it {ending}")),
    }))
}

async fn converse(mut child: UnixStream, snapshot: &[u8]) -> Result<Verdict, Unanswered> {
    let mut magic = [0; MAGIC.len()];
    let greeting = async { child.read_exact(&mut magic).await.and(child.read_u32_le().await) };
    let oldest =
        greeting.await.ok().filter(|_| magic == MAGIC).ok_or(Unanswered::BeforeGreeting)?;
    if oldest > VERSION {
        return Ok(Err(format!(
            "it speaks protocol {oldest} of the handover or later, and the running mudhost speaks \
             {VERSION}; upgrade one release at a time, or stop the game and start it again"
        )));
    }
    let mut verdict = Vec::new();
    if child.write_all(snapshot).await.and(child.shutdown().await).is_ok() {
        let _ = child.take(MAX_VERDICT_BYTES).read_to_end(&mut verdict).await;
    }
    serde_json::from_slice(&verdict).map_err(|_| Unanswered::AfterGreeting)
}

/// The start of what the child has printed, to follow a sentence.
async fn read_complaint(stderr: Option<ChildStderr>) -> String {
    let mut bytes = Vec::new();
    if let Some(mut stderr) = stderr {
        let _ = (&mut stderr).take(MAX_COMPLAINT_BYTES).read_to_end(&mut bytes).await;
        let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
    }
    match String::from_utf8_lossy(&bytes).replace(|it| !is_printable(it), " ").trim() {
        "" => String::new(),
        words => format!(", saying \"{words}\""),
    }
}

fn describe(status: ExitStatus) -> String {
    match status.signal() {
        Some(signal) => format!("was killed by signal {signal}"),
        None => format!("exited with status {}", status.code().unwrap_or(-1)),
    }
}

/// The child's side. It changes nothing.
pub fn answer_trial(folder: &Folder, flags: &[Flag]) -> Result<(), String> {
    let answer = || -> io::Result<()> {
        let mut gateway = BlockingStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        gateway.write_all(&[&MAGIC[..], &OLDEST_READABLE.to_le_bytes()].concat())?;
        let mut snapshot = Vec::new();
        gateway.read_to_end(&mut snapshot)?;
        gateway.write_all(&serde_json::to_vec(&judge(folder, flags, &snapshot))?)
    };
    answer().map_err(|error| format!("cannot answer the game that asked for a trial: {error}"))
}

fn judge(folder: &Folder, flags: &[Flag], snapshot: &[u8]) -> Verdict {
    let snapshot = Snapshot::read(snapshot).map_err(|error| error.to_string())?;
    snapshot.check_folder(folder)?;
    let config = Config::load(folder, flags)?;
    net::check_apart(&config)?;
    Certificate::load(folder, &config.tls)?;
    Ports::try_out(&config, &snapshot.ports)?;
    let mut saved = snapshot.gateway;
    saved.sessions.handle(saved.uptime, Event::ConfigChanged(&config));
    Ok(())
}
