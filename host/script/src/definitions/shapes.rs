//! A schema as a type of Luau. It follows what `values` does with the values.

use heck::ToSnakeCase;
use mudhost_link::LiveType;
use mudhost_schema::{Record, Schema};

use crate::values::{can_be_key, left_out};

const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or \
    repeat return then true until while";

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    /// A key may stand for an entity, and a field with a default may be left out.
    Give,
    /// Any field may be left out.
    Change,
}

pub fn of(schema: &Schema, used: Use) -> String {
    let inside = if used == Use::Read { used } else { Use::Give };
    let shape = match schema {
        Schema::Bool => return "boolean".into(),
        Schema::Int(_) | Schema::F32 | Schema::F64 | Schema::Duration => return "number".into(),
        Schema::String | Schema::Text | Schema::Uuid => return "string".into(),
        Schema::Entity => return if used == Use::Read { "Entity" } else { "Key" }.into(),
        Schema::Option(inner) => return optional(of(inner, used)),
        Schema::List(item) => format!("{{ {} }}", of(item, inside)),
        Schema::Tuple(items) if items.is_empty() => "nil".into(),
        Schema::Tuple(_) => "{ any }".into(),
        Schema::Map(keys, values) if can_be_key(keys) => {
            format!("{{ [{}]: {} }}", of(keys, inside), of(values, inside))
        }
        Schema::Map(..) => "{ { any } }".into(),
        Schema::Struct(record) => of_record(record, used, None),
        Schema::Enum { variants, .. } => {
            let variant = |it: &Record| match it.name.to_snake_case() {
                name if it.fields.is_empty() => format!("\"{name}\""),
                name => format!("{{ {}: {} }}", property(&name), of_record(it, inside, None)),
            };
            let variants: Vec<_> = variants.iter().map(variant).collect();
            if variants.is_empty() { "never".into() } else { format!("({})", variants.join(" | ")) }
        }
    };
    // A table fits only a type with just its own fields, and what was read must fit again.
    match (used != Use::Read).then(|| of(schema, Use::Read)) {
        Some(read) if read != shape => format!("({read} | {shape})"),
        _ => shape,
    }
}

/// With its type, it has a line and a comment for each field.
pub fn of_record(record: &Record, used: Use, ty: Option<&LiveType>) -> String {
    match &record.fields[..] {
        [] => return "{}".into(),
        [only] if record.is_tuple() => return of(&only.schema, used),
        _ if record.is_tuple() => return "{ any }".into(),
        _ => {}
    }
    let fields = record.fields.iter().map(|field| {
        let shape = of(&field.schema, used);
        let may_lack = used == Use::Change || used == Use::Give && left_out(field, None).is_some();
        let shape = if may_lack { optional(shape) } else { shape };
        let line = format!("{}: {shape}", property(&field.name));
        ty.map_or(line.clone(), |ty| format!("{}\t{line},\n", comment("\t", ty.doc(&field.name))))
    });
    match ty {
        Some(_) if used == Use::Read => format!("{{\n{}}}", fields.collect::<String>()),
        // Otherwise a misspelt field would pass as an extra one.
        Some(_) => format!("{{\n{}\t[string]: nil,\n}}", fields.collect::<String>()),
        None => format!("{{ {} }}", fields.collect::<Vec<_>>().join(", ")),
    }
}

pub fn may_be_left_out(record: &Record, used: Use) -> bool {
    used == Use::Change || record.fields.iter().all(|field| left_out(field, None).is_some())
}

fn optional(shape: String) -> String {
    if shape.ends_with('?') { shape } else { shape + "?" }
}

fn property(name: &str) -> String {
    let is_plain = identifier(name) == name && !KEYWORDS.split(' ').any(|word| word == name);
    if is_plain { name.into() } else { format!("[\"{name}\"]") }
}

/// Luau's are in ASCII.
pub fn identifier(name: &str) -> String {
    let spell = |letter: char| match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii() => "_".into(),
        _ => format!("_{:x}", u32::from(letter)),
    };
    name.chars().map(spell).collect()
}

pub fn comment(indent: &str, doc: &str) -> String {
    let lines = doc.split_terminator('\n').map(|line| line.replace(char::is_control, " "));
    lines.map(|line| format!("{indent}--- {line}\n")).collect()
}
