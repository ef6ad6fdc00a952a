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
//! A socket's task only moves bytes. All that is known of its client is kept outside the task, so
//! `handover` can pass it to a new binary between any two polls.

mod binary;
pub mod control;
mod gateway;
mod handover;
mod net;
mod operations;
mod platform;
mod run;
mod service;
mod supervisor;
mod systemd;
mod telnet;
#[cfg(test)]
mod tests;
mod web;

pub use handover::is_taking_over;
pub use net::relay::run as run_tls_relay;
pub use operations::ReloadOptions;
pub use run::{OpenGame, check, run};
