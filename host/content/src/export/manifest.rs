//! Exports the packs that were made in the game, and the dependencies that were added there.

use std::fs;

use mudhost_config::{Folder, text_file};
use mudhost_model::{Manifest, SourceFile, nodes};
use mudhost_runtime::Game;

use super::{Export, Unexported};
use crate::{
    entries::EntryId,
    folder::{data_files, pack_home},
    manifests::{self, ManifestEdit, Needs},
};

/// In the place of an entry's section.
pub const SECTION: &str = "manifest";

/// Each as an edit of the pack's `dependencies`. A new pack's has no `filed`.
pub fn unexported(game: &Game) -> impl Iterator<Item = Unexported> {
    manifests::edits(game).into_iter().map(|(pack, ManifestEdit { is_new, needs, authors })| {
        let needs = needs.into_iter().map(|(name, range)| (name, nodes::text(range)));
        Unexported {
            id: EntryId::new(&pack, SECTION, "dependencies"),
            filed: (!is_new).then(|| "{}".into()),
            live: Some(nodes::to_text(&nodes::table(needs.collect()))),
            authors,
            collisions: vec![],
        }
    })
}

/// It comes after the pack's data, since a running game takes notice of a pack by its manifest.
pub fn add(folder: &Folder, edit: &Unexported, export: &mut Export) -> Result<(), String> {
    let (pack, root) = (edit.pack(), folder.root());
    let needs = nodes::parse(edit.live.as_deref().unwrap_or("{}"))?;
    let needs = needs.entries().iter().filter_map(|(name, it)| Some((name.clone(), it.as_str()?)));
    let needs: Needs = needs.map(|(name, range)| (name, range.into())).collect();
    let spellings = [pack.replace('-', "_"), pack.into()].map(|it| root.join(manifests::path(&it)));
    let path = spellings.iter().find(|path| path.exists()).unwrap_or(&spellings[1]);
    let (shown, is_new) = (folder.show(path), edit.filed.is_none() && !path.exists());
    let old = match is_new {
        true => manifests::first(pack).text,
        false => text_file::read(path).map_err(|reason| {
            format!("{shown} {reason}; if the pack is gone for good, type `@purge {pack}`")
        })?,
    };
    let manifest = Manifest::parse(SourceFile { path: shown.clone(), text: old.clone() })?;
    let text = manifests::with_needs(manifest, &needs).source.text;
    if !is_new && text == old {
        return Ok(());
    }
    // A pack with neither a library nor data would not load.
    let data = pack_home(folder, pack).unwrap_or_else(|| folder.packs().join(pack)).join("data");
    let will_have_data = export.files.iter().any(|(path, _)| path.starts_with(&data));
    if is_new && !will_have_data && data_files(&data).next().is_none() {
        export.files.push((data.join(format!("{pack}.toml")), manifests::blank_data(pack).into()));
    }
    let bytes = text_file::encode_like(&fs::read(path).unwrap_or_default(), text);
    export.files.push((path.clone(), bytes));
    export.changes.push(match is_new {
        true => format!("{shown}: added the pack {pack}"),
        false => format!("{shown}: added to the dependencies of {pack}"),
    });
    Ok(())
}
