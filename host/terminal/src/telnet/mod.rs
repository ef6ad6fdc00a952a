//! Telnet, from bytes to lines and back.

mod client_info;
pub mod codes;
mod compression;
mod gmcp;
mod items;
mod line_editor;
mod msdp;
pub mod mssp;
mod options;
mod pager;
mod parser;
#[cfg(test)]
mod protocol_tests;
mod terminal;
#[cfg(test)]
mod tests;

pub use terminal::{TelnetEvent, Terminal};
