//! When stored changes are on the disk. Without [`Engine::start_syncing`], as in a test, nothing
//! waits for that.

use std::io;

use mudhost_journal::Journal;

use super::Engine;

impl Engine {
    /// See [`Journal::start_syncing`].
    pub(crate) fn start_syncing(
        &mut self,
        on_synced: impl Fn(u64) + Send + 'static,
    ) -> io::Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.start_syncing(on_synced))
    }

    /// The row that must be synced before what [`Engine::flush`] has returned may be sent.
    pub(crate) fn awaited_row(&self) -> Option<u64> {
        self.journal.as_ref().and_then(Journal::awaited_row)
    }
}
