//! Packs that admins make in the game, and the dependencies that they add there.
//!
//! No file is written. Until an export, the world's record stands in for the manifest, so making a
//! pack is an ordinary transaction.

use std::{collections::BTreeSet, sync::Arc};

use mudhost_content::manifests::{self, ManifestEdit};
use mudhost_link::LiveType;
use mudhost_model::{Manifest, check_pack_name};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::Game;

use super::{
    Change, Changes, Packs, SwapReason, linking::new_revision, record, revisions::is_embedded,
};
use crate::files::FolderScan;

impl Packs {
    /// Makes an empty pack of data. The caller rolls back after an error.
    pub fn make_pack(&mut self, game: &mut Game, actor: Entity, name: &str) -> Result<(), String> {
        check_pack_name(name).map_err(|why| format!("`{name}` cannot name a pack: {why}."))?;
        let has_files = self.scan.as_ref().is_some_and(|scan| scan.packs.contains_key(name));
        if has_files || record::load(game, name).current.is_some() || self.is_disabled(name) {
            return Err(format!(
                "There is or was a pack `{name}`, which is not running. `@packs` says more."
            ));
        }
        // The packs that have nodes are those that are meant to be built on.
        let is_node = |ty: &&LiveType| matches!(ty.kind, Kind::Function { node: true, .. });
        let owners: BTreeSet<_> =
            game.registry.types.iter().filter(is_node).map(|ty| ty.owner()).collect();
        let needs = owners.into_iter().filter_map(|it| Some((it.into(), range(game, it).ok()?)));
        let edit = ManifestEdit { is_new: true, needs: needs.collect(), authors: vec![] };
        self.run_edited(game, actor, Manifest::parse(manifests::first(name))?, edit)
    }

    /// The caller rolls back after an error.
    pub fn add_need(
        &mut self,
        game: &mut Game,
        actor: Entity,
        [name, need]: [&str; 2],
    ) -> Result<(), String> {
        let (pack, range) = (game.registry.running(name)?, range(game, need)?);
        let (manifest, mut edit) = (pack.revision.manifest.clone(), manifests::edit(game, name));
        if name == need || manifest.dependencies.iter().any(|it| it.name == need) {
            return Err(format!("{name} can use {need} already."));
        } else if game.registry.running(need)?.reaches(name) {
            return Err(format!("{need} depends on {name}, so {name} cannot depend on {need}."));
        } else if is_embedded(&manifest) {
            return Err(format!(
                "{name} has no {}, so this cannot be kept.",
                manifests::path(name)
            ));
        }
        edit.needs.insert(need.into(), range);
        self.run_edited(game, actor, manifest, edit)
    }

    /// Takes back one that has not been exported. The caller checks that no edit needs it.
    pub fn drop_need(
        &mut self,
        game: &mut Game,
        actor: Entity,
        [name, need]: [&str; 2],
    ) -> Result<(), String> {
        let manifest = game.registry.running(name)?.revision.manifest.clone();
        let mut edit = manifests::edit(game, name);
        edit.needs.remove(need).ok_or(format!(
            "{need} was not added to {name} in the game, or has been exported to {}.",
            manifests::path(name)
        ))?;
        self.run_edited(game, actor, manifests::without_need(manifest, need), edit)
    }

    fn run_edited(
        &mut self,
        game: &mut Game,
        actor: Entity,
        manifest: Manifest,
        mut edit: ManifestEdit,
    ) -> Result<(), String> {
        let (name, author) =
            (manifest.name().to_string(), mudhost_content::entries::author(game, actor));
        if !edit.authors.contains(&author) {
            edit.authors.push(author);
        }
        manifests::store(game, &name, &edit);
        game.note_edit();
        let old = game.registry.pack(&name).map(|pack| &pack.revision);
        let (library, hash, going_back) = old
            .map(|it| (it.library.clone(), it.content_hash.as_str(), it.going_back))
            .unwrap_or_default();
        let new = Arc::new(new_revision(game, manifest, library, None, hash, going_back));
        let changes = Changes::from([(name, Change::Run(new, SwapReason::FromFiles))]);
        self.swap(game, &changes).map(drop).map_err(|failure| failure.problem.message)
    }
}

/// The versions that can stand for the one that runs.
fn range(game: &Game, pack: &str) -> Result<String, String> {
    let version = game.registry.running(pack)?.revision.manifest.version();
    Ok(match version.major {
        _ if !version.pre.is_empty() || version.major + version.minor == 0 => format!("^{version}"),
        0 => format!("^0.{}", version.minor),
        major => format!("^{major}"),
    })
}

/// A scan as it will be once the packs that were made in the game have manifests.
pub(super) fn with_new_packs(game: &Game, mut scan: FolderScan) -> FolderScan {
    for (name, _) in manifests::edits(game).into_iter().filter(|(_, edit)| edit.is_new) {
        let manifest = manifests::first(&name);
        scan.packs.entry(name).or_default().manifest.get_or_insert(Ok(manifest));
    }
    scan
}

/// Forgets what was added to a manifest whose file is now the same as what runs.
pub(super) fn forget_exported(game: &mut Game, scan: &FolderScan) {
    for (name, _) in manifests::edits(game) {
        let written = scan.packs.get(&name).and_then(|it| it.manifest.as_ref()?.as_ref().ok());
        let running = game.registry.pack(&name).map(|pack| &pack.revision.manifest.source);
        if written.zip(running).is_some_and(|(written, running)| written.text == running.text) {
            manifests::store(game, &name, &ManifestEdit::default());
        }
    }
}
