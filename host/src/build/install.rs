//! Puts libraries in `packs/`, where a running game must never see half of one.

use std::{fs, io, path::PathBuf, process};

use mudhost_config::{Folder, durable};

use super::cargo::Library;
use crate::Result;

pub struct Installed {
    pub pack: String,
    pub path: PathBuf,
    /// As `status` shows it in `build`.
    pub hash: String,
    pub changed: bool,
}

pub fn install(folder: &Folder, libraries: Vec<Library>) -> Result<Vec<Installed>> {
    let mut installed: Vec<Installed> = Vec::new();
    let mut staged = Vec::new();
    for Library { pack, path: source } in libraries {
        let name = source.file_name().unwrap_or_default().display();
        let path = folder.packs().join(name.to_string());
        if let Some(other) = installed.iter().find(|other| other.path == path) {
            let other = &other.pack;
            return Err(format!("{other} and {pack} both build {name}; rename one crate").into());
        }
        let bytes = fs::read(&source)
            .map_err(|error| format!("cannot read {}: {error}", source.display()))?;
        let changed = !(path.is_file() && fs::read(&path).is_ok_and(|old| old == bytes));
        if changed {
            let temporary = folder.packs().join(format!(".{name}.{}.tmp", process::id()));
            let file = Staged { temporary, path: path.clone() };
            (fs::write(&file.temporary, &bytes).and_then(|()| durable::sync(&file.temporary)))
                .map_err(|error| file.explain(error))?;
            staged.push(file);
        }
        installed.push(Installed { pack, path, hash: blake3::hash(&bytes).to_string(), changed });
    }
    // All at the end, so that packs that must change together arrive together.
    for file in &staged {
        fs::rename(&file.temporary, &file.path).map_err(|error| file.explain(error))?;
    }
    if let Some(file) = staged.last() {
        durable::sync_name(&file.path).map_err(|error| file.explain(error))?;
    }
    Ok(installed)
}

struct Staged {
    temporary: PathBuf,
    path: PathBuf,
}

impl Staged {
    fn explain(&self, error: io::Error) -> String {
        format!("cannot write {}: {error}", self.path.display())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}
