//! Where a pack's data files are.

use std::path::{Path, PathBuf};

use mudhost_config::{Folder, misnamed::is_litter};
use mudhost_model::data::script;

/// A pack's own folder, if it has one.
pub fn pack_home(folder: &Folder, name: &str) -> Option<PathBuf> {
    let homes = [name.into(), name.replace('-', "_")].map(|name| folder.packs().join(name));
    homes.into_iter().find(|home| home.is_dir())
}

pub fn data_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walk(root).flatten().filter(|entry| !entry.file_type().is_dir());
    files.map(walkdir::DirEntry::into_path).filter(|path| is_data_file(path))
}

pub fn walk(root: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name();
    let walk = walk.into_iter().filter_entry(|entry| !is_litter(entry.path()));
    // Such as the dangling link by which an editor locks a file.
    walk.filter(|entry| !entry.as_ref().is_err_and(|error| error.path().is_some_and(is_litter)))
}

/// Whether a file in `data/` is read.
pub fn is_data_file(path: &Path) -> bool {
    is_toml(path) || script::key_of(path).is_some()
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
