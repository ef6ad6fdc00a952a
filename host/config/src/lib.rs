//! A game's settings, the places in its folder, and how files there are written.

mod changes;
mod dotenv;
pub mod durable;
mod folder;
mod keys;
mod layers;
mod load;
pub mod misnamed;
mod mssp;
mod rules;
pub mod state;
pub mod text_file;

pub use folder::{Folder, is_plain};
pub use keys::*;
pub use load::{CONFIG_FILES, Flag};
pub use rules::{encoding_named, is_language_tag};
