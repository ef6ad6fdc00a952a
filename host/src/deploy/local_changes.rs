//! Work in the live folder that a release would replace.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    time::SystemTime,
};

use mudhost_config::{Folder, text_file};
use mudhost_content::{entries::merge, folder::is_data_file};
use mudhost_deploy::releases::{EXPORTED, FileId, Listing, Release, Releases};
use mudhost_model::{
    Node, SourceFile,
    data::{self, intent::RENAMED_FROM},
    nodes::same,
};

use super::git::Repository;
use crate::{Result, files};

/// The last copy of each file that was changed here and then replaced by a release.
const REPLACED: &str = "state/releases/replaced";
pub const OVERWRITE: &str = "To give them up, add --overwrite.";
const MOST_LISTED: usize = 30;

/// By section and name.
type Entries = BTreeMap<(String, String), Node>;

/// The files that `export` has changed since the last deploy: the path of each one's record, and
/// its own.
pub fn exported_files(release: &Release) -> Vec<(String, String)> {
    let named =
        |record: &String| Some((record.clone(), record.strip_prefix(EXPORTED)?[1..].into()));
    release.replaced.keys().filter_map(named).collect()
}

/// Names the exported edits that a release lacks. `history` is the source's, if it is in git.
pub fn exports(
    live: &Folder,
    releases: &Releases,
    release: &Release,
    history: Option<&(Repository, String)>,
) -> Result<Option<String>> {
    let (mut lacking, mut packs) = (Vec::new(), BTreeMap::new());
    for (record, name) in exported_files(release) {
        let before = entries(releases, &name, release.replaced.get(&record))?;
        let now = entries(releases, &name, release.replaced.get(&name))?;
        let data = data_folder(&name);
        if !packs.contains_key(&data) {
            let here = entries_of_pack(releases, &release.replaced, &data)?;
            packs.insert(data.clone(), (here, entries_of_pack(releases, &release.files, &data)?));
        }
        let lacks = |id: &&(String, String)| {
            // An entry that has left this file may be in another.
            let (ours, theirs) = (packs[&data].0.get(*id), packs[&data].1.get(*id));
            !same(merge(before.get(*id), theirs, ours, &mut Vec::new()).as_ref(), theirs)
        };
        let ids: BTreeSet<_> = before.keys().chain(now.keys()).filter(lacks).collect();
        // The source may have taken them, and changed them again since.
        let since = live.root().join(&record).metadata()?.modified()?;
        let was_taken = |(repository, commit): &(Repository, String)| {
            repository.has_had(commit, &live.root().join(&name), since)
        };
        if !ids.is_empty() && !history.is_some_and(was_taken) {
            lacking.extend(ids.iter().map(|(section, key)| format!("{name}: {section} {key}")));
        }
    }
    let advice = "Merge those files into the source, and deploy again.";
    Ok(conflict("it lacks edits that builders have exported here", &lacking, advice))
}

fn data_folder(path: &str) -> String {
    path.split('/').take(3).collect::<Vec<_>>().join("/").replace('_', "-")
}

/// An entry is also there under the names that it has had.
fn entries_of_pack(releases: &Releases, files: &Listing, data: &str) -> Result<Entries> {
    let mut all = Entries::new();
    for (path, id) in files {
        if data_folder(path) == data && is_data_file(Path::new(path)) {
            all.extend(entries(releases, path, Some(id))?);
        }
    }
    for ((section, _), node) in all.clone() {
        let names = node.get(RENAMED_FROM).into_iter().flat_map(Node::items);
        for name in names.filter_map(Node::as_str) {
            all.entry((section.clone(), name.into())).or_insert_with(|| node.clone());
        }
    }
    Ok(all)
}

/// A file that is missing or does not parse has none.
fn entries(releases: &Releases, path: &str, id: Option<&FileId>) -> Result<Entries> {
    let bytes = id.map(|id| releases.read(id)).transpose()?.unwrap_or_default();
    let text = text_file::decode(&bytes).ok().filter(|it| !it.is_empty());
    let sections =
        text.and_then(|text| data::sections(&SourceFile { path: path.into(), text }).ok());
    let mut entries = Entries::new();
    for (section, members) in sections.unwrap_or_default() {
        let members = members.entries().iter().cloned();
        entries.extend(members.map(|(name, node)| ((section.clone(), name), node)));
    }
    Ok(entries)
}

/// Names the files that a git ref would replace, and whose contents git does not have.
pub fn uncommitted(
    live: &Folder,
    releases: &Releases,
    release: &Release,
    repository: &Repository,
    commit: &str,
) -> Result<Option<String>> {
    let (changed, deployed) = (release.changed_paths(), releases.current()?.map(|it| it.files));
    let exported: BTreeSet<_> = exported_files(release).into_iter().map(|it| it.1).collect();
    let is_at_risk = |name: &String| {
        let Some(id) = release.replaced.get(name).filter(|_| changed.contains(name)) else {
            return false;
        };
        deployed.as_ref().is_none_or(|files| files.get(name) != Some(id))
            && !(name.starts_with(EXPORTED) || name.ends_with(".so") || exported.contains(name))
            && !repository.has_had(commit, &live.root().join(name), SystemTime::UNIX_EPOCH)
    };
    let names: Vec<_> = repository.uncommitted()?.into_iter().filter(is_at_risk).collect();
    let what = "it would replace files that have uncommitted changes here";
    Ok(conflict(what, &names, "Commit them first."))
}

fn conflict(what: &str, items: &[String], advice: &str) -> Option<String> {
    let (shown, rest) = items.split_at(items.len().min(MOST_LISTED));
    let more = if rest.is_empty() { String::new() } else { format!("\n  and {} more", rest.len()) };
    (!items.is_empty())
        .then(|| format!("{what}:\n  {}{more}\n{advice} {OVERWRITE}", shown.join("\n  ")))
}

/// The files that a release replaces, and that the last one did not write. Before the first, that
/// is all of them.
fn changed_here<'r>(releases: &Releases, release: &'r Release) -> Result<Vec<&'r String>> {
    let deployed = releases.current()?.map(|it| it.files).unwrap_or_default();
    let is_changed_here = |name: &&String| {
        let id = release.replaced.get(*name).filter(|_| !name.starts_with(EXPORTED));
        id.is_some_and(|id| deployed.get(*name) != Some(id))
    };
    Ok(release.changed_paths().into_iter().filter(is_changed_here).collect())
}

pub fn note(releases: &Releases, release: &Release) -> Result<Option<String>> {
    let names = changed_here(releases, release)?;
    let shown: Vec<_> = names.iter().take(MOST_LISTED).map(|name| name.as_str()).collect();
    Ok((!names.is_empty()).then(|| {
        format!(
            "it replaces files that no deploy wrote, and keeps a copy of each in {REPLACED}/: {}{}",
            shown.join(", "),
            if names.len() > shown.len() { " and more" } else { "" }
        )
    }))
}

pub fn keep_copies(live: &Folder, releases: &Releases, release: &Release) -> Result<()> {
    for name in changed_here(releases, release)? {
        let copy = live.root().join(REPLACED).join(name);
        files::write(&copy, &releases.read(&release.replaced[name])?)?;
    }
    Ok(())
}

/// For a release that is the same as the folder, and so has every exported edit.
pub fn forget_exports(live: &Folder, release: &Release) -> Result<()> {
    let _lock = mudhost_config::state::lock_files(live)?;
    for (record, name) in exported_files(release) {
        if FileId::of(&live.root().join(&name))?.as_ref() == release.files.get(&name) {
            files::remove(live.root(), &record)?;
        }
    }
    Ok(())
}
