//! Works out what data files must hold for a game's edits to be in them.

mod layout;
mod manifest;
mod rewrite;

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use mudhost_config::{Folder, text_file};
use mudhost_model::{
    Node, SourceFile,
    data::{self, script},
    nodes,
};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use crate::{
    entries::{
        self, EntryId, NEW_ENTRIES, authors, describe_collisions, edits, filed, merge,
        new_script_file,
    },
    folder::{data_files, pack_home},
};

/// A file of no bytes is taken for a failed save, and so is a pack with no data files.
const EMPTIED: &str = "# Every entry here was deleted in the game.\n";

/// An edit, as `@json @edits` gives it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Unexported {
    #[serde(flatten)]
    id: EntryId,
    /// The entry as an inline table: as the game last read it from the files, and as it is.
    filed: Option<String>,
    live: Option<String>,
    authors: Vec<String>,
    pub collisions: Vec<String>,
}

impl Unexported {
    pub fn from_reply(reply: &str) -> Result<Vec<Self>, String> {
        #[derive(Deserialize)]
        struct Reply {
            value: Vec<Unexported>,
        }
        let parsed = serde_json::from_str::<Reply>(reply).map(|reply| reply.value);
        parsed.map_err(|_| format!("the game did not list its edits: {}", reply.trim()))
    }

    pub fn all(game: &Game, viewer: Entity) -> Vec<Self> {
        let text = |node| nodes::to_text(&game.entry_as_shown(Some(viewer), node));
        let one = |(id, edit): (EntryId, entries::Edit)| Self {
            filed: filed(game, &id).map(|(_, node)| text(node)),
            live: edit.live.clone().map(text),
            authors: authors(game, &edit),
            collisions: describe_collisions(game, &id, &edit),
            id,
        };
        edits(game, "").into_iter().map(one).chain(manifest::unexported(game)).collect()
    }

    pub fn pack(&self) -> &str {
        &self.id.pack
    }

    pub fn id(&self) -> &EntryId {
        &self.id
    }

    pub fn summary(&self) -> String {
        let verb = verb(self.filed.is_some(), self.live.is_some());
        let collisions = self.collisions.iter().map(|line| format!("\n  Collides: {line}"));
        let authors = self.authors.join(", ");
        format!("{}: {verb} by {authors}{}", self.id, collisions.collect::<String>())
    }
}

fn verb(before: bool, after: bool) -> &'static str {
    match (before, after) {
        (false, _) => "added",
        (_, false) => "deleted",
        _ => "changed",
    }
}

#[derive(Debug, Default)]
pub struct Export {
    /// The files to write.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Those to delete afterwards.
    pub removed: Vec<PathBuf>,
    /// A line for each entry that they change.
    pub changes: Vec<String>,
}

struct DataFile {
    source: SourceFile,
    sections: Node,
    is_changed: bool,
    /// Once something in a TOML file has changed.
    document: Option<DocumentMut>,
}

impl DataFile {
    fn entry(&self, id: &EntryId) -> Option<&Node> {
        self.sections.get(&id.section)?.get(&id.name)
    }

    fn script_key(&self) -> Option<String> {
        script::key_of(Path::new(&self.source.path))
    }

    /// Says what it has done.
    fn put(&mut self, id: &EntryId, new: Option<Node>) -> Result<String, String> {
        let (shown, old) = (&self.source.path, self.entry(id).cloned());
        if self.script_key().is_none() {
            let document = match &mut self.document {
                Some(document) => document,
                none => none
                    .insert(self.source.text.parse().map_err(|error| format!("{shown}: {error}"))?),
            };
            rewrite::entry(document, id, old.as_ref(), new.as_ref());
        }
        let line = format!("{shown}: {} {id}", verb(old.is_some(), new.is_some()));
        nodes::put(&mut self.sections, &[&id.section, &id.name], new);
        self.is_changed = true;
        Ok(line)
    }
}

/// Writes nothing. It is all of the edits or an error, since some of them alone may not load.
pub fn export(folder: &Folder, edits: &[Unexported]) -> Result<Export, String> {
    let (mut export, mut collisions) = (Export::default(), Vec::new());
    let (manifests, edits): (Vec<_>, Vec<_>) =
        edits.iter().partition(|it| it.id.section == manifest::SECTION);
    for edits in edits.chunk_by(|a, b| a.id.pack == b.id.pack) {
        let pack = &edits[0].id.pack;
        let home = pack_home(folder, pack).unwrap_or_else(|| folder.packs().join(pack));
        export_pack(folder, &home.join("data"), edits, &mut export, &mut collisions)?;
    }
    manifests.into_iter().try_for_each(|edit| manifest::add(folder, edit, &mut export))?;
    if collisions.is_empty() {
        return Ok(export);
    }
    Err(format!(
        "nothing was written, since files and edits collide:\n{}\nSettle each in the game, with \
         `@edits keep KEY` or `@edits drop KEY`.",
        collisions.join("\n")
    ))
}

fn export_pack(
    folder: &Folder,
    data: &Path,
    edits: &[&Unexported],
    export: &mut Export,
    collisions: &mut Vec<String>,
) -> Result<(), String> {
    let mut files = BTreeMap::new();
    for path in data_files(data) {
        let shown = folder.show(&path);
        let text = text_file::read(&path).map_err(|reason| format!("{shown} {reason}"))?;
        files.insert(path, read(SourceFile { path: shown, text })?);
    }
    let holders = holders(&files, edits);
    for edit in edits {
        let (id, holder) = (&edit.id, holders.get(&edit.id));
        let old = holder.and_then(|path| files[path].entry(id));
        let new = merged(edit, old, collisions)?;
        if nodes::same(old, new.as_ref()) {
            continue;
        }
        // A tree that has become a script, or the reverse, moves to a file of the other sort.
        let is_script = new.as_ref().map(|it| id.is_tree() && script::text_of(it).is_some());
        let fits =
            |path: &&PathBuf| is_script.is_none_or(|it| it == script::key_of(path).is_some());
        let path = holder.filter(fits).cloned().unwrap_or_else(|| match is_script {
            Some(true) => data.join(new_script_file(&id.name)),
            _ => data.join(NEW_ENTRIES),
        });
        let left = holder.filter(|&it| *it != path).map(|it| (it.clone(), None));
        for (path, entry) in left.into_iter().chain([(path, new)]) {
            let source = SourceFile { path: folder.show(&path), text: String::new() };
            let sections = nodes::table(vec![]);
            let blank = DataFile { source, sections, is_changed: false, document: None };
            export.changes.push(files.entry(path).or_insert(blank).put(id, entry)?);
        }
    }
    let (count, removed_before) = (files.len(), export.removed.len());
    for (path, file) in files.into_iter().filter(|(_, file)| file.is_changed) {
        match finish(file)? {
            Some(text) => {
                let bytes = text_file::encode_like(&fs::read(&path).unwrap_or_default(), text);
                export.files.push((path, bytes));
            }
            None => export.removed.push(path),
        }
    }
    if count > 0 && count == export.removed.len() - removed_before {
        export.files.push((data.join(NEW_ENTRIES), EMPTIED.into()));
    }
    Ok(())
}

/// The first file that has each edit's entry, if any has.
fn holders<'e>(
    files: &BTreeMap<PathBuf, DataFile>,
    edits: &[&'e Unexported],
) -> HashMap<&'e EntryId, PathBuf> {
    let ids = edits.iter().map(|&Unexported { id, .. }| ((&id.section, &id.name), id));
    let (wanted, mut holders) = (ids.collect::<HashMap<_, _>>(), HashMap::new());
    for (path, file) in files {
        for (section, members) in file.sections.entries() {
            for &id in members.entries().iter().filter_map(|(name, _)| wanted.get(&(section, name)))
            {
                holders.entry(id).or_insert_with(|| path.clone());
            }
        }
    }
    holders
}

fn read(source: SourceFile) -> Result<DataFile, String> {
    let sections = nodes::table(data::sections(&source)?);
    Ok(DataFile { source, sections, is_changed: false, document: None })
}

/// What an entry is to be, where its file has `old`.
fn merged(
    edit: &Unexported,
    old: Option<&Node>,
    collisions: &mut Vec<String>,
) -> Result<Option<Node>, String> {
    let id = &edit.id;
    collisions.extend(edit.collisions.iter().cloned());
    let parse = |text: &Option<String>| text.as_deref().map(nodes::parse).transpose();
    let (base, live) = (parse(&edit.filed)?, parse(&edit.live)?);
    let mut paths = Vec::new();
    let new = merge(base.as_ref(), old, live.as_ref(), &mut paths);
    collisions.extend(paths.first().map(|_| match old {
        None => format!("{id}: the files have lost it, which the game has yet to load"),
        _ => {
            format!("{id}: its file has a change to the same value, which the game has yet to load")
        }
    }));
    Ok(new)
}

/// The text of a changed file, once it is known to read back as it should. `None` deletes the file.
fn finish(file: DataFile) -> Result<Option<String>, String> {
    if let Some(key) = file.script_key() {
        let entry = nodes::at(Some(&file.sections), &["tree", &key]);
        return entry.map(|it| script::write(&file.source, it)).transpose();
    }
    let edited = file.document.unwrap_or_default().to_string();
    let text = match layout::restore(&file.source.text, &edited) {
        text if text.trim().is_empty() => EMPTIED.into(),
        text => text.trim_start_matches('\n').to_string(),
    };
    let written = read(SourceFile { path: file.source.path, text })?;
    let is_within = |a: &Node, b: &Node| {
        let mut sections = a.entries().iter().filter(|(_, members)| !members.entries().is_empty());
        sections.all(|(name, members)| nodes::same(Some(members), b.get(name)))
    };
    if is_within(&file.sections, &written.sections) && is_within(&written.sections, &file.sections)
    {
        Ok(Some(written.source.text))
    } else {
        Err(format!("{} is laid out in a way that cannot be rewritten", written.source.path))
    }
}
