//! Brings a pack's data files into the world.
//!
//! The world remembers what the files said last time, and only what has changed since is
//! written. An edit to a room's text therefore leaves alone whatever play has done to the room.

use std::collections::{BTreeMap, HashMap};

use mudhost_pack_api::{Entity, EntityCreated, Key, abi::description::Kind};
use mudhost_schema::Value;
use serde::{Deserialize, Serialize};

use super::{Content, Node, Reader, Toml};
use crate::{
    game::{Changed, Game},
    registry::{LiveType, Registry, RunningPack},
    spelling,
};

const MAX_ERRORS_SHOWN: usize = 50;

/// One thing that an entry says of its entity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Part {
    Tag(String),
    Component(String),
    Link(String, Entity),
}

/// A digest of each field that was written.
type Said = BTreeMap<Part, BTreeMap<String, u64>>;

struct Statement<'r> {
    part: Part,
    line: usize,
    ty: Option<&'r LiveType>,
    values: Vec<Value>,
    digests: BTreeMap<String, u64>,
}

/// Reports every mistake at once. The caller rolls back after one.
pub fn apply(
    game: &mut Game,
    registry: &Registry,
    pack: &RunningPack,
    content: &Content,
) -> Result<(), String> {
    let mut errors: Vec<_> = content.files.iter().flat_map(|file| file.errors.clone()).collect();
    let (mut defined, mut entries, mut created) = (HashMap::new(), Vec::new(), Vec::new());
    for file in &content.files {
        for (name, node) in &file.entities {
            let place = format!("{}:{}", file.path, node.line);
            let key = format!("{}:{name}", pack.name());
            if name.is_empty()
                || !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
            {
                errors.push(format!(
                    "{place}: the key {name:?} may hold only letters, digits, `-` and `_`"
                ));
            } else if let Some(first) = defined.insert(name.as_str(), place.clone()) {
                errors.push(format!("{place}: the key `{name}` is already defined at {first}"));
            } else {
                let entity =
                    game.keyed_entity(&key).unwrap_or_else(|| *created.push_mut(spawn(game, &key)));
                entries.push((file, key, entity, node));
            }
        }
    }
    // Entries of a file that does not parse would be reported as missing everywhere else.
    let readable = content.files.iter().all(|file| file.errors.is_empty());
    let mut changed = Vec::new();
    for (file, key, entity, node) in entries.into_iter().filter(|_| readable) {
        let find_entity = |key: &str| find(game, pack, &defined, key);
        let mut reader = Reader { find_entity: &find_entity, mistakes: vec![] };
        let statements = read_entry(&mut reader, registry, pack, node);
        let mut mistakes: Vec<_> =
            reader.mistakes.into_iter().map(|m| (m.line, m.message)).collect();
        if mistakes.is_empty() {
            mistakes
                .extend(write_entry(game, registry, &key, entity, statements, &mut changed).err());
        }
        errors.extend(
            mistakes.into_iter().map(|(line, message)| format!("{}:{line}: {message}", file.path)),
        );
    }
    if errors.len() > MAX_ERRORS_SHOWN {
        let more = errors.drain(MAX_ERRORS_SHOWN..).count();
        errors.push(format!("and {more} more"));
    }
    if !errors.is_empty() {
        return Err(errors.join("\n"));
    }
    created.into_iter().for_each(|entity| game.announce(&EntityCreated::new(entity)));
    game.observe(changed);
    Ok(())
}

fn spawn(game: &mut Game, key: &str) -> Entity {
    let entity = game.spawn(key);
    game.set_host(entity, &Key::new(key.into()));
    game.save(game.stores.keys, key.as_bytes(), &entity);
    entity
}

fn find(
    game: &Game,
    pack: &RunningPack,
    defined: &HashMap<&str, String>,
    key: &str,
) -> Result<Entity, String> {
    let (owner, name) = key.split_once(':').unwrap_or((pack.name(), key));
    if !pack.reaches(owner) {
        return Err(format!(
            "`{key}` is in another pack; add `{owner}` to the [dependencies] of this one"
        ));
    }
    let known = owner != pack.name() || defined.contains_key(name);
    game.keyed_entity(&format!("{owner}:{name}")).filter(|_| known).ok_or_else(|| {
        let prefix = format!("{owner}:");
        let keys = game.world.records(game.stores.keys, prefix.as_bytes());
        let names = keys.filter_map(|(key, _)| str::from_utf8(&key[prefix.len()..]).ok());
        format!(
            "there is no entity `{key}`{}",
            spelling::hint(name, names.filter(|&other| other != name))
        )
    })
}

fn read_entry<'r>(
    reader: &mut Reader,
    registry: &'r Registry,
    pack: &RunningPack,
    entry: &Node,
) -> Vec<Statement<'r>> {
    let Toml::Table(lines) = &entry.value else {
        return reader
            .mistake(entry, "an entity must be a table of components".into())
            .unwrap_or_default();
    };
    let mut statements = Vec::new();
    for (name, node) in lines {
        let items = if let Toml::List(items) = &node.value {
            &items[..]
        } else {
            std::slice::from_ref(node)
        };
        if name == "tags" {
            statements.extend(items.iter().filter_map(|item| read_tag(reader, item)));
            continue;
        }
        match find_type(registry, pack, name) {
            Err(problem) => _ = reader.mistake::<()>(node, problem),
            Ok(ty) => match ty.kind {
                Kind::Relation { exclusive: true, .. } if items.len() > 1 => {
                    reader.mistake::<()>(node, format!("`{name}` takes one target"));
                }
                Kind::Relation { .. } => statements
                    .extend(items.iter().filter_map(|item| read_link(reader, ty, name, item))),
                _ => statements.extend(read_row(
                    reader,
                    ty,
                    name,
                    node,
                    Part::Component(ty.name.clone()),
                )),
            },
        }
    }
    statements
}

fn find_type<'r>(
    registry: &'r Registry,
    pack: &RunningPack,
    name: &str,
) -> Result<&'r LiveType, String> {
    let usable = || {
        let attachable =
            |ty: &&LiveType| matches!(ty.kind, Kind::Component | Kind::Relation { .. });
        registry.types.iter().filter(attachable).filter(|ty| ty.owner() != "host")
    };
    let named: Vec<_> = usable().filter(|ty| ty.name == name || ty.short_name() == name).collect();
    let in_reach: Vec<_> = named.iter().copied().filter(|ty| pack.reaches(ty.owner())).collect();
    match (&in_reach[..], named.first()) {
        ([ty], _) => Ok(ty),
        ([a, b, ..], _) => {
            Err(format!("`{name}` is ambiguous; write \"{}\" or \"{}\"", a.name, b.name))
        }
        ([], Some(ty)) => Err(format!(
            "`{name}` belongs to another pack; add `{}` to the [dependencies] of this one",
            ty.owner()
        )),
        ([], None) => {
            let hint = spelling::hint(name, usable().map(LiveType::short_name).chain(["tags"]));
            Err(format!("no running pack has a component or relation `{name}`{hint}"))
        }
    }
}

fn read_tag<'r>(reader: &mut Reader, node: &Node) -> Option<Statement<'r>> {
    let Toml::String(tag) = &node.value else {
        return reader.mistake(node, "`tags` must be a list of words in quotes".into());
    };
    let part = Part::Tag(tag.clone());
    Some(Statement { part, line: node.line, ty: None, values: vec![], digests: BTreeMap::new() })
}

/// A link is its target's key, or a table of `target` and the link's own fields.
fn read_link<'r>(
    reader: &mut Reader,
    ty: &'r LiveType,
    name: &str,
    node: &Node,
) -> Option<Statement<'r>> {
    let (targets, fields) = match &node.value {
        Toml::Table(entries) => entries.iter().cloned().partition(|(key, _)| key == "target"),
        _ => (vec![(String::new(), node.clone())], vec![]),
    };
    let [(_, Node { value: Toml::String(key), .. })] = &targets[..] else {
        return reader.mistake(
            node,
            format!("`{name}` must be an entity's key in quotes, or a table with a `target`"),
        );
    };
    let part = Part::Link(ty.name.clone(), reader.entity(key, node, name)?);
    read_row(reader, ty, name, &Node { line: node.line, value: Toml::Table(fields) }, part)
}

fn read_row<'r>(
    reader: &mut Reader,
    ty: &'r LiveType,
    name: &str,
    node: &Node,
    part: Part,
) -> Option<Statement<'r>> {
    let values = reader.record(&ty.record, node, name)?;
    if let Err(invalid) = ty.validator.check(&ty.record.encode(&values).ok()?) {
        let field = invalid.field.split('.').next();
        let written = match &node.value {
            Toml::Table(fields) => fields.iter().find(|(name, _)| Some(name.as_str()) == field),
            _ => None,
        };
        return reader
            .mistake(written.map_or(node, |(_, node)| node), format!("`{name}`: {invalid}"));
    }
    let digests = match &node.value {
        Toml::Table(fields) if !ty.record.is_tuple() => {
            fields.iter().map(|(name, node)| (name.clone(), digest(node))).collect()
        }
        _ => ty.record.fields.iter().map(|field| (field.name.clone(), digest(node))).collect(),
    };
    Some(Statement { part, line: node.line, ty: Some(ty), values, digests })
}

fn digest(node: &Node) -> u64 {
    let hash = blake3::hash(&postcard::to_stdvec(node).unwrap_or_default());
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}

fn write_entry(
    game: &mut Game,
    registry: &Registry,
    key: &str,
    entity: Entity,
    statements: Vec<Statement>,
    changed: &mut Vec<Changed>,
) -> Result<(), (usize, String)> {
    // What play has destroyed stays destroyed.
    if !game.world.is_alive(entity) {
        return Ok(());
    }
    let mut before: Said = game.load(game.stores.content, key.as_bytes()).unwrap_or_default();
    let mut now = Said::new();
    for statement in statements {
        let said = before.remove(&statement.part);
        if said.as_ref() != Some(&statement.digests) {
            changed.extend(
                write(game, entity, &statement, said).map_err(|error| (statement.line, error))?,
            );
        }
        now.insert(statement.part, statement.digests);
    }
    for part in before.into_keys() {
        let of_kind = |name: &str, is_link: bool| {
            registry.type_named(name).filter(|ty| {
                matches!(
                    (&ty.kind, is_link),
                    (Kind::Component, false) | (Kind::Relation { .. }, true)
                )
            })
        };
        match part {
            Part::Tag(tag) => _ = game.untag(entity, &tag),
            Part::Component(name) => {
                changed.extend(of_kind(&name, false).and_then(|ty| game.set(ty, entity, None)))
            }
            Part::Link(name, target) => {
                changed.extend(of_kind(&name, true).and_then(|ty| game.unlink(ty, entity, target)))
            }
        }
    }
    game.save(game.stores.content, key.as_bytes(), &now);
    Ok(())
}

fn write(
    game: &mut Game,
    entity: Entity,
    statement: &Statement,
    said: Option<BTreeMap<String, u64>>,
) -> Result<Option<Changed>, String> {
    let (ty, target) = match (&statement.part, statement.ty) {
        (Part::Tag(tag), _) => return game.tag(entity, tag).map(|()| None),
        (Part::Link(_, target), Some(ty)) if game.world.is_alive(*target) => (ty, Some(*target)),
        (Part::Component(_), Some(ty)) => (ty, None),
        _ => return Ok(None),
    };
    let live = match target {
        Some(target) => game.world.link_row(ty.store, entity, target),
        None => game.world.get(ty.store, entity),
    };
    let encode = |values: &[Value]| ty.record.encode(values).map_err(|error| error.to_string());
    let mut row = encode(&statement.values)?;
    if let (Some(said), Some(Ok(mut merged))) = (said, live.map(|row| ty.record.decode(row))) {
        for (index, field) in ty.record.fields.iter().enumerate() {
            if said.get(&field.name) != statement.digests.get(&field.name) {
                merged[index] = statement.values[index].clone();
            }
        }
        // Where the edit and the live value cannot both hold, the file wins.
        row = Some(encode(&merged)?)
            .filter(|merged| ty.validator.check(merged).is_ok())
            .unwrap_or(row);
    }
    match target {
        Some(target) => game.link(ty, entity, target, &row),
        None => Ok(game.set(ty, entity, Some(&row))),
    }
}
