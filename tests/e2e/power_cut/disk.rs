//! Stands in for the disk under a game. Every sync of the game's waits for the test.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    thread,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::image::Synced;
use crate::rig::{Ran, Server, checkout, wait_for};

pub fn shim() -> &'static str {
    static BUILT: LazyLock<String> = LazyLock::new(|| {
        let library = format!("{}/libsync_shim.so", env!("CARGO_TARGET_TMPDIR"));
        let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc.args(["--edition=2024", "--crate-type=cdylib", "-Cstrip=symbols", "-o", &library]);
        Ran::of(rustc.arg(checkout().join("tests/fixtures/sync_shim.rs"))).succeeds();
        library
    });
    &BUILT
}

pub struct Disk {
    pub synced: Synced,
    requests: UnixListener,
}

/// A sync that has begun. It fails if this is dropped.
pub struct Request {
    /// As the process that asks has it open.
    descriptor: PathBuf,
    pub path: PathBuf,
    asker: UnixStream,
}

impl Request {
    pub fn is_of_the_log(&self) -> bool {
        self.path.ends_with("journal.db-wal")
    }
}

impl Disk {
    /// For the processes that the server starts from now on.
    pub fn under(server: Server) -> (Server, Self) {
        let name = format!("mudhost-test-disk-{}", fastrand::u64(..));
        let requests = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap());
        let disk = Self { synced: Synced::new(&server.path("")), requests: requests.unwrap() };
        (server.with_variable("LD_PRELOAD", shim()).with_variable("TEST_DISK", &name), disk)
    }

    /// The next sync, if one begins within a millisecond.
    pub fn request(&self) -> Option<Request> {
        let mut sources = [PollFd::new(&self.requests, PollFlags::IN)];
        let limit = Timespec { tv_sec: 0, tv_nsec: 1_000_000 };
        poll(&mut sources, Some(&limit)).ok().filter(|&ready| ready > 0)?;
        let (asker, _) = self.requests.accept().unwrap();
        let descriptor = PathBuf::from(BufReader::new(&asker).lines().next()?.ok()?);
        Some(Request { path: fs::read_link(&descriptor).ok()?, descriptor, asker })
    }

    pub fn grant(&mut self, mut request: Request) {
        self.synced.sync(&request.descriptor);
        let _ = request.asker.write_all(&[0]);
    }

    /// Grants every sync until one is of the journal's log, and returns that.
    pub fn hold_the_log(&mut self) -> Request {
        wait_for("a sync of the log", || match self.request()? {
            request if request.is_of_the_log() => Some(request),
            other => {
                self.grant(other);
                None
            }
        })
    }

    /// Grants every sync while `work` runs.
    pub fn during<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        self.watching(work, |_, _| {})
    }

    /// As [`Disk::during`], and calls `watch` before each is granted.
    pub fn watching<T: Send>(
        &mut self,
        work: impl FnOnce() -> T + Send,
        mut watch: impl FnMut(&mut Synced, &Request),
    ) -> T {
        thread::scope(|scope| {
            let worker = scope.spawn(work);
            while !worker.is_finished() {
                if let Some(request) = self.request() {
                    watch(&mut self.synced, &request);
                    self.grant(request);
                }
            }
            worker.join().unwrap()
        })
    }
}
