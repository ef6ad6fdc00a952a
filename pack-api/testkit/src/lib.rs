//! Test packs with plain `cargo test`, on the real engine: real libraries and a real journal, but
//! no sockets and no sleeps. Time passes only when the test says so, and the dice are seeded.
//!
//! ```
//! use mudhost_testkit::Game;
//!
//! let mut game = Game::new(&["stdlib"]);
//! game.join("Ann");
//! game.join("Bob");
//! game.check("
//!     Ann> get bucket
//!     You take a wooden bucket.
//!     Bob| Ann takes a wooden bucket.
//! ");
//! ```
//!
//! Anything that goes wrong, a fault in a pack included, is a panic that fails the test.

#![warn(missing_docs)]

mod build;
mod cargo;
mod game;
mod replay;
mod rustc;
mod setup;
mod signals;
mod source;
mod transcript;

pub use build::Build;
pub use game::Game;
pub use mudhost_pack_api::{Entity, Role};
pub use mudhost_wire::Wanted;
pub use serde_json::{Value, json};
pub use setup::Setup;
pub use source::Source;
