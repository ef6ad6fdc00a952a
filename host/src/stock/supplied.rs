//! The files that the binary supplies to a game and that its repository leaves out: the API, the
//! test kit with the engine under it, and the docs.
//!
//! One that the owner has edited is part of the game. It is tracked, and is merged like any other.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use semver::Version;

use super::{
    SDK,
    base::{self, BASE, VERSION_FILE},
    layout::stock_files,
    selection::Selection,
};
use crate::{
    Result, archive,
    files::{self, Files},
    output::say,
};

const FOLDERS: [&str; 2] = [SDK, "docs"];
/// The supplied files as they were last written on this machine.
const RECORD: &str = ".mudhost/supplied.tar.gz";
/// The hash that [`BASE`] had then. Another means that a pull has brought an upgrade.
const STAMP: &str = ".mudhost/supplied-for";
const HEADER: &str = "# mudhost writes this list, and the files in it.\n";
/// An earlier game tracks all of its files, until `upgrade`.
const FIRST_VERSION: Version = Version::new(1, 1, 0);

pub fn is_supplied(path: &str) -> bool {
    // The licences cover the stock packs too, so they go wherever the game goes.
    (path.split_once('/'))
        .is_some_and(|(top, rest)| FOLDERS.contains(&top) && !rest.starts_with("LICENSE"))
}

/// Writes the supplied files if the game lacks them, as a fresh clone does, or has an older set.
pub fn supply(root: &Path) -> Result<()> {
    let Some(packed) = files::read(&root.join(BASE))? else { return Ok(()) };
    if files::read(&root.join(STAMP))? == Some(stamp(&packed)) {
        return Ok(());
    }
    let base = match base::unpack(&packed) {
        // Only `upgrade` cannot do without it.
        Err(_) if files::exists(&root.join(VERSION_FILE)) => return Ok(()),
        base => base?,
    };
    if base::version(&base).is_some_and(|version| version < FIRST_VERSION) {
        return Ok(());
    }
    let (stock, record) = (stock_files(&Selection::Whole)?, read_record(root)?);
    base::check_not_newer(&base, &stock)?;
    for (path, new) in stock.iter().filter(|(path, _)| is_supplied(path)) {
        let is_due = match files::read(&root.join(path))? {
            Some(own) => own != *new && record.get(path) == Some(&own),
            // A page of the docs may have been deleted on purpose.
            None => {
                path.starts_with(SDK) || !(record.contains_key(path) || base.contains_key(path))
            }
        };
        if is_due {
            files::write(&root.join(path), new)?;
        }
    }
    for (path, old) in record.iter().filter(|(path, _)| !stock.contains_key(*path)) {
        if files::read(&root.join(path))?.as_ref() == Some(old) {
            files::remove(root, path)?;
        }
    }
    let unedited = unedited(root, &stock)?;
    write_lists(root, &stock, &unedited)?;
    files::write(&root.join(STAMP), &stamp(&packed))?;
    say(format_args!("Wrote the API and the test kit to {SDK}/, and the docs to docs/."));
    Ok(())
}

/// Adds to `base` the supplied files as they were last written, which makes it the whole old stock.
pub fn complete(root: &Path, base: &mut Files) -> Result<()> {
    for (path, old) in read_record(root)? {
        if !base.contains_key(&path) || files::read(&root.join(&path))?.as_ref() == Some(&old) {
            base.insert(path, old);
        }
    }
    Ok(())
}

/// Notes that the game's files now derive from `stock`. Returns those that git should ignore.
pub fn save_stock(root: &Path, stock: &Files, selection: &Selection) -> Result<Vec<String>> {
    let unedited = unedited(root, stock)?;
    write_lists(root, stock, &unedited)?;
    let mut base = stock.clone();
    base.retain(|path, _| path == VERSION_FILE || !unedited.contains(path));
    selection.note_in(&mut base);
    // Another build of mudhost might pack the same files to other bytes, which git would show.
    let same =
        files::read(&root.join(BASE))?.filter(|old| base::unpack(old).is_ok_and(|it| it == base));
    let packed = same.map_or_else(|| archive::pack(&base), Ok)?;
    write_if_changed(&root.join(BASE), &packed)?;
    write_if_changed(&root.join(STAMP), &stamp(&packed))?;
    Ok(unedited)
}

/// Takes these files out of git's index, since git goes on tracking a file that becomes ignored.
pub fn untrack(root: &Path, ignored: &[String]) {
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        let output = git.args(arguments).current_dir(root).stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let listed = git(&["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
    let listed = listed.unwrap_or_default();
    let tracked: Vec<_> =
        listed.split('\0').filter(|it| ignored.iter().any(|own| own == it)).collect();
    let count = tracked.len();
    if count == 0 {
        return;
    }
    match git(&[&["update-index", "--force-remove", "--"], &tracked[..]].concat()) {
        Some(_) => say(format_args!("git: stopped tracking {count} files that mudhost supplies")),
        None => say(format_args!(
            "git: still tracks {count} files that mudhost supplies, as its index cannot be \
             written; run `mudhost upgrade` again when it can"
        )),
    }
}

fn unedited(root: &Path, stock: &Files) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for (path, bytes) in stock.iter().filter(|(path, _)| is_supplied(path)) {
        if files::read(&root.join(path))?.as_ref() == Some(bytes) {
            paths.push(path.clone());
        }
    }
    Ok(paths)
}

/// Each file is ignored by name, so that git still sees the owner's files beside them.
fn write_lists(root: &Path, stock: &Files, unedited: &[String]) -> Result<()> {
    for folder in FOLDERS.into_iter().filter(|folder| root.join(folder).is_dir()) {
        let paths = unedited.iter().map(String::as_str).chain([RECORD, STAMP]);
        let names = paths.filter_map(|path| path.strip_prefix(folder)).chain(["/.gitignore"]);
        let list: String = names.flat_map(|name| [name, "\n"]).collect();
        let path = root.join(folder).join(".gitignore");
        if files::read(&path)?.is_none_or(|old| old.starts_with(HEADER.as_bytes())) {
            write_if_changed(&path, [HEADER, &list].concat().as_bytes())?;
        }
    }
    let mut record = stock.clone();
    record.retain(|path, _| is_supplied(path));
    write_if_changed(&root.join(RECORD), &archive::pack(&record)?)
}

fn read_record(root: &Path) -> Result<Files> {
    let Some(packed) = files::read(&root.join(RECORD))? else { return Ok(Files::new()) };
    Ok(archive::unpack(&packed[..])
        .map_err(|reason| format!("{RECORD} {reason}; delete it and try again"))?)
}

fn stamp(packed_base: &[u8]) -> Vec<u8> {
    format!("{}\n", blake3::hash(packed_base)).into()
}

fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if files::read(path)?.as_deref() == Some(bytes) { Ok(()) } else { files::write(path, bytes) }
}
