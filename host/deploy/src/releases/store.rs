//! The contents of releases' files, each kept once however many releases have it.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, ErrorKind},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use mudhost_config::Folder;
use serde::{Deserialize, Serialize};

use super::{Listing, Releases};

pub(super) const FILES: &str = "files";
const STAGED: &str = "staged";
const EXECUTABLE: &str = ".x";

/// The hash of a file's contents, and whether it is executable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(String);

impl FileId {
    fn new(hash: blake3::Hash, is_executable: bool) -> Self {
        Self(format!("{hash}{}", if is_executable { EXECUTABLE } else { "" }))
    }

    /// `None` if no file has that name.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        let metadata = match path.metadata() {
            Ok(metadata) if metadata.is_file() => metadata,
            Err(error) if !is_missing(&error) => return Err(error),
            _ => return Ok(None),
        };
        let hash = blake3::Hasher::new().update_reader(File::open(path)?)?.finalize();
        Ok(Some(Self::new(hash, is_program(path, &metadata))))
    }

    pub fn hash(&self) -> &str {
        self.0.trim_end_matches(EXECUTABLE)
    }

    pub(super) fn is_executable(&self) -> bool {
        self.0.ends_with(EXECUTABLE)
    }
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Cargo makes its libraries executable and `mudhost build` does not, which is no difference.
fn is_program(path: &Path, metadata: &fs::Metadata) -> bool {
    metadata.permissions().mode() & 0o100 != 0 && path.extension().is_none_or(|it| it != "so")
}

impl Releases {
    /// Keeps a copy of a file until [`Releases::tidy`], or for as long as a release has it.
    pub fn add_file(&self, path: &Path) -> Result<FileId, String> {
        let read = || Ok((fs::read(path)?, is_program(path, &path.metadata()?)));
        let (bytes, is_executable) = read().map_err(self.cannot("read", path))?;
        self.add(&bytes, is_executable)
    }

    pub fn add(&self, bytes: &[u8], is_executable: bool) -> Result<FileId, String> {
        let id = FileId::new(blake3::hash(bytes), is_executable);
        let path = self.path_of(&id);
        if !fs::read(&path).is_ok_and(|kept| kept == bytes) {
            let unfinished = path.with_file_name("unfinished");
            (fs::create_dir_all(self.root.join(FILES)))
                .and_then(|()| fs::write(&unfinished, bytes))
                .and_then(|()| fs::rename(&unfinished, &path))
                .map_err(self.cannot("write", &path))?;
        }
        Ok(id)
    }

    pub fn read(&self, id: &FileId) -> Result<Vec<u8>, String> {
        let path = self.path_of(id);
        let bytes = fs::read(&path).map_err(self.cannot("read", &path))?;
        if blake3::hash(&bytes).to_hex().as_str() != id.hash() {
            return Err(format!("{} is damaged", self.folder.show(&path)));
        }
        Ok(bytes)
    }

    pub fn staged(&self) -> Folder {
        Folder::new(self.root.join(STAGED))
    }

    /// Lays files out in [`Releases::staged`], which [`Releases::tidy`] has emptied.
    pub fn stage(&self, files: &Listing) -> Result<Folder, String> {
        let staged = self.staged();
        fs::create_dir_all(staged.root()).map_err(self.cannot("make", staged.root()))?;
        for (name, id) in files {
            let (path, bytes) = (staged.root().join(name), self.read(id)?);
            let link = || fs::hard_link(self.path_of(id), &path);
            (fs::create_dir_all(path.with_file_name("")))
                .and_then(|()| link().or_else(|_| fs::write(&path, bytes)))
                .map_err(self.cannot("write", &path))?;
        }
        Ok(staged)
    }

    /// Deletes what is staged, and the contents that no release has. What it cannot delete stays
    /// until the next time.
    pub fn tidy(&self) -> Result<(), String> {
        let staged = self.staged();
        match fs::remove_dir_all(staged.root()) {
            Err(error) if is_missing(&error) => {}
            removed => removed.map_err(self.cannot("delete", staged.root()))?,
        }
        let releases = [self.current()?, self.pending()?];
        let wanted = releases.iter().flatten().flat_map(|release| release.contents());
        let wanted: HashSet<_> = wanted.map(|id| self.path_of(id)).collect();
        let files = self.root.join(FILES);
        for path in fs::read_dir(&files).into_iter().flatten().flatten().map(|it| it.path()) {
            if !wanted.contains(&path) {
                let _ = fs::remove_file(path);
            }
        }
        let _ = fs::remove_dir(files).and_then(|()| fs::remove_dir(&self.root));
        Ok(())
    }

    pub(super) fn path_of(&self, id: &FileId) -> PathBuf {
        self.root.join(FILES).join(&id.0)
    }
}
