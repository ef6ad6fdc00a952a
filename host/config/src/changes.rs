//! How one config differs from another, and what of that a running game can take.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::Config;

impl Config {
    /// This config, except that the keys which are read only at a start or a `@restart` are as in `running`.
    pub fn without_restart(&self, running: &Self) -> Self {
        let mut live = self.clone();
        live.net.telnet = running.net.telnet.clone();
        live.net.web = running.net.web.clone();
        live.net.metrics = running.net.metrics.clone();
        live.tls = running.tls.clone();
        live.journal = running.journal.clone();
        live.log.format = running.log.format;
        live
    }

    /// In alphabetical order.
    pub fn keys_that_differ(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|config| {
            let mut values = BTreeMap::new();
            flatten("", &Table::try_from(config).expect("a config is a table"), &mut values);
            values
        });
        let mut all = ours.clone();
        all.extend(theirs.clone());
        all.into_keys().filter(|key| ours.get(key) != theirs.get(key)).collect()
    }
}

/// Values are compared as text, as a pack's setting may be `nan`.
fn flatten(prefix: &str, table: &Table, values: &mut BTreeMap<String, String>) {
    for (name, value) in table {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{name}."), inner, values),
            _ => _ = values.insert(format!("{prefix}{name}"), value.to_string()),
        }
    }
}
