//! The gateway's I/O: its ports, the control socket, and supervision of the world host.
//!
//! It knows no entities and no packs. Everything but the accounts runs on one thread.
//!
//! ```text
//! telnet, web ─────────┐
//! control, operations ─┼─ gateway ─ `mudhost_session::Sessions`
//! supervisor ──────────┘
//! ```
//!
//! A socket's task only moves bytes. All that is known of its client is in `Sessions`.

pub mod control;
mod gateway;
mod net;
mod operations;
mod platform;
mod run;
mod supervisor;
mod telnet;
#[cfg(test)]
mod tests;
mod web;

pub use operations::ReloadOptions;
pub use run::{OpenGame, check, run};
