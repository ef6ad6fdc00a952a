//! From a game folder to running packs: watching, staging, swapping, and laying blame.

pub mod files;
mod packs;
pub mod stores;

pub use files::{
    FolderScan, HistoryReader, HistoryWriter, PackFiles, RehearsalGate, Rehearse, Request, Scanner,
    Staged,
};
pub use packs::{Hooks, PackCommand, Packs, PacksSnapshot, PoisonInputs, link};
