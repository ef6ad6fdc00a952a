//! The messages between the gateway and the world host.
//!
//! The world host is a child process whose standard input is one end of a Unix socket pair.
//!
//! 1. The child writes [`greeting`] before it touches `state/`, so the gateway can try out a new
//!    binary while the old world host still runs.
//! 2. The gateway sends [`ToWorld::Start`].
//! 3. The child sends the batches that the gateway missed, then [`ToGateway::Ready`]; or
//!    [`ToGateway::Failed`], and exits.
//! 4. The gateway sends, in order, every input that still has no [`Output::Answer`].
//!
//! An input's answer is stored in the same journal row as its changes, which is what makes it
//! run exactly once. For that to hold, the gateway reads a dead child's socket to its end before
//! it starts the next.

pub mod activity;
pub mod client;
mod frame;
mod locales;
mod message;
mod order;
mod readings;
mod signals;
mod view_cache;

pub use frame::{GREETING_LEN, MAX_FRAME, PROTOCOL, check_greeting, decode, encode, greeting};
pub use locales::{LocaleFile, Locales};
pub use message::*;
pub use order::*;
pub use readings::*;
pub use signals::*;
pub use view_cache::{PLAY_SOUND, ViewCache};
