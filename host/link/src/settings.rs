//! Reads `[packs.NAME]` from the config as each pack's typed settings.

use mudhost_config::Config;
use mudhost_model::{Node, Reader, Toml, parse, spelling};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::Schema;

use super::{LiveType, Problem, Registry};

impl Registry {
    pub(crate) fn read_settings(&mut self, config: &Config) -> Result<(), Problem> {
        let nothing = toml::Table::new();
        for pack in self.packs.iter().map(|pack| pack.name()) {
            let written =
                config.packs.settings.iter().find(|(name, _)| name.replace('_', "-") == pack);
            let written = written.map_or(&nothing, |(_, table)| table);
            let mut known = Vec::new();
            for ty in
                self.types.iter_mut().filter(|ty| ty.kind == Kind::Settings && ty.owner() == pack)
            {
                ty.configured = read(ty, written, &format!("packs.{pack}")).map_err(|errors| {
                    Problem::of(pack, format!("its settings in the config are wrong: {errors}"))
                })?;
                known.extend(ty.record.fields.iter().map(|field| field.name.as_str()));
            }
            // Only a warning, or a setting could not be made before the build that needs it.
            for key in written.keys().filter(|key| !known.contains(&key.as_str())) {
                let hint = spelling::hint(key, known.iter().copied());
                self.warnings.push(format!(
                    "the config sets packs.{pack}.{key}, which {pack} does not have{hint}"
                ));
            }
        }
        Ok(())
    }
}

fn read(ty: &LiveType, written: &toml::Table, path: &str) -> Result<Vec<u8>, String> {
    let known = ty.record.fields.iter().filter_map(|field| {
        Some((field.name.clone(), as_expected(&field.schema, written.get(&field.name)?)))
    });
    let fields = parse(&known.collect::<toml::Table>().to_string())
        .map_err(|error| error.message().to_string())?;
    let mut reader = Reader::new(&|_| Err("a setting cannot be an entity; use its key".into()));
    let Some(values) =
        reader.record(&ty.record, &Node { line: 0, value: Toml::Table(fields) }, path)
    else {
        return Err(reader
            .mistakes
            .into_iter()
            .map(|mistake| mistake.message)
            .collect::<Vec<_>>()
            .join("; "));
    };
    let row = ty.record.encode(&values).map_err(|error| error.to_string())?;
    ty.validator.check(&row).map_err(|invalid| format!("`{path}`: {invalid}"))?;
    Ok(row)
}

/// The environment has only strings, and the config cannot know which type a pack wants.
fn as_expected(schema: &Schema, value: &toml::Value) -> toml::Value {
    match (schema, value) {
        (Schema::Option(inner), _) => as_expected(inner, value),
        (Schema::String | Schema::Text, toml::Value::Integer(_) | toml::Value::Boolean(_)) => {
            value.to_string().into()
        }
        (Schema::String | Schema::Text | Schema::Uuid, _) => value.clone(),
        (_, toml::Value::String(text)) => text.parse().unwrap_or_else(|_| value.clone()),
        _ => value.clone(),
    }
}
