//! Which of a game folder's files belong to a release.

use std::{collections::BTreeSet, path::Path};

use mudhost_config::{Folder, misnamed::is_litter};
use mudhost_deploy::{
    files::{is_script, luau_files},
    releases::{Listing, Release, Releases},
};
use rustix::fs::Access;
use walkdir::{DirEntry, WalkDir};

use crate::{Result, pack::receipt_path};

/// With the packs' own, these are what `mudhost build` reads.
const WORKSPACE_FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", ".mudhost/stock.tar.gz"];

/// The libraries, scripts, manifests, data, assets and messages, and with `has_sources` the packs' crates.
pub fn paths(folder: &Folder, has_sources: bool) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    let mut scripts = BTreeSet::new();
    let homes = folder.packs().read_dir().into_iter().flatten().flatten().map(|it| it.path());
    for home in homes.filter(|home| !is_litter(home)) {
        for file in luau_files(&home) {
            scripts.extend(file?.ancestors().map(Path::to_owned));
        }
    }
    let is_wanted = |entry: &DirEntry| {
        let path = folder.show(entry.path());
        match path.split('/').collect::<Vec<_>>()[..] {
            ["packs", pack, _] if path == receipt_path(pack) => true,
            _ if is_litter(entry.path()) => false,
            ["manifests" | "locales", ..]
            | ["packs"]
            | ["packs", _, "data" | "assets" | "locales", ..] => true,
            ["packs", name] if name.ends_with(".so") || entry.file_type().is_dir() => true,
            [.., "target"] if entry.path().with_file_name("Cargo.toml").exists() => false,
            _ => has_sources || scripts.contains(entry.path()),
        }
    };
    for root in [folder.manifests(), folder.packs(), folder.locales()]
        .into_iter()
        .filter(|root| root.is_dir())
    {
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted) {
            let entry = match entry {
                // Such as the dangling link by which an editor locks a file.
                Err(error) if error.path().is_some_and(is_litter) => continue,
                entry => entry?,
            };
            let path = folder.show(entry.path());
            if entry.path().strip_prefix(folder.root())?.to_str().is_none() {
                return Err(format!("the name of {path} is not UTF-8; rename it").into());
            }
            // The copy would be served to anybody, wherever the link leads.
            if entry.path_is_symlink() && path.split('/').nth(2) == Some("assets") {
                let shown = entry.path().display();
                return Err(format!("{shown} is a link; put the file itself there").into());
            }
            paths.extend(entry.file_type().is_file().then_some(path));
        }
    }
    paths.extend(WORKSPACE_FILES.into_iter().filter(|_| has_sources).map(Into::into));
    Ok(paths)
}

/// Keeps a copy of each of these files that the folder has.
pub fn read(
    folder: &Folder,
    releases: &Releases,
    paths: impl IntoIterator<Item = String>,
) -> Result<Listing> {
    let mut listing = Listing::new();
    for name in paths {
        let path = folder.root().join(&name);
        if path.is_file() && !listing.contains_key(&name) {
            listing.insert(name, releases.add_file(&path)?);
        }
    }
    Ok(listing)
}

/// The pack whose library or manifest this is.
pub fn pack_of(path: &str) -> Option<String> {
    let library = path.strip_prefix("packs/lib").and_then(|it| it.strip_suffix(".so"));
    let name = library.or_else(|| path.strip_prefix("manifests/")?.strip_suffix(".toml"))?;
    (!name.contains('/')).then(|| name.replace('_', "-"))
}

/// The path of a pack's library, or with `manifests/` of its manifest, in either spelling.
pub fn find<'l>(listing: &'l Listing, top: &str, pack: &str) -> Option<&'l String> {
    listing.keys().find(|path| path.starts_with(top) && pack_of(path).as_deref() == Some(pack))
}

/// The paths of the scripts that a pack runs.
pub fn scripts_of(listing: &Listing, pack: &str) -> Vec<String> {
    let is_own = |path: &&String| match path.split('/').collect::<Vec<_>>()[..] {
        ["packs", home, "scripts", ..] => home.replace('_', "-") == pack,
        _ => false,
    };
    listing.keys().filter(is_own).filter(|path| is_script(Path::new(path))).cloned().collect()
}

pub fn packs_in(folder: &Folder) -> BTreeSet<String> {
    paths(folder, false).iter().flatten().filter_map(|path| pack_of(path)).collect()
}

/// The packs that have a crate.
pub fn crates_in(folder: &Folder) -> BTreeSet<String> {
    let homes = folder.packs().read_dir().into_iter().flatten().flatten();
    let crates = homes.filter(|it| !is_litter(&it.path()) && it.path().join("Cargo.toml").exists());
    crates.map(|home| home.file_name().to_string_lossy().replace('_', "-")).collect()
}

/// Once the world has taken a release, its files have to follow.
pub fn check_writable(folder: &Folder, release: &Release) -> std::result::Result<(), String> {
    let changed = release.changed_paths();
    let is_deleted = |name: &Path| {
        name.to_str()
            .is_some_and(|it| release.replaced.contains_key(it) && !release.files.contains_key(it))
    };
    for name in &changed {
        if folder.root().join(name).is_dir() {
            return Err(format!(
                "{name} is a folder here, and a file in the release; move it away"
            ));
        }
    }
    let parents = changed.iter().flat_map(|name| Path::new(name).ancestors().skip(1));
    for parent in parents.collect::<BTreeSet<_>>() {
        let (path, shown) = (folder.root().join(parent), parent.display());
        if parent.iter().count() > 1 && path.is_symlink() {
            return Err(format!(
                "{shown} is a link, and a deploy changes nothing outside this folder; put a copy there"
            ));
        } else if path.is_file() && !is_deleted(parent) {
            return Err(format!(
                "{shown} is a file here, and a folder in the release; move it away"
            ));
        } else if path.is_dir() {
            let cannot = |error| format!("cannot write in {}: {error}", path.display());
            rustix::fs::access(&path, Access::WRITE_OK).map_err(cannot)?;
        }
    }
    Ok(())
}
