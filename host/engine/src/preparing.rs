//! The work of a swap that needs no world, and so is done on other threads.

use mudhost_deploy::{FolderScan, Preparation, Prepared, files::DataStager};
use mudhost_journal::Journal;

use super::Engine;

impl Engine {
    /// For the swap of a release, or with `None` for [`Engine::swap`]. That works without it too.
    pub fn preparation(&mut self, release: Option<&FolderScan>) -> Option<Preparation> {
        self.packs.preparation(&self.game, release)
    }

    pub fn adopt_prepared(&mut self, prepared: Prepared) {
        self.packs.adopt_prepared(prepared);
    }

    pub(crate) fn data_stager(&mut self) -> DataStager {
        DataStager::new(self.journal.as_mut().and_then(Journal::history).as_deref())
    }
}
