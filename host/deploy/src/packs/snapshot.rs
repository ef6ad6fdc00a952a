//! What the `Packs` knows that the world does not, so that a replay can start midway.

use std::{collections::BTreeMap, io, sync::Arc};

use mudhost_model::{Manifest, SourceFile, library_path};
use mudhost_runtime::Game;
use mudhost_world::Savepoint;
use serde::{Deserialize, Serialize};

use super::{Hooks, Packs, Reason, Trouble, linking::new_revision, record};
use crate::files::{FolderScan, HistoryReader, HistoryWriter, PackFiles, Staged, StoredScan};

#[derive(Serialize, Deserialize)]
pub struct PacksSnapshot {
    hooks: Hooks,
    scan: Option<StoredScan>,
    /// `None` until the world host has loaded even its own types.
    running: Option<Vec<StoredRevision>>,
    troubles: BTreeMap<String, Trouble>,
    failed: BTreeMap<String, BTreeMap<[u8; 32], Reason>>,
    reported: BTreeMap<String, u64>,
    released: Option<BTreeMap<String, String>>,
}

#[derive(Serialize, Deserialize)]
struct StoredRevision {
    manifest: SourceFile,
    build: Option<String>,
    data: Option<Vec<String>>,
    content_hash: String,
    going_back: bool,
}

impl Packs {
    pub fn snapshot(&self, game: &Game, writer: &mut HistoryWriter) -> io::Result<PacksSnapshot> {
        // In full, so that a new field cannot be forgotten here.
        let Self {
            hooks,
            scan,
            troubles,
            failed,
            reported,
            released,
            config: _,
            builds: _,
            libraries: _,
            loads: _,
            news: _,
            effects: _,
            warnings: _,
            notes: _,
            preparing: _,
        } = self;
        self.builds_in_use(game).iter().try_for_each(|hash| writer.build(hash))?;
        let mut running = Vec::new();
        for revision in game.registry.packs.iter().map(|pack| &pack.revision) {
            running.push(StoredRevision {
                manifest: revision.manifest.source.clone(),
                build: revision.hash().map(Into::into),
                data: revision.content.as_ref().map(|it| writer.content(it)).transpose()?,
                content_hash: revision.content_hash.clone(),
                going_back: revision.going_back,
            });
        }
        Ok(PacksSnapshot {
            hooks: *hooks,
            scan: scan.as_ref().map(|scan| writer.scan(scan)).transpose()?,
            running: (!game.registry.types.is_empty()).then_some(running),
            troubles: troubles.clone(),
            failed: failed.clone(),
            reported: reported.clone(),
            released: released.clone(),
        })
    }

    /// Runs no hook, and leaves the world as it is.
    pub fn restore_snapshot(
        &mut self,
        game: &mut Game,
        memory: PacksSnapshot,
        history: &mut HistoryReader,
    ) -> Result<(), String> {
        let PacksSnapshot { hooks, scan, running, troubles, failed, reported, released } = memory;
        (self.hooks, self.troubles, self.failed) = (hooks, troubles, failed);
        (self.reported, self.released) = (reported, released);
        self.scan = scan.map(|scan| history.scan(scan)).transpose()?;
        let Some(running) = running else { return Ok(()) };
        let mut revisions = Vec::new();
        for StoredRevision { manifest, build, data, content_hash, going_back } in running {
            let manifest = Manifest::parse(manifest)?;
            let library = build.map(|hash| self.open(game, manifest.name(), &hash)).transpose();
            let library = library.map_err(|why| format!("a build of {} {why}", manifest.name()))?;
            let content = data.map(|names| history.content(&names)).transpose()?;
            revisions.push(Arc::new(new_revision(
                game,
                manifest,
                library,
                content,
                &content_hash,
                going_back,
            )));
        }
        let (registry, _) = self
            .link_and_load(game, revisions, None)
            .map_err(|problem| format!("{}: {}", problem.involved.join(", "), problem.message))?;
        game.take_authors();
        game.world.roll_back(Savepoint::START);
        game.registry = registry;
        Ok(())
    }

    /// The libraries and manifests that a world last ran, each with the hash of its data.
    pub fn last_run(game: &Game) -> Vec<(String, PackFiles, String)> {
        let loaded = |name: String| {
            let record = record::load(game, &name);
            // One that was made in the game is in the world alone, and needs no files.
            let has_files = !mudhost_content::manifests::edit(game, &name).is_new;
            let build = record.current.filter(|_| record.loaded && has_files)?;
            let library = build.hash.map(|hash| Ok(Staged { path: library_path(&name), hash }));
            let found =
                PackFiles { library, manifest: Some(Ok(build.manifest)), ..PackFiles::default() };
            Some((name, found, record.content_hash))
        };
        record::names(game).into_iter().filter_map(loaded).collect()
    }

    /// Swaps in a scan, whatever admins or earlier faults have had against its builds.
    pub fn force_packs(&mut self, game: &mut Game, scan: FolderScan) {
        for name in scan.packs.keys() {
            record::edit(game, name, |it| {
                (it.held, it.set_aside, it.barred) = (false, false, vec![])
            });
        }
        self.scan = Some(scan);
        self.reconcile(game, &[]);
    }
}
