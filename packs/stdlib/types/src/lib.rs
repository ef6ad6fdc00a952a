//! The components, events and functions that the `stdlib` pack shares.
//!
//! There is no logic here. A pack that used some would keep its own copy through every swap of
//! `stdlib`, so shared logic is a [`Function`](mudhost_pack_api::Function) instead.

#![warn(missing_docs)]

mod arguments;
mod bodies;
mod buttons;
mod calendar;
mod clients;
mod concealment;
mod items;
mod language;
mod locks;
mod moving_in;
mod order;
mod paths;
mod places;
mod postures;
mod preferences;
mod society;
mod styles;
mod supplies;
mod trading;
mod triggers;

pub use arguments::*;
pub use bodies::*;
pub use buttons::*;
pub use calendar::*;
pub use clients::*;
pub use concealment::*;
pub use items::*;
pub use language::*;
pub use locks::*;
pub use moving_in::*;
pub use order::*;
pub use paths::*;
pub use places::*;
pub use postures::*;
pub use preferences::*;
pub use society::*;
pub use styles::*;
pub use supplies::*;
pub use trading::*;
pub use triggers::*;
