//! Takes a copy of a game, running or not, whose parts agree with each other.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use mudhost_accounts::copy_with_world;
use mudhost_config::Folder;
use mudhost_deploy::files::luau_files;
use walkdir::WalkDir;

use super::{empty, make_parent};
use crate::{Result, files::cannot};

/// A try is spoilt only by a checkpoint or a change of an account in the middle of it.
const TRIES: u32 = 5;

pub fn gather(folder: &Folder, stage: &Path) -> Result<()> {
    let copy = Folder::new(stage);
    for tries_left in (0..TRIES).rev() {
        empty(&copy.state())?;
        // Before and after, as a swap meanwhile adds one build and may delete another.
        link_builds(folder, &copy)?;
        let copy_world = || mudhost_journal::copy_world(folder, &copy.state());
        match copy_with_world(folder, &copy.state(), copy_world) {
            Ok(true) => break,
            _ if tries_left > 0 => {}
            Ok(false) => return Err("accounts kept changing during the backup; try again".into()),
            Err(error) => return Err(error.into()),
        }
    }
    link_builds(folder, &copy)?;
    for path in game_files(folder)? {
        let target = stage.join(path.strip_prefix(folder.root())?);
        make_parent(&target)?;
        match fs::copy(&path, target) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            copied => _ = copied.map_err(cannot("copy", &path))?,
        }
    }
    Ok(())
}

fn link_builds(folder: &Folder, copy: &Folder) -> Result<()> {
    fs::create_dir_all(copy.builds()).map_err(cannot("make", &copy.builds()))?;
    for build in entries(&folder.builds())?.into_iter().filter(|path| is_library(path)) {
        let target = copy.builds().join(build.file_name().unwrap_or_default());
        // A build never changes, so a link is as good as a copy.
        if !target.exists() && fs::hard_link(&build, &target).is_err() {
            match fs::copy(&build, &target) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                copied => _ = copied.map_err(cannot("copy", &build))?,
            }
        }
    }
    Ok(())
}

/// What a game needs besides `state/` in order to run. Crates and secrets are not among them.
fn game_files(folder: &Folder) -> Result<Vec<PathBuf>> {
    let mut roots = vec![folder.root().join("mudhost.toml"), folder.manifests(), folder.locales()];
    for path in entries(&folder.packs())? {
        for file in luau_files(&path) {
            match file {
                Err(error) if is_gone(&error) => {}
                file => roots.push(file?),
            }
        }
        roots.extend(["data", "assets", "locales"].map(|part| path.join(part)));
        roots.extend(is_library(&path).then_some(path));
    }
    let mut files = Vec::new();
    for root in roots.into_iter().filter(|root| root.exists()) {
        let is_shown = |it: &walkdir::DirEntry| !it.file_name().to_string_lossy().starts_with('.');
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
                Err(error) if is_gone(&error) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    Ok(files)
}

fn is_gone(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>();
    match list() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        listed => Ok(listed.map_err(cannot("read", folder))?),
    }
}

fn is_library(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "so") && path.is_file()
}
