//! From revisions to a registry that can run.

use std::{rc::Rc, sync::Arc};

use mudhost_config::Config;
use mudhost_content::{entries, manifests};
use mudhost_link::{
    Build, Conversion, Linker, Plan, Problem, Registry, Revision, StaffCommand, Stored, Writes,
};
use mudhost_model::{Content, Manifest};
use mudhost_runtime::{Game, LoadedRegistry, PackCode};
use mudhost_trees::Trees;

use super::{Change, Changes, Packs};

/// Without `content`, it runs on what the world has kept, whose hash is `kept_hash`. Its
/// manifest gains the dependencies that were added in the game.
pub(super) fn new_revision(
    game: &Game,
    manifest: Manifest,
    library: Option<Arc<Build>>,
    content: Option<Arc<Content>>,
    kept_hash: &str,
    going_back: bool,
) -> Revision {
    let needs = manifests::edit(game, manifest.name()).needs;
    let manifest = manifests::with_needs(manifest, &needs);
    let (name, hash) = (manifest.name(), content.as_ref().map_or(kept_hash, |it| &it.hash));
    let running = game.registry.pack(name).map(|pack| &pack.revision);
    // Copying thousands of trees takes far longer than finding that they are the same.
    let same = running.zip(content.as_ref()).filter(|(running, content)| {
        content.declares(&running.declared) && !entries::has_edited_trees(game, name)
    });
    let declared = same.map(|(running, _)| running.declared.clone()).unwrap_or_else(|| {
        let mut declared =
            content.as_ref().map_or_else(|| entries::declared(game, name), |it| it.declared(name));
        declared.trees = entries::with_edited_trees(game, name, declared.trees, content.as_deref());
        declared.into()
    });
    let identity = (hash.to_string(), declared);
    let revision = Revision::new(manifest, library, content, identity, going_back);
    if let Some(applied) = running
        .filter(|it| it.content_hash == revision.content_hash)
        .and_then(|it| it.applied.get())
    {
        revision.applied.get_or_init(|| applied.clone());
    }
    revision
}

/// Those that would run after some changes.
pub(super) fn revisions_after(running: &Registry, changes: &Changes) -> Vec<Arc<Revision>> {
    let staying = running.packs.iter().filter(|pack| !changes.contains_key(pack.name()));
    staying.map(|pack| pack.revision.clone()).chain(coming(changes)).collect()
}

pub(super) fn coming(changes: &Changes) -> impl Iterator<Item = Arc<Revision>> {
    changes.values().filter_map(|change| match change {
        Change::Run(revision, _) => Some(revision.clone()),
        Change::Remove => None,
    })
}

/// Links packs and compiles their trees. It needs no world, so it can run on any thread.
pub fn link(
    (running, running_trees): (&Registry, Arc<Trees>),
    stored: Stored,
    config: &Config,
    staff_commands: &[StaffCommand],
    revisions: Vec<Arc<Revision>>,
) -> Result<(Plan, Arc<Trees>), Problem> {
    let linker = Linker::begin(running, stored, config, revisions)?;
    let registry = linker.registry();
    let are_unchanged = registry.is_linked_like(running) && registry.has_trees_of(running);
    let trees =
        if are_unchanged { running_trees } else { mudhost_trees::compile_all(registry).into() };
    Ok((linker.finish(trees.callbacks(0), are_unchanged, staff_commands)?, trees))
}

impl Packs {
    /// Records the revisions' types in the world, so the caller rolls back unless it goes on to
    /// swap. Also returns what must then happen to stored rows. They may be `linked` already.
    pub(super) fn link_and_load(
        &self,
        game: &mut Game,
        revisions: Vec<Arc<Revision>>,
        linked: Option<(Plan, Arc<Trees>)>,
    ) -> Result<(Rc<LoadedRegistry>, Vec<Conversion>), Problem> {
        let (running, trees) = (game.registry.clone(), Trees::of(&game.registry));
        let (Plan { registry, writes, conversions }, trees) = match linked {
            Some(linked) => linked,
            None if let Some(registry) = running.with_code_of(&revisions) => {
                (Plan { registry, writes: Writes::default(), conversions: vec![] }, trees)
            }
            None => {
                let stored = Stored::read(&game.world, game.stores.types, game.stores.meta);
                link(
                    (&running, trees),
                    stored,
                    &self.config,
                    &game.staff_tools.commands(),
                    revisions,
                )?
            }
        };
        writes.apply(&mut game.world);
        let hashes = registry.packs.iter().map(|pack| pack.revision.hash());
        let libraries = hashes.map(|hash| self.code_of(&running, hash?)).collect();
        Ok((
            Rc::new(LoadedRegistry { linked: registry, libraries, interpreters: vec![trees] }),
            conversions,
        ))
    }

    /// A build that runs may have been forgotten here, if the swap that retired it was not stored.
    fn code_of(&self, running: &LoadedRegistry, hash: &str) -> Option<Arc<dyn PackCode>> {
        match self.libraries.get(hash) {
            Some(Ok(open)) => Some(open.code.clone()),
            _ => running.libraries
                [running.packs.iter().position(|it| it.revision.hash() == Some(hash))?]
            .clone(),
        }
    }
}
