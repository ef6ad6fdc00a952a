//! `mudhost build`: compile the folder's pack crates, install them, and see them go live.

pub mod cargo;
pub mod install;
pub mod live;

use mudhost_config::Folder;
use mudhost_content::folder::pack_home;
use mudhost_gateway::control::{self, ControlError, Status};

use crate::{Result, output::say};

pub fn build(folder: &Folder, names: &[String]) -> Result<()> {
    let is_scripts = |name: &String| {
        let home = pack_home(folder, name);
        home.is_some_and(|it| it.join("scripts").is_dir() && !it.join("Cargo.toml").exists())
    };
    let (scripts, crates): (Vec<_>, Vec<_>) = names.iter().cloned().partition(is_scripts);
    for name in &scripts {
        say(format_args!("{name}: needs no build, as the game loads its scripts on every save"));
    }
    if crates.is_empty() && !scripts.is_empty() {
        return Ok(());
    }
    build_excusing(folder, &crates, |_| false)
}

/// For `upgrade`, whose libraries may have to wait for the `@restart` that follows it.
pub fn build_before_restart(folder: &Folder) -> Result<()> {
    // The minor version is the pack API's, and a game refuses every library of a later one.
    build_excusing(folder, &[], |game| {
        let minor = game.version.as_ref().map_or(0, |it| it.minor);
        env!("CARGO_PKG_VERSION_MINOR").parse().is_ok_and(|own: u64| minor < own)
    })
}

fn build_excusing(
    folder: &Folder,
    names: &[String],
    is_excused: fn(&Status) -> bool,
) -> Result<()> {
    let libraries = cargo::compile(folder, names)?;
    if libraries.is_empty() {
        say(format_args!("Nothing to build: {} holds no crates.", folder.packs().display()));
        return Ok(());
    }
    let before = control::status(folder);
    let installed = install::install(folder, libraries)?;
    if let Err(ControlError::NotRunning(_)) = before {
        for library in installed {
            let what = if library.changed { "installed" } else { "unchanged" };
            say(format_args!("{}: {what} ({})", library.pack, folder.show(&library.path)));
        }
    } else {
        let is_excused = before.as_ref().is_ok_and(is_excused);
        let before = before.map(|status| status.packs).unwrap_or_default();
        let outcomes = live::wait(folder, &installed, &before);
        outcomes.iter().for_each(|(Ok(line) | Err(line))| say(line));
        let failed = (installed.iter().zip(&outcomes))
            .filter(|(_, outcome)| outcome.is_err() && !is_excused);
        let failed: Vec<_> = failed.map(|(library, _)| library.pack.as_str()).collect();
        if !failed.is_empty() {
            return Err(format!("the game has not taken the build of {}", failed.join(", ")).into());
        }
    }
    Ok(())
}

/// Cargo writes a name's hyphens as underscores.
fn same_name(one: &str, other: &str) -> bool {
    one.replace('-', "_") == other.replace('-', "_")
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::MetadataExt};

    use super::*;

    const CDYLIB: &str = "[lib]\ncrate-type = ['cdylib']\n";

    fn write_crate(folder: &Folder, name: &str, tables: &str, source: &str) {
        let dir = folder.packs().join(name);
        fs::create_dir_all(dir.join("src")).unwrap();
        let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{tables}");
        fs::write(dir.join("Cargo.toml"), manifest).unwrap();
        fs::write(dir.join("src/lib.rs"), source).unwrap();
    }

    #[test]
    fn only_changed_libraries_are_replaced() {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder::new(dir.path());
        fs::write(dir.path().join("Cargo.toml"), "workspace.members = ['packs/a-b']").unwrap();
        write_crate(&folder, "a-b", CDYLIB, "");
        write_crate(&folder, "alone", &format!("{CDYLIB}[workspace]"), "");
        let inodes = || {
            ["liba_b.so", "libalone.so"].map(|it| folder.packs().join(it).metadata().unwrap().ino())
        };
        build(&folder, &[]).unwrap();
        let first = inodes();

        write_crate(&folder, "a-b", CDYLIB, "#[unsafe(no_mangle)] pub fn new() {}");
        build(&folder, &[]).unwrap();
        let second = inodes();
        assert!(first[0] != second[0] && first[1] == second[1]);

        write_crate(&folder, "a-b", CDYLIB, "compile_error!(\"this failure is expected\");");
        assert!(build(&folder, &[]).unwrap_err().to_string().contains("the build failed"));
        build(&folder, &["alone".into()]).unwrap();
        assert_eq!(inodes(), second);
        assert_eq!(fs::read_dir(folder.packs()).unwrap().count(), 4);
    }

    #[test]
    fn a_wrong_name_or_crate_type_is_explained() {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder::new(dir.path());
        write_crate(&folder, "plain", "[workspace]", "");
        let error = |name: &str| build(&folder, &[name.into()]).unwrap_err().to_string();
        assert!(error("plain").contains("add `crate-type = [\"cdylib\"]`"));
        assert!(error("plane").ends_with("the crates are: plain"));
    }
}
