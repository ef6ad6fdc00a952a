//! `@entry check` and `@entry save`: several entries at once, all or none. A check is a save that
//! is undone, so the two cannot disagree.

use std::collections::HashSet;

use mudhost_content::{
    self as content, BASES, editing,
    entries::{self, EntryId},
    lints,
};
use mudhost_model::{Node, Toml, nodes};
use mudhost_pack_api::{Bases, Entity};
use mudhost_runtime::Game;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{
    find,
    mistakes::{Mistake, Paths},
    visible,
    visit::Visit,
};
use crate::{
    Answer, ConsoleContext, Reply,
    changing::within_zones,
    count,
    examine::{Fact, facts},
    names::exactly,
    ordered::Ordered,
    things::new_id,
    trees,
    values::revision_of,
    zones,
};

const MAX_CHANGES: usize = 50;
/// The greatest whole number that every reader of JSON keeps exactly.
const MAX_EXACT: i128 = 1 << 53;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// For the audit log and `@undo list`, which show the start of a line.
    #[serde(default, rename = "note")]
    _note: String,
    changes: Vec<Change>,
    /// Only for a save.
    #[serde(default)]
    trees: Vec<trees::Change>,
    /// Only for a check.
    visit: Option<Visit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    key: String,
    /// For a new entry: `entity`, unless it says `template`.
    section: Option<String>,
    /// Of the entry that it started from; none for a new one.
    revision: Option<String>,
    /// It must be given, and `null` deletes.
    #[serde(deserialize_with = "Option::deserialize")]
    entry: Option<Ordered>,
}

/// A change that the actor may make.
struct Allowed {
    id: EntryId,
    entry: Option<Node>,
}

pub fn save(context: &mut ConsoleContext, request: Request) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    if request.visit.is_some() {
        return Err("Only a check takes a `visit`.".into());
    }
    if request.trees.len() > MAX_CHANGES {
        return Err(format!("A request can change {MAX_CHANGES} trees.").into());
    }
    for Change { key, revision, .. } in &request.changes {
        match (revision, revision_now(game, actor, key)) {
            (given, now) if *given == now => {}
            (None, _) => return Err(format!("The key `{key}` is taken.").into()),
            (_, None) => return Err(format!("`{key}` has been deleted.").into()),
            _ => return Err(format!("`{key}` has changed since that revision.").into()),
        }
    }
    let warnings = apply(game, actor, &request.changes).map_err(|it| in_words(&it))?;
    let revisions: Json =
        request.changes.iter().map(|it| revision_now(game, actor, &it.key)).collect();
    trees::change_all(context, &request.trees)?;
    let text = format!("Saved {}.", count(request.changes.len(), "entry", "entries"));
    Ok(Reply { text, value: json!({ "revisions": revisions, "warnings": warnings }) })
}

pub fn check(context: &mut ConsoleContext, request: Request) -> Answer {
    let (game, actor, changes) = (&mut *context.game, context.actor, &request.changes);
    if !request.trees.is_empty() {
        return Err("Only a save takes `trees`.".into());
    }
    check_count(changes)?;
    let revisions: Json = changes.iter().map(|it| revision_now(game, actor, &it.key)).collect();
    let inherited: Json = changes.iter().map(|it| inherited(game, actor, it)).collect();
    let (mistakes, warnings, visit) = game.dry_run(|game| match apply(game, actor, changes) {
        Ok(warnings) => (vec![], warnings, request.visit.map(|it| it.run(game, actor))),
        Err(mistakes) => (mistakes, vec![], None),
    });
    let text =
        if mistakes.is_empty() { "There is no mistake.".into() } else { in_words(&mistakes) };
    let value = json!({
        "revisions": revisions, "inherited": inherited,
        "mistakes": mistakes, "warnings": warnings, "visit": visit,
    });
    Ok(Reply { text, value })
}

pub fn in_words(mistakes: &[Mistake]) -> String {
    let line = |it: &Mistake| match it.key.as_str() {
        "" => it.message.clone(),
        key => format!("{key}: {}", it.message),
    };
    mistakes.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn revision_now(game: &Game, viewer: Entity, key: &str) -> Option<String> {
    find(game, key).map(|(_, entry)| revision_of(&visible(game, viewer, entry)))
}

fn check_count(changes: &[Change]) -> Result<(), String> {
    match changes.iter().map(|it| &it.key).collect::<HashSet<_>>().len() {
        _ if changes.len() > MAX_CHANGES => {
            Err(format!("A request can have {MAX_CHANGES} changes."))
        }
        keys if keys < changes.len() => Err("A request can change each key once.".into()),
        _ => Ok(()),
    }
}

/// Gives the warnings. The caller rolls back after mistakes.
pub fn apply(
    game: &mut Game,
    actor: Entity,
    changes: &[Change],
) -> Result<Vec<Mistake>, Vec<Mistake>> {
    let whole = |key: &str, message| vec![Mistake { key: key.into(), path: vec![], message }];
    check_count(changes).map_err(|why| whole("", why))?;
    let (mut written, mut deleted, mut created) = (Vec::new(), Vec::new(), Vec::new());
    for change in changes {
        let Allowed { id, entry } =
            allow(game, actor, change).map_err(|it| whole(&change.key, it))?;
        match entry {
            Some(mut entry) => written.push((id, Paths::number(&mut entry), entry)),
            None => deleted.push(id),
        }
    }
    let mut entities = Vec::new();
    // Each can then name any other, and link to it as to something in the actor's zones.
    for (id, _, entry) in &written {
        let recorded = entries::record(game, actor, id, Some(entry.clone()));
        let entity = recorded.and_then(|()| content::reserve(game, id, &mut created));
        entities.push(entity.map_err(|why| whole(&id.key(), why))?);
    }
    let mut in_order: Vec<_> = written.iter().zip(entities).collect();
    // An heir is complete only once its template is.
    in_order.sort_by_key(|((id, ..), _)| id.section != "template");
    for ((id, paths, entry), entity) in in_order {
        let mark = game.mark();
        let write = |game: &mut Game| {
            editing::redefine(game, actor, id, entry.clone(), &mut created).map(drop)
        };
        if let Err(why) = within_zones(game, actor, entity, write) {
            game.roll_back(mark);
            let found = content::mistakes_afresh(game, id, entry.clone());
            let found = if found.is_empty() { vec![(0, why)] } else { found };
            return Err(found.into_iter().map(|it| paths.place(&id.key(), it)).collect());
        }
    }
    game.announce_created(created);
    editing::undefine(game, actor, &deleted).map_err(|why| whole("", why))?;
    let (registry, mut warnings) = (game.registry.clone(), Vec::new());
    for (id, paths, entry) in written {
        let pack = registry.running(&id.pack).map_err(|why| whole("", why))?;
        let found = lints::of_entry(game, pack, &id.entry(entry));
        warnings.extend(found.into_iter().map(|it| paths.place(&id.key(), it)));
    }
    Ok(warnings)
}

fn allow(game: &Game, actor: Entity, change: &Change) -> Result<Allowed, String> {
    let entry = change.entry.as_ref().and_then(Ordered::to_node);
    if let Some(entry) = &entry {
        if !matches!(entry.value, Toml::Table(_)) {
            return Err("`entry` is an object, or null.".into());
        }
        entries::check_size(entry)?;
        let seen = visible(game, actor, entry.clone());
        if let Some((name, _)) = entry.entries().iter().find(|(name, _)| seen.get(name).is_none()) {
            return Err(format!("`{name}` is private, so only admins can use it."));
        }
    }
    let Some((id, old)) = find(game, &change.key) else {
        let section = change.section.as_deref().unwrap_or("entity");
        if !["entity", "template"].contains(&section) {
            return Err("`section` is `entity` or `template`.".into());
        }
        let id = new_id(game, actor, section, &change.key)?;
        return match entry {
            None => Err("There is no such entry.".into()),
            _ if game.keyed_entity(&change.key).is_some() => Err("The key is taken.".into()),
            Some(mut entry) => {
                zones::place(game, actor, &id, &mut entry, None)?;
                Ok(Allowed { id, entry: Some(entry) })
            }
        };
    };
    game.check_may_edit(actor, &change.key)?;
    if change.revision.is_none() {
        return Err("The key is taken.".into());
    }
    if entry.is_none() && game.keyed_entity(&change.key).is_some_and(|it| game.is_protected(it)) {
        return Err("It cannot be destroyed.".into());
    }
    // What the editor has left alone, or never saw, stays exactly as it was.
    let given = as_read(&visible(game, actor, old.clone()));
    let entry =
        entry.and_then(|new| entries::merge(given.as_ref(), Some(&old), Some(&new), &mut vec![]));
    Ok(Allowed { id, entry })
}

/// What is left of a value once a program has read it as JSON.
fn as_read(node: &Node) -> Option<Node> {
    Some(nodes::new(match &node.value {
        Toml::Int(number) if number.abs() > MAX_EXACT => Toml::Float(*number as f64),
        Toml::Float(number) if !number.is_finite() => return None,
        Toml::List(items) => Toml::List(items.iter().filter_map(as_read).collect()),
        Toml::Table(entries) => Toml::Table(
            entries.iter().filter_map(|(name, it)| Some((name.clone(), as_read(it)?))).collect(),
        ),
        other => other.clone(),
    }))
}

/// What a thing would have from an entry's bases alone, whatever mistakes the rest of it has.
fn inherited(game: &mut Game, viewer: Entity, change: &Change) -> Json {
    let entry = change.entry.as_ref().and_then(Ordered::to_node);
    let home = change.key.split(':').next().unwrap_or_default();
    let [templates, kinds, materials] = BASES.map(|list| {
        let names = nodes::at(entry.as_ref(), &[list]).into_iter().flat_map(Node::items);
        let bases = names.filter_map(|name| exactly(game, home, name.as_str()?).ok());
        bases.filter(|&it| game.is_template(it)).collect()
    });
    game.dry_run(|game| {
        let heir = game.spawn("@entry");
        let facts = game
            .set_bases(heir, Bases::new(templates, kinds, materials))
            .map(|_| facts(game, viewer, heir));
        facts.iter().flatten().map(Fact::as_json).filter(|it| !it["from"].is_null()).collect()
    })
}
