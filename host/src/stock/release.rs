//! What an unpacked archive has for a game that it makes or upgrades: a binary, and built stock packs.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use mudhost_config::{Folder, durable};
use mudhost_model::library_path;

use super::{new_packs, selection::pack_of};
use crate::{
    Result,
    build::{cargo::Library, install::install},
    files::{self, Files, cannot},
    manifest,
    output::say,
};

const BINARY: &str = "mudhost";

pub struct Release(PathBuf);

impl Release {
    /// `None` unless this binary lies in another game than `root`, whose code is the stock's.
    pub fn around_this_binary(root: &Path, stock: &Files) -> Option<Self> {
        let home = env::current_exe().ok()?.parent()?.to_owned();
        let is_stock = crates(stock).all(|pack| has_stock_code(&home, pack, stock));
        (home != root && is_stock).then_some(Self(home))
    }

    pub fn is_built(&self, stock: &Files) -> bool {
        let mut parts = crates(stock).map(library_path).chain([BINARY.into()]);
        parts.all(|part| self.0.join(part).is_file())
    }

    /// For a new game, since an archive's binary is seldom on the `PATH`.
    pub fn copy_binary(&self, root: &Path) -> Result<()> {
        let path = root.join(BINARY);
        fs::copy(self.0.join(BINARY), &path).map_err(cannot("write", &path))?;
        Ok(durable::sync(&path).map_err(cannot("write", &path))?)
    }

    /// Replaces the game's own binary, if it has one. A running one cannot be written over.
    pub fn bring_binary(&self, root: &Path) -> Result<()> {
        let (path, new) = (root.join(BINARY), files::read(&self.0.join(BINARY))?);
        if let Some(new) = new.filter(|_| path.symlink_metadata().is_ok_and(|it| it.is_file()))
            && files::read(&path)?.as_ref() != Some(&new)
        {
            files::write(&path, &new)?;
            say(format_args!(
                "{BINARY}: updated; `mudhost ctl @restart` moves a running game to it"
            ));
        }
        Ok(())
    }

    /// Installs the libraries that the game would build from its own sources.
    pub fn bring_libraries(
        &self,
        folder: &Folder,
        stock: &Files,
        is_asked_for: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (root, mut libraries) = (folder.root(), Vec::new());
        // A library that the owner has deleted stays deleted. A new pack has yet to get one.
        let is_wanted = |pack: &&str| {
            is_asked_for(pack)
                || root.join(library_path(pack)).exists()
                || manifest::is_disabled(root, pack)
        };
        for pack in crates(stock).filter(is_wanted) {
            if has_stock_code(root, pack, stock) {
                libraries
                    .push(Library { pack: pack.into(), path: self.0.join(library_path(pack)) });
            } else {
                let library = library_path(pack);
                say(format_args!(
                    "{library}: kept, as its code is yours; `mudhost build` renews it"
                ));
            }
        }
        for library in install(folder, libraries)?.iter().filter(|it| it.changed) {
            say(format_args!("{}: updated", folder.show(&library.path)));
        }
        Ok(())
    }
}

fn crates(stock: &Files) -> impl Iterator<Item = &str> {
    let crate_of = |path| pack_of(path).filter(|pack| path == format!("packs/{pack}/Cargo.toml"));
    stock.keys().map(String::as_str).filter_map(crate_of)
}

/// A library is made of its own sources, its manifest, and perhaps any types crate.
fn has_stock_code(root: &Path, pack: &str, stock: &Files) -> bool {
    stock.iter().all(|(path, bytes)| {
        let own = || files::read(&root.join(path)).ok().flatten();
        match (pack_of(path), path.split('/').nth(2)) {
            (Some(_), Some("types")) => own().is_none_or(|own| own == *bytes),
            (Some(name), Some("src" | "Cargo.toml") | None) if name == pack => {
                own().is_some_and(|own| {
                    new_packs::without_switch(&own) == new_packs::without_switch(bytes)
                })
            }
            _ => true,
        }
    })
}
