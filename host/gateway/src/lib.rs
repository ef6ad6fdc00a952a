//! The gateway: sockets, accounts, rendering, and supervision of the world host.
//!
//! It knows no entities and no packs. Everything but password hashing runs on one thread.
//!
//! ```text
//! socket ─ telnet ─ connection ─ login, play ─ switchboard ─ supervisor ─ world host
//!                                                  └─ control ─ `mudhost status`, `mudhost ctl`
//! ```
//!
//! Only `telnet` knows a client's protocol: from `connection` on, there are lines and styled text.

pub mod accounts;
mod connection;
pub mod control;
mod gateway;
mod limits;
mod login;
mod platform;
mod play;
mod render;
mod run;
mod state;
mod supervisor;
mod switchboard;
mod telnet;
#[cfg(test)]
mod tests;
mod web;

pub use run::{Opened, run};
