//! Telnet, from bytes to lines and back.

mod client_info;
pub mod codes;
mod compression;
mod gmcp;
mod line_editor;
pub mod mssp;
mod options;
mod pager;
mod parser;
mod terminal;
#[cfg(test)]
mod tests;

pub use terminal::{TelnetEvent, Terminal};
