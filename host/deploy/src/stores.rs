//! The records that this layer keeps in the world.

use mudhost_runtime::NamedStore;

/// A `PackRecord` for each pack's name.
pub const PACKS: NamedStore = NamedStore::table("host:packs");

pub const ALL: &[NamedStore] = &[PACKS];
