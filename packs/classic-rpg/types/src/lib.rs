//! The components, events and functions that the `classic-rpg` pack shares. There is no logic here.

#![warn(missing_docs)]

mod adjusting;
mod characters;
mod combat;
mod creatures;
mod knacks;
mod pets;
mod quests;
mod tactics;
mod trade;

pub use adjusting::*;
pub use characters::*;
pub use combat::*;
pub use creatures::*;
pub use knacks::*;
pub use pets::*;
pub use quests::*;
pub use tactics::*;
pub use trade::*;
