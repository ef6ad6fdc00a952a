//! The values that each key takes, beyond its type.

use std::net::SocketAddr;

use toml::Value;

const YEAR: f64 = 365.0 * 86_400.0;

pub enum Rule {
    Number(f64, f64),
    Whole(i64, i64),
    OneOf(&'static [&'static str]),
    Address,
    Title,
    Words,
    Switch,
    List,
}

impl Rule {
    /// A key that is not named here gets the rule of its default's type.
    pub fn of(key: &str, default: &Value) -> Self {
        match (key, default) {
            ("game.name", _) => Self::Title,
            ("game.tick_rate", _) => Self::Number(0.01, 1000.0),
            ("net.telnet" | "net.web", _) => Self::Address,
            ("limits.line_bytes", _) => Self::Whole(64, 1 << 20),
            ("limits.output_bytes", _) => Self::Whole(1024, 1 << 30),
            ("limits.hang_seconds", _) => Self::Number(0.05, 3600.0),
            ("packs.keep_builds", _) => Self::Whole(0, 1000),
            ("journal.sync", _) => Self::OneOf(&["normal", "full"]),
            ("journal.keep_megabytes", _) => Self::Number(0.0, 1_000_000.0),
            ("log.level", _) => Self::OneOf(&["error", "warn", "info", "debug", "trace"]),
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
            Self::Whole(..) | Self::Switch => trimmed.parse().ok(),
            Self::List if trimmed.starts_with('[') => trimmed.parse().ok(),
            Self::List => {
                let items = trimmed.split(',').map(str::trim).filter(|item| !item.is_empty());
                Some(Value::Array(items.map(Value::from).collect()))
            }
            Self::OneOf(_) | Self::Address | Self::Title | Self::Words => None,
        };
        typed.unwrap_or_else(|| text.into())
    }

    pub fn allows(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Number(min, max), Value::Float(number)) => (min..=max).contains(&number),
            (Self::Number(..), Value::Integer(whole)) => self.allows(&Value::Float(*whole as f64)),
            (Self::Whole(min, max), Value::Integer(whole)) => (min..=max).contains(&whole),
            (Self::OneOf(choices), Value::String(word)) => choices.contains(&word.as_str()),
            (Self::Address, Value::String(address)) => address.parse::<SocketAddr>().is_ok(),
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
            Self::Address => "an IP address and a port, such as \"127.0.0.1:4000\"".into(),
            Self::Title => "one line of text".into(),
            Self::Words => "text in quotes".into(),
            Self::Switch => "true or false".into(),
            Self::List => "a list of names, such as [\"one\", \"two\"]".into(),
        }
    }
}
