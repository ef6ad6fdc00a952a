//! Brings a pack's data files into the world.

use std::collections::{BTreeMap, HashMap};

use mudhost_pack_api::{Bases, Entity, EntityCreated, Key, Template};

use super::{
    Content, Entry, Reader, Removal, Sort,
    removal::{self, Returning},
    statements, withdrawn, write,
};
use crate::{
    editing::{self, EntryId},
    game::{Changed, Game},
    lints::Lint,
    registry::{Registry, RunningPack},
    spelling,
    trees::Mention,
};

const MAX_ERRORS_SHOWN: usize = 50;
const MAX_INHERITANCE_DEPTH: usize = 64;

/// An entry with its entity.
pub(super) struct Placed<'c> {
    pub entry: &'c Entry,
    pub path: &'c str,
    pub key: String,
    pub entity: Entity,
    /// And not from an edit in the game, which says outright what it means.
    pub is_from_files: bool,
}

impl Placed<'_> {
    fn place(&self) -> String {
        format!("{}:{}", self.path, self.entry.node.line)
    }
}

/// The entities that one reading of the files has made or brought back.
#[derive(Default)]
struct Arrivals {
    created: Vec<Entity>,
    returning: Returning,
}

type Defined<'c> = HashMap<&'c str, usize>;
/// The entries that edits in the game have changed or added, each with its place, or deleted.
type Edited = BTreeMap<EntryId, Option<(String, Entry)>>;

/// Says which keys are new or gone, if any. Reports every mistake at once, those in trees too, and the
/// caller then rolls back. With `only`, from [`super::changed_files`], it reads no other file.
/// What is gone is left to `removal`.
pub fn apply(
    game: &mut Game,
    registry: &Registry,
    pack: &RunningPack,
    whole: &Content,
    only: Option<&Content>,
    removal: &mut Removal,
    lints: &mut Vec<Lint>,
) -> Result<Vec<String>, String> {
    let (prefix, content) = (pack.full_key(""), only.unwrap_or(whole));
    let known = match only {
        Some(part) => known_keys(game, pack, part),
        None => game.keys(game.stores.keys, &prefix),
    };
    let mut errors: Vec<_> = content.files.iter().flat_map(|file| file.errors.clone()).collect();
    // What a file that does not parse defines would be reported as missing everywhere else.
    if !errors.is_empty() {
        return Err(report(errors));
    }
    errors.extend(whole.contradictions());
    let old_entries = only.is_none().then(|| removal.begin(game, registry, pack, whole));
    let (mut arrivals, mut changed) = (Arrivals::default(), Vec::new());
    let edited = meet_edits(game, pack.name(), content, only.is_none());
    let (entries, defined) =
        place_entries(game, pack, content, &edited, &mut arrivals, &mut errors);
    let all_defined = only.is_none().then_some(&defined);
    for index in in_order(pack, &entries, &defined, &mut errors) {
        let placed = &entries[index];
        let mistakes = write_placed(game, registry, pack, all_defined, placed, &mut changed, lints);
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
        registry.trees.iter().filter(|tree| registry.packs[tree.pack].name() == pack.name());
    let mentions = trees.flat_map(|tree| &tree.keys);
    errors.extend(mentions.filter_map(|it| check_mention(game, pack, all_defined, it).err()));
    if !errors.is_empty() {
        return Err(report(errors));
    }
    game.save(game.stores.declared, pack.name().as_bytes(), &whole.declared(pack.name()));
    changed.extend(arrivals.returning.relink(game));
    arrivals.created.into_iter().for_each(|entity| game.announce(&EntityCreated::new(entity)));
    game.observe(changed);
    if let Some(old_entries) = old_entries {
        removal.take(game, &undefined, old_entries);
        removal::forget_old(game);
        withdrawn::forget_old(game);
    }
    let new =
        entries.iter().map(|placed| &placed.key).filter(|key| known.binary_search(key).is_err());
    Ok(summary("made", new.collect()).into_iter().chain(summary("destroyed", undefined)).collect())
}

/// Those of some files' keys that the world has, in order.
fn known_keys(game: &Game, pack: &RunningPack, part: &Content) -> Vec<String> {
    let keys = part.files.iter().flat_map(|file| &file.entries).map(|it| pack.full_key(&it.name));
    let mut keys: Vec<_> = keys.filter(|key| game.keyed_entity(key).is_some()).collect();
    keys.sort();
    keys
}

fn meet_edits(game: &mut Game, pack: &str, content: &Content, is_whole: bool) -> Edited {
    let written = content.files.iter().flat_map(|file| {
        let entries = file.entries.iter().map(|entry| (entry.id(pack), &entry.node));
        let trees = file.trees.iter().map(|it| (EntryId::new(pack, "tree", &it.name), &it.node));
        entries.chain(trees).map(|(id, node)| (id, (file.path.as_str(), node)))
    });
    let written = written.collect();
    if !is_whole {
        editing::remember_files(game, &written);
        return Edited::new();
    }
    let edited = editing::meet_files(game, pack, &written).into_iter();
    (edited.filter(|(id, _)| !id.is_tree()))
        .map(|(id, live)| (id.clone(), live.map(|(place, node)| (place, Entry::new(&id, node)))))
        .collect()
}

/// Returns the entry's mistakes, by line. Without `defined`, every key that the world knows counts.
pub(super) fn write_placed(
    game: &mut Game,
    registry: &Registry,
    pack: &RunningPack,
    defined: Option<&Defined>,
    placed: &Placed,
    changed: &mut Vec<Changed>,
    lints: &mut Vec<Lint>,
) -> Vec<(usize, String)> {
    let find_entity = |key: &str| find(game, pack, defined, key);
    let mut reader = Reader::new(&find_entity);
    let statements = statements::read(&mut reader, registry, pack, placed.entry);
    let mut mistakes: Vec<_> =
        reader.mistakes.into_iter().map(|it| (it.line, it.message)).collect();
    for statement in &statements {
        let place = || format!("{}:{}", placed.path, statement.node.line);
        lints.extend(
            statement.claims(game, pack).into_iter().map(|claim| Lint { place: place(), claim }),
        );
    }
    // The rest is still written, or its heirs would seem to have mistakes too.
    mistakes.extend(write::entry(game, registry, placed, statements, changed));
    if mistakes.is_empty() {
        mistakes.extend(write::check_complete(game, registry, placed));
    }
    mistakes.sort();
    mistakes
}

pub fn check_mention(
    game: &Game,
    pack: &RunningPack,
    defined: Option<&Defined>,
    mention: &Mention,
) -> Result<(), String> {
    let Mention { key, place, is_template } = mention;
    match find(game, pack, defined, key) {
        Err(problem) => Err(format!("{place}: {problem}")),
        Ok(entity) if *is_template && !game.is_template(entity) => {
            Err(format!("{place}: `{key}` is not a template"))
        }
        Ok(_) => Ok(()),
    }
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
    // What an edit in the game says stands on no line.
    errors.join("\n").replace(".toml:0:", ".toml:")
}

/// Gives each entry an entity, so that entries can refer to each other in any order.
fn place_entries<'c>(
    game: &mut Game,
    pack: &RunningPack,
    content: &'c Content,
    edited: &'c Edited,
    arrivals: &mut Arrivals,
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
    }
    let in_files =
        content.files.iter().flat_map(|file| file.entries.iter().map(move |it| (&file.path, it)));
    let as_edited =
        |live: &'c Option<(String, Entry)>| live.as_ref().map(|(place, entry)| (place, entry));
    let mut all: Vec<_> = in_files
        .filter_map(|it| edited.get(&it.1.id(pack.name())).map_or(Some(it), as_edited))
        .collect();
    let added = edited.iter().filter(|(id, _)| editing::filed(game, id).is_none());
    all.extend(added.filter_map(|(_, live)| as_edited(live)));
    let mut former_keys = HashMap::<_, Vec<_>>::new();
    content
        .renames()
        .for_each(|it| former_keys.entry(&it.to).or_default().push(pack.full_key(&it.from)));
    for (path, entry) in all {
        let (name, place) = (&entry.name, format!("{path}:{}", entry.node.line));
        if let Some(&first) = defined.get(name.as_str()) {
            errors.push(format!(
                "{place}: the key `{name}` is already defined at {}",
                entries[first].place()
            ));
            continue;
        }
        let key = pack.full_key(name);
        let keys = [&key].into_iter().chain(former_keys.get(name).into_iter().flatten());
        let returned = game
            .keyed_entity(&key)
            .is_none()
            .then(|| arrivals.returning.bring_back(game, keys, entry.sort));
        let entity = match returned.flatten() {
            Some(entity) => give_key(game, entity, &key, entry.sort, &mut arrivals.created),
            None => entity_for(game, &key, entry.sort, &mut arrivals.created),
        };
        match entity {
            Ok(entity) => {
                defined.insert(name, entries.len());
                entries.push(Placed { entry, path, key, entity, is_from_files: true });
            }
            Err(problem) => errors.push(format!("{place}: {problem}")),
        }
    }
    (entries, defined)
}

pub(super) fn entity_for(
    game: &mut Game,
    key: &str,
    sort: Sort,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    if let Some(entity) = game.keyed_entity(key) {
        let same_sort = Sort::of_entity(game, entity) == sort;
        return (same_sort || !game.world.is_alive(entity)).then_some(entity).ok_or_else(|| {
            format!("`{key}` cannot change between entity, template and world; give it a new key")
        });
    }
    let entity = game.spawn(key);
    give_key(game, entity, key, sort, created)
}

fn give_key(
    game: &mut Game,
    entity: Entity,
    key: &str,
    sort: Sort,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    game.set_host(entity, &Key::new(key.into()));
    game.save(game.stores.keys, key.as_bytes(), &entity);
    match sort {
        _ if !game.world.is_alive(entity) => {}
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

pub(super) fn find(
    game: &Game,
    pack: &RunningPack,
    defined: Option<&Defined>,
    key: &str,
) -> Result<Entity, String> {
    let (owner, name) = key.split_once(':').unwrap_or((pack.name(), key));
    if !pack.reaches(owner) {
        return Err(format!(
            "`{key}` is in another pack; add `{owner}` to the [dependencies] of this one"
        ));
    }
    let known = owner != pack.name() || defined.is_none_or(|it| it.contains_key(name));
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
