//! The records that this layer keeps in the world.

use mudhost_restore::FIRST_UUID;
use mudhost_runtime::NamedStore;

/// On a member of staff: what `it` means.
pub const SELECTION: NamedStore = NamedStore::column("host:selection");
/// By character and tool session: what `it` means there.
pub const TOOL_SELECTIONS: NamedStore = NamedStore::table("host:tool-selections");
/// On a member of staff.
pub const ALIASES: NamedStore = NamedStore::column("host:aliases");
/// On a member of staff: the tree or the script that they are editing.
pub const DRAFTS: NamedStore = NamedStore::column("host:drafts");
/// On a member of staff: the lines that they are pasting into a script.
pub const PASTING: NamedStore = NamedStore::column("host:pasting");
/// The last changes of each member of staff.
pub const UNDO: NamedStore = NamedStore::table("host:undo");
pub const UNDO_NOTES: NamedStore = NamedStore::table("host:undo-notes");
/// On an admin: a character, and what `@restore` has read of it.
pub const RESTORING: NamedStore = NamedStore::column("host:restoring");

pub const ALL: &[NamedStore] = &[
    SELECTION,
    ALIASES,
    DRAFTS,
    UNDO,
    TOOL_SELECTIONS,
    UNDO_NOTES,
    RESTORING,
    FIRST_UUID,
    PASTING,
];
