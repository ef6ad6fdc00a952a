//! Packs' libraries: checking a file, trying it in a child process, and loading it.

pub mod elf;
mod library;
pub mod probe;

use std::path::{Path, PathBuf};

pub use library::Library;
pub use probe::probe_limit;

/// The private copy of a build.
pub fn kept_path(builds: &Path, hash: &str) -> PathBuf {
    builds.join(format!("{hash}.so"))
}
