//! Rows as the JSON that clients get. No object has a member that is null, so that a merge patch
//! can say any change.

use heck::ToSnakeCase;
use mudhost_pack_api::Text;
use mudhost_schema::{Malformed, Record, Schema, Value};
use serde_json::{Value as Json, json};

pub fn from_row(record: &Record, row: &[u8]) -> Result<String, Malformed> {
    Ok(from_fields(record, record.decode(row)?).to_string())
}

fn from_fields(record: &Record, values: Vec<Value>) -> Json {
    let fields = record.fields.iter().zip(values);
    let members = fields.map(|(field, value)| (field.name.clone(), convert(&field.schema, value)));
    if !record.is_tuple() {
        return object(members);
    }
    let mut items: Vec<_> = members.map(|(_, item)| item).collect();
    if items.len() == 1 { items.remove(0) } else { items.into() }
}

fn object(members: impl Iterator<Item = (String, Json)>) -> Json {
    members.filter(|(_, value)| !value.is_null()).collect()
}

fn convert(schema: &Schema, value: Value) -> Json {
    match (schema, value) {
        (_, Value::Bool(flag)) => flag.into(),
        (_, Value::Int(number)) => json!(number),
        // Widened as it is, 0.1 would be 0.10000000149011612.
        (Schema::F32, Value::Float(number)) => {
            (number as f32).to_string().parse().unwrap_or(number).into()
        }
        (_, Value::Float(number)) => number.into(),
        (_, Value::Entity(entity)) => entity.to_string().into(),
        (Schema::Text, Value::String(text)) => Text::from_encoded(text).spoken().to_string().into(),
        (_, Value::String(text)) => Text::from(text).to_string().into(),
        (_, Value::Duration(duration)) => duration.as_secs_f64().into(),
        (Schema::Option(inner), Value::Option(Some(value))) => convert(inner, *value),
        (Schema::List(item), Value::List(values)) => {
            values.into_iter().map(|value| convert(item, value)).collect()
        }
        (Schema::Tuple(items), Value::List(values)) => {
            items.iter().zip(values).map(|(item, value)| convert(item, value)).collect()
        }
        (Schema::Struct(record), Value::List(values)) => from_fields(record, values),
        (Schema::Map(key, item), Value::Map(entries)) => {
            object(entries.into_iter().map(|(name, value)| match convert(key, name) {
                Json::String(name) => (name, convert(item, value)),
                other => (other.to_string(), convert(item, value)),
            }))
        }
        (Schema::Enum { variants, .. }, Value::Variant(index, values)) => {
            let variant = &variants[index as usize];
            let name = variant.name.to_snake_case();
            match from_fields(variant, values) {
                content if content.is_null() || variant.fields.is_empty() => name.into(),
                content => json!({ name: content }),
            }
        }
        _ => Json::Null,
    }
}
