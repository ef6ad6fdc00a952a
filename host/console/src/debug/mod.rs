//! What a line would do, what it did, why something is as it is, and taking a change back.

mod take_back;
mod trace;
mod undo;
mod undo_records;
mod why;
mod words;

pub use trace::{preview, trace};
pub use undo::undo;
pub use undo_records::{remember_for_undo, remember_restore};
pub use why::why;
pub use words::{differences_text, row_text};
