//! `mudhost pack remove`: deletes what `add` wrote, and nothing else.

use std::{collections::BTreeSet, fs, path::Path};

use mudhost_config::{Config, Folder, text_file};
use mudhost_deploy::files::is_script;
use mudhost_engine::check;
use mudhost_gateway::control::{self, ControlError};
use mudhost_model::{Manifest, SourceFile};

use super::{
    contents::{Contents, receipt_path},
    outer_files, places_taken,
};
use crate::{Result, files, output::say};

pub fn remove(folder: &Folder, config: &Config, name: &str) -> Result<()> {
    if places_taken(folder, name).is_empty() {
        return Err(format!("there is no pack `{name}`; `mudhost pack graph` lists them").into());
    }
    let dependents = dependents(folder, config, name);
    if !dependents.is_empty() {
        let list = Vec::from_iter(dependents).join(", ");
        return Err(
            format!("{name} stays while these depend on it; remove them first: {list}").into()
        );
    }
    let receipt = Contents::installed(folder, name)?.ok_or_else(|| {
        format!(
            "{name} did not come from a bundle, so its files are not mudhost's to delete; \
             `mudhost ctl '@unload {name}'` or packs.disabled in the config turns it off"
        )
    })?;
    let (installed, edited) = receipt.sort_files(folder)?;
    let (outer, scripts) = (outer_files(name), format!("packs/{name}/scripts/"));
    let is_code = |path: &&String| {
        outer.contains(path) || path.starts_with(&scripts) && is_script(Path::new(path))
    };
    if let Some(path) = edited.iter().find(is_code) {
        return Err(format!(
            "{path} has changed since it was installed, and would keep the pack in the game; \
             move it away and try again"
        )
        .into());
    }

    // Unloaded first, or the game could take the data files' going for an edit.
    let was_running = match control::run_line(folder, &format!("@unload {name}")) {
        Ok(answer) if !answer.ok => return Err(answer.text.trim().into()),
        Ok(_) => true,
        Err(ControlError::NotRunning(_)) => false,
        Err(error) => return Err(error.into()),
    };
    for path in installed.iter().chain([&receipt_path(name)]) {
        files::remove(folder.root(), path)?;
    }
    if was_running {
        // It finds nothing to load, but lifts the hold, so that the pack can come back.
        control::run_line(folder, &format!("@load {name}"))?;
    }
    say(format_args!("Removed {name}. Its data stays in the world, until `@purge {name}`."));
    edited.iter().for_each(|path| say(format_args!("Kept {path}, which is not the bundle's.")));
    Ok(())
}

/// Manifest files cover the packs that do not load, and the check covers bare libraries.
fn dependents(folder: &Folder, config: &Config, name: &str) -> BTreeSet<String> {
    let written = fs::read_dir(folder.manifests()).into_iter().flatten().filter_map(|entry| {
        let path = entry.ok()?.path();
        path.extension().filter(|&extension| extension == "toml")?;
        let text = text_file::read(&path).ok()?;
        Manifest::parse(SourceFile { path: folder.show(&path), text }).ok()
    });
    (check(folder, config).packs.into_iter().map(|pack| pack.manifest).chain(written))
        .filter(|it| it.dependencies.iter().any(|needed| needed.name == name && !needed.optional))
        .map(|manifest| manifest.name().into())
        .collect()
}
