//! What the gateway needs of Linux in particular.

#![allow(unsafe_code)]

use std::{
    fs::{self, File},
    io,
    os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd},
    path::PathBuf,
    ptr::null_mut,
};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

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

/// Whether a descriptor stays open in a program that this process executes or starts.
pub fn set_inheritable(descriptor: RawFd, is_inheritable: bool) -> io::Result<()> {
    let flags = if is_inheritable { 0 } else { libc::FD_CLOEXEC };
    // SAFETY: it touches no memory, and fails if nothing is open under that number.
    let result = unsafe { libc::fcntl(descriptor, libc::F_SETFD, flags) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes a descriptor that the binary before this one left open. It refuses one that is in use
/// here, or that it has given out before.
pub fn adopt(descriptor: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: it touches no memory, and fails if nothing is open under that number.
    if descriptor <= 2 || unsafe { libc::fcntl(descriptor, libc::F_GETFD) } != 0 {
        return Err(io::Error::other(format!("descriptor {descriptor} was not handed over")));
    }
    set_inheritable(descriptor, false)?;
    // SAFETY: it is open, and has no owner: all that this program opens or adopts is marked to be
    // closed on `exec`, and this was not.
    Ok(unsafe { OwnedFd::from_raw_fd(descriptor) })
}

/// A program starts without handlers, so that these signals would end it. Deferred, they wait
/// through an `exec` until they are let in again.
pub fn defer_signals(are_deferred: bool) {
    let how = if are_deferred { libc::SIG_BLOCK } else { libc::SIG_UNBLOCK };
    // SAFETY: the set is made empty before it is filled and read.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            libc::sigaddset(&mut signals, signal);
        }
        libc::pthread_sigmask(how, &signals, null_mut());
    }
}

/// As in any Rust program, until it tries to execute another.
pub fn ignore_broken_pipes() {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}

/// What `top` calls this process.
pub fn set_process_name(name: &[u8]) {
    let _ = fs::write("/proc/self/comm", name);
}

pub fn all_processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}
