//! The fields of a type, each declared by its default, by the name of a type, or by a table.

use heck::{ToSnakeCase, ToUpperCamelCase};
use mudhost_model::type_names::{self, DECLARABLE};
use mudhost_schema::{Encoding, Field, Record, Rule, Schema, Validator, Value};

use super::options::{Options, Read, words};
use crate::{Plain, values::Reader};

/// Each field's, by its name.
pub type Docs = Vec<(String, String)>;

/// The fields are in the order of their names, as a table has no other.
pub fn record(name: &str, table: &Plain, docs: &mut Docs) -> Read<Record> {
    let entries = if *table == Plain::Nil { Some(&[][..]) } else { table.entries() };
    let entries = entries.ok_or("the fields must be a table with names as its keys")?;
    let read = |(key, declared): &(Plain, Plain)| {
        let is_name = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let name = key.as_str().filter(is_name).ok_or_else(|| {
            format!("a field's name is written like `hit_points`, and not like {}", key.describe())
        })?;
        field(name, declared, docs).map_err(|why| format!("the field `{name}`: {why}"))
    };
    let record =
        Record { name: name.into(), fields: entries.iter().map(read).collect::<Read<_>>()? };
    let with_defaults = record.fields.iter().filter(|it| it.default.is_some()).cloned();
    let defaults = Record { name: name.into(), fields: with_defaults.collect() };
    let values: Vec<_> = defaults.fields.iter().map(Field::default_or_zero).collect();
    let checked = Validator::new(&defaults).check(&defaults.encode(&values).unwrap_or_default());
    checked.map(|()| record).map_err(|invalid| format!("the default of `{name}`: {invalid}"))
}

fn field(name: &str, declared: &Plain, docs: &mut Docs) -> Read<Field> {
    let long = match declared {
        Plain::String(text) if type_names::parse(text).is_some() => {
            &Plain::table([("type", declared.clone())])
        }
        Plain::String(text) if looks_like_a_type(text) => {
            return Err(format!(
                "`{text}` is no type; a type is {DECLARABLE}. For text with that default, write \
                 `{{ default = \"{text}\" }}`"
            ));
        }
        Plain::Table(_) => declared,
        Plain::List(_) => return Err("a list needs its type, as in \"list of text\"".into()),
        _ => &Plain::table([("default", declared.clone())]),
    };
    let mut options = Options::new(long, "a field");
    let default = options.any("default");
    let written = options.get("type", DECLARABLE, |it| type_names::parse(it.as_str()?))?;
    let choices = options.get("choices", "a list of names", words)?;
    let (fields, items) = (options.any("fields"), options.any("list_of"));
    let bounds = [options.number("min")?.map(Rule::Min), options.number("max")?.map(Rule::Max)];
    docs.extend(options.text("doc")?.map(|doc| (name.into(), doc)));
    options.end()?;
    let type_name = name.to_upper_camel_case();
    let inner = |table| record(&type_name, table, &mut vec![]).map(Schema::Struct);
    let schema = match (written, choices, fields, items, default) {
        (Some(schema), None, None, None, _) => schema,
        (None, Some(choices), None, None, _) => choice(&type_name, &choices)?,
        (None, None, Some(fields), None, _) => inner(fields)?,
        (None, None, None, Some(items), _) => Schema::List(inner(items)?.into()),
        (None, None, None, None, Some(Plain::Bool(_))) => Schema::Bool,
        (None, None, None, None, Some(Plain::Number(_))) => Schema::F64,
        (None, None, None, None, Some(Plain::String(_))) => Schema::String,
        _ => {
            return Err("it needs a default that is a flag, a number or a string, or else one of \
                `type`, `choices`, `fields` and `list_of`"
                .into());
        }
    };
    let reader = Reader(&|_| None);
    let value = match (default, &schema) {
        (Some(given), _) => {
            Some(reader.value(&schema, given, None).map_err(|it| it.of("default"))?)
        }
        (None, Schema::Bool | Schema::Option(_) | Schema::List(_) | Schema::Map(..)) => {
            Some(Value::zero(&schema))
        }
        (None, _) => reader.value(&schema, &Plain::Nil, None).ok(),
    };
    let default = value.and_then(|value| {
        let mut bytes = Vec::new();
        Encoding::Postcard.write(&schema, &value, &mut bytes).ok().map(|()| bytes)
    });
    Ok(Field { name: name.into(), schema, default, rules: bounds.into_iter().flatten().collect() })
}

/// It would otherwise be taken for a default, without a word.
fn looks_like_a_type(text: &str) -> bool {
    const OTHERS: [&str; 11] = [
        "string", "str", "integer", "int", "float", "boolean", "bool", "table", "list", "map",
        "seconds",
    ];
    let name = text.trim().to_lowercase();
    let name = name.trim_end_matches('?');
    OTHERS.contains(&name)
        || type_names::parse(name).is_some()
        || ["list of ", "map of ", "optional "].iter().any(|it| name.starts_with(it))
}

/// The variants have the names that a Rust enum's would.
fn choice(name: &str, choices: &[String]) -> Read<Schema> {
    let variant = |(at, choice): (usize, &String)| match choice.to_upper_camel_case() {
        _ if choices[..at].contains(choice) => {
            Err(format!("`{choice}` is among its choices twice"))
        }
        name if !name.is_empty() && name.to_snake_case() == *choice => {
            Ok(Record { name, fields: vec![] })
        }
        _ => Err(format!("a choice is written like `very_calm`, and not like `{choice}`")),
    };
    if !(1..=256).contains(&choices.len()) {
        return Err("it needs from 1 to 256 choices".into());
    }
    let variants = choices.iter().enumerate().map(variant).collect::<Read<_>>()?;
    Ok(Schema::Enum { name: name.into(), variants })
}
