//! The values that each key takes, beyond its type.

use std::net::SocketAddr;

use encoding_rs::Encoding;
use toml::Value;

use crate::Networks;

const YEAR: f64 = 365.0 * 86_400.0;

pub enum Rule {
    Number(f64, f64),
    Whole(i64, i64),
    OneOf(&'static [&'static str]),
    AddressOrNone,
    Networks,
    Origins,
    UrlOrNone,
    Language,
    Encoding,
    Title,
    Words,
    Switch,
    List,
}

impl Rule {
    /// A key that is not named here gets the rule of its default's type.
    pub fn of(key: &str, default: &Value) -> Self {
        match (key, default) {
            ("game.name" | "game.prompt" | "backup.folder" | "clients.gui_version", _) => {
                Self::Title
            }
            ("clients.gui_url" | "clients.map_url", _) => Self::UrlOrNone,
            ("game.language", _) => Self::Language,
            ("net.encoding", _) => Self::Encoding,
            ("game.tick_rate", _) => Self::Number(0.01, 1000.0),
            ("net.telnet" | "net.web" | "tls.telnet" | "tls.web" | "net.metrics", _) => {
                Self::AddressOrNone
            }
            ("net.keepalive_seconds", _) => Self::Number(0.0, 7200.0),
            ("net.telnet_proxies" | "net.web_proxies", _) => Self::Networks,
            ("net.web_origins", _) => Self::Origins,
            ("limits.missed_bytes", _) => Self::Whole(0, 1 << 20),
            ("limits.line_bytes", _) => Self::Whole(64, 1 << 20),
            ("limits.output_bytes", _) => Self::Whole(1024, 1 << 30),
            ("limits.hang_seconds", _) => Self::Number(0.05, 3600.0),
            ("limits.job_seconds", _) => Self::Number(0.05, 604_800.0),
            ("packs.keep_builds", _) => Self::Whole(0, 1000),
            ("journal.sync", _) => Self::OneOf(&["normal", "full"]),
            ("journal.keep_megabytes", _) => Self::Number(0.0, 1_000_000.0),
            ("log.level", _) => Self::OneOf(&["error", "warn", "info", "debug", "trace"]),
            ("log.format", _) => Self::OneOf(&["text", "json"]),
            ("backup.every_hours", _) => Self::Number(0.0, YEAR / 3600.0),
            // So that an old backup can be opened without losing its play. Size still bounds it.
            ("journal.keep_hours", _) => Self::Number(0.0, 1e6),
            ("rehearsal.minutes", _) => Self::Number(0.0, YEAR / 60.0),
            ("backup.keep", _) => Self::Whole(1, 100_000),
            (_, Value::Float(_)) => Self::Number(0.0, YEAR),
            (_, Value::Integer(_)) => Self::Whole(0, u32::MAX.into()),
            (_, Value::Boolean(_)) => Self::Switch,
            (_, Value::Array(_)) => Self::List,
            _ => Self::Words,
        }
    }

    /// Reads a variable or a flag, which has no type of its own.
    pub fn read(&self, text: &str) -> Value {
        let trimmed = text.trim();
        let typed = match self {
            Self::Number(..) => trimmed.parse().ok().map(Value::Float),
            Self::Whole(..) => trimmed.parse().ok(),
            Self::Switch => trimmed.to_lowercase().parse().ok(),
            Self::List | Self::Networks | Self::Origins if trimmed.starts_with('[') => {
                trimmed.parse().ok()
            }
            Self::List | Self::Networks | Self::Origins => {
                let items = trimmed.split(',').map(str::trim).filter(|item| !item.is_empty());
                Some(Value::Array(items.map(Value::from).collect()))
            }
            Self::OneOf(_)
            | Self::AddressOrNone
            | Self::UrlOrNone
            | Self::Language
            | Self::Encoding
            | Self::Title
            | Self::Words => None,
        };
        typed.unwrap_or_else(|| text.into())
    }

    pub fn allows(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Number(min, max), Value::Float(number)) => (min..=max).contains(&number),
            (Self::Number(..), Value::Integer(whole)) => self.allows(&Value::Float(*whole as f64)),
            (Self::Whole(min, max), Value::Integer(whole)) => (min..=max).contains(&whole),
            (Self::OneOf(choices), Value::String(word)) => choices.contains(&word.as_str()),
            (Self::AddressOrNone, Value::String(address)) => {
                address.is_empty() || address.parse::<SocketAddr>().is_ok()
            }
            (Self::Networks, Value::Array(items)) => {
                items.iter().all(|item| item.as_str().and_then(Networks::parse).is_some())
            }
            (Self::Origins, Value::Array(items)) => {
                items.iter().all(|item| item.as_str().is_some_and(is_origin))
            }
            (Self::UrlOrNone, Value::String(url)) => url.is_empty() || is_url(url),
            (Self::Language, Value::String(tag)) => is_language_tag(tag),
            (Self::Encoding, Value::String(name)) => {
                name.is_empty() || encoding_named(name).is_some()
            }
            (Self::Title, Value::String(title)) => {
                !title.trim().is_empty() && !title.contains(char::is_control)
            }
            (Self::List, Value::Array(items)) => items.iter().all(Value::is_str),
            (Self::Words, Value::String(_)) | (Self::Switch, Value::Boolean(_)) => true,
            _ => false,
        }
    }

    /// Completes "use ...".
    pub fn wanted(&self) -> String {
        match self {
            Self::Number(min, max) => format!("a number from {min} to {max}"),
            Self::Whole(min, max) => format!("a whole number from {min} to {max}"),
            Self::OneOf(choices) => format!("one of \"{}\"", choices.join("\", \"")),
            Self::AddressOrNone => {
                "an IP address and a port, such as \"127.0.0.1:4000\", or \"\" for none".into()
            }
            Self::Networks => {
                "a list of addresses or ranges, such as [\"::1\", \"10.0.0.0/8\"]".into()
            }
            Self::Origins => {
                "a list of sites without paths, such as [\"https://mud.example.org\"]".into()
            }
            Self::Language => "the code of a language, such as \"en\", \"de\" or \"pt-BR\"".into(),
            Self::Encoding => {
                "the name of an encoding, such as \"koi8-r\", \"windows-1251\", \"gbk\" or \"latin1\", or \"\" for UTF-8".into()
            }
            Self::UrlOrNone => {
                "a file's address, such as \"https://mud.example.org/ui.mpackage\", or \"\" for none".into()
            }
            Self::Title => "one line of text".into(),
            Self::Words => "text in quotes".into(),
            Self::Switch => "true or false".into(),
            Self::List => "a list of names, such as [\"one\", \"two\"]".into(),
        }
    }
}

/// Whether it has the shape of `de`, `pt-BR` or `zh_Hans`.
pub fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split(['-', '_']);
    let language = parts.next().unwrap_or_default();
    (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && parts.all(|it| {
            (2..=8).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

/// One that telnet can carry, which must leave ASCII as it is.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let name = if name.eq_ignore_ascii_case("latin-1") { "latin1" } else { name };
    Encoding::for_label(name.as_bytes()).filter(|it| it.is_ascii_compatible())
}

fn is_url(text: &str) -> bool {
    let path = text.match_indices('/').nth(2).map(|(at, _)| text.split_at(at));
    text.len() <= 1000
        && path.is_some_and(|(site, path)| {
            is_origin(site) && path.len() > 1 && path.bytes().all(|byte| byte.is_ascii_graphic())
        })
}

fn is_origin(text: &str) -> bool {
    let host = text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or_default();
    let host = host.strip_suffix('/').unwrap_or(host);
    !host.is_empty()
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte))
}
