//! Sets of packs to run the history with, in place of those that ran it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_config::{Folder, text_file};
use mudhost_deploy::{
    FolderScan, HistoryReader, PackFiles, Packs, Scanner, Staged,
    files::{is_script, read_source},
    scripts_in,
};
use mudhost_model::{Manifest, SourceFile, Suspect, is_pack_name, library_path, short};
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

/// Puts libraries or scripts in a scan, with the data that they would find if they were dropped in.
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
        let (shown, (name, staged)) =
            (context.folder.show(path), stage(&mut scanner, path, history)?);
        let hash = staged.hash.clone();
        if let Some((other, _)) =
            builds.insert(name.clone(), (shown.clone(), hash.clone())).filter(|it| it.1 != hash)
        {
            return Err(format!(
                "{other} and {shown} are both builds of {name}; rehearse one at a time"
            ));
        }
        titles.push(format!("{name} (build {})", short(&hash)));
        let running = scan.packs.get(&name).and_then(|it| it.library.as_ref()?.as_ref().ok());
        if running.is_none_or(|running| running.hash != hash) {
            let manifest = staged.is_of_scripts().then(|| manifest_for(context, path, &name));
            let (library, manifest) = (Some(Ok(staged)), manifest.flatten());
            let mut found = PackFiles { library, manifest, ..PackFiles::default() };
            scanner.read_home(&name, &mut found);
            scan.packs.insert(name, found);
        }
    }
    Ok(titles)
}

/// Returns the build with its pack's name.
fn stage(
    scanner: &mut Scanner,
    path: &Path,
    history: &HistoryReader,
) -> Result<(String, Staged), String> {
    if let Some(sources) = scripts_in(path) {
        return Ok((sources.pack.clone(), scanner.stage_scripts(&sources)?));
    }
    let Some(home) = home_of_scripts(path) else {
        let Staged { hash, path: shown } = scanner.library(path)?;
        let name = pack_in(&kept_path(&history.builds, &hash), &hash, history)
            .map_err(|reason| format!("{shown} {reason}"))?;
        return Ok((name.clone(), Staged { path: library_path(&name), hash }));
    };
    let name = home.file_name().unwrap_or_default().to_string_lossy().replace('_', "-");
    let staged = is_pack_name(&name).then(|| scanner.scripts(&name, &home.join("scripts")));
    let none = || {
        format!(
            "{} has no pack's scripts; name a library, or a folder NAME/scripts",
            path.display()
        )
    };
    Ok((name, staged.flatten().ok_or_else(none)??))
}

/// The pack's own folder, from that folder, its `scripts` or a file in there.
fn home_of_scripts(path: &Path) -> Option<&Path> {
    if path.join("scripts").is_dir() {
        return Some(path);
    }
    let root = path.ancestors().find(|it| it.ends_with("scripts"));
    (path.is_dir() || is_script(path)).then(|| root.and_then(Path::parent).unwrap_or(path))
}

/// That of the game folder which the scripts lie in, or else this game's.
fn manifest_for(
    context: &ReplayContext,
    scripts: &Path,
    pack: &str,
) -> Option<Result<SourceFile, String>> {
    let own = home_of_scripts(scripts).and_then(|home| home.parent()?.parent()).map(Folder::new);
    own.iter().chain([context.folder]).find_map(|folder| {
        let names = [pack.into(), pack.replace('-', "_")].map(|it: String| it + ".toml");
        let path =
            names.map(|it| folder.manifests().join(it)).into_iter().find(|it| it.exists())?;
        Some(read_source(folder, &path))
    })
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
