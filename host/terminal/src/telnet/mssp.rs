//! MSSP: what the crawlers of MUD lists ask for.

use std::time::{SystemTime, UNIX_EPOCH};

use super::codes::*;

const VARIABLE: u8 = 1;
const VALUE: u8 = 2;

pub fn report(name: &str, players: usize, started: SystemTime, out: &mut Vec<u8>) {
    let started = started.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let facts = [
        ("NAME", name.into()),
        ("PLAYERS", players.to_string()),
        ("UPTIME", started.to_string()),
        ("CODEBASE", concat!("mudhost ", env!("CARGO_PKG_VERSION")).into()),
    ];
    let capabilities = ["ANSI", "UTF-8", "XTERM 256 COLORS", "XTERM TRUE COLORS", "GMCP", "MCCP"];
    let mut report = Vec::new();
    for (name, value) in facts.into_iter().chain(capabilities.map(|name| (name, "1".into()))) {
        report.extend([&[VARIABLE], name.as_bytes(), &[VALUE], value.as_bytes()].concat());
    }
    subnegotiate(MSSP, &report, out);
}
