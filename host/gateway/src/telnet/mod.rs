//! Telnet, from the listening socket to lines and back.

pub mod codes;
mod editor;
mod options;
mod parser;
mod socket;
mod terminal;

pub use socket::serve;
