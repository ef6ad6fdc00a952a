//! A mudhost binary: the one that runs, or the one that `@restart` moves to.

use std::{
    env,
    fs::{self, File},
    io,
    os::{
        fd::{AsRawFd, RawFd},
        unix::fs::MetadataExt,
    },
    path::{self, Path, PathBuf},
};

use tokio::process::Command;

use crate::platform;

/// Held open, so that it can be started again after an upgrade has replaced its file.
pub struct Binary {
    file: File,
    /// Where the gateway was started from, and so where `@restart` looks.
    pub path: PathBuf,
}

impl Binary {
    pub fn own() -> io::Result<Self> {
        let file = platform::open_own_binary()?;
        // `current_exe` has its links resolved, and an upgrade may be the change of a link.
        let called = PathBuf::from(env::args_os().next().unwrap_or_default());
        let search = env::var_os("PATH").unwrap_or_default();
        let mut places: Vec<_> = env::split_paths(&search).map(|dir| dir.join(&called)).collect();
        if called.components().count() > 1 {
            places = vec![called];
        }
        let path = match places.into_iter().find(|place| is_at(&file, place)) {
            Some(place) => path::absolute(place)?,
            None => env::current_exe()?,
        };
        Ok(Self { file, path })
    }

    /// The running binary, after a handover. Another may be at `path` by now.
    pub fn own_from(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: platform::open_own_binary()?, path })
    }

    pub fn from_file(file: File, path: PathBuf) -> Self {
        Self { file, path }
    }

    pub fn open(path: PathBuf) -> io::Result<Self> {
        // Opening a named pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(Self { file: File::open(&path)?, path })
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    /// It differs once the file has been written over.
    pub fn version(&self) -> Option<(u64, i64, i64)> {
        self.file.metadata().ok().map(|it| (it.len(), it.mtime(), it.mtime_nsec()))
    }

    /// Ctrl-C does not reach it. The gateway gets that, and stops its children in order.
    pub fn child(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.program());
        command.arg0(&self.path).arg(subcommand).process_group(0);
        command
    }

    /// The path to execute. The ordinary one is preferred because it names the process in `top`.
    pub fn program(&self) -> PathBuf {
        if is_at(&self.file, &self.path) {
            self.path.clone()
        } else {
            platform::path_to(&self.file)
        }
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    match (file.metadata(), fs::metadata(path)) {
        (Ok(held), Ok(named)) => (held.dev(), held.ino()) == (named.dev(), named.ino()),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_binary_stays_reachable() {
        let dir = tempfile::tempdir().unwrap();
        let (path, next) = (dir.path().join("mudhost"), dir.path().join("next"));
        fs::write(&path, "old").unwrap();
        let binary = Binary::open(path.clone()).unwrap();
        assert_eq!(binary.program(), path);
        fs::write(&next, "new").unwrap();
        fs::rename(next, path).unwrap();
        assert_eq!(fs::read(binary.program()).unwrap(), b"old");
    }
}
