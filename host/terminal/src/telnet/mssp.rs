//! MSSP: what the crawlers of MUD lists ask for, and where Mudlet learns of a TLS port.

use std::time::{SystemTime, UNIX_EPOCH};

use mudhost_config::Config;
use serde::{Deserialize, Serialize};

use super::codes::*;

const VARIABLE: u8 = 1;
const VALUE: u8 = 2;
const CAPABILITIES: [&str; 7] =
    ["ANSI", "UTF-8", "XTERM 256 COLORS", "XTERM TRUE COLORS", "GMCP", "MSDP", "MCCP"];

/// Typed at the first prompt, it asks for [`Report::as_text`].
pub const PLAIN_REQUEST: &str = "MSSP-REQUEST";

/// Where the game listens for telnet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TelnetPorts {
    pub plain: Option<u16>,
    pub tls: Option<u16>,
}

/// Each variable with its values.
pub struct Report(Vec<(String, Vec<String>)>);

impl Report {
    pub fn new(config: &Config, ports: TelnetPorts, players: usize, started: SystemTime) -> Self {
        let started = started.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let own_tls = config.mssp.get("TLS").or(config.mssp.get("SSL")).and_then(|it| it.first());
        // Some readers know the one name, and some the other.
        let tls = own_tls.cloned().unwrap_or(ports.tls.unwrap_or(0).to_string());
        let facts = [
            ("NAME", config.game.name.clone()),
            ("PLAYERS", players.to_string()),
            ("UPTIME", started.to_string()),
            ("CODEBASE", concat!("mudhost ", env!("CARGO_PKG_VERSION")).into()),
            ("SSL", tls.clone()),
            ("TLS", tls),
        ];
        let facts = (facts.into_iter())
            .chain(ports.plain.or(ports.tls).map(|port| ("PORT", port.to_string())))
            .chain(CAPABILITIES.map(|name| (name, "1".into())))
            .filter(|(name, _)| !config.mssp.contains_key(*name));
        let facts = facts.map(|(name, value)| (name.into(), vec![value]));
        Self(facts.chain(config.mssp.clone()).collect())
    }

    pub fn as_subnegotiation(&self) -> Vec<u8> {
        let (mut report, mut out) = (Vec::new(), Vec::new());
        for (name, values) in &self.0 {
            report.extend([&[VARIABLE], name.as_bytes()].concat());
            report.extend(values.iter().flat_map(|it| [&[VALUE], it.as_bytes()].concat()));
        }
        subnegotiate(MSSP, &report, &mut out);
        out
    }

    pub fn as_text(&self) -> Vec<u8> {
        let rows = self.0.iter().map(|(name, values)| format!("{name}\t{}\r\n", values.join("\t")));
        format!("\r\nMSSP-REPLY-START\r\n{}MSSP-REPLY-END\r\n", rows.collect::<String>()).into()
    }
}
