//! From a game folder to running packs: watching, staging, swapping, and laying blame.

pub mod files;
mod packs;
pub mod stores;

pub use files::{Found, Gate, Keeper, Rehearse, Request, Scanner, Shelf, Staged, Survey};
pub use packs::{Condemned, Hooks, PackCommand, Packs, PacksMemory, link};
