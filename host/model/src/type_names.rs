//! Types as designers write them.

use mudhost_schema::{Int, Schema};

pub const WHOLE: Schema = Schema::Int(Int { signed: true, bytes: 8 });

const LONGEST_NAME: usize = 100;

/// A type as designers know it.
pub fn name(schema: &Schema) -> String {
    match schema {
        Schema::Bool => "flag".into(),
        Schema::Int(_) => "whole number".into(),
        Schema::F32 | Schema::F64 => "number".into(),
        Schema::Duration => "seconds".into(),
        Schema::String | Schema::Text => "text".into(),
        Schema::Entity => "entity".into(),
        Schema::Uuid => "UUID".into(),
        Schema::Option(inner) => format!("optional {}", name(inner)),
        Schema::List(item) => format!("list of {}", name(item)),
        Schema::Map(key, item) if **key == Schema::String => format!("map of {}", name(item)),
        Schema::Enum { variants, .. } => {
            format!(
                "one of {}",
                variants.iter().map(|it| it.name.to_lowercase()).collect::<Vec<_>>().join(", ")
            )
        }
        other => other.to_string(),
    }
}

/// The reverse of [`name`], for the types that data files can declare.
pub fn parse(name: &str) -> Option<Schema> {
    Some(match name {
        // All that reads a schema recurses, so its depth must be bounded.
        _ if name.len() > LONGEST_NAME => return None,
        "flag" => Schema::Bool,
        "whole number" => WHOLE,
        "number" => Schema::F64,
        "text" => Schema::String,
        "entity" => Schema::Entity,
        _ if let Some(inner) = name.strip_prefix("optional ") => {
            Schema::Option(parse(inner)?.into())
        }
        _ if let Some(item) = name.strip_prefix("map of ") => {
            Schema::Map(Schema::String.into(), parse(item)?.into())
        }
        _ => Schema::List(parse(name.strip_prefix("list of ")?)?.into()),
    })
}

pub const DECLARABLE: &str =
    "flag, whole number, number, text or entity, or `optional`, `list of` or `map of` one of those";
