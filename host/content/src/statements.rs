//! Reads what one entry says of its entity.

use std::{borrow::Cow, collections::BTreeMap};

use mudhost_link::{LiveType, Registry, RunningPack};
use mudhost_model::{
    KeyUse, Node, Reader, Toml,
    data::{AUTHORITY, CLOSED, Entry, OWNER, Sort, ZONE},
    grant_of,
};
use mudhost_pack_api::{
    Entity,
    abi::description::{Kind, Purpose},
};
use mudhost_schema::{Field, Rule, Value};
use mudhost_world::StoreId;
use serde::{Deserialize, Serialize};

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
    /// A grant.
    Authority(String),
}

/// A digest of each field that was written, in the order of their names. A plan has one for each
/// statement, and a map would take ten times the room.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Digests(Vec<(String, u64)>);

impl Digests {
    pub fn get(&self, field: &str) -> Option<u64> {
        self.0.iter().find(|it| it.0 == field).map(|it| it.1)
    }

    pub fn has(&self, field: &str) -> bool {
        self.get(field).is_some()
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.0.as_str())
    }

    /// Keeps only which fields were written.
    pub fn forget_values(&mut self) {
        self.0.iter_mut().for_each(|it| it.1 = 0);
    }

    fn add(&mut self, field: &str, bytes: &[u8]) {
        let digest = u64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0]);
        self.0.insert(self.0.partition_point(|it| *it.0 < *field), (field.into(), digest));
    }
}

/// What an entry said when it was last written.
pub type LastWritten = BTreeMap<Part, Digests>;

pub fn bases_in(said: &LastWritten) -> Option<&[Vec<Entity>; 3]> {
    said.keys().find_map(|part| if let Part::Bases(lists) = part { Some(lists) } else { None })
}

pub struct Statement {
    pub part: Part,
    pub line: usize,
    /// That of its type.
    store: Option<StoreId>,
    /// For each field of the type, if it was written.
    pub values: Vec<Option<Value>>,
    /// The line of each of those.
    lines: Vec<usize>,
    /// The written fields that name entities, by their places, each with the start of its digest.
    with_keys: Vec<(usize, Vec<u8>)>,
    /// Those that name entities are lacking until its keys have been resolved.
    pub digests: Digests,
}

/// An entry that has been read and checked without a world. Its entities are only places in `keys`.
pub struct Unresolved {
    statements: Vec<Statement>,
    keys: Vec<KeyUse>,
    mistakes: Vec<Mistake>,
}

/// A line and a message.
pub type Mistake = (usize, String);

impl Unresolved {
    pub fn read(registry: &Registry, pack: &RunningPack, entry: &Entry) -> Self {
        let mut reader = Reader::noting_keys();
        let statements = read(&mut reader, registry, pack, entry);
        let mistakes = reader.mistakes.into_iter().map(|it| (it.line, it.message)).collect();
        Self { statements, keys: reader.keys, mistakes }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|it| it.key.as_str())
    }

    /// Apart from any in its keys.
    pub fn mistake_count(&self) -> usize {
        self.mistakes.len()
    }

    /// What each key means, and all the mistakes.
    pub fn look_up<T>(
        &self,
        find: impl Fn(&str) -> Result<T, String>,
    ) -> (Vec<Option<T>>, Vec<Mistake>) {
        let mut mistakes = self.mistakes.clone();
        let meaning = |KeyUse { key, line, path }: &KeyUse| {
            find(key).map_err(|problem| mistakes.push((*line, format!("`{path}`: {problem}")))).ok()
        };
        (self.keys.iter().map(meaning).collect(), mistakes)
    }

    /// The statements in the order in which they are written, less any that names nothing.
    pub fn resolve(
        self,
        registry: &Registry,
        find: impl Fn(&str) -> Result<Entity, String>,
    ) -> (Vec<Statement>, Vec<Mistake>) {
        let (entities, mistakes) = self.look_up(find);
        let mut statements: Vec<_> =
            self.statements.into_iter().filter_map(|it| it.resolve(registry, &entities)).collect();
        statements.sort_by(|a, b| a.part.cmp(&b.part));
        (statements, mistakes)
    }
}

impl Statement {
    fn plain(part: Part, node: &Node) -> Self {
        Self {
            part,
            line: node.line,
            store: None,
            values: vec![],
            lines: vec![],
            with_keys: vec![],
            digests: Digests::default(),
        }
    }

    /// The registry must have the same types as the one that it was read with.
    pub fn ty<'r>(&self, registry: &'r Registry) -> Option<&'r LiveType> {
        registry.type_stored_in(self.store?)
    }

    pub fn line_of(&self, ty: &LiveType, field: &str) -> usize {
        ty.record.position(field).map_or(self.line, |at| self.lines[at])
    }

    fn resolve(mut self, registry: &Registry, entities: &[Option<Entity>]) -> Option<Self> {
        let real = |stand_in: &Entity| entities[stand_in.index() as usize];
        match &mut self.part {
            Part::Bases(lists) => {
                lists.iter_mut().for_each(|list| *list = list.iter().filter_map(real).collect())
            }
            Part::World(entity) | Part::Link(_, entity) => *entity = real(entity)?,
            _ => {}
        }
        let mut is_whole = true;
        for (field, mut bytes) in std::mem::take(&mut self.with_keys) {
            self.values[field].as_mut()?.for_each_entity(&mut |entity| match real(entity) {
                // The same key may have come to mean another entity.
                Some(real) => {
                    *entity = real;
                    bytes.extend(real.to_bits().to_le_bytes());
                }
                None => is_whole = false,
            });
            self.digests.add(&self.ty(registry)?.record.fields[field].name, &bytes);
        }
        is_whole.then_some(self)
    }

    /// Its values, and for the other fields the inherited ones or else the defaults.
    pub fn over(&self, ty: &LiveType, inherited: Option<&[u8]>) -> Vec<Value> {
        let under = inherited.and_then(|row| ty.record.decode(row).ok());
        let under =
            under.unwrap_or_else(|| ty.record.fields.iter().map(Field::default_or_zero).collect());
        self.values.iter().zip(under).map(|(said, under)| said.clone().unwrap_or(under)).collect()
    }
}

fn read(
    reader: &mut Reader,
    registry: &Registry,
    pack: &RunningPack,
    entry: &Entry,
) -> Vec<Statement> {
    let mut statements = Vec::with_capacity(entry.node.entries().len());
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
            (AUTHORITY, _) => match node.as_str() {
                Some(OWNER) => vec![],
                Some(zone) => vec![Part::Authority(grant_of(zone))],
                None => reader
                    .mistake(node, format!("`{name}` takes a zone, in quotes"))
                    .unwrap_or_default(),
            },
            // These two are about the entry, and write nothing to its entity.
            (ZONE, _) => match node.as_str() {
                Some(key) => reader.entity(key, node, name).map(|_| vec![]),
                None => reader.mistake(node, format!("`{ZONE}` takes one key, in quotes")),
            }
            .unwrap_or_default(),
            (CLOSED, _) => match node.value {
                Toml::Bool(_) => vec![],
                _ => reader
                    .mistake(node, format!("`{CLOSED}` must be true or false"))
                    .unwrap_or_default(),
            },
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

fn read_typed(
    reader: &mut Reader,
    registry: &Registry,
    pack: &RunningPack,
    sort: Sort,
    name: &str,
    node: &Node,
) -> Vec<Statement> {
    let attachable = |ty: &LiveType| {
        matches!(ty.kind, Kind::Relation { .. })
            || ty.kind == Kind::Component && ty.owner() != "host"
    };
    let problem = match registry
        .find_type(pack, name, "a component or relation", attachable)
        .map(|ty| &registry.types[ty])
    {
        Err(problem) => {
            let keywords = BASES.into_iter().chain(["tags", "world", ZONE, AUTHORITY]);
            if problem.contains(';') {
                problem
            } else {
                problem + &mudhost_model::spelling::hint(name, keywords)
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
                return read_row(
                    reader,
                    ty,
                    name,
                    node,
                    Cow::Borrowed(node),
                    Part::Component(ty.name.clone()),
                )
                .into_iter()
                .collect();
            }
        },
    };
    reader.mistake(node, problem).unwrap_or_default()
}

/// A link is its target's key, or a table of `target` and the link's own fields.
pub fn read_link(reader: &mut Reader, ty: &LiveType, name: &str, node: &Node) -> Option<Statement> {
    let Some(key) = node.get("target").unwrap_or(node).as_str() else {
        return reader.mistake(
            node,
            format!("`{name}` must be an entity's key in quotes, or a table with a `target`"),
        );
    };
    let part = Part::Link(ty.name.clone(), reader.entity(key, node, name)?);
    let fields = node.entries().iter().filter(|(key, _)| key != "target").cloned().collect();
    read_row(
        reader,
        ty,
        name,
        node,
        Cow::Owned(Node { line: node.line, value: Toml::Table(fields) }),
        part,
    )
}

pub fn read_row(
    reader: &mut Reader,
    ty: &LiveType,
    name: &str,
    node: &Node,
    fields: Cow<Node>,
    part: Part,
) -> Option<Statement> {
    let fields = with_followers(ty, &fields).map_or(fields, Cow::Owned);
    let mut values = reader.fields(&ty.record, &fields, name)?;
    let (store, lines) = (Some(ty.store), Vec::with_capacity(values.len()));
    let digests = Digests(Vec::with_capacity(values.iter().flatten().count()));
    let mut statement = Statement { store, lines, digests, ..Statement::plain(part, node) };
    let mut bytes = Vec::with_capacity(1024);
    for (at, (field, value)) in ty.record.fields.iter().zip(&mut values).enumerate() {
        statement.lines.push(node.get(&field.name).unwrap_or(node).line);
        let Some(value) = value else { continue };
        let mut has_keys = false;
        bytes.clear();
        fields.get(&field.name).unwrap_or(&fields).put_canonical(&mut bytes);
        value.for_each_entity(&mut |_| has_keys = true);
        match has_keys {
            true => statement.with_keys.push((at, bytes.clone())),
            false => statement.digests.add(&field.name, &bytes),
        }
    }
    Some(Statement { values, ..statement })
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
