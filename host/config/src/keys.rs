//! Every config key, with its default.

use std::{collections::BTreeMap, net::IpAddr};

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub game: Game,
    pub net: Net,
    pub tls: Tls,
    pub clients: Clients,
    /// The owner's own fields for MSSP, by their names there.
    pub mssp: BTreeMap<String, Vec<String>>,
    pub limits: Limits,
    pub packs: Packs,
    pub journal: Journal,
    pub rehearsal: Rehearsal,
    pub log: Log,
    pub backup: Backup,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    pub name: String,
    /// Chooses the catalogues of messages: `de`, `pt-BR`.
    pub language: String,
    /// Shown before login. Empty means a line made from the name.
    pub banner: String,
    /// Shown after login.
    pub motd: String,
    /// The prompt of players who have not set their own. `{view.field}` stands for a value.
    pub prompt: String,
    /// Ticks a second.
    pub tick_rate: f64,
    /// How long a character stays in play after its link drops.
    pub linkless_seconds: f64,
    /// Whether visitors can make accounts.
    pub registration: bool,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            name: "mudhost".into(),
            language: "en".into(),
            banner: String::new(),
            motd: String::new(),
            prompt: "> ".into(),
            tick_rate: 4.0,
            linkless_seconds: 300.0,
            registration: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Net {
    /// The address for plain telnet; empty for none.
    pub telnet: String,
    /// The address for HTTP; empty for none.
    pub web: String,
    /// The address for `/metrics` and `/health`; empty for none.
    pub metrics: String,
    /// Whether telnet clients are sent colour, unless the player chooses.
    pub color: bool,
    /// Whether a telnet client that does not say what it can show is sent ASCII, not UTF-8.
    pub ascii: bool,
    /// What a telnet client that does not agree on UTF-8 is taken to use; empty for UTF-8.
    pub encoding: String,
    /// How long a link may be quiet before it is probed; 0 turns it off.
    pub keepalive_seconds: f64,
    /// Connections from these begin with a PROXY header.
    pub telnet_proxies: Networks,
    /// These are believed about whom a request is from.
    pub web_proxies: Networks,
    /// Further addresses of the web client, such as `https://mud.example.org`.
    pub web_origins: Vec<String>,
}

impl Default for Net {
    fn default() -> Self {
        Self {
            telnet: "127.0.0.1:4000".into(),
            web: "127.0.0.1:8080".into(),
            metrics: String::new(),
            color: true,
            ascii: false,
            encoding: String::new(),
            keepalive_seconds: 60.0,
            telnet_proxies: Networks::default(),
            web_proxies: Networks::default(),
            web_origins: Vec::new(),
        }
    }
}

/// Addresses such as `10.0.0.1`, and ranges such as `10.0.0.0/8`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Networks(pub Vec<String>);

impl Networks {
    pub fn contains(&self, address: IpAddr) -> bool {
        let mut networks = self.0.iter().filter_map(|text| Self::parse(text));
        networks.any(|network| network.contains(&address.to_canonical()))
    }

    pub fn parse(text: &str) -> Option<IpNet> {
        text.parse().ok().or_else(|| Some(text.parse::<IpAddr>().ok()?.to_canonical().into()))
    }
}

/// Each is empty when it is not in use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tls {
    /// The address for telnet over TLS.
    pub telnet: String,
    /// The address for HTTPS.
    pub web: String,
    /// A PEM file with the whole chain, from the game folder.
    pub certificate: String,
    /// A PEM file with its private key.
    pub key: String,
}

/// What MUD clients are told to download. An empty address offers nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clients {
    /// The game's own interface, as a Mudlet package.
    pub gui_url: String,
    /// A client fetches the package again when this changes.
    pub gui_version: String,
    /// A map of the world.
    pub map_url: String,
}

impl Default for Clients {
    fn default() -> Self {
        Self { gui_url: String::new(), gui_version: "1".into(), map_url: String::new() }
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
    /// How long a connection may stay without logging in; 0 turns it off.
    pub login_seconds: f64,
    /// The longest line that a client may type.
    pub line_bytes: u32,
    /// Output waiting for one client, past which it is dropped.
    pub output_bytes: u32,
    /// The newest text that is kept for a player whose link has dropped.
    pub missed_bytes: u32,
    /// How long one callback of a pack may run before the world host is restarted.
    pub hang_seconds: f64,
    /// How long a job of a pack may run before it counts as failed.
    pub job_seconds: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            commands_per_second: 20,
            connections_per_address: 20,
            logins_per_minute: 30,
            login_seconds: 300.0,
            line_bytes: 4096,
            output_bytes: 1 << 20,
            missed_bytes: 16 << 10,
            hang_seconds: 3.0,
            job_seconds: 60.0,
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
    /// Otherwise a new build waits for `@reload`.
    pub auto_reload: bool,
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
            auto_reload: true,
            settings: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Journal {
    pub sync: Sync,
    /// The oldest rows are deleted once the journal is past this.
    pub keep_megabytes: f64,
    /// How long play is kept for replay; 0 records none.
    pub keep_hours: f64,
}

impl Default for Journal {
    fn default() -> Self {
        Self { sync: Sync::Full, keep_megabytes: 64.0, keep_hours: 24.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sync {
    /// Output does not wait for the disk, so a power cut can undo the last second.
    Normal,
    /// Output waits until its changes are on the disk.
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    /// `error`, `warn`, `info`, `debug` or `trace`.
    pub level: String,
    pub format: LogFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    /// One object a line.
    Json,
}

impl Default for Log {
    fn default() -> Self {
        Self { level: "info".into(), format: LogFormat::Text }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Backup {
    /// 0 turns the schedule off.
    pub every_hours: f64,
    /// How many of the newest stay in the folder.
    pub keep: u32,
    /// From the game folder.
    pub folder: String,
}

impl Default for Backup {
    fn default() -> Self {
        Self { every_hours: 24.0, keep: 7, folder: "state/backups".into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rehearsal {
    /// Whether each dropped library is rehearsed first, and refused if it faults.
    pub required: bool,
    /// How much of the latest play is run.
    pub minutes: f64,
}

impl Default for Rehearsal {
    fn default() -> Self {
        Self { required: false, minutes: 10.0 }
    }
}
