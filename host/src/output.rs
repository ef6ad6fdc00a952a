//! Printing that cannot panic, as `println!` does on a closed pipe or a full disk.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::OnceLock,
};

static FAILURE: OnceLock<io::Error> = OnceLock::new();

pub fn say(line: impl Display) {
    // A reader that closes its pipe, as `head` does, has all that it wants.
    if let Err(error) = writeln!(io::stdout(), "{line}")
        && error.kind() != ErrorKind::BrokenPipe
    {
        let _ = FAILURE.set(error);
    }
}

/// Whether all that was said has been written.
pub fn check_written() -> Result<(), String> {
    FAILURE.get().map_or(Ok(()), |error| Err(format!("cannot write the output: {error}")))
}

pub fn complain(error: impl Display) {
    let _ = writeln!(io::stderr(), "error: {error}");
}
