//! The game's stock files as they were last written, from which `upgrade` tells who changed what.

use semver::Version;

use crate::{Result, archive, files::Files};

/// It is tracked with the game, since no later binary has the files of this one.
pub const BASE: &str = ".mudhost/stock.tar.gz";
/// Where every release looks for the version of a game's stock.
pub const VERSION_FILE: &str = ".mudhost/Cargo.toml";

pub fn unpack(packed: &[u8]) -> Result<Files> {
    Ok(archive::unpack(packed)
        .map_err(|reason| format!("{BASE} {reason}; restore it from a backup"))?)
}

pub fn version(files: &Files) -> Option<Version> {
    let sdk: toml::Table = toml::from_slice(files.get(VERSION_FILE)?).ok()?;
    sdk.get("workspace")?.get("package")?.get("version")?.as_str()?.parse().ok()
}

pub fn check_not_newer(base: &Files, stock: &Files) -> Result<()> {
    match (version(base), version(stock)) {
        (Some(game), Some(binary)) if game > binary => Err(format!(
            "this game has the files of mudhost {game}, and this is {binary}; install a newer one"
        )
        .into()),
        _ => Ok(()),
    }
}
