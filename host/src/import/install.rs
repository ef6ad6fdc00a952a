//! Puts a converted pack in its place. A running game finds all of it or none.

use std::{collections::BTreeMap, fs, path::Path};

use mudhost_circle::Pack;
use mudhost_config::{Folder, durable, text_file};
use mudhost_content::manifests;
use mudhost_model::{Manifest, SourceFile};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::TempDir;
use toml::{Table, Value};

use super::former::{self, Former, RECORD, REMOVED_FILE};
use crate::{
    Result,
    files::{self, cannot},
};

const MOST_NAMED: usize = 5;

/// A hidden folder, with the files in a folder `name` inside it.
fn stage(folder: &Folder, name: &str, texts: &BTreeMap<String, String>) -> Result<TempDir> {
    let packs = folder.packs();
    durable::create_folders(&packs).map_err(cannot("make", &packs))?;
    let staging = tempfile::Builder::new().prefix(".import").tempdir_in(&packs);
    let staging = staging.map_err(cannot("write in", &packs))?;
    let staged = staging.path().join(name);
    texts.iter().try_for_each(|(path, text)| files::write(&staged.join(path), text.as_bytes()))?;
    files::write(&staged.join(RECORD), former::record(texts).as_bytes())?;
    Ok(staging)
}

/// The folder comes before the manifest, by which a running game notices it.
pub fn first(folder: &Folder, name: &str, pack: &Pack) -> Result<()> {
    let (staging, home) = (stage(folder, name, &pack.files)?, folder.packs().join(name));
    durable::rename(&staging.path().join(name), &home).map_err(cannot("make", &home))?;
    let manifest = folder.root().join(manifests::path(name));
    files::write(&manifest, pack.manifest.as_bytes()).inspect_err(|_| _ = fs::remove_dir_all(&home))
}

/// Gives what the owner should know.
pub fn replace(folder: &Folder, former: &Former, pack: &Pack) -> Result<Vec<String>> {
    let (name, mut texts, mut notes) = (&former.name, pack.files.clone(), Vec::new());
    let home = folder.packs().join(name).canonicalize()?;
    let own: Vec<_> = former
        .added
        .iter()
        .filter_map(|it| Some((it, text_file::read(&home.join(it)).ok()?)))
        .collect();
    let new = texts
        .iter()
        .map(|it| (it.0, it.1.as_str()))
        .chain(own.iter().map(|it| (it.0, it.1.as_str())));
    let (old, new) = (keys(former.tables()), keys(former::tables(new)));
    // Things keep what they had from a template that goes. A room is for the owner to give up.
    let (entities, removed): (Vec<_>, Vec<_>) =
        old.iter().filter(|it| !new.contains_key(it.0)).partition(|it| *it.1);
    if !removed.is_empty() {
        let lines: String =
            removed.iter().map(|it| format!("  {},\n", Value::from(&**it.0))).collect();
        texts.insert(
            REMOVED_FILE.into(),
            format!("# What an earlier import had.\nremoved = [\n{lines}]\n"),
        );
    }
    if !entities.is_empty() {
        let named: Vec<_> = entities.iter().take(MOST_NAMED).map(|it| it.0.as_str()).collect();
        notes.push(format!(
            "The old world no longer has {} of the pack's entities, such as {}. If play has touched \
             one, the game keeps its old data until you accept that; `mudhost check` says how.",
            entities.len(),
            named.join(", ")
        ));
    }
    if let Some(path) = former.added.iter().find(|it| texts.contains_key(*it)) {
        return Err(format!(
            "packs/{name}/{path} is yours, and the import has a file of that name; rename it"
        )
        .into());
    }

    let staging = stage(folder, name, &texts)?;
    let staged = staging.path().join(name);
    for path in &former.added {
        let link = staged.join(path);
        link.parent().map_or(Ok(()), durable::create_folders).map_err(cannot("make", &link))?;
        fs::hard_link(home.join(path), &link).map_err(cannot("keep", &home.join(path)))?;
        durable::sync_name(&link).map_err(cannot("keep", &home.join(path)))?;
    }
    if !former.has_record || !former.edited.is_empty() {
        let aside = (1..)
            .map(|it| format!("replaced/{name}-{it}"))
            .find(|it| !files::exists(&folder.root().join(it)));
        let aside = aside.unwrap_or_default();
        files::write_all(&folder.root().join(&aside), &former.written)?;
        let why = match former.has_record {
            true => "",
            false => {
                "mudhost 1.0 kept no record of what it wrote, so an edit may have gone unnoticed. "
            }
        };
        notes.push(format!("{why}The old files are kept in {aside}/."));
    }
    add_needs(folder.root(), name, &pack.manifest)?;
    renameat_with(CWD, &staged, CWD, &home, RenameFlags::EXCHANGE)
        .map_err(|it| cannot("replace", &home)(it.into()))?;
    durable::sync_name(&home).map_err(cannot("replace", &home))?;
    Ok(notes)
}

/// Each entry as `removed` would name it, and whether it is an entity.
fn keys(tables: impl Iterator<Item = Table>) -> BTreeMap<String, bool> {
    let mut keys = BTreeMap::new();
    for table in tables {
        for (sort, prefix) in
            [("entity", ""), ("template", ""), ("tree", "tree."), ("component", "component.")]
        {
            let entries = table.get(sort).and_then(Value::as_table).into_iter().flatten();
            keys.extend(entries.map(|it| (format!("{prefix}{}", it.0), sort == "entity")));
        }
        // A copy of the game may not have loaded that list yet.
        let removed = table.get("removed").and_then(Value::as_array).into_iter().flatten();
        keys.extend(removed.filter_map(Value::as_str).map(|it| (it.into(), false)));
    }
    keys
}

/// The manifest stays the owner's, and gains the dependencies that it lacks.
fn add_needs(root: &Path, name: &str, new: &str) -> Result<()> {
    let path = manifests::path(name);
    let Some(own) = files::read(&root.join(&path))? else {
        return files::write(&root.join(path), new.as_bytes());
    };
    let own = Manifest::parse(SourceFile { path: path.clone(), text: String::from_utf8(own)? })?;
    let before = own.source.text.clone();
    let new: Table = new.parse()?;
    let needs = new.get("dependencies").and_then(Value::as_table).into_iter().flatten();
    let needs = needs.filter_map(|it| Some((it.0.clone(), it.1.as_str()?.into())));
    match manifests::with_needs(own, &needs.collect()).source.text {
        text if text == before => Ok(()),
        text => files::write(&root.join(path), text.as_bytes()),
    }
}
