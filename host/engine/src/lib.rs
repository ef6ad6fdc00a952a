//! The world host: runs packs on a world, stores every change, and swaps packs between two
//! transactions.
//!
//! [`serve`] is the process that the gateway starts. [`Engine`] is the same thing without
//! sockets, threads or clocks, which is what tests drive.

mod activity;
mod check;
mod console;
mod containment;
mod content;
mod editing;
mod engine;
mod files;
mod game;
mod journal;
mod json;
mod lints;
mod packs;
mod platform;
mod registry;
mod replay;
mod serve;
mod spelling;
mod trees;

pub use check::{CheckReport, CheckedPack, check, check_with_saved_game};
pub use editing::{Export, Unexported, export};
pub use engine::{Engine, Setup};
pub use files::{
    Dependency, Manifest, Scanner, SourceFile, Survey, is_pack_name, library_path, probe,
};
pub use game::JobResult;
pub use journal::{check_world, copy_world};
pub use replay::{Errand, Report, replay, replay_apart, replay_fault, replay_for_parent};
pub use serve::serve;
pub use trees::{Evaluated, NodeEntry, PortEntry, Sandbox};
