//! Luau scripts: whole packs, and those that builders attach to things.
//!
//! `machine` runs a program and knows no game. All that a script asks goes to it as [`Plain`] values,
//! which `describe` answers while a pack registers, and `run` answers from the game.

pub mod api;
mod attached;
mod callbacks;
mod definitions;
mod describe;
mod expression;
mod failure;
mod lexer;
mod machine;
mod pack;
mod plain;
mod program;
mod run;
mod sources;
mod styles;
mod testing;
pub mod values;

pub use attached::Script;
pub use definitions::definitions;
pub use expression::evaluate;
pub use pack::ScriptPack;
pub use plain::Plain;
pub use program::Mistake;
pub use run::{Trial, TrialStep, Who};
pub use sources::{MAX_PACK_BYTES, Sources};
pub use testing::{Test, TestGame, Tests, Transaction};
