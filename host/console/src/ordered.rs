//! JSON read with its keys in the order written, since an export writes them in that order.

use indexmap::IndexMap;
use mudhost_model::{Node, Toml, nodes};
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Ordered {
    Table(IndexMap<String, Ordered>),
    List(Vec<Ordered>),
    Plain(Json),
}

impl Ordered {
    /// `None` for `null`.
    pub fn to_node(&self) -> Option<Node> {
        match self {
            Self::Table(entries) => {
                let mut table = nodes::table(vec![]);
                entries.iter().for_each(|(key, it)| nodes::put(&mut table, &[key], it.to_node()));
                Some(table)
            }
            Self::List(items) => {
                Some(nodes::new(Toml::List(items.iter().filter_map(Self::to_node).collect())))
            }
            Self::Plain(json) => nodes::from_json(json),
        }
    }
}
