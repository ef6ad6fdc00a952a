//! Printing that cannot panic, as `println!` does on a closed pipe or a full disk.

use std::{
    fmt::Display,
    io::{self, Write},
};

pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn complain(error: impl Display) {
    let _ = writeln!(io::stderr(), "error: {error}");
}
