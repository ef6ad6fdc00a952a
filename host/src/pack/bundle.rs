//! `mudhost pack bundle`.

use std::{fs, path::PathBuf};

use mudhost_config::{Config, Folder, misnamed::is_litter};
use mudhost_deploy::files::luau_files;
use walkdir::WalkDir;

use super::{
    contents::{CONTENTS, Contents},
    outer_files,
};
use crate::{
    Result, archive,
    files::{self, Files, cannot},
    output::say,
};

pub fn bundle(folder: &Folder, mut config: Config, name: &str, to: Option<PathBuf>) -> Result<()> {
    config.packs.disabled.clear();
    let game = mudhost_engine::check(folder, &config);
    if let Some(error) = game.errors.iter().find(|it| it.starts_with(&format!("{name}: "))) {
        return Err(
            format!("only a pack that passes `mudhost check` can be bundled. {error}").into()
        );
    }
    if game.disabled.iter().any(|it| it == name) {
        let remedy = mudhost_model::Manifest::how_to_enable(name);
        return Err(format!("{name} is disabled, and so would be its bundle; {remedy}").into());
    }
    let pack = (game.packs.iter().find(|pack| pack.manifest.name() == name))
        .ok_or_else(|| format!("there is no pack `{name}`; `mudhost pack graph` lists them"))?;
    check_exported(folder, name)?;

    // The manifest that loaded, which for a bare library is the one inside it.
    let [library, manifest] = outer_files(name);
    let mut files = Files::from([(manifest, pack.manifest.source.text.clone().into())]);
    if pack.build.is_some() && !pack.has_scripts {
        let path = folder.root().join(&library);
        files.insert(library, fs::read(&path).map_err(cannot("read", &path))?);
    }
    let homes = [name.into(), name.replace('-', "_")].map(|it: String| folder.packs().join(it));
    if let Some(home) = homes.iter().find(|home| home.is_dir()) {
        let mut parts = ["data", "assets", "locales"].map(|it| home.join(it)).to_vec();
        parts.retain(|it| it.is_dir());
        for file in luau_files(home).into_iter().filter(|_| pack.has_scripts) {
            parts.push(file?);
        }
        for part in parts {
            let walk = WalkDir::new(part)
                .follow_links(true)
                .into_iter()
                .filter_entry(|entry| !is_litter(entry.path()));
            for entry in walk {
                let path = entry?.into_path();
                if path.is_file() {
                    let place = format!("packs/{name}/{}", path.strip_prefix(home)?.display());
                    files.insert(place, fs::read(&path).map_err(cannot("read", &path))?);
                }
            }
        }
    }
    if let Some(path) = files.keys().find(|path| !mudhost_config::is_plain(path)) {
        return Err(format!("a bundle cannot hold a file named {path:?}; rename it").into());
    }

    let count = files.len();
    files.insert(CONTENTS.into(), toml::to_string(&Contents::of(name, &files))?.into());
    let to = to.unwrap_or_else(|| format!("{name}-{}.mudpack", pack.manifest.version()).into());
    let bytes = archive::pack(&files).map_err(|reason| format!("{} {reason}", to.display()))?;
    files::write(&to, &bytes)?;
    say(format_args!("Wrote {}: {pack}, {count} files.", to.display()));
    Ok(())
}

/// A bundle is made of files, and would silently lack what was built in the game.
fn check_exported(folder: &Folder, name: &str) -> Result<()> {
    if !folder.founded().exists() {
        return Ok(());
    }
    let (edits, _) = crate::export::waiting(folder)?;
    if edits.iter().any(|edit| edit.pack() == name) {
        return Err(format!(
            "{name} has edits that are not in its files; run `mudhost export` first"
        )
        .into());
    }
    Ok(())
}
