//! Sets of packs to run the history with, in place of those that ran it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_config::{Folder, text_file};
use mudhost_deploy::{FolderScan, HistoryReader, PackFiles, Packs, Scanner, Staged};
use mudhost_model::{Manifest, SourceFile, Suspect, library_path, short};
use mudhost_native::{Library, kept_path};
use mudhost_platform::activity::Slot;
use mudhost_runtime::Game;

use super::ReplayContext;

pub fn in_folder(
    folder: &Folder,
    language: &str,
    disabled: &[String],
    history: &HistoryReader,
) -> FolderScan {
    let mut scan = Scanner::new(folder.clone(), history.builds.clone(), None).scan(language);
    scan.packs.retain(|name, found| {
        let is_unbuilt = found.has_crate && found.library.is_none();
        !is_unbuilt
            && !found.is_disabled()
            && !disabled.iter().any(|it| it.replace('_', "-") == *name)
    });
    scan
}

/// What the game runs. Data files that it has refused are left out, and the world's data stands.
pub fn running(context: &ReplayContext, game: &Game, history: &HistoryReader) -> FolderScan {
    let locales = game.registry.catalogue.locales.clone();
    let mut scanner = Scanner::new(context.folder.clone(), history.builds.clone(), None)
        .with_locales((*locales).clone());
    let mut scan = FolderScan { locales: Some(locales), ..FolderScan::default() };
    for (name, mut found, content_hash) in Packs::last_run(game) {
        scanner.read_home(&name, &mut found);
        if found.content.hash != content_hash {
            found.content = Arc::default();
        }
        scan.packs.insert(name, found);
    }
    scan
}

/// Puts libraries in a scan, with the data that they would find if they were dropped in.
/// Returns what to call each.
pub fn add(
    context: &ReplayContext,
    scan: &mut FolderScan,
    libraries: &[PathBuf],
    history: &HistoryReader,
) -> Result<Vec<String>, String> {
    let locales = scan.locales.as_deref().cloned().unwrap_or_default();
    let mut scanner =
        Scanner::new(context.folder.clone(), history.builds.clone(), None).with_locales(locales);
    let (mut titles, mut builds) = (Vec::new(), HashMap::new());
    for path in libraries {
        let Staged { hash, path: shown } = scanner.library(path)?;
        let name = pack_in(&kept_path(&history.builds, &hash), &hash, history)
            .map_err(|reason| format!("{shown} {reason}"))?;
        if let Some((other, _)) =
            builds.insert(name.clone(), (shown.clone(), hash.clone())).filter(|it| it.1 != hash)
        {
            return Err(format!(
                "{other} and {shown} are both builds of {name}; rehearse one at a time"
            ));
        }
        titles.push(format!("{name} (build {})", short(&hash)));
        let library = Some(Ok(Staged { path: library_path(&name), hash }));
        if scan.packs.get(&name).is_none_or(|running| running.library != library) {
            let mut found = PackFiles { library, ..PackFiles::default() };
            scanner.read_home(&name, &mut found);
            scan.packs.insert(name, found);
        }
    }
    Ok(titles)
}

fn pack_in(library: &Path, hash: &str, history: &HistoryReader) -> Result<String, String> {
    let suspect =
        Suspect { pack: "the library".into(), doing: "registering".into(), ..Suspect::default() };
    history.activity.set(Slot::Attempt, Some(&suspect.note()));
    history.activity.enter(mudhost_wire::activity::Phase::Pack);
    let library = Library::open(library, hash);
    history.activity.enter(mudhost_wire::activity::Phase::Host);
    history.activity.set(Slot::Attempt, None);
    let text = text_file::decode(&library?.build.description.manifest)?;
    Ok(Manifest::parse(SourceFile { path: "has a bad manifest".into(), text })?.name().into())
}

pub fn fetch(scan: &FolderScan, history: &HistoryReader) -> Result<(), String> {
    let mut libraries =
        scan.packs.values().filter_map(|found| found.library.as_ref()?.as_ref().ok());
    libraries.try_for_each(|staged| history.fetch_build(&staged.hash))
}
