//! Components that a data file declares, each field by its default.

use mudhost_pack_api::abi::description::{Kind, TypeDeclaration};
use mudhost_schema::{Encoding, Field, Record, Rule, Schema, Validator, Value};

use super::{DATA_VERSION, Node, PRIVATE_KEY, Toml};
use crate::{Reader, spelling, type_names};

const OPTIONS: [&str; 5] = ["type", "default", "min", "max", "doc"];

type Mistake = (usize, String);

pub(super) fn declare(name: &str, node: &Node) -> Result<TypeDeclaration, Mistake> {
    if !name.starts_with(char::is_uppercase) || name.contains('-') {
        return Err((
            node.line,
            format!("a component's name is written like `HitPoints`, and not like `{name}`"),
        ));
    }
    let is_private = match node.get(PRIVATE_KEY) {
        None => false,
        Some(Node { value: Toml::Bool(flag), .. }) => *flag,
        Some(other) => return Err((other.line, format!("`{PRIVATE_KEY}` is true or false"))),
    };
    let fields = node.entries().iter().filter(|(name, _)| name != PRIVATE_KEY);
    let fields = fields.map(|(name, node)| field(name, node)).collect::<Result<_, _>>()?;
    let docs = node
        .entries()
        .iter()
        .filter_map(|(name, node)| Some((name.clone(), node.get("doc")?.as_str()?.into())));
    let record = Record { name: name.into(), fields };
    let defaults: Vec<_> = record.fields.iter().map(Field::default_or_zero).collect();
    let checked = Validator::new(&record).check(&record.encode(&defaults).unwrap_or_default());
    checked.map_err(|invalid| (node.line, format!("the default of `{name}`: {invalid}")))?;
    Ok(TypeDeclaration {
        pack: String::new(),
        name: name.into(),
        version: DATA_VERSION,
        kind: Kind::Component,
        record,
        docs: docs.chain(is_private.then(|| (PRIVATE_KEY.into(), String::new()))).collect(),
    })
}

fn field(name: &str, node: &Node) -> Result<Field, Mistake> {
    if !name.starts_with(char::is_alphabetic)
        || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Err((
            node.line,
            format!("a field's name is written like `hit_points`, and not like `{name}`"),
        ));
    }
    if let Some((unknown, value)) =
        node.entries().iter().find(|(key, _)| !OPTIONS.contains(&key.as_str()))
    {
        return Err((
            value.line,
            format!("a field has no `{unknown}`{}", spelling::hint(unknown, OPTIONS)),
        ));
    }
    let default =
        if matches!(node.value, Toml::Table(_)) { node.get("default") } else { Some(node) };
    let type_name = match (node.get("type"), default.map(|it| &it.value)) {
        (Some(written), _) => written.as_str(),
        (_, Some(Toml::Bool(_))) => Some("flag"),
        // One type for `5` and `5.0`, so that writing either later is no change of type.
        (_, Some(Toml::Int(_) | Toml::Float(_))) => Some("number"),
        (_, Some(Toml::String(_))) => Some("text"),
        _ => None,
    };
    let schema = type_name.and_then(type_names::parse).ok_or((
        node.line,
        format!(
            "`{name}` needs a default that is a flag, a number or text, or a `type` that is {}",
            type_names::DECLARABLE
        ),
    ))?;
    // There is no entity that a new field could default to.
    let schema = if schema == Schema::Entity { Schema::Option(schema.into()) } else { schema };
    let mut reader = Reader::new(&|_| Err("a default cannot be an entity".into()));
    let value =
        default.map_or(Some(Value::zero(&schema)), |default| reader.value(&schema, default, name));
    let mut bytes = Vec::new();
    if value.is_none_or(|value| Encoding::Postcard.write(&schema, &value, &mut bytes).is_err()) {
        return Err(reader
            .mistakes
            .into_iter()
            .map(|it| (it.line, it.message))
            .next()
            .unwrap_or_default());
    }
    let bound = |key: &str, rule: fn(f64) -> Rule| {
        node.get(key).map(|bound| match bound.value {
            Toml::Int(whole) => Ok(rule(whole as f64)),
            Toml::Float(number) => Ok(rule(number)),
            _ => Err((bound.line, format!("`{key}` must be a number"))),
        })
    };
    let rules = bound("min", Rule::Min)
        .into_iter()
        .chain(bound("max", Rule::Max))
        .collect::<Result<_, _>>()?;
    Ok(Field { name: name.into(), schema, default: Some(bytes), rules })
}
