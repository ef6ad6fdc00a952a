//! A bundle's table of contents, which stays beside an installed pack as its receipt.

use std::{collections::BTreeMap, env, path::Path};

use mudhost_config::Folder;
use mudhost_model::{is_pack_name, library_path};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::outer_files;
use crate::{
    Result,
    files::{self, Files},
};

/// Its name in a bundle.
pub const CONTENTS: &str = "bundle.toml";
/// The newest. Only a bundle that has scripts needs it, so mudhost 1.0 reads any other.
const FORMAT: i64 = 2;
const PARTS: [&str; 5] = ["data/", "assets/", "locales/", "scripts/", "tests/"];

#[derive(Serialize, Deserialize)]
pub struct Contents {
    format: i64,
    pub name: String,
    /// What the library runs on, if there is one.
    pub platform: Option<String>,
    /// The BLAKE3 hash of each file, by its path in a game.
    pub files: BTreeMap<String, String>,
}

pub fn this_platform() -> String {
    let libc = if cfg!(target_env = "musl") { "musl" } else { "gnu" };
    format!("{}-{}-{libc}", env::consts::ARCH, env::consts::OS)
}

pub fn receipt_path(name: &str) -> String {
    format!("packs/{name}/.{CONTENTS}")
}

impl Contents {
    pub fn of(name: &str, files: &Files) -> Self {
        let scripts = format!("packs/{name}/scripts/");
        Self {
            format: if files.keys().any(|path| path.starts_with(&scripts)) { FORMAT } else { 1 },
            name: name.into(),
            platform: files.contains_key(&library_path(name)).then(this_platform),
            files: files.iter().map(|(path, bytes)| (path.clone(), hash(bytes))).collect(),
        }
    }

    /// Every path in the result is one of the pack's own places. The error reads on from the
    /// file's name.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let unreadable = |error: toml::de::Error| {
            format!("has an unreadable table of contents: {}", error.message().escape_debug())
        };
        let table: toml::Table = toml::from_slice(bytes).map_err(unreadable)?;
        if table.get("format").and_then(toml::Value::as_integer).is_some_and(|it| it > FORMAT) {
            return Err("is of a newer format; install a newer mudhost".into());
        }
        let contents: Self = table.try_into().map_err(unreadable)?;
        let name = &contents.name;
        if !is_pack_name(name) {
            return Err(format!("is for {name:?}, which cannot name a pack"));
        }
        let is_own = |path: &String| {
            let inner = path.strip_prefix(&format!("packs/{name}/"));
            let is_inner = inner.is_some_and(|it| PARTS.iter().any(|part| it.starts_with(part)));
            mudhost_config::is_plain(path) && (is_inner || outer_files(name).contains(path))
        };
        match contents.files.keys().find(|path| !is_own(path)) {
            Some(path) => Err(format!("names {path:?}, which is outside the places of {name}")),
            None => Ok(contents),
        }
    }

    /// The error reads on from the bundle's name.
    pub fn verify(&self, files: &Files) -> std::result::Result<(), String> {
        if let Some(path) = files.keys().find(|path| !self.files.contains_key(*path)) {
            return Err(format!("holds {path}, which its {CONTENTS} does not list"));
        }
        for (path, sum) in &self.files {
            if files.get(path).is_none_or(|bytes| hash(bytes) != *sum) {
                return Err(format!("is damaged: {path} fails its checksum; get another copy"));
            }
        }
        Ok(())
    }

    /// `None` unless the pack came from a bundle.
    pub fn installed(folder: &Folder, name: &str) -> Result<Option<Self>> {
        let path = receipt_path(name);
        let home = folder.packs().join(name);
        if home.is_symlink() || !home.is_dir() {
            return Ok(None);
        }
        let Some(bytes) = files::read(&folder.root().join(&path))? else { return Ok(None) };
        let receipt = Self::parse(&bytes).map_err(|reason| format!("{path} {reason}"))?;
        // A copy of an installed pack's folder is the start of somebody's own.
        Ok(Some(receipt).filter(|receipt| receipt.name == name))
    }

    /// The files now in the pack's places: those that are as they were installed, and the rest.
    pub fn sort_files(&self, folder: &Folder) -> Result<(Vec<String>, Vec<String>)> {
        let mut paths = outer_files(&self.name).map(|it| folder.root().join(it)).to_vec();
        paths.retain(|path| files::exists(path));
        for entry in WalkDir::new(folder.packs().join(&self.name)).sort_by_file_name() {
            let entry = entry?;
            paths.extend((!entry.file_type().is_dir()).then(|| entry.into_path()));
        }
        let is_as_installed = |path: &Path, sum: &String| {
            path.symlink_metadata().is_ok_and(|it| it.is_file())
                && std::fs::read(path).is_ok_and(|bytes| hash(&bytes) == *sum)
        };
        let shown = paths.iter().map(|path| folder.show(path));
        Ok(shown.filter(|path| *path != receipt_path(&self.name)).partition(|path| {
            self.files.get(path).is_some_and(|sum| is_as_installed(&folder.root().join(path), sum))
        }))
    }
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}
