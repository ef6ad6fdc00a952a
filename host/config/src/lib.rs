//! A game's settings, and the places in its folder.

mod folder;
mod keys;
pub mod text_file;

pub use folder::Folder;
pub use keys::*;
