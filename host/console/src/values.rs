//! Stored values as a data file would write them, and the types and paths that staff type.

use heck::ToSnakeCase;
use mudhost_link::{LiveType, Registry};
use mudhost_model::{Node, Toml, nodes, spelling, variant_named};
use mudhost_pack_api::{Text, abi::description::Kind};
use mudhost_runtime::Game;
use mudhost_schema::{Record, Schema, Value};

/// `None` for an optional value that is absent.
pub fn node_of(game: &Game, schema: &Schema, value: &Value) -> Option<Node> {
    Some(nodes::new(match (schema, value) {
        (Schema::Option(inner), Value::Option(value)) => {
            return node_of(game, inner, value.as_deref()?);
        }
        (Schema::Struct(record), Value::List(values)) => return record_node(game, record, values),
        (_, Value::Bool(flag)) => Toml::Bool(*flag),
        (_, Value::Int(number)) => Toml::Int(*number),
        // At its own precision: 0.1, not 0.10000000149.
        (Schema::F32, Value::Float(number)) => {
            Toml::Float((*number as f32).to_string().parse().ok()?)
        }
        (_, Value::Float(number)) => Toml::Float(*number),
        (_, Value::Duration(time)) => Toml::Float(time.as_secs_f64()),
        (_, Value::Entity(entity)) => Toml::String(game.handle_of(*entity)),
        (Schema::Text, Value::String(text)) => {
            Toml::String(Text::from_encoded(text.clone()).to_string())
        }
        (_, Value::String(text)) => Toml::String(text.clone()),
        (Schema::List(item), Value::List(values)) => {
            Toml::List(values.iter().filter_map(|value| node_of(game, item, value)).collect())
        }
        (Schema::Tuple(items), Value::List(values)) => Toml::List(
            items
                .iter()
                .zip(values)
                .filter_map(|(item, value)| node_of(game, item, value))
                .collect(),
        ),
        (Schema::Map(keys, items), Value::Map(entries)) => {
            let entry = |(key, value): &(Value, Value)| {
                Some((plain(&node_of(game, keys, key)?), node_of(game, items, value)?))
            };
            Toml::Table(entries.iter().filter_map(entry).collect())
        }
        (Schema::Enum { variants, .. }, Value::Variant(index, values)) => {
            let variant = variants.get(*index as usize)?;
            let name = variant.name.to_snake_case();
            match record_node(game, variant, values).filter(|_| !values.is_empty()) {
                Some(fields) => Toml::Table(vec![(name, fields)]),
                None => Toml::String(name),
            }
        }
        _ => return None,
    }))
}

pub fn record_node(game: &Game, record: &Record, values: &[Value]) -> Option<Node> {
    let mut fields = (record.fields.iter().zip(values)).filter_map(|(field, value)| {
        Some((field.name.clone(), node_of(game, &field.schema, value)?))
    });
    match (record.is_tuple(), values.len()) {
        (true, 1) => fields.next().map(|(_, node)| node),
        (true, _) => Some(nodes::new(Toml::List(fields.map(|(_, node)| node).collect()))),
        _ => Some(nodes::table(fields.collect())),
    }
}

/// Changes whenever an entry or a tree does.
pub fn revision_of(node: &Node) -> String {
    blake3::hash(nodes::to_json(node).to_string().as_bytes()).to_hex()[..16].into()
}

/// As TOML, but text without its quotes.
pub fn plain(node: &Node) -> String {
    node.as_str().map_or_else(|| nodes::to_text(node), Into::into)
}

/// A component or relation, by its name in any case, with or without its pack's.
pub fn type_named<'r>(registry: &'r Registry, name: &str) -> Result<&'r LiveType, String> {
    match types_named(attachable(registry), name)[..] {
        [ty] => Ok(ty),
        [a, b, ..] => Err(ambiguous(name, a, b)),
        [] if resource_named(registry, name).is_some() => Err(format!(
            "`{name}` is a resource, which only a world has. `@examine world` and `@set world` reach it."
        )),
        [] => Err(format!(
            "No running pack has a component or relation `{name}`{}",
            spelling::hint(name, attachable(registry).map(|ty| ty.short_name()))
        )),
    }
}

/// A resource, unless a component or relation has that name.
pub fn resource_named<'r>(
    registry: &'r Registry,
    name: &str,
) -> Option<Result<&'r LiveType, String>> {
    match types_named(resources(registry), name)[..] {
        _ if !types_named(attachable(registry), name).is_empty() => None,
        [] => None,
        [ty] => Some(Ok(ty)),
        [a, b, ..] => Some(Err(ambiguous(name, a, b))),
    }
}

fn ambiguous(name: &str, a: &LiveType, b: &LiveType) -> String {
    format!("`{name}` is ambiguous; write `{}` or `{}`", a.name, b.name)
}

fn resources(registry: &Registry) -> impl Iterator<Item = &LiveType> {
    registry.types.iter().filter(|ty| ty.kind == Kind::Resource)
}

fn attachable(registry: &Registry) -> impl Iterator<Item = &LiveType> {
    registry.types.iter().filter(|ty| matches!(ty.kind, Kind::Component | Kind::Relation { .. }))
}

fn types_named<'r>(types: impl Iterator<Item = &'r LiveType>, name: &str) -> Vec<&'r LiveType> {
    let is_named = |ty: &&LiveType| {
        ty.name.eq_ignore_ascii_case(name) || ty.short_name().eq_ignore_ascii_case(name)
    };
    let mut named = types.filter(is_named).collect();
    mudhost_link::drop_yielding(&mut named, |it| *it);
    named
}

/// The name to show for a type: the short one, unless that could mean another.
pub fn type_label<'t>(registry: &Registry, ty: &'t LiveType) -> &'t str {
    let short = ty.short_name();
    let is_plain = match ty.kind {
        Kind::Resource => {
            matches!(resource_named(registry, short), Some(Ok(it)) if it.name == ty.name)
        }
        _ => matches!(types_named(attachable(registry), short)[..], [only] if only.name == ty.name),
    };
    if is_plain { short } else { &ty.name }
}

/// The type of what a path leads to within a component.
pub fn schema_at(ty: &LiveType, path: &[&str]) -> Result<Schema, String> {
    let mut declared = ty.record.clone();
    declared.fields.truncate(ty.declared_fields);
    let mut schema = bare(Schema::Struct(declared));
    for (depth, &key) in path.iter().enumerate() {
        let so_far = [&[ty.short_name()], &path[..depth]].concat().join(".");
        schema = bare(match schema {
            Schema::Map(_, item) => *item,
            Schema::Enum { mut variants, .. } => {
                Schema::Struct(variants.swap_remove(variant_named(&variants, key, &so_far)?))
            }
            Schema::Struct(mut record) if !record.is_tuple() => match record.position(key) {
                Some(field) => record.fields.swap_remove(field).schema,
                None => {
                    let known: Vec<_> = record.fields.iter().map(|it| it.name.as_str()).collect();
                    return Err(format!(
                        "`{so_far}` has no field `{key}`; it has [{}]",
                        known.join(", ")
                    ));
                }
            },
            _ => return Err(format!("`{so_far}` has no part `{key}`; give the whole of it")),
        });
    }
    Ok(schema)
}

pub fn is_enum_at(ty: &LiveType, path: &[&str]) -> bool {
    matches!(schema_at(ty, path), Ok(Schema::Enum { .. }))
}

/// Without the wrappers that TOML does not show.
fn bare(schema: Schema) -> Schema {
    match schema {
        Schema::Option(inner) => bare(*inner),
        Schema::Struct(mut record) if record.is_tuple() && record.fields.len() == 1 => {
            bare(record.fields.swap_remove(0).schema)
        }
        other => other,
    }
}

/// A typed value, which is TOML where it looks like it, and otherwise text. Where text is wanted,
/// only quotes around the whole of it count.
pub fn read_typed(typed: &str, wants_text: bool) -> Result<Node, String> {
    match nodes::parse(typed) {
        Ok(node) if !wants_text => Ok(node),
        Ok(node) if node.as_str().is_some() && typed.ends_with(['"', '\'']) => Ok(node),
        Err(problem) if !wants_text && typed.starts_with(['[', '{', '"']) => {
            Err(format!("That value is not TOML: {problem}"))
        }
        _ => Ok(nodes::text(typed)),
    }
}
