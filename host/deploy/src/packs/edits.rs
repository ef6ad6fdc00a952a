//! What edits in the game ask of the packs.

use std::sync::Arc;

use mudhost_runtime::Game;

use super::{Causes, Change, Changes, Packs, SwapReason, linking::new_revision};

impl Packs {
    /// Swaps a pack for itself, with its trees as they have been edited.
    pub fn take_edited_trees(&mut self, game: &mut Game, name: &str) -> Result<(), String> {
        let old = game.registry.running(name)?.revision.clone();
        let (manifest, library) = (old.manifest.clone(), old.library.clone());
        let new = new_revision(game, manifest, library, None, &old.content_hash, old.going_back);
        let changes =
            Changes::from([(name.into(), Change::Run(Arc::new(new), SwapReason::Edited))]);
        self.swap(game, &changes).map(drop).map_err(|failure| failure.problem.message)
    }

    /// Tries again the files that were refused over an edit, since another may have mended that.
    pub fn retry_after_edit(&mut self, game: &mut Game) {
        if self.troubles.values().any(|trouble| trouble.has(Causes::EDIT)) {
            self.failed
                .values_mut()
                .for_each(|failed| failed.retain(|_, why| !why.causes.contains(Causes::EDIT)));
            self.reconcile(game, &[]);
        }
    }
}
