//! The world host: runs packs on a world, stores every change, and swaps packs between two
//! transactions.
//!
//! [`serve`] is the process that the gateway starts. [`Engine`] is the same thing without
//! sockets, threads or clocks, which is what tests drive.

mod activity;
mod check;
mod containment;
mod content;
mod engine;
mod files;
mod game;
mod journal;
mod packs;
mod platform;
mod registry;
mod serve;
mod spelling;
mod trees;

pub use check::{CheckReport, CheckedPack, check};
pub use engine::{Engine, Setup};
pub use files::{
    Dependency, Manifest, Scanner, SourceFile, Survey, is_pack_name, library_path, probe,
};
pub use game::JobResult;
pub use serve::serve;
pub use trees::{NodeEntry, PortEntry};
