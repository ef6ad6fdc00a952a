//! Whether the journal is still where the next start will look for it.
//!
//! A file that has been deleted or moved takes writes as before, and none of them would be found.

use std::{fs, os::unix::fs::MetadataExt, path::PathBuf};

pub struct PathCheck {
    path: PathBuf,
    inode: u64,
}

impl PathCheck {
    pub fn of(path: PathBuf) -> Result<Self, String> {
        match fs::metadata(&path) {
            Ok(metadata) => Ok(Self { path, inode: metadata.ino() }),
            Err(error) => Err(format!("cannot read {}: {error}", path.display())),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        if fs::metadata(&self.path).is_ok_and(|it| it.ino() == self.inode) {
            return Ok(());
        }
        let path = self.path.display();
        Err(format!("{path} has been moved, replaced or deleted; put it back, or stop the game"))
    }
}
