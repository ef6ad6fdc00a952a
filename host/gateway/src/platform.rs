//! What the gateway needs of Linux in particular.

use std::{fs::File, io, os::fd::AsRawFd, path::PathBuf};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// A short path to an open file or directory, good even after it is renamed or deleted.
pub fn path_to(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// The binary of this process, even if its file has been replaced.
pub fn open_own_binary() -> io::Result<File> {
    File::open("/proc/self/exe")
}

/// The usual soft limit of 1,024 descriptors would cap the number of players.
pub fn raise_descriptor_limit() {
    let limit = getrlimit(Resource::Nofile);
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
}
