//! Takes the secrets out of a config, for the journal.

use mudhost_config::Config;
use mudhost_journal::RedactedConfig;
use mudhost_link::Registry;
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::{Field, Rule, Schema};

/// Only a build can say that a setting is no secret, so one that none of these declares is
/// withheld as well.
pub fn redact(config: &Config, registries: &[&Registry]) -> RedactedConfig {
    let Config { game, limits, mut packs, .. } = config.clone();
    let mut withheld = Vec::new();
    for (pack, table) in &mut packs.settings {
        let types = registries.iter().flat_map(|registry| &registry.types);
        let fields: Vec<_> = types
            .filter(|ty| ty.kind == Kind::Settings && ty.owner() == pack.replace('_', "-"))
            .flat_map(|ty| &ty.record.fields)
            .collect();
        table.retain(|key, _| {
            let declared = || fields.iter().filter(|field| field.name == key);
            let is_open = declared().count() > 0 && !declared().any(|it| is_secret(it));
            withheld.extend((!is_open).then(|| (pack.clone(), key.into())));
            is_open
        });
    }
    let config = Config { game, limits, packs, ..Config::default() };
    RedactedConfig { toml: toml::to_string(&config).expect("a config is a table"), withheld }
}

fn is_secret(field: &Field) -> bool {
    field.rules.contains(&Rule::Secret) || holds_secret(&field.schema)
}

fn holds_secret(schema: &Schema) -> bool {
    match schema {
        Schema::Option(inner) | Schema::List(inner) => holds_secret(inner),
        Schema::Map(key, value) => holds_secret(key) || holds_secret(value),
        Schema::Tuple(items) => items.iter().any(holds_secret),
        Schema::Struct(record) => record.fields.iter().any(is_secret),
        Schema::Enum { variants, .. } => variants.iter().flat_map(|it| &it.fields).any(is_secret),
        _ => false,
    }
}
