//! Runs cargo for `dev`: quickly, noting the first error, and so that it can be stopped.

use std::{
    env,
    io::{self, BufReader, IsTerminal, Write},
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

use cargo_metadata::{
    CompilerMessage, Message,
    diagnostic::{Diagnostic, DiagnosticLevel},
};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::{Result, build::cargo::cannot_run};

#[derive(Default)]
pub struct Compiler(Mutex<State>);

#[derive(Default)]
struct State {
    /// The process group of cargo and its compilers.
    group: Option<Pid>,
    is_stopped: bool,
}

impl Compiler {
    /// Finishes and runs a `cargo build` of these packages, and returns its messages.
    pub fn run(&self, mut cargo: Command, packages: &[&str]) -> Result<Vec<Message>> {
        // Still the release profile: dependencies are shared with `mudhost build`, and what is
        // left in `packs/` afterwards is fit to run a game on.
        for package in packages {
            cargo.arg(format!("--config=profile.release.package.{package}.incremental=true"));
        }
        let has_color = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
        let format = if has_color { "json-diagnostic-rendered-ansi" } else { "json" };
        cargo.args(["--message-format", format]).env("CARGO_TERM_PROGRESS_WHEN", "never");
        cargo.stdin(Stdio::null()).stdout(Stdio::piped()).process_group(0);
        let mut child = {
            let mut state = self.state();
            if state.is_stopped {
                return Err("the game is stopping".into());
            }
            let child = cargo.spawn().map_err(cannot_run)?;
            state.group = Some(Pid::from_child(&child));
            child
        };

        let (mut messages, mut first_error) = (Vec::new(), None);
        let output = child.stdout.take().map(BufReader::new);
        for message in output.into_iter().flat_map(Message::parse_stream).map_while(io::Result::ok)
        {
            match message {
                Message::CompilerMessage(CompilerMessage { message, .. }) => {
                    let _ = write!(io::stderr(), "{message}");
                    first_error = first_error.or_else(|| error_line(&message));
                }
                other => messages.push(other),
            }
        }
        // Before the wait, after which the id could be another process's.
        self.state().group = None;
        if child.wait()?.success() {
            return Ok(messages);
        }
        Err(first_error.unwrap_or("cargo failed; its reason is in the terminal".into()).into())
    }

    /// Ends the build under way, and allows no other.
    pub fn stop(&self) {
        let mut state = self.state();
        state.is_stopped = true;
        if let Some(group) = state.group {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.state().is_stopped
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn error_line(diagnostic: &Diagnostic) -> Option<String> {
    let span = diagnostic.spans.iter().find(|span| span.is_primary);
    let place = span.map(|span| format!("{}:{}: ", span.file_name, span.line_start));
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
        .then(|| place.unwrap_or_default() + &diagnostic.message)
}
