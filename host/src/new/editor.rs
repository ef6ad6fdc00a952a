//! What lets luau-lsp complete and check a game's scripts.

use mudhost_config::{Config, Folder};

use crate::{Result, files, output::say};

const DEFINITIONS: &str = "mudhost.d.luau";
const SETTINGS: &str = ".vscode/settings.json";
const OWN_SETTINGS: &str = include_str!("../../templates/script/settings.json");

pub fn set_up(folder: &Folder) -> Result<()> {
    let report = mudhost_engine::check(folder, &Config::load(folder, &[]).unwrap_or_default());
    let (path, new) = (folder.root().join(DEFINITIONS), report.definitions);
    let header = new.lines().next().ok_or("`mudhost check` says why there are none")?;
    if files::read(&path)?.is_none_or(|old| old.is_empty() || old.starts_with(header.as_bytes())) {
        files::write(&path, new.as_bytes())?;
        say(format_args!("  {DEFINITIONS}"));
    }
    // The owner's may have comments, so it is not rewritten.
    let path = folder.root().join(SETTINGS);
    match files::read(&path)? {
        None => {
            files::write(&path, OWN_SETTINGS.as_bytes())?;
            say(format_args!("  {SETTINGS}"));
        }
        Some(own) if String::from_utf8_lossy(&own).contains(DEFINITIONS) => {}
        Some(_) => say(format_args!("For luau-lsp, add to {SETTINGS}:\n{}", OWN_SETTINGS.trim())),
    }
    Ok(())
}
