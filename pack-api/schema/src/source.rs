//! Writes schemas as the Rust that an author would type.

use std::fmt;

use crate::{Record, Schema};

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&type_name(self, Naming { suffix: "", current: &[] }))
    }
}

impl Record {
    /// Definitions of this record and of the types inside it, each name ending in `suffix`. Those
    /// that `successor` has too are named as they are, since their fields may be private.
    pub fn to_rust(&self, suffix: &str, successor: &Record) -> String {
        let mut current: Vec<_> = successor.fields.iter().map(|field| &field.schema).collect();
        let mut next = 0;
        while let Some(&schema) = current.get(next) {
            current.extend(schema.parts());
            next += 1;
        }
        let whole = self.as_enum().cloned().unwrap_or_else(|| Schema::Struct(self.clone()));
        current.retain(|&schema| *schema != whole);
        let (naming, mut definitions) = (Naming { suffix, current: &current }, Vec::new());
        define(&whole, naming, &mut definitions);
        definitions.join("\n")
    }
}

#[derive(Clone, Copy)]
struct Naming<'a> {
    suffix: &'a str,
    current: &'a [&'a Schema],
}

fn type_name(schema: &Schema, naming: Naming) -> String {
    let inner = || {
        let names: Vec<_> = schema.parts().iter().map(|part| type_name(part, naming)).collect();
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
        Schema::Uuid => "Uuid".into(),
        Schema::Option(_) => format!("Option<{}>", inner()),
        Schema::List(_) => format!("Vec<{}>", inner()),
        Schema::Map(..) => format!("BTreeMap<{}>", inner()),
        Schema::Tuple(_) => format!("({})", inner()),
        Schema::Struct(Record { name, .. }) | Schema::Enum { name, .. } => {
            let suffix = if naming.current.contains(&schema) { "" } else { naming.suffix };
            format!("{name}{suffix}")
        }
    }
}

fn define(schema: &Schema, naming: Naming, definitions: &mut Vec<String>) {
    if naming.current.contains(&schema) {
        return;
    }
    let name = type_name(schema, naming);
    let definition = match schema {
        Schema::Struct(record) => {
            let end = if record.is_tuple() || record.fields.is_empty() { ";" } else { "" };
            Some(format!("struct {name}{}{end}", fields(record, naming)))
        }
        Schema::Enum { variants, .. } => {
            let variants: Vec<_> =
                variants.iter().map(|v| format!("{}{}", v.name, fields(v, naming))).collect();
            Some(format!("enum {name} {{ {} }}", variants.join(", ")))
        }
        _ => None,
    };
    let definition = definition.map(|it| format!("#[derive(Data, Serialize, Deserialize)]\n{it}"));
    definitions.extend(definition.filter(|it| !definitions.contains(it)));
    for part in schema.parts() {
        define(part, naming, definitions);
    }
}

fn fields(record: &Record, naming: Naming) -> String {
    let list: Vec<_> = (record.fields.iter())
        .map(|field| match record.is_tuple() {
            true => type_name(&field.schema, naming),
            false => format!("{}: {}", field.name, type_name(&field.schema, naming)),
        })
        .collect();
    match (list.is_empty(), record.is_tuple()) {
        (true, _) => String::new(),
        (_, true) => format!("({})", list.join(", ")),
        _ => format!(" {{ {} }}", list.join(", ")),
    }
}
