//! All that a plan is made from, copied out of the world.

use std::{collections::BTreeSet, sync::Arc};

use mudhost_model::Content;
use mudhost_runtime::Game;

use crate::stores::{EDITS, FILED};

/// A plan that was made while play went on is still good if its basis is still the same.
#[derive(PartialEq)]
pub struct Basis {
    /// As [`crate::applied`] gives it.
    pub applied: Arc<Content>,
    pub content: Arc<Content>,
    pub edits: Vec<StoredEdit>,
    /// The keys, of any pack, that have come or gone by another cause than these files' differences.
    pub keys: BTreeSet<String>,
}

/// The records of one edited entry.
#[derive(PartialEq)]
pub struct StoredEdit {
    pub(super) record: Vec<u8>,
    pub(super) filed: Option<Vec<u8>>,
    pub(super) edit: Vec<u8>,
}

impl Basis {
    pub fn read(
        game: &Game,
        pack: &str,
        (applied, content): (Arc<Content>, Arc<Content>),
        keys: BTreeSet<String>,
    ) -> Self {
        let (prefix, filed) = (format!("{pack}:"), FILED.of(game));
        let copy = |(record, edit): (&[u8], &[u8])| StoredEdit {
            record: record.into(),
            filed: game.world.record(filed, record).map(Into::into),
            edit: edit.into(),
        };
        let edits = game.world.records(EDITS.of(game), prefix.as_bytes()).map(copy).collect();
        Self { applied, content, edits, keys }
    }
}
