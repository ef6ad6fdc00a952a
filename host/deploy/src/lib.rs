//! From a game folder to running packs: watching, staging, swapping, and laying blame.

pub mod files;
mod packs;
pub mod releases;
pub mod stores;

pub use files::{
    FolderScan, HistoryReader, HistoryWriter, PackFiles, RehearsalGate, Rehearse, Request, Scanner,
    Staged, scripts_in,
};
pub use packs::{
    DeployError, Hooks, Leniency, OpenBuild, Opened, PackCommand, Packs, PacksSnapshot,
    PoisonInputs, Preparation, Prepared, ReleasePlan, Unopened, convert_row, counted, link,
    open_in_thread, shaped_since,
};
