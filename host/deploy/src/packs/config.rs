//! What the config asks of the packs while they run: other settings, and holding new builds.

use std::rc::Rc;

use mudhost_config::Config;
use mudhost_model::short;
use mudhost_runtime::Game;

use super::{
    Causes, Changes, Packs, Trouble,
    record::{self, PackRecord},
    swap::Failure,
    trouble::Reason,
};
use crate::files::PackFiles;

impl Packs {
    pub fn configure(&mut self, game: &mut Game, config: Rc<Config>) -> Result<(), String> {
        let old = std::mem::replace(&mut self.config, config);
        // A replay cannot see that a secret has changed.
        if game.measure(old.packs.settings != self.config.packs.settings) {
            if let Err(Failure { problem, .. }) = self.swap(game, &Changes::new()) {
                self.config = old;
                return Err(format!("{}: {}", problem.involved.join(", "), problem.message));
            }
            // A load hook may have failed for want of a setting.
            self.failed.clear();
        }
        if old.packs.auto_reload {
            self.released.iter_mut().for_each(|released| released.clear());
        }
        self.reconcile(game, &[]);
        Ok(())
    }

    /// Lets the builds that lie in `packs/` load: those of these packs, or of all if none is named.
    pub(super) fn release(&mut self, names: &[String]) {
        let released = self.released.get_or_insert_default();
        for (name, found) in self.scan.iter().flat_map(|scan| &scan.packs) {
            if let Some(Ok(staged)) = &found.library
                && (names.is_empty() || names.contains(name))
            {
                released.insert(name.clone(), staged.hash.clone());
            }
        }
    }

    /// A world that has never run a pack starts with what it finds.
    pub(super) fn release_first_builds(&mut self, game: &Game) {
        let has_run = |name: &String| record::load(game, name).current.is_some();
        if self.released.is_none() && !record::names(game).iter().any(has_run) {
            self.release(&[]);
        }
        self.released.get_or_insert_default();
    }

    pub(super) fn check_released(
        &self,
        name: &str,
        found: &PackFiles,
        record: &PackRecord,
    ) -> Result<(), Trouble> {
        let Some(Ok(staged)) = &found.library else { return Ok(()) };
        let is_known = record.hash() == Some(&staged.hash)
            || record.why_barred(&staged.hash).is_some()
            || self.released.as_ref().and_then(|it| it.get(name)) == Some(&staged.hash);
        if self.config.packs.auto_reload || is_known {
            return Ok(());
        }
        let text = format!(
            "build {} is held, as packs.auto_reload is off; `@reload {name}` loads it",
            short(&staged.hash)
        );
        Err(Trouble::Waiting(Reason { text, causes: Causes::UNRELEASED }))
    }
}
