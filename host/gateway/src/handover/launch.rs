//! How one binary starts the next. Every release must read this as it is.

use std::{
    env, io,
    os::{fd::RawFd, unix::process::CommandExt},
    process::{self, Command},
};

use serde::{Deserialize, Serialize};

use crate::{binary::Binary, platform};

/// A variable, so that the command line stays as the owner typed it.
const VARIABLE: &str = "MUDHOST_HANDOVER";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Launch {
    Trial,
    Takeover {
        /// Children inherit the variable, and it is not for them.
        pid: u32,
        snapshot: RawFd,
        /// Why the new binary has given the game back to the one that wrote the snapshot.
        failure: Option<String>,
    },
}

/// Whether a running game has started this process, to take its place or to try that out.
pub fn is_taking_over() -> bool {
    Launch::of_this_process().is_some()
}

impl Launch {
    pub fn of_this_process() -> Option<Self> {
        let launch = serde_json::from_str(&env::var(VARIABLE).ok()?).ok();
        launch.filter(|it| !matches!(*it, Self::Takeover { pid, .. } if pid != process::id()))
    }

    /// Runs `binary` with the arguments of this process.
    pub fn command(&self, binary: &Binary) -> Command {
        let (mut command, mut arguments) = (Command::new(binary.program()), env::args_os());
        command.arg0(arguments.next().unwrap_or_default()).args(arguments);
        command.env(VARIABLE, serde_json::to_string(self).expect("it is plain data"));
        command
    }
}

/// Replaces this program. It returns only if that fails, and then nothing has changed.
pub fn execute(
    binary: &Binary,
    snapshot: RawFd,
    descriptors: &[RawFd],
    failure: Option<String>,
) -> io::Error {
    let mut command = Launch::Takeover { pid: process::id(), snapshot, failure }.command(binary);
    let kept = || descriptors.iter().chain([&snapshot]);
    let error = match kept().try_for_each(|&it| platform::set_inheritable(it, true)) {
        Ok(()) => command.exec(),
        Err(error) => error,
    };
    kept().for_each(|&it| _ = platform::set_inheritable(it, false));
    platform::ignore_broken_pipes();
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_keeps_its_form() {
        let takeover = Launch::Takeover { pid: 7, snapshot: 9, failure: Some("why".into()) };
        assert_eq!(
            serde_json::to_string(&[Launch::Trial, takeover]).unwrap(),
            r#"["Trial",{"Takeover":{"pid":7,"snapshot":9,"failure":"why"}}]"#
        );
    }
}
