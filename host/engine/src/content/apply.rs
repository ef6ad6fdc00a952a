//! Brings a pack's data files into the world.

use std::collections::HashMap;

use mudhost_pack_api::{Bases, Entity, EntityCreated, Key, Template};

use super::{Content, Entry, Reader, Sort, statements, write};
use crate::{
    game::Game,
    registry::{Registry, RunningPack},
    spelling,
    trees::Mention,
};

const MAX_ERRORS_SHOWN: usize = 50;
const MAX_INHERITANCE_DEPTH: usize = 64;

/// An entry with its entity.
pub(super) struct Placed<'c> {
    pub entry: &'c Entry,
    path: &'c str,
    pub key: String,
    pub entity: Entity,
}

impl Placed<'_> {
    fn place(&self) -> String {
        format!("{}:{}", self.path, self.entry.node.line)
    }
}

type Defined<'c> = HashMap<&'c str, usize>;

/// Says which keys are new or gone, if any. Reports every mistake at once, those in trees too, and the
/// caller then rolls back.
pub fn apply(
    game: &mut Game,
    registry: &Registry,
    pack: &RunningPack,
    content: &Content,
) -> Result<Vec<String>, String> {
    let prefix = pack.full_key("");
    let known = game.keys(game.stores.keys, &prefix);
    let mut errors: Vec<_> = content.files.iter().flat_map(|file| file.errors.clone()).collect();
    // What a file that does not parse defines would be reported as missing everywhere else.
    if !errors.is_empty() {
        return Err(report(errors));
    }
    let (mut created, mut changed) = (Vec::new(), Vec::new());
    let (entries, defined) = place_entries(game, pack, content, &mut created, &mut errors);
    for index in in_order(pack, &entries, &defined, &mut errors) {
        let placed = &entries[index];
        let find_entity = |key: &str| find(game, pack, &defined, key);
        let mut reader = Reader::new(&find_entity);
        let statements = statements::read(&mut reader, registry, pack, placed.entry);
        let mut mistakes: Vec<_> =
            reader.mistakes.into_iter().map(|it| (it.line, it.message)).collect();
        // The rest is still written, or its heirs would seem to have mistakes too.
        let is_whole = mistakes.is_empty();
        mistakes.extend(write::entry(game, registry, placed, statements, &mut changed));
        if is_whole && mistakes.is_empty() {
            mistakes.extend(write::check_complete(game, registry, placed));
        }
        mistakes.sort();
        errors.extend(
            mistakes
                .into_iter()
                .map(|(line, message)| format!("{}:{line}: {message}", placed.path)),
        );
    }
    errors.extend(pack.mistakes.iter().cloned());
    let undefined: Vec<_> =
        known.iter().filter(|key| !defined.contains_key(&key[prefix.len()..])).collect();
    if let (Some(blank), Some(key)) =
        (content.files.iter().find(|file| file.bytes == 0), undefined.first())
    {
        errors.push(format!(
            "{}:1: the file is empty, and `{key}` would be destroyed; if that is meant, delete the file or put a comment in it",
            blank.path
        ));
    }
    let trees =
        registry.trees.iter().filter(|tree| registry.owner(tree.callback).name() == pack.name());
    for Mention { key, place, is_template } in trees.flat_map(|tree| &tree.keys) {
        match find(game, pack, &defined, key) {
            Err(problem) => errors.push(format!("{place}: {problem}")),
            Ok(entity) if *is_template && !game.is_template(entity) => {
                errors.push(format!("{place}: `{key}` is not a template"))
            }
            Ok(_) => {}
        }
    }
    if !errors.is_empty() {
        return Err(report(errors));
    }
    game.save(game.stores.declared, pack.name().as_bytes(), &pack.revision.declared);
    created.into_iter().for_each(|entity| game.announce(&EntityCreated::new(entity)));
    game.observe(changed);
    remove(game, &undefined)?;
    let new =
        entries.iter().map(|placed| &placed.key).filter(|key| known.binary_search(key).is_err());
    Ok(summary("made", new.collect()).into_iter().chain(summary("destroyed", undefined)).collect())
}

fn summary(verb: &str, keys: Vec<&String>) -> Option<String> {
    let names: Vec<_> =
        keys.iter().take(5).map(|key| key.split_once(':').map_or("", |it| it.1)).collect();
    match keys.len() - names.len() {
        _ if keys.is_empty() => None,
        0 => Some(format!("{verb} {}", names.join(", "))),
        more => Some(format!("{verb} {} and {more} more", names.join(", "))),
    }
}

fn report(mut errors: Vec<String>) -> String {
    if errors.len() > MAX_ERRORS_SHOWN {
        let more = errors.drain(MAX_ERRORS_SHOWN..).count();
        errors.push(format!("and {more} more"));
    }
    errors.join("\n")
}

/// Gives each entry an entity, so that entries can refer to each other in any order.
fn place_entries<'c>(
    game: &mut Game,
    pack: &RunningPack,
    content: &'c Content,
    created: &mut Vec<Entity>,
    errors: &mut Vec<String>,
) -> (Vec<Placed<'c>>, Defined<'c>) {
    let (mut entries, mut defined, mut components) =
        (Vec::<Placed>::new(), Defined::new(), HashMap::new());
    for file in &content.files {
        for (line, component) in &file.components {
            let place = format!("{}:{line}", file.path);
            let first = components.insert(&component.name, place.clone());
            errors.extend(first.map(|first| {
                format!(
                    "{place}: the component `{}` is already declared at {first}",
                    component.name
                )
            }));
        }
        for entry in &file.entries {
            let (name, place) = (&entry.name, format!("{}:{}", file.path, entry.node.line));
            if let Some(&first) = defined.get(name.as_str()) {
                errors.push(format!(
                    "{place}: the key `{name}` is already defined at {}",
                    entries[first].place()
                ));
                continue;
            }
            let key = pack.full_key(name);
            match entity_for(game, &key, entry.sort, created) {
                Ok(entity) => {
                    defined.insert(name, entries.len());
                    entries.push(Placed { entry, path: &file.path, key, entity });
                }
                Err(problem) => errors.push(format!("{place}: {problem}")),
            }
        }
    }
    (entries, defined)
}

fn entity_for(
    game: &mut Game,
    key: &str,
    sort: Sort,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    if let Some(entity) = game.keyed_entity(key) {
        let same_sort = (game.is_world(entity), game.is_template(entity))
            == (sort == Sort::World, sort == Sort::Template);
        return (same_sort || !game.world.is_alive(entity)).then_some(entity).ok_or_else(|| {
            format!("`{key}` cannot change between entity, template and world; give it a new key")
        });
    }
    let entity = game.spawn(key);
    game.set_host(entity, &Key::new(key.into()));
    game.save(game.stores.keys, key.as_bytes(), &entity);
    match sort {
        Sort::World => game.found_world(entity)?,
        Sort::Template => {
            game.set_host(entity, &Template::new());
            game.set_host(entity, &Bases::default());
        }
        Sort::Entity => created.push(entity),
    }
    Ok(entity)
}

/// Worlds, then templates with each after its bases, and then entities. A template whose
/// inheritance is a cycle is left out.
fn in_order(
    pack: &RunningPack,
    entries: &[Placed],
    defined: &Defined,
    errors: &mut Vec<String>,
) -> Vec<usize> {
    let own = format!("{}:", pack.name());
    let bases = |index: usize| -> Vec<usize> {
        let lists = statements::BASES.iter().filter_map(|list| entries[index].entry.node.get(list));
        let keys = lists.flat_map(|list| list.items()).filter_map(|key| key.as_str());
        keys.filter_map(|key| defined.get(key.strip_prefix(&own).unwrap_or(key)).copied())
            .filter(|&it| entries[it].entry.sort == Sort::Template)
            .collect()
    };
    let mut roots: Vec<_> = (0..entries.len()).collect();
    roots.sort_by_key(|&index| entries[index].entry.sort);
    let (mut order, mut done) = (Vec::new(), vec![false; entries.len()]);
    for root in roots {
        let mut path = vec![root];
        while let Some(&last) = path.last().filter(|_| !done[root]) {
            match bases(last).into_iter().find(|&base| !done[base]) {
                Some(base) if !path.contains(&base) && path.len() < MAX_INHERITANCE_DEPTH => {
                    path.push(base);
                    continue;
                }
                Some(base) if let Some(start) = path.iter().position(|&it| it == base) => {
                    let names: Vec<_> = path[start..]
                        .iter()
                        .chain([&base])
                        .map(|&it| entries[it].entry.name.as_str())
                        .collect();
                    errors.push(format!(
                        "{}: the inheritance is a cycle: {}",
                        entries[last].place(),
                        names.join(" -> ")
                    ));
                }
                Some(_) => errors.push(format!(
                    "{}: inheritance can be {MAX_INHERITANCE_DEPTH} deep",
                    entries[root].place()
                )),
                None => order.push(last),
            }
            done[last] = true;
            path.pop();
        }
    }
    order
}

fn find(game: &Game, pack: &RunningPack, defined: &Defined, key: &str) -> Result<Entity, String> {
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
        let elsewhere =
            game.registry.packs.iter().map(|other| other.full_key(name)).find(|other| {
                other != &pack.full_key(name) && other != key && game.keyed_entity(other).is_some()
            });
        if let Some(other) = elsewhere {
            return format!("there is no entity `{key}`; did you mean `{other}`?");
        }
        let shown = if owner == pack.name() { name } else { key };
        format!(
            "there is no entity `{shown}`{}",
            spelling::hint(name, names.filter(|&other| other != name))
        )
    })
}

fn remove(game: &mut Game, keys: &[&String]) -> Result<(), String> {
    let entities = keys.iter().filter_map(|key| game.keyed_entity(key)).collect();
    // The keys go first, so that no handler finds one of these as a place of safety.
    for key in keys {
        game.world.remove_record(game.stores.keys, key.as_bytes());
        game.world.remove_record(game.stores.content, key.as_bytes());
    }
    game.destroy_all(entities)
}
