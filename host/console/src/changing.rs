//! `@set` and its kin. A thing with a key is changed through its entry, and any other directly.

use mudhost_confined::Before;
use mudhost_content::{
    BASES, editing,
    entries::{self, EntryId},
};
use mudhost_link::LiveType;
use mudhost_model::{
    Node, Toml,
    data::{AUTHORITY, CLOSED, OWNER, ZONE},
    nodes,
};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{CommandError, Game};
use mudhost_schema::Schema;
use mudhost_world::StoreId;

use super::{
    Answer, ConsoleContext, count, first_word,
    names::{named, named_one},
    poke,
    values::{is_enum_at, read_typed, resource_named, schema_at, type_named},
};

/// What an entry can say besides components, links and bases.
const KEYWORDS: [&str; 7] = ["tags", "world", "paused", "systems", ZONE, CLOSED, AUTHORITY];

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// To a value as it follows `@set`.
    Typed(&'a str),
    Text(&'a str),
    Unset,
}

pub fn set(context: &mut ConsoleContext, args: &str) -> Answer {
    let (what, rest) = first_word(args);
    let (path, value) = assignment(rest)?;
    for_each(context, what, |game, actor, it| change(game, actor, it, path, Change::Typed(value)))
}

pub fn unset(context: &mut ConsoleContext, args: &str) -> Answer {
    let [what, path] = args.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(CommandError::Misuse);
    };
    for_each(context, what, |game, actor, it| change(game, actor, it, path, Change::Unset))
}

pub fn poke(context: &mut ConsoleContext, args: &str) -> Answer {
    let (what, rest) = first_word(args);
    let (path, how) = match rest.strip_prefix('-') {
        Some(path) => (path, Change::Unset),
        None => assignment(rest).map(|(path, value)| (path, Change::Typed(value)))?,
    };
    for_each(context, what, |game, actor, it| apply(game, actor, it, None, path, how))
}

pub fn tag(context: &mut ConsoleContext, args: &str) -> Answer {
    let (what, tags) = first_word(args);
    if tags.is_empty() {
        return Err(CommandError::Misuse);
    }
    for_each(context, what, |game, actor, entity| {
        game.check_may_change(actor, entity)?;
        tags.split_whitespace().try_for_each(|tag| match tag.strip_prefix('-') {
            Some(tag) => set_tag(game, actor, entity, tag, false),
            None => set_tag(game, actor, entity, tag, true),
        })
    })
}

fn set_tag(
    game: &mut Game,
    actor: Entity,
    entity: Entity,
    tag: &str,
    on: bool,
) -> Result<(), String> {
    let Some(id) = EntryId::of(game, entity) else {
        game.note_builder(actor, entity);
        return if on { game.tag(entity, tag) } else { Ok(_ = game.untag(entity, tag)) };
    };
    let mut entry = entries::definition(game, &id).unwrap_or_else(|| nodes::table(vec![]));
    let mut tags = entry.get("tags").map_or(vec![], |tags| tags.items().to_vec());
    match tags.iter().position(|it| it.as_str() == Some(tag)) {
        None if on => tags.push(nodes::text(tag)),
        Some(position) if !on => _ = tags.remove(position),
        _ => {}
    }
    nodes::put(&mut entry, &["tags"], (!tags.is_empty()).then(|| nodes::new(Toml::List(tags))));
    editing::redefine(game, actor, &id, entry, &mut Vec::new())?;
    match game.lineage(entity).into_iter().find(|&base| game.has_tag(base, tag)) {
        _ if on => game.tag(entity, tag),
        Some(base) => {
            Err(format!("`{tag}` comes from `{}`; take it away there.", game.handle_of(base)))
        }
        None => Ok(_ = game.untag(entity, tag)),
    }
}

/// `PATH VALUE`, with or without `=` between them.
fn assignment(text: &str) -> Result<(&str, &str), CommandError> {
    let (path, rest) = text.split_at(text.find([' ', '=']).ok_or(CommandError::Misuse)?);
    let value = rest.trim_start().strip_prefix('=').unwrap_or(rest).trim();
    if path.is_empty() || value.is_empty() { Err(CommandError::Misuse) } else { Ok((path, value)) }
}

/// What cannot work in a thing's entry, each on a new line.
pub fn warnings(game: &mut Game, entity: Entity) -> String {
    let registry = game.registry.clone();
    let found = EntryId::of(game, entity).and_then(|id| {
        let entry = id.entry(entries::definition(game, &id)?);
        Some(mudhost_content::lints::of_entry(game, registry.pack(&id.pack)?, &entry))
    });
    let problems = found.into_iter().flatten().map(|(_, problem)| problem);
    problems.chain(broken_defaults(game, entity)).map(|it| format!("\nWarning: {it}.")).collect()
}

/// A template may leave a field to its heirs, but one with a default looks as if it needed no value.
fn broken_defaults(game: &Game, entity: Entity) -> impl Iterator<Item = String> {
    let types = game.registry.types.iter().filter(|ty| ty.kind == Kind::Component);
    types.filter(move |ty| game.is_template(entity) && !ty.is_private()).filter_map(move |ty| {
        let invalid = ty.validator.check(game.row(ty.store, entity)?).err()?;
        ty.record.fields[ty.record.position(&invalid.field)?].default.as_ref()?;
        Some(format!("no instance can be made of it yet. `{}`: {invalid}", ty.short_name()))
    })
}

/// All of them change, or none does.
fn for_each(
    context: &mut ConsoleContext,
    what: &str,
    work: impl Fn(&mut Game, Entity, Entity) -> Result<(), String>,
) -> Answer {
    let entities = named(context.game, context.actor, what)?;
    for &entity in &entities {
        work(context.game, context.actor, entity).map_err(|problem| match entities.len() {
            1 => problem,
            _ => format!("Nothing was changed. {}: {problem}", context.game.handle_of(entity)),
        })?;
    }
    Ok(match entities[..] {
        [entity] => {
            let warnings = warnings(context.game, entity);
            format!("Changed {}.{warnings}", context.game.handle_of(entity))
        }
        _ => format!("Changed {}.", count(entities.len(), "thing", "things")),
    }
    .into())
}

/// The caller rolls back after an error.
pub fn change(
    game: &mut Game,
    actor: Entity,
    entity: Entity,
    path: &str,
    how: Change,
) -> Result<(), String> {
    apply(game, actor, entity, EntryId::of(game, entity), path, how)
}

fn apply(
    game: &mut Game,
    actor: Entity,
    entity: Entity,
    entry: Option<EntryId>,
    path: &str,
    how: Change,
) -> Result<(), String> {
    if !game.world.is_alive(entity) {
        return Err(format!("{entity} has been destroyed."));
    }
    game.check_may_change(actor, entity)?;
    let (registry, path) = (game.registry.clone(), path.split('.').collect::<Vec<_>>());
    let home = EntryId::of(game, entity).map(|id| id.pack).unwrap_or_default();
    let is_keyword = BASES.contains(&path[0]) || KEYWORDS.contains(&path[0]);
    let resource = || resource_named(&registry, path[0]).filter(|_| game.is_world(entity));
    let ty = || resource().unwrap_or_else(|| type_named(&registry, path[0]));
    let ty = (!is_keyword).then(ty).transpose()?;
    ty.map_or(Ok(()), |ty| game.check_may_see(actor, ty, Some(entity)))?;
    let schema = match ty {
        Some(ty) if ty.kind == Kind::Component && ty.owner() == "host" => {
            return Err(format!("Only the host writes `{}`.", ty.short_name()));
        }
        Some(ty) if matches!(ty.kind, Kind::Component | Kind::Resource) => {
            schema_at(ty, &path[1..])?
        }
        _ if path.len() > 1 => return Err(format!("Give the whole of `{}`.", path[0])),
        None if BASES.contains(&path[0]) => Schema::List(Schema::Entity.into()),
        None if ["tags", "systems"].contains(&path[0]) => Schema::List(Schema::String.into()),
        None if ["paused", CLOSED].contains(&path[0]) => Schema::Bool,
        None if path[0] == AUTHORITY => Schema::String,
        _ => Schema::Entity,
    };
    let value = match how {
        Change::Typed(typed) => Some(read_value(game, actor, &home, &schema, typed)?),
        Change::Text(text) => Some(nodes::text(text)),
        Change::Unset => (path[0] == AUTHORITY).then(|| nodes::text(OWNER)),
    };
    // No entry says a resource.
    if let Some(ty) = ty.filter(|ty| ty.kind == Kind::Resource) {
        return poke::resource(game, entity, ty, &home, &path[1..], value);
    }
    within_zones(game, actor, entity, |game| {
        if let Some(id) = &entry {
            let node = edited_entry(game, entity, id, ty, &path, value.clone())?;
            editing::redefine(game, actor, id, node, &mut Vec::new())?;
            // Otherwise the entry may have said this all along, while play changed the thing.
            if value.is_none() || ty.is_none() || game.is_template(entity) {
                return Ok(());
            }
        } else {
            game.note_builder(actor, entity);
        }
        match ty {
            Some(ty) if ty.kind == Kind::Component => {
                poke::component(game, entity, ty, &home, &path[1..], value)
            }
            Some(ty) => poke::links(game, entity, ty, &home, value),
            None => poke::bases(game, entity, path[0], &home, value),
        }
    })
}

/// A link changes its target too, as when a thing is put inside another.
pub fn within_zones(
    game: &mut Game,
    actor: Entity,
    entity: Entity,
    work: impl FnOnce(&mut Game) -> Result<(), String>,
) -> Result<(), String> {
    let (before, values) = (links_of(game, entity), Before::of(game, Some(entity)));
    work(game)?;
    values.check_edit(game, actor, entity)?;
    let mut added = links_of(game, entity).into_iter().filter(|link| !before.contains(link));
    added.try_for_each(|(_, target)| game.check_may_change(actor, target))
}

/// Each as its relation and its row, with its target.
pub fn links_of(game: &Game, entity: Entity) -> Vec<((StoreId, Vec<u8>), Entity)> {
    let types = game.registry.types.iter().filter(|ty| matches!(ty.kind, Kind::Relation { .. }));
    let link = |store, it| {
        ((store, game.world.link_row(store, entity, it).unwrap_or_default().into()), it)
    };
    types
        .flat_map(|ty| game.world.targets(ty.store, entity).map(move |it| link(ty.store, it)))
        .collect()
}

/// Text, choices and names need no quotes, and nor does a list of single words.
pub fn read_value(
    game: &mut Game,
    actor: Entity,
    home: &str,
    schema: &Schema,
    typed: &str,
) -> Result<Node, String> {
    match schema {
        Schema::String | Schema::Text | Schema::Uuid => read_typed(typed, true),
        Schema::Entity if !typed.starts_with(['[', '{']) => {
            let entity = named_one(game, actor, home, typed.trim_matches('"'))?;
            let handle = game.handle_of(entity);
            Ok(nodes::text(handle.strip_prefix(&format!("{home}:")).unwrap_or(&handle)))
        }
        Schema::List(item) if !typed.starts_with('[') => {
            let words = super::words(typed).into_iter();
            let items = words.map(|word| read_value(game, actor, home, item, word));
            Ok(nodes::new(Toml::List(items.collect::<Result<_, _>>()?)))
        }
        _ => read_typed(typed, false),
    }
}

fn edited_entry(
    game: &Game,
    entity: Entity,
    id: &EntryId,
    ty: Option<&LiveType>,
    path: &[&str],
    value: Option<Node>,
) -> Result<Node, String> {
    let mut entry = entries::definition(game, id).unwrap_or_else(|| nodes::table(vec![]));
    let (pack, mut path) = (game.registry.running(&id.pack)?, path.to_vec());
    if let Some(ty) = ty {
        let mut namesakes: Vec<_> = (game.registry.types.iter())
            .filter(|it| it.short_name() == ty.short_name() && pack.reaches(it.owner()))
            .collect();
        mudhost_link::drop_yielding(&mut namesakes, |it| *it);
        let is_long =
            entry.get(&ty.name).is_some() || namesakes.iter().any(|it| it.name != ty.name);
        path[0] = if is_long { &ty.name } else { ty.short_name() };
    }
    if let Some(name) = value
        .as_ref()
        .and_then(Node::as_str)
        .filter(|it| it.starts_with(['#', '*']) && path[0] != AUTHORITY)
        && ty.is_none_or(|ty| {
            ty.kind != Kind::Component || schema_at(ty, &path[1..]) == Ok(Schema::Entity)
        })
    {
        return Err(format!(
            "`{name}` has no key, so no data file can name it. `@poke` needs none."
        ));
    }
    if let Some((ty, mut said)) = ty.zip(entry.get(path[0]).cloned()) {
        poke::choose_variants(&mut said, ty, &path[1..]);
        nodes::put(&mut entry, &path[..1], Some(said));
    }
    // A field is inherited whole or not at all, so a change inside one starts from all of it.
    if let (Some(ty), [_, field, _, ..]) = (ty, &path[..])
        && nodes::at(Some(&entry), &path[..2]).is_none()
    {
        let inherited = poke::row_node(game, ty, game.inherited_row(ty, entity).as_deref());
        nodes::put(&mut entry, &path[..2], inherited.get(field).cloned());
    }
    if value.is_none() && nodes::at(Some(&entry), &path).is_none() {
        let (key, path) = (id.key(), path.join("."));
        return Err(format!(
            "The entry of `{key}` does not say `{path}`. `@poke {key} -{path}` changes the thing alone."
        ));
    }
    let has_fields = ty.is_some_and(|ty| ty.kind == Kind::Component && !is_enum_at(ty, &[]));
    poke::put(&mut entry, &path, value, has_fields && path.len() == 1);
    Ok(entry)
}
