//! Writes schemas as the Rust that an author would type.

use std::fmt;

use crate::{Record, Schema};

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&type_name(self, ""))
    }
}

impl Record {
    /// Definitions of this record and of the types inside it, each name ending in `suffix`.
    pub fn to_rust(&self, suffix: &str) -> String {
        let mut definitions = Vec::new();
        define(&Schema::Struct(self.clone()), suffix, &mut definitions);
        definitions.join("\n")
    }
}

fn type_name(schema: &Schema, suffix: &str) -> String {
    let inner = || {
        let names: Vec<_> = schema.parts().iter().map(|part| type_name(part, suffix)).collect();
        names.join(", ")
    };
    match schema {
        Schema::Bool => "bool".into(),
        Schema::Int(int) => format!("{}{}", if int.signed { 'i' } else { 'u' }, int.bytes * 8),
        Schema::F32 => "f32".into(),
        Schema::F64 => "f64".into(),
        Schema::Entity => "Entity".into(),
        Schema::String => "String".into(),
        Schema::Text => "Text".into(),
        Schema::Duration => "Duration".into(),
        Schema::Option(_) => format!("Option<{}>", inner()),
        Schema::List(_) => format!("Vec<{}>", inner()),
        Schema::Map(..) => format!("BTreeMap<{}>", inner()),
        Schema::Tuple(_) => format!("({})", inner()),
        Schema::Struct(Record { name, .. }) | Schema::Enum { name, .. } => {
            format!("{name}{suffix}")
        }
    }
}

fn define(schema: &Schema, suffix: &str, definitions: &mut Vec<String>) {
    let name = type_name(schema, suffix);
    let definition = match schema {
        Schema::Struct(record) => {
            let end = if record.is_tuple() || record.fields.is_empty() { ";" } else { "" };
            Some(format!("struct {name}{}{end}", fields(record, suffix)))
        }
        Schema::Enum { variants, .. } => {
            let variants: Vec<_> =
                variants.iter().map(|v| format!("{}{}", v.name, fields(v, suffix))).collect();
            Some(format!("enum {name} {{ {} }}", variants.join(", ")))
        }
        _ => None,
    };
    let definition = definition.map(|it| format!("#[derive(Data, Serialize, Deserialize)]\n{it}"));
    definitions.extend(definition.filter(|it| !definitions.contains(it)));
    for part in schema.parts() {
        define(part, suffix, definitions);
    }
}

fn fields(record: &Record, suffix: &str) -> String {
    let list: Vec<_> = (record.fields.iter())
        .map(|field| match record.is_tuple() {
            true => type_name(&field.schema, suffix),
            false => format!("{}: {}", field.name, type_name(&field.schema, suffix)),
        })
        .collect();
    match (list.is_empty(), record.is_tuple()) {
        (true, _) => String::new(),
        (_, true) => format!("({})", list.join(", ")),
        _ => format!(" {{ {} }}", list.join(", ")),
    }
}
