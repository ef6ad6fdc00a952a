//! What a line would do, what it did, why something is as it is, and taking a change back.

mod trace;
mod undo;
mod why;
mod words;

pub use trace::{preview, trace};
pub use undo::{remember_for_undo, undo};
pub use why::why;
