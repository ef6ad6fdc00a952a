//! The command line's end of the control socket.

use std::{
    fmt,
    io::{self, BufRead, BufReader, ErrorKind, Write},
    os::unix::net::UnixStream,
    path::PathBuf,
    time::Duration,
};

use mudhost_config::Folder;
use serde::de::DeserializeOwned;

use super::{Answer, Request, Status, socket_path};

#[derive(Debug, PartialEq)]
pub enum ControlError {
    NotRunning(PathBuf),
    /// A game may be running, but it gave no answer.
    Unavailable(String),
}

impl fmt::Display for ControlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRunning(root) => {
                write!(f, "no game is running in {}; start it with `mudhost run`", root.display())
            }
            Self::Unavailable(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for ControlError {}

/// Fails within a few seconds if the world host is starting, restarting or stuck.
pub fn status(folder: &Folder) -> Result<Status, ControlError> {
    ask(folder, &Request::Status, Some(Duration::from_secs(5)))
}

/// Runs a line as an admin. Like a player's line, it waits through a restart of the world host.
pub fn run_line(folder: &Folder, line: &str) -> Result<Answer, ControlError> {
    ask(folder, &Request::Line(line.into()), None)
}

fn ask<T: DeserializeOwned>(
    folder: &Folder,
    request: &Request,
    patience: Option<Duration>,
) -> Result<T, ControlError> {
    let exchange = || -> io::Result<Result<T, String>> {
        let (_state, path) = socket_path(folder)?;
        let mut stream = UnixStream::connect(path)?;
        stream.set_read_timeout(patience)?;
        stream.write_all((serde_json::to_string(request)? + "\n").as_bytes())?;
        let mut reply = String::new();
        BufReader::new(stream).read_line(&mut reply)?;
        Ok(serde_json::from_str(&reply)?)
    };
    let reply = exchange().map_err(|error| {
        ControlError::Unavailable(match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => {
                return ControlError::NotRunning(folder.root().into());
            }
            ErrorKind::PermissionDenied => "only the user who runs the game can control it".into(),
            ErrorKind::WouldBlock => "the game is not answering; see its log".into(),
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => {
                "the game stopped before it answered".into()
            }
            _ => format!("cannot talk to the game through state/control.sock: {error}"),
        })
    });
    reply?.map_err(ControlError::Unavailable)
}
