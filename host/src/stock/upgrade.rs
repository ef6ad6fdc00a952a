//! `mudhost upgrade`: brings a game's stock files up to those in this binary.

use std::{collections::BTreeSet, path::Path};

use mudhost_config::Folder;

use super::{
    SDK,
    base::{self, BASE},
    layout::stock_files,
    merge::merge,
    release::Release,
    supplied::{self, is_supplied},
};
use crate::{
    Result, build,
    files::{self, Files},
    output::say,
    workspace,
};

enum Step {
    Write(&'static str, Vec<u8>),
    Merge(Vec<u8>),
    Remove,
    /// The owner's file stays, and this goes beside it.
    Conflict(Vec<u8>),
    Leave(&'static str),
}

pub fn upgrade(folder: &Folder, wants_build: bool) -> Result<()> {
    let root = folder.root();
    let base = files::read(&root.join(BASE))?.ok_or_else(|| {
        format!(
            "there is no {BASE} in {}; `upgrade` is for a game that `mudhost init` made",
            root.display()
        )
    })?;
    let (mut base, mut stock) = (base::unpack(&base)?, stock_files()?);
    base::check_not_newer(&base, &stock)?;
    supplied::complete(root, &mut base)?;
    check_no_conflict_is_left(root, &base)?;

    let hands_off = packs_to_leave(root, &base, &mut stock);
    let paths: BTreeSet<_> = base.keys().chain(stock.keys()).collect();
    // All is planned first, so that an unreadable file stops the upgrade before it starts.
    let mut steps = Vec::new();
    for path in paths {
        if !pack_of(path).is_some_and(|pack| hands_off.contains(pack)) {
            let own = files::read(&root.join(path))?;
            steps.extend(plan(path, base.get(path), own, stock.get(path)).map(|it| (path, it)));
        }
    }
    let (mut conflicts, mut renewed) = (0, 0);
    for (path, step) in &steps {
        let what = match step {
            Step::Write(what, bytes) => files::write(&root.join(path), bytes).map(|()| *what)?,
            Step::Merge(bytes) => files::write(&root.join(path), bytes).map(|()| "merged")?,
            Step::Remove => files::remove(root, path).map(|()| "removed")?,
            Step::Conflict(text) => {
                conflicts += 1;
                files::write(&root.join(format!("{path}.conflict")), text).map(|()| "CONFLICT")?
            }
            Step::Leave(why) => why,
        };
        // There are hundreds of these, and none holds the owner's work.
        if is_supplied(path) && matches!(step, Step::Write(..) | Step::Remove) {
            renewed += 1;
        } else {
            say(format_args!("{path}: {what}"));
        }
    }
    if renewed > 0 {
        say(format_args!("{SDK}/ and docs/: renewed {renewed} of the files that mudhost supplies"));
    }
    if !hands_off.is_empty() {
        mend_members(root, &base, &hands_off)?;
    }
    // Last, so that an upgrade that was cut short can be run again.
    let ignored = supplied::save_stock(root, &stock)?;
    supplied::untrack(root, &ignored);

    if conflicts > 0 {
        return Err("each file marked CONFLICT is as you left it, and no program was changed; \
                    take what you want from FILE.conflict, delete that, and run this again"
            .into());
    }
    say(format_args!("The stock files are those of mudhost {}.", env!("CARGO_PKG_VERSION")));
    let release = Release::around_this_binary(root, &stock);
    release.iter().try_for_each(|release| release.bring_binary(root))?;
    match release {
        // Even if no file has changed, since this may finish an upgrade that a conflict stopped.
        _ if wants_build && build::cargo::is_installed() => build::build_before_restart(folder)?,
        Some(release) => release.bring_libraries(folder, &stock)?,
        None => {
            say("The libraries are as they were. `mudhost build`, which needs cargo, renews them.")
        }
    }
    Ok(())
}

fn check_no_conflict_is_left(root: &Path, base: &Files) -> Result<()> {
    // Another upgrade would overwrite the only record of the last one's changes.
    match base.keys().find(|path| files::exists(&root.join(format!("{path}.conflict")))) {
        Some(path) => Err(format!(
            "{path}.conflict is left from the last upgrade; \
             take what you want from it into {path}, and delete it"
        )
        .into()),
        None => Ok(()),
    }
}

/// The packs that are no longer the stock's to change: those that the owner has deleted, those
/// that the stock has dropped, and the owner's own whose names the stock has taken up.
fn packs_to_leave(root: &Path, base: &Files, stock: &mut Files) -> BTreeSet<String> {
    let packs = |files: &Files| -> BTreeSet<String> {
        files.keys().filter_map(|path| pack_of(path)).map(String::from).collect()
    };
    let (old, new) = (packs(base), packs(stock));
    let has_folder = |pack: &str| files::exists(&root.join("packs").join(pack));
    let mut left: BTreeSet<_> =
        old.iter().filter(|pack| !new.contains(*pack) || !has_folder(pack)).cloned().collect();
    for pack in new.difference(&old) {
        let is_stock = |path: &String| {
            files::read(&root.join(path)).is_ok_and(|own| own.as_ref() == stock.get(path))
        };
        let library = root.join(mudhost_model::library_path(pack));
        let is_taken = has_folder(pack) || files::exists(&library);
        if is_taken && !is_stock(&format!("manifests/{pack}.toml")) {
            say(format_args!("{pack}: a new stock pack, left out because yours has its name"));
            stock.retain(|path, _| pack_of(path) != Some(pack));
            left.insert(pack.clone());
        }
    }
    left
}

pub(super) fn pack_of(path: &str) -> Option<&str> {
    match path.split_once('/')? {
        ("packs", rest) => Some(rest.split_once('/')?.0),
        ("manifests", file) => file.strip_suffix(".toml"),
        _ => None,
    }
}

fn plan(
    path: &str,
    old: Option<&Vec<u8>>,
    own: Option<Vec<u8>>,
    new: Option<&Vec<u8>>,
) -> Option<Step> {
    Some(match (old, own.as_ref(), new) {
        (Some(_), None, Some(new)) if path.starts_with(SDK) => Step::Write("restored", new.clone()),
        (_, own, _) if old == new || own == new => return None,
        (None, None, Some(new)) => Step::Write("added", new.clone()),
        (_, None, _) => Step::Leave("changed in the stock, but stays deleted"),
        (_, own, None) if own == old => Step::Remove,
        (_, _, None) => Step::Leave("gone from the stock, but kept for your edits"),
        (_, own, Some(new)) if own == old => Step::Write("updated", new.clone()),
        (_, Some(own), Some(new)) => match merge(path, old.map_or(&[], Vec::as_slice), own, new) {
            Ok(merged) => Step::Merge(merged),
            Err(text) => Step::Conflict(text),
        },
    })
}

/// The merge of `Cargo.toml` follows the stock, also for packs that were left as they are.
fn mend_members(root: &Path, base: &Files, left: &BTreeSet<String>) -> Result<()> {
    let path = root.join("Cargo.toml");
    let Some(text) = files::read(&path)? else { return Ok(()) };
    let is_left = |member: &str| pack_of(&format!("{member}/")).is_some_and(|it| left.contains(it));
    let is_crate = |member: &str| root.join(member).join("Cargo.toml").exists();
    let mended = workspace::edit_members(&text, |members| {
        members.retain(|it| it.as_str().is_none_or(|it| !is_left(it) || is_crate(it)));
        let earlier = base.keys().filter_map(|path| path.strip_suffix("/Cargo.toml"));
        for member in earlier.filter(|member| is_left(member) && is_crate(member)) {
            workspace::add_member(members, member);
        }
    })?;
    if mended == text { Ok(()) } else { files::write(&path, &mended) }
}
