//! Every config key, with its default.

use std::{collections::BTreeMap, net::SocketAddr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub game: Game,
    pub net: Net,
    pub limits: Limits,
    pub packs: Packs,
    pub journal: Journal,
    pub log: Log,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    pub name: String,
    /// Shown before login. Empty means a line made from the name.
    pub banner: String,
    /// Shown after login.
    pub motd: String,
    /// Ticks a second.
    pub tick_rate: f64,
    /// How long a character stays in play after its link drops.
    pub linkless_seconds: f64,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            name: "mudhost".into(),
            banner: String::new(),
            motd: String::new(),
            tick_rate: 4.0,
            linkless_seconds: 300.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Net {
    pub telnet: SocketAddr,
    pub web: SocketAddr,
    /// Whether telnet clients are sent ANSI colour.
    pub color: bool,
    /// Whether telnet clients are sent ASCII in place of UTF-8.
    pub ascii: bool,
}

impl Default for Net {
    fn default() -> Self {
        Self {
            telnet: ([127, 0, 0, 1], 4000).into(),
            web: ([127, 0, 0, 1], 8080).into(),
            color: true,
            ascii: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// For each player; 0 turns it off.
    pub commands_per_second: u32,
    /// 0 turns it off.
    pub connections_per_address: u32,
    /// For each address; 0 turns it off.
    pub logins_per_minute: u32,
    /// The longest line that a client may type.
    pub line_bytes: u32,
    /// Output waiting for one client, past which it is dropped.
    pub output_bytes: u32,
    /// How long one callback of a pack may run before the world host is restarted.
    pub hang_seconds: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            commands_per_second: 20,
            connections_per_address: 20,
            logins_per_minute: 30,
            line_bytes: 4096,
            output_bytes: 1 << 20,
            hang_seconds: 3.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Packs {
    /// Packs that are never loaded.
    pub disabled: Vec<String>,
    /// For this long after a swap, a build that keeps faulting is taken back.
    pub probation_seconds: f64,
    /// Earlier builds of each pack that are kept for `@rollback`.
    pub keep_builds: u32,
    /// `[packs.NAME]`: each pack's own settings.
    #[serde(flatten)]
    pub settings: BTreeMap<String, toml::Table>,
}

impl Default for Packs {
    fn default() -> Self {
        Self {
            disabled: Vec::new(),
            probation_seconds: 60.0,
            keep_builds: 5,
            settings: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Journal {
    pub sync: Sync,
    /// Rows that a checkpoint covers are deleted, oldest first, once the journal is past this.
    pub keep_megabytes: f64,
}

impl Default for Journal {
    fn default() -> Self {
        Self { sync: Sync::Normal, keep_megabytes: 64.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sync {
    /// Survives the death of any process.
    Normal,
    /// Survives a power cut as well.
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    /// `error`, `warn`, `info`, `debug` or `trace`.
    pub level: String,
}

impl Default for Log {
    fn default() -> Self {
        Self { level: "info".into() }
    }
}
