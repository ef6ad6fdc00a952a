//! The manifests of new packs, and what admins have added to manifests from inside the game.
//!
//! Like an edit, such an addition is kept in the world until the files have it.

use std::collections::BTreeMap;

use mudhost_model::{Manifest, SourceFile};
use mudhost_runtime::Game;
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, TableLike};

use crate::stores::MANIFEST_EDITS;

/// The range of versions, by the name of a pack.
pub type Needs = BTreeMap<String, String>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ManifestEdit {
    /// The pack was made in the game, and has no files yet.
    pub is_new: bool,
    pub needs: Needs,
    pub authors: Vec<String>,
}

pub fn edit(game: &Game, pack: &str) -> ManifestEdit {
    game.load(MANIFEST_EDITS.of(game), pack.as_bytes()).unwrap_or_default()
}

pub fn edits(game: &Game) -> Vec<(String, ManifestEdit)> {
    let packs = game.keys(MANIFEST_EDITS.of(game), "").into_iter();
    packs.map(|pack| (pack.clone(), edit(game, &pack))).collect()
}

/// One that adds nothing is forgotten.
pub fn store(game: &mut Game, pack: &str, edit: &ManifestEdit) {
    if edit.is_new || !edit.needs.is_empty() {
        game.save(MANIFEST_EDITS.of(game), pack.as_bytes(), edit);
    } else {
        game.world.remove_record(MANIFEST_EDITS.of(game), pack.as_bytes());
    }
}

pub fn path(pack: &str) -> String {
    format!("manifests/{pack}.toml")
}

/// The manifest that a pack starts with.
pub fn first(pack: &str) -> SourceFile {
    let text = include_str!("../templates/manifest.toml").replace("{{name}}", pack);
    SourceFile { path: path(pack), text }
}

/// A data file that defines nothing yet.
pub fn blank_data(pack: &str) -> String {
    include_str!("../templates/blank.toml").replace("{{name}}", pack)
}

/// Adds those that it does not name already, and leaves the rest as it was written.
pub fn with_needs(manifest: Manifest, needs: &Needs) -> Manifest {
    let mut lacking = needs.clone();
    manifest.dependencies.iter().for_each(|it| _ = lacking.remove(&it.name));
    if lacking.is_empty() {
        return manifest;
    }
    let add = |table: &mut dyn TableLike| {
        lacking.iter().for_each(|(name, range)| _ = table.insert(name, toml_edit::value(range)))
    };
    rewritten(&manifest, add).unwrap_or(manifest)
}

pub fn without_need(manifest: Manifest, need: &str) -> Manifest {
    rewritten(&manifest, |table| _ = table.remove(need)).unwrap_or(manifest)
}

fn rewritten(manifest: &Manifest, change: impl FnOnce(&mut dyn TableLike)) -> Option<Manifest> {
    let mut document: DocumentMut = manifest.source.text.parse().ok()?;
    change(document.entry("dependencies").or_insert_with(toml_edit::table).as_table_like_mut()?);
    Manifest::parse(SourceFile { text: document.to_string(), ..manifest.source.clone() }).ok()
}
