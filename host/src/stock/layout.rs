//! Arranges the checkout's sources as a game folder.
//!
//! The packs make one cargo workspace. The host's crates make another inside it, so that the
//! owner's `cargo test`, versions and lints concern only the packs.

use std::collections::BTreeSet;

use toml_edit::{Array, DocumentMut, InlineTable, Item, value};

use super::{Lock, SDK, selection::Selection};
use crate::{Result, files::Files};

/// By path in the checkout. See `build.rs`.
const SOURCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
const BARE_PACK_SETTINGS: &str =
    "# disabled = []\n\n[packs.stdlib]\nstarting_room = \"home:start\"\n";

pub fn stock_files(selection: &Selection) -> Result<Files> {
    let selected = SOURCES.iter().filter(|(path, _)| selection.includes(path));
    let mut files: Files = selected.map(|&(path, bytes)| (place(path), bytes.into())).collect();
    // Not the checkout's, which may hold the addresses and secrets of a game that runs there.
    let mut config = include_str!("../../templates/mudhost.toml").to_string();
    let mut readme = include_str!("../../templates/README.md").to_string();
    if let Selection::Only(_) = selection {
        config = config.replace("# disabled = [\"hello\"]\n", BARE_PACK_SETTINGS);
        readme += include_str!("../../templates/bare/README.md");
    }
    for (_, manifest) in files.iter_mut().filter(|(path, _)| sdk_crate(path).is_some()) {
        *manifest = without_tests(manifest)?;
    }
    let checkout: DocumentMut = str::from_utf8(&files["Cargo.toml"])?.parse()?;
    let (game, sdk) = (game_workspace(checkout.clone(), &files)?, sdk_workspace(checkout, &files));
    files.extend([
        ("Cargo.toml".into(), game.to_string().into()),
        (format!("{SDK}/Cargo.toml"), sdk.to_string().into()),
        (".gitignore".into(), include_str!("../../templates/gitignore").into()),
        ("mudhost.toml".into(), config.into()),
        ("README.md".into(), readme.into()),
    ]);
    Ok(files)
}

/// The pack with a bare game's one room. It is the owner's, and no part of the stock.
pub fn home_pack() -> Files {
    let files = [
        ("manifests/home.toml", include_str!("../../templates/bare/home.toml")),
        ("packs/home/data/rooms.toml", include_str!("../../templates/bare/rooms.toml")),
        ("packs/home/locales/de/rooms.ftl", include_str!("../../templates/bare/de.ftl")),
        ("packs/home/locales/en/rooms.ftl", include_str!("../../templates/bare/en.ftl")),
    ];
    files.into_iter().map(|(path, text)| (path.into(), text.into())).collect()
}

fn place(path: &str) -> String {
    let is_the_games = match path.split_once('/') {
        Some((folder, _)) => matches!(folder, "packs" | "manifests" | "docs"),
        None => !path.starts_with("LICENSE"),
    };
    if is_the_games { path.into() } else { format!("{SDK}/{path}") }
}

/// The crate's folder within the SDK, if this is its `Cargo.toml`.
fn sdk_crate(path: &str) -> Option<&str> {
    path.strip_prefix(SDK)?.strip_prefix('/')?.strip_suffix("/Cargo.toml")
}

/// A game has neither the tests of the host's crates nor what only those tests depend on.
fn without_tests(manifest: &[u8]) -> Result<Vec<u8>> {
    let mut manifest: DocumentMut = str::from_utf8(manifest)?.parse()?;
    manifest.retain(|key, _| !matches!(key, "dev-dependencies" | "test" | "bench"));
    Ok(manifest.to_string().into())
}

fn game_workspace(mut root: DocumentMut, files: &Files) -> Result<DocumentMut> {
    let (mut crates, mut used) = (Vec::new(), BTreeSet::new());
    for (path, bytes) in files {
        if path.starts_with("packs/") && path.ends_with("/Cargo.toml") {
            let manifest: toml::Table = toml::from_slice(bytes)?;
            let name = manifest.get("package").and_then(|it| it.get("name")?.as_str());
            crates.extend(name.map(String::from));
            let tables = manifest.iter().filter(|(key, _)| key.ends_with("dependencies"));
            let names = tables.filter_map(|(_, it)| it.as_table()).flat_map(toml::Table::keys);
            used.extend(names.cloned());
        }
    }
    let folders = files.keys().filter_map(|path| path.strip_suffix("/Cargo.toml"));
    set_members(&mut root, folders.filter(|folder| folder.starts_with("packs/")));
    root["workspace"]["exclude"] = value(Array::from_iter([SDK]));
    edit_dependencies(&mut root, |name, path| match path {
        Some(path) => (used.contains(name) || crates.iter().any(|it| it == name))
            .then(|| place(&format!("{path}/")).trim_end_matches('/').into()),
        None => used.contains(name).then(String::new),
    });
    // Cargo warns of a profile for a package that is not in the build.
    let reached = Lock::parse(&files["Cargo.lock"])?.reached_from(crates);
    let profiles = root.get_mut("profile").and_then(Item::as_table_like_mut);
    for (_, profile) in profiles.into_iter().flat_map(|profiles| profiles.iter_mut()) {
        let packages = profile.as_table_mut().and_then(|it| it.get_mut("package")?.as_table_mut());
        if let Some(packages) = packages {
            packages.retain(|name, _| name == "*" || reached.contains(name));
        }
    }
    // A test compiles the engine, which the owner neither edits nor steps through.
    let quick = InlineTable::from_iter([("debug", false), ("incremental", false)]);
    root["profile"]["dev"]["package"]["*"] = value(quick);
    Ok(root)
}

fn sdk_workspace(mut root: DocumentMut, files: &Files) -> DocumentMut {
    let is_carried = |folder: &str| files.contains_key(&format!("{SDK}/{folder}/Cargo.toml"));
    root.retain(|key, _| key == "workspace");
    set_members(&mut root, files.keys().filter_map(|path| sdk_crate(path)));
    edit_dependencies(&mut root, |_, path| match path {
        Some(path) if path.starts_with("packs/") => Some(format!("../{path}")),
        Some(path) => is_carried(path).then(|| path.into()),
        None => Some(String::new()),
    });
    root
}

fn set_members<'a>(root: &mut DocumentMut, folders: impl Iterator<Item = &'a str>) {
    let mut members = Array::from_iter(folders.collect::<BTreeSet<_>>());
    members.iter_mut().for_each(|member| member.decor_mut().set_prefix("\n    "));
    members.set_trailing_comma(true);
    members.set_trailing("\n");
    root["workspace"]["members"] = value(members);
}

/// `edit` gets each shared dependency's name and path. It returns `None` to drop the dependency,
/// or else the new path, which is ignored if there was none.
fn edit_dependencies(root: &mut DocumentMut, edit: impl Fn(&str, Option<&str>) -> Option<String>) {
    let Some(dependencies) = root["workspace"]["dependencies"].as_table_mut() else { return };
    dependencies.retain(|name, dependency| {
        let path = dependency.get("path").and_then(Item::as_str);
        let Some(new) = edit(name, path) else { return false };
        if path.is_some() {
            dependency["path"] = value(new);
        }
        true
    });
}
