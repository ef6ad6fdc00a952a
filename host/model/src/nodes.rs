//! Compares, changes, reads and writes TOML values.

use serde_json::Value as Json;
use toml_edit::Value;

use crate::{Node, Toml};

pub fn new(value: Toml) -> Node {
    Node { line: 0, value }
}

pub fn text(text: impl Into<String>) -> Node {
    new(Toml::String(text.into()))
}

pub fn table(entries: Vec<(String, Node)>) -> Node {
    new(Toml::Table(entries))
}

/// Whether two values say the same, in whatever order, and `5` as `5.0`.
pub fn same(a: Option<&Node>, b: Option<&Node>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a.is_none() && b.is_none() };
    match (&a.value, &b.value) {
        (Toml::Bool(a), Toml::Bool(b)) => a == b,
        (Toml::Int(a), Toml::Int(b)) => a == b,
        (Toml::Float(a), Toml::Float(b)) => a.total_cmp(b).is_eq(),
        (Toml::Int(a), Toml::Float(b)) | (Toml::Float(b), Toml::Int(a)) => *a as f64 == *b,
        (Toml::String(a), Toml::String(b)) => a == b,
        (Toml::List(a), Toml::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(Some(a), Some(b)))
        }
        (Toml::Table(entries), Toml::Table(others)) => {
            // A file's section can have thousands of members, mostly in the same order.
            let mut pairs = entries.iter().zip(others);
            entries.len() == others.len()
                && pairs.all(|((key, node), (other_key, other))| {
                    same(Some(node), if key == other_key { Some(other) } else { b.get(key) })
                })
        }
        _ => false,
    }
}

/// Whether two values are written the same, on whatever lines.
pub fn identical(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Toml::List(a), Toml::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| identical(a, b))
        }
        (Toml::Table(a), Toml::Table(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && identical(&a.1, &b.1))
        }
        (Toml::Float(a), Toml::Float(b)) => a.total_cmp(b).is_eq(),
        (a, b) => a == b,
    }
}

/// Without lines, moving an entry within its file changes nothing that is stored.
pub fn unlined(mut node: Node) -> Node {
    set_line(&mut node, 0);
    node
}

pub fn set_line(node: &mut Node, line: usize) {
    node.line = line;
    match &mut node.value {
        Toml::List(items) => items.iter_mut().for_each(|item| set_line(item, line)),
        Toml::Table(entries) => entries.iter_mut().for_each(|(_, node)| set_line(node, line)),
        _ => {}
    }
}

pub fn at<'n>(node: Option<&'n Node>, path: &[impl AsRef<str>]) -> Option<&'n Node> {
    path.iter().fold(node, |node, key| node?.get(key.as_ref()))
}

/// Sets or removes a value. Whatever is on the way to one that is set becomes a table.
pub fn put(node: &mut Node, path: &[impl AsRef<str>], value: Option<Node>) {
    let Some((key, rest)) = path.split_first() else {
        return *node = value.unwrap_or_else(|| table(vec![]));
    };
    let Toml::Table(entries) = &mut node.value else {
        if value.is_some() {
            *node = table(vec![]);
            put(node, path, value);
        }
        return;
    };
    match (entries.iter().position(|(known, _)| known == key.as_ref()), value) {
        (Some(position), None) if rest.is_empty() => _ = entries.remove(position),
        (Some(position), value) => put(&mut entries[position].1, rest, value),
        (None, None) => {}
        (None, value) => {
            put(&mut entries.push_mut((key.as_ref().into(), table(vec![]))).1, rest, value)
        }
    }
}

/// Reads one value.
pub fn parse(text: &str) -> Result<Node, String> {
    let line = format!("value = {text}");
    let entries =
        crate::parse(&line).map_err(|it| mudhost_config::text_file::explain(&line, &it))?;
    match <[_; 1]>::try_from(entries) {
        Ok([(_, node)]) if is_usable(&node) => Ok(unlined(node)),
        _ => Err("it has a date, an oversized number or a second value".into()),
    }
}

fn is_usable(node: &Node) -> bool {
    match &node.value {
        Toml::Int(number) => i64::try_from(*number).is_ok(),
        Toml::List(items) => items.iter().all(is_usable),
        Toml::Table(entries) => entries.iter().all(|(_, node)| is_usable(node)),
        other => !matches!(other, Toml::Unusable),
    }
}

pub fn to_value(node: &Node) -> Value {
    match &node.value {
        Toml::Bool(flag) => (*flag).into(),
        Toml::Int(number) => i64::try_from(*number).map_or((*number as f64).into(), Value::from),
        Toml::Float(number) => (*number).into(),
        Toml::String(text) => text.into(),
        Toml::List(items) => items.iter().map(to_value).collect(),
        Toml::Table(entries) => entries.iter().map(|(key, node)| (key, to_value(node))).collect(),
        Toml::Unusable => f64::NAN.into(),
    }
}

pub fn to_text(node: &Node) -> String {
    to_value(node).to_string()
}

pub fn to_json(node: &Node) -> Json {
    match &node.value {
        Toml::Bool(flag) => (*flag).into(),
        Toml::Int(number) => serde_json::Number::from_i128(*number).into(),
        Toml::Float(number) => (*number).into(),
        Toml::String(text) => text.as_str().into(),
        Toml::List(items) => items.iter().map(to_json).collect(),
        Toml::Table(entries) => entries.iter().map(|(key, node)| (key, to_json(node))).collect(),
        Toml::Unusable => Json::Null,
    }
}

/// A null is left out.
pub fn from_json(json: &Json) -> Option<Node> {
    Some(new(match json {
        Json::Null => return None,
        Json::Bool(flag) => Toml::Bool(*flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Toml::Int(whole.into()),
            None => Toml::Float(number.as_f64()?),
        },
        Json::String(text) => Toml::String(text.clone()),
        Json::Array(items) => Toml::List(items.iter().filter_map(from_json).collect()),
        Json::Object(entries) => Toml::Table(
            entries
                .iter()
                .filter_map(|(key, json)| Some((key.clone(), from_json(json)?)))
                .collect(),
        ),
    }))
}
