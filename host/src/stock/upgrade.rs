//! `mudhost upgrade`: brings a game's stock files up to those in this binary.

use std::{collections::BTreeSet, path::Path};

use mudhost_config::Folder;

use super::{
    SDK,
    base::{self, BASE},
    layout::stock_files,
    merge::merge,
    new_packs::{self, packs_in},
    release::Release,
    selection::{HERONSFORD, Selection, VILLAGE, pack_of},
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

/// `to_add` names stock packs that the game is to have from now on.
pub fn upgrade(folder: &Folder, to_add: &[String], wants_build: bool) -> Result<()> {
    let root = folder.root();
    let base = files::read(&root.join(BASE))?.ok_or_else(|| {
        format!(
            "there is no {BASE} in {}; `upgrade` is for a game that `mudhost init` made",
            root.display()
        )
    })?;
    let (mut base, whole) = (base::unpack(&base)?, stock_files(&Selection::Whole)?);
    base::check_not_newer(&base, &whole)?;
    let mut selection = Selection::take_from(&mut base);
    let asked_for = new_packs::asked_for(&whole, to_add)?;
    selection.add(new_packs::needed_to_build(&whole, &selection.packs() | &asked_for));
    let mut stock = stock_files(&selection)?;
    supplied::complete(root, &mut base)?;
    check_no_conflict_is_left(root, &base)?;
    let wanted = new_packs::needed_to_build(&whole, asked_for.clone());
    new_packs::make_way(root, &mut base, &stock, &wanted)?;

    let hands_off = packs_to_leave(root, &base, &mut stock);
    let added = &packs_in(&stock) - &packs_in(&base);
    let is_village_deleted = base.contains_key(VILLAGE) && !files::exists(&root.join(VILLAGE));
    let paths: BTreeSet<_> = base.keys().chain(stock.keys()).collect();
    // All is planned first, so that an unreadable file stops the upgrade before it starts.
    let mut steps = Vec::new();
    for path in paths {
        let is_among = |packs: &BTreeSet<_>| pack_of(path).is_some_and(|it| packs.contains(it));
        if !is_among(&hands_off) {
            let step = match files::read(&root.join(path))? {
                // One that is there comes from an upgrade that was cut short, and may be turned on.
                own if is_among(&added) && path.starts_with("manifests/") => {
                    own.is_none().then(|| match is_among(&asked_for) {
                        true => Step::Write("added", new_packs::without_switch(&stock[path])),
                        false => {
                            Step::Write("added, disabled", new_packs::with_switch(&stock[path]))
                        }
                    })
                }
                // The new pack could not be turned on with it.
                None if is_among(&added) && is_village_deleted && HERONSFORD.contains(&&**path) => {
                    Some(Step::Leave("left out, as this game has no Heronsford"))
                }
                // Cargo has dropped from it the crates that only the added packs use.
                Some(own) if path == "Cargo.lock" && !added.is_disjoint(&wanted) => {
                    let old = base.get(path).unwrap_or(&stock[path]);
                    (own != stock[path]).then(|| merged(path, old, &own, &stock[path]))
                }
                own => plan(path, base.get(path), own, stock.get(path)),
            };
            steps.extend(step.map(|it| (path, it)));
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
    if !hands_off.is_empty() || !added.is_empty() {
        mend_members(root, [(&base, &hands_off), (&stock, &added)], &hands_off)?;
    }
    // Last, so that an upgrade that was cut short can be run again.
    let ignored = supplied::save_stock(root, &stock, &selection)?;
    supplied::untrack(root, &ignored);

    if conflicts > 0 {
        return Err("each file marked CONFLICT is as you left it, and no program was changed; \
                    take what you want from FILE.conflict, delete that, and run this again"
            .into());
    }
    say(format_args!("The stock files are those of mudhost {}.", env!("CARGO_PKG_VERSION")));
    new_packs::announce(root, &stock);
    let release = Release::around_this_binary(root, &stock);
    release.iter().try_for_each(|release| release.bring_binary(root))?;
    match release {
        // Even if no file has changed, since this may finish an upgrade that a conflict stopped.
        _ if wants_build && build::cargo::is_installed() => build::build_before_restart(folder)?,
        Some(release) => release.bring_libraries(folder, &stock, |it| wanted.contains(it))?,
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

/// The packs that are not the stock's to change: those that the owner has deleted, those that the
/// stock has dropped, and the new ones that are left out.
fn packs_to_leave(root: &Path, base: &Files, stock: &mut Files) -> BTreeSet<String> {
    let (old, now) = (packs_in(base), packs_in(stock));
    let is_deleted = |pack: &&String| !files::exists(&root.join("packs").join(pack));
    let deleted = old.iter().filter(is_deleted).cloned().collect();
    let left_out = new_packs::leave_out(root, stock, &(&now - &old), &deleted);
    &(&deleted | &left_out) | &(&old - &now)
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
        (_, Some(own), Some(new)) => merged(path, old.map_or(&[], Vec::as_slice), own, new),
    })
}

fn merged(path: &str, old: &[u8], own: &[u8], new: &[u8]) -> Step {
    merge(path, old, own, new).map_or_else(Step::Conflict, Step::Merge)
}

/// The merge of `Cargo.toml` follows the stock, also for packs that were left as they are, or that an
/// earlier upgrade left out. `wanted` has files, with the packs whose crates among them are members.
fn mend_members(
    root: &Path,
    wanted: [(&Files, &BTreeSet<String>); 2],
    left: &BTreeSet<String>,
) -> Result<()> {
    let path = root.join("Cargo.toml");
    let Some(text) = files::read(&path)? else { return Ok(()) };
    let is_among = |packs: &BTreeSet<String>, member: &str| {
        pack_of(&format!("{member}/")).is_some_and(|it| packs.contains(it))
    };
    let is_crate = |member: &str| root.join(member).join("Cargo.toml").exists();
    let mended = workspace::edit_members(&text, |members| {
        members.retain(|it| it.as_str().is_none_or(|it| !is_among(left, it) || is_crate(it)));
        for (files, packs) in wanted {
            let crates = files.keys().filter_map(|path| path.strip_suffix("/Cargo.toml"));
            for member in crates.filter(|member| is_among(packs, member) && is_crate(member)) {
                workspace::add_member(members, member);
            }
        }
    })?;
    if mended == text { Ok(()) } else { files::write(&path, &mended) }
}
