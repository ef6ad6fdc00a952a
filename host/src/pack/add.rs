//! `mudhost pack add`: tries a bundle in a scratch game, and only then moves it into the real one.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::symlink,
    path::Path,
};

use mudhost_config::{Config, Folder, durable, text_file};
use mudhost_engine::{CheckReport, check};
use mudhost_gateway::control::{self, ControlError};
use mudhost_model::{Manifest, SourceFile, library_path};
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::{
    contents::{CONTENTS, Contents, receipt_path, this_platform},
    outer_files, places_taken,
};
use crate::{
    Result, archive,
    files::{self, Files, cannot},
    output::say,
};

pub fn add(folder: &Folder, config: &Config, file: &Path) -> Result<()> {
    if !folder.packs().is_dir() {
        let root = folder.root().display();
        return Err(format!("{root} has no packs/; give the game's folder with --dir").into());
    }
    let source = File::open(file).map_err(cannot("read", file))?;
    let (manifest, files) = open(source).map_err(|why| format!("{} {why}", file.display()))?;
    let (name, version) = (manifest.name(), manifest.version());
    let refused = |why| format!("{name} {version} was not installed: {why}");
    check_places(folder, name).map_err(|why| refused(why.to_string()))?;
    // A pack that the owner has switched off is still checked.
    let mut config = config.clone();
    config.packs.disabled.retain(|it| it.replace('_', "-") != name);
    let before = check(folder, &config);
    check_dependencies(&manifest, &before).map_err(refused)?;

    // Before any of it runs. The files decide, whatever the bundle says of itself.
    say(match files.contains_key(&library_path(name)) {
        true => format!("{name} has native code, which can do all that the server's user can."),
        false => format!("{name} has no native code, so it can reach only the game."),
    });

    // Beside the game, so that its files can be renamed into place.
    let scratch = tempfile::Builder::new().prefix(".add-").tempdir_in(folder.root());
    let scratch = scratch.map_err(cannot("write in", folder.root()))?;
    let trial = Folder::new(scratch.path());
    files::write_all(trial.root(), &files)?;
    link_other_packs(folder, &trial, name).map_err(cannot("write in", trial.root()))?;
    let CheckReport { mut errors, warnings, .. } = check(&trial, &config);
    errors.retain(|it| it.starts_with(&format!("{name}: ")) || !before.errors.contains(it));
    if !errors.is_empty() {
        return Err(refused(errors.join("\n")).into());
    }

    let warnings = warnings.iter().filter(|it| !before.warnings.contains(it));
    warnings.for_each(|it| say(format_args!("Warning: {it}")));

    // The data first, so that the library never loads without it.
    let [library, manifest_file] = outer_files(name);
    let places = [format!("packs/{name}"), library, manifest_file];
    durable::create_folders(&folder.manifests()).map_err(cannot("make", &folder.manifests()))?;
    let trade = |place: &String| {
        let own = folder.root().join(place);
        exchange(&trial.root().join(place), &own).map_err(cannot("write", &own))
    };
    let undo = |places: &[String]| places.iter().rev().try_for_each(trade);
    for (done, place) in places.iter().enumerate() {
        trade(place).or_else(|error| undo(&places[..done]).and(Err(refused(error))))?;
    }
    match go_live(folder, name) {
        Ok(outcome) => say(format_args!("{name} {version}: {outcome}")),
        // It may yet load the files, so they stay.
        Err(NotLive::Unanswered(error)) => {
            return Err(
                format!("{name} {version} is installed, but may not be live: {error}").into()
            );
        }
        Err(NotLive::Refused(why)) => {
            undo(&places)?;
            return Err(refused(format!("the running game refused it. {why}")).into());
        }
    }
    Ok(())
}

/// The files to install, with the receipt. The error reads on from the bundle's name.
fn open(source: File) -> std::result::Result<(Manifest, Files), String> {
    let mut files = archive::unpack(source)?;
    let receipt =
        (files.remove(CONTENTS)).ok_or("is not a bundle; `mudhost pack bundle NAME` makes one")?;
    let contents = Contents::parse(&receipt)?;
    contents.verify(&files)?;
    let (name, here) = (&contents.name, this_platform());
    if let Some(platform) = contents.platform.filter(|platform| *platform != here) {
        return Err(format!("is for the platform {platform:?}; ask for a bundle built on {here}"));
    }
    let [_, path] = outer_files(name);
    let text = text_file::decode(files.get(&path).ok_or(format!("has no {path}"))?)
        .map_err(|reason| format!("is damaged: {path} {reason}"))?;
    let manifest = Manifest::parse(SourceFile { path, text })
        .map_err(|error| format!("has a bad manifest: {error}"))?;
    if manifest.name() != name {
        return Err(format!("is for {name}, but holds the manifest of {}", manifest.name()));
    }
    files.insert(receipt_path(name), receipt);
    Ok((manifest, files))
}

/// A bundle replaces only what an earlier bundle put there.
fn check_places(folder: &Folder, name: &str) -> Result<()> {
    let in_the_way = match Contents::installed(folder, name)? {
        Some(receipt) => receipt.sort_files(folder)?.1,
        None => places_taken(folder, name),
    };
    if in_the_way.is_empty() {
        return Ok(());
    }
    let list = in_the_way.join(", ");
    Err(format!("it would replace work that no bundle put there; move this away: {list}").into())
}

fn check_dependencies(manifest: &Manifest, game: &CheckReport) -> std::result::Result<(), String> {
    let unmet = manifest.dependencies.iter().filter_map(|needed| {
        let found = game.packs.iter().find(|pack| pack.manifest.name() == needed.name);
        let problem = match found.map(|pack| pack.manifest.version()) {
            Some(version) if needed.versions.matches(version) => return None,
            Some(version) => format!("and this game has {version}; get a version that fits"),
            None if needed.optional => return None,
            None => "which this game lacks or cannot load; add that first".into(),
        };
        Some(format!("it needs {} {}, {problem}", needed.name, needed.versions))
    });
    let unmet: Vec<_> = unmet.collect();
    if unmet.is_empty() { Ok(()) } else { Err(unmet.join("\n")) }
}

fn link_other_packs(game: &Folder, trial: &Folder, name: &str) -> io::Result<()> {
    let own = places_taken(game, name);
    let entries = [game.packs(), game.manifests()].into_iter().flat_map(fs::read_dir).flatten();
    for entry in entries {
        let path = entry?.path();
        let place = game.show(&path);
        if !own.contains(&place) {
            symlink(&path, trial.root().join(place))?;
        }
    }
    Ok(())
}

/// Either may be missing. Doing it again undoes it.
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    match (files::exists(one), files::exists(other)) {
        (true, true) => {
            renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?;
            [other, one].into_iter().try_for_each(durable::sync_name)
        }
        (true, false) => durable::rename(one, other),
        (false, true) => durable::rename(other, one),
        (false, false) => Ok(()),
    }
}

enum NotLive {
    Refused(String),
    Unanswered(ControlError),
}

fn go_live(folder: &Folder, name: &str) -> std::result::Result<String, NotLive> {
    let packs = control::status(folder).map(|status| status.packs).unwrap_or_default();
    if let Some(pack) = packs.iter().find(|pack| pack.name == name)
        && matches!(pack.state.as_str(), "unloaded" | "disabled")
    {
        return Ok(format!("installed, but the pack is {}", pack.state));
    }
    // This reads the folder afresh and answers after the swap.
    match control::run_line(folder, &format!("@load {name}")) {
        Ok(answer) if answer.ok => Ok("live".into()),
        Ok(answer) => Err(NotLive::Refused(answer.text.trim().into())),
        Err(ControlError::NotRunning(_)) => Ok("installed; it loads when the game starts".into()),
        Err(error) => Err(NotLive::Unanswered(error)),
    }
}
