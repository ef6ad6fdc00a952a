//! The components, events and functions that the `diku` pack shares. They speak in the names and
//! the units of CircleMUD, for packs that run what was written for it.

#![warn(missing_docs)]

mod attributes;
mod colors;
mod magic;
mod numbers;
mod socials;

pub use attributes::*;
pub use colors::*;
pub use magic::*;
pub use numbers::*;
pub use socials::*;
