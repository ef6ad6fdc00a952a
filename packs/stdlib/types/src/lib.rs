//! The components, events and functions that the `stdlib` pack shares.
//!
//! There is no logic here. A pack that used some would keep its own copy through every swap of
//! `stdlib`, so shared logic is a [`Function`](mudhost_pack_api::Function) instead.

#![warn(missing_docs)]

mod bodies;
mod items;
mod language;
mod places;
mod society;
mod triggers;

pub use bodies::*;
pub use items::*;
pub use language::*;
pub use places::*;
pub use society::*;
pub use triggers::*;
