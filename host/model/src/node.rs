//! TOML values that know their line.

use serde::{Deserialize, Serialize};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub line: usize,
    pub value: Toml,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Toml {
    Bool(bool),
    Int(i128),
    Float(f64),
    String(String),
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<(String, Node)>),
    /// A date, or a number too large to hold.
    Unusable,
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        if let Toml::String(text) = &self.value { Some(text) } else { None }
    }

    /// Empty unless it is a table.
    pub fn entries(&self) -> &[(String, Node)] {
        if let Toml::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The items of a list. Anything else stands for a list of itself alone.
    pub fn items(&self) -> &[Node] {
        if let Toml::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// Appends bytes for a digest. They are the same for the same value, wherever it stands, and
    /// for `5` as for `5.0`.
    pub fn put_canonical(&self, out: &mut Vec<u8>) {
        match &self.value {
            Toml::List(items) => items.iter().for_each(|item| item.put_canonical(out)),
            Toml::Table(entries) => entries.iter().for_each(|(key, node)| {
                out.extend(key.as_bytes());
                node.put_canonical(out)
            }),
            Toml::Float(number) if number.fract() == 0.0 => {
                _ = postcard::to_io(&Toml::Int(*number as i128), &mut *out)
            }
            plain => _ = postcard::to_io(plain, &mut *out),
        }
        out.push(0xff);
    }
}

impl Toml {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Bool(_) => "true or false",
            Self::Int(_) => "a whole number",
            Self::Float(_) => "a number with a fraction",
            Self::String(_) => "text in quotes",
            Self::List(_) => "a list",
            Self::Table(_) => "a table",
            Self::Unusable => "a date or an oversized number",
        }
    }
}

/// The top-level entries of a file. The parser itself bounds nesting.
pub fn parse(text: &str) -> Result<Vec<(String, Node)>, toml::de::Error> {
    let lines = Lines(text.match_indices('\n').map(|(offset, _)| offset).collect());
    Ok(lines.table(DeTable::parse(text)?.into_inner()))
}

struct Lines(Vec<usize>);

impl Lines {
    fn table(&self, table: DeTable<'_>) -> Vec<(String, Node)> {
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entry = |(key, value): (Spanned<_>, Spanned<_>)| {
            let node = self.node(key.span().start, value.into_inner());
            (String::from(key.into_inner()), node)
        };
        entries.into_iter().map(entry).collect()
    }

    fn node(&self, offset: usize, value: DeValue<'_>) -> Node {
        let value = match value {
            DeValue::Boolean(flag) => Toml::Bool(flag),
            DeValue::Integer(n) => {
                i128::from_str_radix(n.as_str(), n.radix()).map_or(Toml::Unusable, Toml::Int)
            }
            DeValue::Float(number) => number.as_str().parse().map_or(Toml::Unusable, Toml::Float),
            DeValue::String(text) => Toml::String(text.into()),
            DeValue::Datetime(_) => Toml::Unusable,
            DeValue::Array(items) => Toml::List(
                items
                    .into_iter()
                    .map(|item| self.node(item.span().start, item.into_inner()))
                    .collect(),
            ),
            DeValue::Table(table) => Toml::Table(self.table(table)),
        };
        Node { line: 1 + self.0.partition_point(|&end| end < offset), value }
    }
}
