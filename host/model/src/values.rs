//! Reads TOML as values of a schema.

use std::time::Duration;

use heck::ToSnakeCase;
use mudhost_pack_api::{Entity, Text};
use mudhost_schema::{Field, Record, Schema, Value};

use super::{Node, Toml};
use crate::spelling;

#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

/// Collects every mistake, and returns `None` for whatever holds one. No message repeats a
/// value unless it is a name, since settings can be secret.
pub struct Reader<'a> {
    /// `None` to leave keys for later.
    find_entity: Option<FindEntity<'a>>,
    pub mistakes: Vec<Mistake>,
    /// The keys that have been left for later. Each was read as an entity whose index is its place
    /// here.
    pub keys: Vec<KeyUse>,
}

type FindEntity<'a> = &'a dyn Fn(&str) -> Result<Entity, String>;

pub struct KeyUse {
    pub key: String,
    pub line: usize,
    /// How messages name the field.
    pub path: String,
}

impl<'a> Reader<'a> {
    pub fn new(find_entity: &'a dyn Fn(&str) -> Result<Entity, String>) -> Self {
        Self { find_entity: Some(find_entity), mistakes: vec![], keys: vec![] }
    }

    /// One that needs no world, since it only notes the keys that it meets.
    pub fn noting_keys() -> Self {
        Self { find_entity: None, mistakes: vec![], keys: vec![] }
    }

    pub fn mistake<T>(&mut self, node: &Node, message: String) -> Option<T> {
        self.mistakes.push(Mistake { line: node.line, message });
        None
    }

    /// The fields of a struct, with defaults for those left out. `path` is how messages name it.
    pub fn record(&mut self, record: &Record, node: &Node, path: &str) -> Option<Vec<Value>> {
        let written = self.fields(record, node, path)?;
        all(record.fields.iter().zip(written).map(|(field, value)| {
            let value = value.or_else(|| field.default_value());
            value.or_else(|| {
                self.mistake(node, format!("`{path}` needs a value for `{}`", field.name))
            })
        }))
    }

    /// Those fields of a struct that are written.
    pub fn fields(
        &mut self,
        record: &Record,
        node: &Node,
        path: &str,
    ) -> Option<Vec<Option<Value>>> {
        let says_nothing = matches!(&node.value, Toml::Table(entries) if entries.is_empty())
            || node.value == Toml::Bool(true);
        match (&node.value, &record.fields[..]) {
            (_, [only]) if says_nothing && record.as_enum().is_some() && only.default.is_some() => {
                return Some(vec![None]);
            }
            (_, [only]) if record.is_tuple() => {
                return Some(vec![Some(self.value(&only.schema, node, path)?)]);
            }
            (Toml::List(items), fields) if record.is_tuple() && items.len() == fields.len() => {
                return all(fields
                    .iter()
                    .zip(items)
                    .map(|(f, item)| self.value(&f.schema, item, path).map(Some)));
            }
            (Toml::Table(_) | Toml::Bool(true), _) => {}
            (other, _) => {
                return self
                    .mistake(node, format!("`{path}` must be a table, not {}", other.describe()));
            }
        }
        let mistakes = self.mistakes.len();
        for (name, value) in
            node.entries().iter().filter(|(name, _)| record.position(name).is_none())
        {
            let known: Vec<_> = record.fields.iter().map(|field| field.name.as_str()).collect();
            let hint = match spelling::hint(name, known.iter().copied()) {
                hint if hint.is_empty() && !known.is_empty() => {
                    format!("; it has {}", known.join(", "))
                }
                hint => hint,
            };
            self.mistake::<()>(value, format!("`{path}` has no field `{name}`{hint}"));
        }
        let read = |field: &Field| {
            self.value(&field.schema, node.get(&field.name)?, &format!("{path}.{}", field.name))
        };
        let values = record.fields.iter().map(read).collect();
        (self.mistakes.len() == mistakes).then_some(values)
    }

    pub fn value(&mut self, schema: &Schema, node: &Node, path: &str) -> Option<Value> {
        Some(match (schema, &node.value) {
            (Schema::Bool, Toml::Bool(flag)) => Value::Bool(*flag),
            (Schema::Int(int), Toml::Int(number)) if int.range().contains(number) => {
                Value::Int(*number)
            }
            (Schema::Int(int), Toml::Float(n))
                if n.fract() == 0.0 && int.range().contains(&(*n as i128)) =>
            {
                Value::Int(*n as i128)
            }
            (Schema::F32 | Schema::F64, Toml::Int(number)) => Value::Float(*number as f64),
            (Schema::F32 | Schema::F64, Toml::Float(number)) => Value::Float(*number),
            (Schema::Duration, Toml::Int(seconds)) if let Ok(seconds) = u64::try_from(*seconds) => {
                Value::Duration(Duration::from_secs(seconds))
            }
            (Schema::Duration, Toml::Float(seconds))
                if let Ok(time) = Duration::try_from_secs_f64(*seconds) =>
            {
                Value::Duration(time)
            }
            (Schema::String, Toml::String(text)) => Value::String(text.clone()),
            (Schema::Text, Toml::String(text)) => {
                Value::String(Text::from(text.as_str()).as_encoded().into())
            }
            (Schema::Uuid, Toml::String(text)) if let Some(uuid) = Value::uuid(text) => uuid,
            (Schema::Entity, Toml::String(key)) => Value::Entity(self.entity(key, node, path)?),
            (Schema::Option(inner), _) => {
                Value::Option(Some(self.value(inner, node, path)?.into()))
            }
            (Schema::List(item), Toml::List(items)) => {
                Value::List(all(items.iter().map(|node| self.value(item, node, path)))?)
            }
            (Schema::Tuple(schemas), Toml::List(items)) if schemas.len() == items.len() => {
                Value::List(all(schemas
                    .iter()
                    .zip(items)
                    .map(|(schema, node)| self.value(schema, node, path)))?)
            }
            (Schema::Map(keys, values), Toml::Table(entries)) => {
                Value::Map(all(entries.iter().map(|(key, node)| {
                    let value = match (&**keys, key.parse()) {
                        (Schema::Int(_), Ok(number)) => Toml::Int(number),
                        _ => Toml::String(key.clone()),
                    };
                    let key_value = self.value(keys, &Node { line: node.line, value }, path);
                    key_value.zip(self.value(values, node, &format!("{path}.{key}")))
                }))?)
            }
            (Schema::Struct(record), _) => Value::List(self.record(record, node, path)?),
            (Schema::Enum { variants, .. }, Toml::String(name)) => {
                let index = self.variant(variants, name, node, path)?;
                let default = |field: &Field| {
                    field.default_value().or_else(|| {
                        let value = match variants[index].is_tuple() {
                            true => "...".into(),
                            false => format!("{{ {} = ... }}", field.name),
                        };
                        let written = format!("{{ {name} = {value} }}");
                        self.mistake(node, format!("`{path}` needs a value, as in `{written}`"))
                    })
                };
                let fields = variants[index].fields.iter().map(default).collect::<Option<_>>();
                Value::Variant(index as u32, fields?)
            }
            (Schema::Enum { variants, .. }, Toml::Table(entries))
                if let [(name, fields)] = &entries[..] =>
            {
                let index = self.variant(variants, name, fields, path)?;
                Value::Variant(index as u32, self.record(&variants[index], fields, path)?)
            }
            (Schema::Int(_), Toml::Int(_))
            | (Schema::Duration, Toml::Int(_) | Toml::Float(_))
            | (Schema::Uuid, Toml::String(_))
            | (Schema::Enum { .. }, Toml::Table(_)) => {
                return self.mistake(node, format!("`{path}` must be {}", expected(schema)));
            }
            (_, found) => {
                return self.mistake(
                    node,
                    format!("`{path}` must be {}, not {}", expected(schema), found.describe()),
                );
            }
        })
    }

    pub fn entity(&mut self, key: &str, node: &Node, path: &str) -> Option<Entity> {
        let Some(find_entity) = self.find_entity else {
            self.keys.push(KeyUse { key: key.into(), line: node.line, path: path.into() });
            return Some(Entity::new(self.keys.len() as u32 - 1, 1));
        };
        find_entity(key)
            .map_or_else(|problem| self.mistake(node, format!("`{path}`: {problem}")), Some)
    }

    fn variant(
        &mut self,
        variants: &[Record],
        name: &str,
        node: &Node,
        path: &str,
    ) -> Option<usize> {
        variant_named(variants, name, path).map_or_else(|it| self.mistake(node, it), Some)
    }
}

/// `north_east` and `north-east` both name `NorthEast`.
pub fn is_same_variant(a: &str, b: &str) -> bool {
    let plain = |name: &str| name.replace(['_', '-', ' '], "");
    plain(a).eq_ignore_ascii_case(&plain(b))
}

/// A variant's place. `path` is how the error names the enum.
pub fn variant_named(variants: &[Record], name: &str, path: &str) -> Result<usize, String> {
    variants.iter().position(|variant| is_same_variant(&variant.name, name)).ok_or_else(|| {
        let names: Vec<_> = variants.iter().map(|variant| variant.name.to_snake_case()).collect();
        format!("`{path}` must be one of {}, not `{name}`", names.join(", "))
    })
}

/// Unlike `collect`, goes on past a `None`, so that later mistakes are found too.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

fn expected(schema: &Schema) -> String {
    match schema {
        Schema::Bool => "true or false".into(),
        Schema::Int(int) => {
            format!("a whole number from {} to {}", int.range().start(), int.range().end())
        }
        Schema::F32 | Schema::F64 => "a number".into(),
        Schema::Duration => "a number of seconds, from 0 up".into(),
        Schema::String | Schema::Text => "text in quotes".into(),
        Schema::Uuid => r#"a UUID, such as "67e55044-10b1-426f-9247-bb680e5fe0c8""#.into(),
        Schema::Entity => "an entity's key in quotes".into(),
        Schema::List(_) => "a list".into(),
        Schema::Tuple(items) => format!("a list of {}", items.len()),
        Schema::Enum { .. } => "one choice, in quotes or as a table with one key".into(),
        Schema::Option(inner) => expected(inner),
        Schema::Map(..) | Schema::Struct(_) => "a table".into(),
    }
}
