//! The records that this layer keeps in the world.

use mudhost_runtime::NamedStore;

/// What the data files last said, for each content key.
pub const LAST_WRITTEN: NamedStore = NamedStore::table("host:content");
/// For each key that the files have lost, the entity that it will mean if it returns.
pub const ABSENT: NamedStore = NamedStore::table("host:absent");
/// For each renamed entry, the other names that it has had.
pub const FORMER_NAMES: NamedStore = NamedStore::table("host:former-names");
/// For each entity, what play had made of the things that its entry has ceased to say.
pub const WITHDRAWN: NamedStore = NamedStore::table("host:withdrawn");
/// A `Declared` for each pack's name.
pub const DECLARED: NamedStore = NamedStore::table("host:declared");
/// The file and the last text of each entry in the data files.
pub const FILED: NamedStore = NamedStore::table("host:filed");
/// An `Edit` for each entry that differs from its file.
pub const EDITS: NamedStore = NamedStore::table("host:edits");
/// A `ManifestEdit` for each pack whose manifest differs from its file, or that has none yet.
pub const MANIFEST_EDITS: NamedStore = NamedStore::table("host:manifest-edits");

pub const ALL: &[NamedStore] =
    &[LAST_WRITTEN, ABSENT, FORMER_NAMES, WITHDRAWN, DECLARED, FILED, EDITS, MANIFEST_EDITS];
