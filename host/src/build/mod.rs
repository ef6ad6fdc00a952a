//! `mudhost build`: compile the folder's pack crates, install them, and see them go live.

pub mod cargo;
pub mod install;
mod live;

use mudhost_config::Folder;
use mudhost_gateway::control::{self, ControlError};

use crate::{Result, output::say};

pub fn build(folder: &Folder, names: &[String]) -> Result<()> {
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
        let before = before.map(|status| status.packs).unwrap_or_default();
        live::wait(folder, &installed, &before).into_iter().for_each(say);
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
