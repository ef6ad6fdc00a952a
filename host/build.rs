//! Lists the sources that `mudhost init` writes, for the binary to embed.
//!
//! They are the packs that have a manifest, every crate that those reach by path, and the docs.
//! Only the packs come with their tests.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use toml::Table;
use walkdir::WalkDir;

const ALWAYS: [&str; 7] = [
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "docs",
    "manifests",
    "rustfmt.toml",
];

fn main() {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("..");
    let root = root.canonicalize().unwrap();
    let mut places: BTreeSet<_> = ALWAYS.iter().map(|name| root.join(name)).collect();
    // Not `packs/` itself, where every build of a pack would rebuild the host.
    let packs: Vec<_> = files_in(&root.join("manifests"))
        .filter_map(|manifest| Some(root.join("packs").join(manifest.file_stem()?)))
        .filter(|pack| pack.is_dir())
        .collect();
    let workspace = read(&root.join("Cargo.toml"));
    places.extend(packs.clone());
    let manifests =
        packs.iter().flat_map(|pack| files_in(pack)).filter(|it| it.ends_with("Cargo.toml"));
    let mut unread: Vec<_> = manifests.filter_map(|it| Some(it.parent()?.to_owned())).collect();
    let (mut crates, in_packs) = (BTreeSet::new(), root.join("packs"));
    while let Some(folder) = unread.pop() {
        if crates.insert(folder.clone()) {
            unread.extend(path_dependencies(&root, &workspace, &folder.join("Cargo.toml")));
        }
    }
    for folder in crates {
        let is_pack = folder.starts_with(&in_packs);
        places.extend(if is_pack { vec![folder] } else { own_parts(&folder) });
    }

    let mut files = BTreeSet::new();
    for place in &places {
        println!("cargo::rerun-if-changed={}", place.display());
        files.extend(files_in(place));
    }
    let entries = files.iter().filter_map(|file| {
        Some(format!("({:?}, include_bytes!({file:?})),\n", file.strip_prefix(&root).ok()?))
    });
    let list = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("sources.rs");
    fs::write(list, format!("&[\n{}]", entries.collect::<String>())).unwrap();
}

/// What a crate's folder holds, less its tests and any crates inside it.
fn own_parts(folder: &Path) -> Vec<PathBuf> {
    let parts = fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path());
    let is_tests = |part: &Path| part.ends_with("tests") || part.ends_with("benches");
    parts.filter(|part| !is_tests(part) && !part.join("Cargo.toml").exists()).collect()
}

fn files_in(place: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(place).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = entry.path().join("CACHEDIR.TAG").exists();
        !(name.starts_with(['.', '#']) || name.ends_with('~') || is_output)
    });
    walk.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

fn path_dependencies(root: &Path, workspace: &Table, manifest: &Path) -> Vec<PathBuf> {
    // In a game only the packs are tested, so only their dev-dependencies are needed.
    let is_pack = manifest.starts_with(root.join("packs"));
    let is_needed =
        |kind: &str| kind.ends_with("dependencies") && (is_pack || !kind.starts_with("dev"));
    let (folder, manifest) = (manifest.parent().unwrap(), read(manifest));
    let shared = &workspace["workspace"]["dependencies"];
    let targets = manifest.get("target").and_then(|it| it.as_table()).into_iter().flatten();
    let tables = targets.filter_map(|(_, it)| it.as_table()).chain([&manifest]);
    (tables.flatten().filter(|(kind, _)| is_needed(kind)))
        .filter_map(|(_, dependencies)| dependencies.as_table())
        .flatten()
        .filter_map(|(name, dependency)| match dependency.get("workspace") {
            Some(_) => Some(root.join(shared.get(name)?.get("path")?.as_str()?)),
            None => Some(folder.join(dependency.get("path")?.as_str()?)),
        })
        .filter_map(|path| path.canonicalize().ok().filter(|path| path.starts_with(root)))
        .collect()
}

fn read(path: &Path) -> Table {
    let text = fs::read_to_string(path).unwrap();
    text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
