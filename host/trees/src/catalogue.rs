//! The nodes that trees can use.

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::Schema;
use serde::Serialize;

use super::{builtins, types};

#[derive(Debug, Serialize)]
pub struct NodeEntry {
    pub name: String,
    pub pack: String,
    pub doc: String,
    pub inputs: Vec<PortEntry>,
    pub outputs: Vec<PortEntry>,
}

#[derive(Debug, Serialize)]
pub struct PortEntry {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub required: bool,
    pub doc: String,
}

/// The host's nodes, and then each pack's in load order.
pub fn catalogue(registry: &Registry) -> Vec<NodeEntry> {
    let port = |&(name, ty, doc): &(&str, &str, &str), required| PortEntry {
        name: name.trim_end_matches('?').into(),
        ty: ty.into(),
        required,
        doc: doc.into(),
    };
    let builtins = builtins::all().map(|node| NodeEntry {
        name: node.name.into(),
        pack: "host".into(),
        doc: node.doc.into(),
        inputs: node.inputs.iter().map(|it| port(it, !it.0.ends_with('?'))).collect(),
        outputs: node.output.iter().map(|it| port(it, false)).collect(),
    });
    let of_packs = pack_nodes(registry).map(|(_, ty)| NodeEntry {
        name: ty.snake_name.clone(),
        pack: ty.owner().into(),
        doc: ty.doc("").into(),
        inputs: (ty.record.fields.iter())
            .map(|it| {
                port(&(&it.name, &types::name(&it.schema), ty.doc(&it.name)), it.default.is_none())
            })
            .collect(),
        outputs: outputs(ty)
            .iter()
            .map(|(name, schema)| port(&(name, &types::name(schema), ""), false))
            .collect(),
    });
    builtins.chain(of_packs).collect()
}

pub(crate) fn pack_nodes(registry: &Registry) -> impl Iterator<Item = (usize, &LiveType)> {
    registry
        .types
        .iter()
        .enumerate()
        .filter(|(_, ty)| matches!(ty.kind, Kind::Function { node: true, .. }))
}

pub(crate) fn outputs(ty: &LiveType) -> Vec<(String, Schema)> {
    match &ty.kind {
        Kind::Function { returns: Schema::Struct(record), .. } => {
            record.fields.iter().map(|it| (it.name.clone(), it.schema.clone())).collect()
        }
        Kind::Function { returns, .. } if *returns != Schema::Tuple(vec![]) => {
            vec![("result".into(), returns.clone())]
        }
        _ => vec![],
    }
}
