//! The gateway: sockets, accounts, rendering, and supervision of the world host.
//!
//! It knows no entities and no packs. Everything but password hashing runs on one thread.
//!
//! ```text
//! net ─ telnet ─┬─ connection ─ login, play, errands ─ switchboard ─ supervisor ─ world host
//!    └─ web ────┘                                        └─ control ─ `mudhost status`, `ctl`
//! ```
//!
//! Only `telnet` and `web` know a client's protocol: from `connection` on, there are lines, styled
//! text and updates of views.

mod account_worker;
mod backlog;
mod connection;
pub mod control;
mod dialogue;
mod errands;
mod gateway;
mod limits;
mod login;
mod net;
mod operations;
mod platform;
mod play;
mod run;
mod supervisor;
mod switchboard;
mod telnet;
#[cfg(test)]
mod tests;
mod web;

pub use operations::Reloading;
pub use run::{Opened, check, run};
