//! Reads what one entry says of its entity.

use std::collections::BTreeMap;

use mudhost_pack_api::{
    Entity,
    abi::description::{Kind, Purpose},
};
use mudhost_schema::{Field, Rule, Value};
use serde::{Deserialize, Serialize};

use super::{Entry, Node, Reader, Sort, Toml};
use crate::{
    game::Game,
    lints::{self, Claim},
    registry::{LiveType, Registry, RunningPack},
};

/// In the order of the fields of `Bases`.
pub const BASES: [&str; 3] = ["templates", "is_a", "made_of"];

/// One thing that an entry says. They are written in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    Bases([Vec<Entity>; 3]),
    World(Entity),
    Tag(String),
    Component(String),
    Link(String, Entity),
    Paused,
    /// By its key.
    System(String),
}

/// A digest of each field that was written.
pub type Digests = BTreeMap<String, u64>;

/// What an entry said when it was last written.
pub type Said = BTreeMap<Part, Digests>;

pub fn bases_in(said: &Said) -> Option<&[Vec<Entity>; 3]> {
    said.keys().find_map(|part| if let Part::Bases(lists) = part { Some(lists) } else { None })
}

pub struct Statement<'a> {
    pub part: Part,
    pub node: &'a Node,
    pub ty: Option<&'a LiveType>,
    /// For each field of the type, if it was written.
    pub values: Vec<Option<Value>>,
    pub digests: Digests,
}

impl<'a> Statement<'a> {
    fn plain(part: Part, node: &'a Node) -> Self {
        Self { part, node, ty: None, values: vec![], digests: Digests::new() }
    }

    /// What the type's owner expects of the things that it names.
    pub fn claims(&self, game: &Game, pack: &RunningPack) -> Vec<Claim> {
        let Some(ty) = self.ty else { return vec![] };
        let target =
            if let Part::Link(_, target) = self.part { Some(Value::Entity(target)) } else { None };
        let fields = ty.record.fields.iter().map(|it| it.name.as_str()).zip(&self.values);
        let said =
            fields.chain([("target", &target)]).filter_map(|(name, it)| Some((name, it.as_ref()?)));
        said.flat_map(|(field, value)| lints::of_field(game, ty, field, value, pack.name()))
            .collect()
    }

    /// Its values, and for the other fields the inherited ones or else the defaults.
    pub fn over(&self, ty: &LiveType, inherited: Option<&[u8]>) -> Vec<Value> {
        let under = inherited.and_then(|row| ty.record.decode(row).ok());
        let under =
            under.unwrap_or_else(|| ty.record.fields.iter().map(Field::default_or_zero).collect());
        self.values.iter().zip(under).map(|(said, under)| said.clone().unwrap_or(under)).collect()
    }
}

pub fn read<'a>(
    reader: &mut Reader,
    registry: &'a Registry,
    pack: &RunningPack,
    entry: &'a Entry,
) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let lists =
        BASES.map(|name| entry.node.get(name).map_or(vec![], |list| entities(reader, list, name)));
    if let Some(first) = BASES.iter().find_map(|name| entry.node.get(name)) {
        statements.push(Statement::plain(Part::Bases(lists), first));
    }
    for (name, node) in
        entry.node.entries().iter().filter(|(name, _)| !BASES.contains(&name.as_str()))
    {
        let parts: Vec<_> = match (name.as_str(), entry.sort) {
            ("tags", _) => {
                words(reader, node, name).into_iter().map(|tag| Part::Tag(tag.into())).collect()
            }
            ("world", Sort::Entity) => {
                entities(reader, node, name).into_iter().map(Part::World).collect()
            }
            ("paused", Sort::World) => match node.value {
                Toml::Bool(paused) => paused.then_some(Part::Paused).into_iter().collect(),
                _ => reader
                    .mistake(node, "`paused` must be true or false".into())
                    .unwrap_or_default(),
            },
            ("systems", Sort::World) => (words(reader, node, name).into_iter())
                .filter_map(|system| {
                    match registry
                        .callback_named(pack.name(), system, |it| matches!(it, Purpose::System))
                    {
                        Some(id) => Some(Part::System(registry.callbacks[id].key.clone())),
                        None => reader.mistake(node, format!("there is no system `{system}`")),
                    }
                })
                .collect(),
            _ => {
                statements.extend(read_typed(reader, registry, pack, entry.sort, name, node));
                continue;
            }
        };
        statements.extend(parts.into_iter().map(|part| Statement::plain(part, node)));
    }
    statements.sort_by(|a, b| a.part.cmp(&b.part));
    statements
}

fn words<'n>(reader: &mut Reader, list: &'n Node, name: &str) -> Vec<&'n str> {
    let word = |item: &'n Node| {
        item.as_str().or_else(|| reader.mistake(item, format!("`{name}` takes words in quotes")))
    };
    list.items().iter().filter_map(word).collect()
}

fn entities(reader: &mut Reader, list: &Node, name: &str) -> Vec<Entity> {
    words(reader, list, name).into_iter().filter_map(|key| reader.entity(key, list, name)).collect()
}

fn read_typed<'a>(
    reader: &mut Reader,
    registry: &'a Registry,
    pack: &RunningPack,
    sort: Sort,
    name: &str,
    node: &'a Node,
) -> Vec<Statement<'a>> {
    let attachable = |ty: &LiveType| {
        matches!(ty.kind, Kind::Relation { .. })
            || ty.kind == Kind::Component && ty.owner() != "host"
    };
    let problem = match registry
        .find_type(pack, name, "a component or relation", attachable)
        .map(|ty| &registry.types[ty])
    {
        Err(problem) => {
            let keywords = BASES.into_iter().chain(["tags", "world"]);
            if problem.contains(';') {
                problem
            } else {
                problem + &crate::spelling::hint(name, keywords)
            }
        }
        Ok(ty) => match ty.kind {
            Kind::Relation { .. } if sort == Sort::Template => {
                format!("links are not inherited, so a template cannot have `{name}`")
            }
            Kind::Relation { exclusive: true, .. } if node.items().len() > 1 => {
                format!("`{name}` takes one target")
            }
            Kind::Relation { .. } => {
                return node
                    .items()
                    .iter()
                    .filter_map(|link| read_link(reader, ty, name, link))
                    .collect();
            }
            _ => {
                return read_row(reader, ty, name, node, node, Part::Component(ty.name.clone()))
                    .into_iter()
                    .collect();
            }
        },
    };
    reader.mistake(node, problem).unwrap_or_default()
}

/// A link is its target's key, or a table of `target` and the link's own fields.
pub fn read_link<'a>(
    reader: &mut Reader,
    ty: &'a LiveType,
    name: &str,
    node: &'a Node,
) -> Option<Statement<'a>> {
    let Some(key) = node.get("target").unwrap_or(node).as_str() else {
        return reader.mistake(
            node,
            format!("`{name}` must be an entity's key in quotes, or a table with a `target`"),
        );
    };
    let part = Part::Link(ty.name.clone(), reader.entity(key, node, name)?);
    let fields = node.entries().iter().filter(|(key, _)| key != "target").cloned().collect();
    read_row(reader, ty, name, node, &Node { line: node.line, value: Toml::Table(fields) }, part)
}

pub fn read_row<'a>(
    reader: &mut Reader,
    ty: &'a LiveType,
    name: &str,
    node: &'a Node,
    fields: &Node,
    part: Part,
) -> Option<Statement<'a>> {
    let filled = with_followers(ty, fields);
    let fields = filled.as_ref().unwrap_or(fields);
    let mut values = reader.fields(&ty.record, fields, name)?;
    let digests = ty.record.fields.iter().zip(&mut values).filter_map(|(field, value)| {
        let mut hasher = blake3::Hasher::new();
        fields.get(&field.name).unwrap_or(fields).hash(&mut hasher);
        // The same key may have come to mean another entity.
        value
            .as_mut()?
            .for_each_entity(&mut |entity| _ = hasher.update(&entity.to_bits().to_le_bytes()));
        Some((
            field.name.clone(),
            u64::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0]),
        ))
    });
    let digests = digests.collect();
    Some(Statement { part, node, ty: Some(ty), values, digests })
}

/// The fields, if some that they leave out follow one that they give.
fn with_followers(ty: &LiveType, fields: &Node) -> Option<Node> {
    let unsaid = ty.record.fields.iter().filter(|field| fields.get(&field.name).is_none());
    let mut followers = unsaid.filter_map(|field| {
        field.rules.iter().find_map(|rule| match rule {
            Rule::Follows(other) => Some((field.name.clone(), fields.get(other)?.clone())),
            _ => None,
        })
    });
    let first = followers.next()?;
    let entries = fields.entries().iter().cloned().chain([first]).chain(followers).collect();
    Some(Node { line: fields.line, value: Toml::Table(entries) })
}
