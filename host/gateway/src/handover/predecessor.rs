//! What the binary before this one left in the process: its snapshot, descriptors and children.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    os::{
        fd::{AsRawFd, OwnedFd, RawFd},
        unix::fs::FileExt,
    },
    path::PathBuf,
};

use rustix::process::{Pid, WaitOptions, waitpid};
use tokio::{
    signal::unix::{SignalKind, signal},
    task::spawn_local,
};

use super::{
    launch::execute,
    snapshot::{Envelope, Snapshot},
};
use crate::{binary::Binary, platform};

/// While it is whole, the game can be given back.
pub struct Predecessor {
    /// Why the game has been given back. This binary then wrote the snapshot itself.
    pub failure: Option<String>,
    file: File,
    bytes: Vec<u8>,
    envelope: Envelope,
    descriptors: BTreeMap<RawFd, OwnedFd>,
}

impl Predecessor {
    pub fn adopt(snapshot: RawFd, failure: Option<String>) -> Result<Self, String> {
        let adopt = || -> io::Result<Self> {
            let file = File::from(platform::adopt(snapshot)?);
            let mut bytes = vec![0; file.metadata()?.len() as usize];
            file.read_exact_at(&mut bytes, 0)?;
            let (envelope, _) = Envelope::read(&bytes).map_err(io::Error::other)?;
            let adopted = envelope.descriptors.iter().map(|&it| Ok((it, platform::adopt(it)?)));
            let descriptors = adopted.collect::<io::Result<_>>()?;
            Ok(Self { failure, file, bytes, envelope, descriptors })
        };
        adopt().map_err(|error| format!("cannot take over the game: {error}"))
    }

    pub fn read_snapshot(&self) -> Result<Snapshot, String> {
        Snapshot::read(&self.bytes).map_err(|error| error.to_string())
    }

    /// Where `@restart` looks for a binary.
    pub fn path(&self) -> PathBuf {
        self.envelope.path.clone().into()
    }

    /// `state/lock`, which has been held throughout.
    pub fn lock(&self) -> Result<File, String> {
        let lock = self.duplicate(self.envelope.lock);
        lock.map(File::from).map_err(|error| format!("cannot keep state/lock: {error}"))
    }

    pub fn duplicate(&self, descriptor: RawFd) -> io::Result<OwnedFd> {
        self.descriptors.get(&descriptor).ok_or_else(|| missing(descriptor))?.try_clone()
    }

    pub fn take(&mut self, descriptor: RawFd) -> io::Result<OwnedFd> {
        self.descriptors.remove(&descriptor).ok_or_else(|| missing(descriptor))
    }

    /// Executes the binary that wrote the snapshot. If it cannot, it returns why the game ends.
    pub fn give_back(self, why: String) -> String {
        if let Some(first) = &self.failure {
            return format!("{why}; before that, the new binary failed: {first}");
        }
        platform::defer_signals(true);
        let error = match self.duplicate(self.envelope.binary) {
            Ok(file) => {
                let (old, snapshot) = (Binary::from_file(file.into(), self.path()), &self.file);
                execute(&old, snapshot.as_raw_fd(), &self.envelope.descriptors, Some(why.clone()))
            }
            Err(error) => error,
        };
        format!("{why}; and the old binary cannot be run again: {error}")
    }
}

fn missing(descriptor: RawFd) -> io::Error {
    io::Error::other(format!("descriptor {descriptor} was not handed over"))
}

/// Old relays and world hosts are still children of this process, and would stay as zombies.
/// Call it before this binary starts any of its own.
pub fn collect_old_children() -> io::Result<()> {
    // It fails for a process that is no child.
    let is_running = |pid: &Pid| matches!(waitpid(Some(*pid), WaitOptions::NOHANG), Ok(None));
    let mut endings = signal(SignalKind::child())?;
    let mut children: Vec<_> = platform::all_processes().filter(is_running).collect();
    spawn_local(async move {
        while !children.is_empty() && endings.recv().await.is_some() {
            children.retain(is_running);
        }
    });
    Ok(())
}
