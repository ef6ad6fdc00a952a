//! The config as the journal has it: what bears on the world, less the secrets.

use mudhost_config::Config;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RedactedConfig {
    pub toml: String,
    /// Each a pack and a key.
    pub withheld: Vec<(String, String)>,
}

impl RedactedConfig {
    /// What was withheld is taken from `today`.
    pub fn complete(&self, today: &Config) -> Result<Config, String> {
        let mut config: Config = toml::from_str(&self.toml)
            .map_err(|error| format!("cannot read a recorded config: {}", error.message()))?;
        for (pack, key) in &self.withheld {
            let value = today.packs.settings.get(pack).and_then(|table| table.get(key));
            let table = config.packs.settings.entry(pack.clone()).or_default();
            table.extend(value.map(|value| (key.clone(), value.clone())));
        }
        Ok(config)
    }
}
