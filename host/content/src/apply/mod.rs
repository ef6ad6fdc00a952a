//! Brings a pack's data files into the world.

mod narrow;
mod removal;
pub mod rename;
mod single;
mod withdrawn;
mod write;

pub use narrow::changed_files;
pub use removal::{Hold, Removal, RemovalError, accept, acceptance_code, purge, remove};
pub use single::{check_afresh, first_mention, remake, write_one};

use std::{collections::HashMap, time::Duration};

use mudhost_link::{Lint, Registry, RunningPack};
use mudhost_model::{
    Content,
    data::{Entry, Sort},
};
use mudhost_pack_api::{Bases, Entity, EntityCreated, Key, Template};
use mudhost_runtime::{Changed, Game, LoadedRegistry};
use mudhost_trees::Trees;

use self::removal::Returning;
use crate::{
    entries::{self, EntryId, sort_of},
    keys::{check_mention, find},
    lints,
    plan::{Edited, Plan, Planned, plan},
    statements::{Mistake, Statement},
    stores::DECLARED,
};

const MAX_ERRORS_SHOWN: usize = 50;

/// How long the world remembers what the files have ceased to say, in case it returns.
const REMEMBERED: Duration = Duration::from_hours(30 * 24);

pub(crate) fn is_forgotten(game: &Game, since_unix: u64) -> bool {
    Duration::from_micros(game.clock.unix.saturating_sub(since_unix)) > REMEMBERED
}

/// Why a pack's data does not go in.
pub struct Mistakes {
    /// One to a line.
    pub text: String,
    /// Whether another edit in the game might mend them.
    pub are_in_edits: bool,
}

/// An entry with its entity.
struct Placed<'c> {
    pub entry: &'c Entry,
    pub path: &'c str,
    pub key: String,
    pub entity: Entity,
    /// And not from an edit in the game, which says outright what it means.
    pub is_from_files: bool,
}

/// The entities that one reading of the files has made or brought back.
#[derive(Default)]
struct Arrivals {
    created: Vec<Entity>,
    returning: Returning,
}

/// Says which keys are new or gone, if any. Reports every mistake at once, those in trees too, and the
/// caller then rolls back. With `only`, from [`changed_files`], it reads no other file.
/// What is gone is left to `removal`.
pub fn apply(
    game: &mut Game,
    registry: &LoadedRegistry,
    pack: &RunningPack,
    whole: &Content,
    only: Option<&Content>,
    removal: &mut Removal,
    lints: &mut Vec<Lint>,
) -> Result<Vec<String>, Mistakes> {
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
    let Plan { entries, mut defined, writes, errors: found } =
        plan(registry, pack, content, &edited);
    errors.extend(found);
    let entries = place_entries(game, pack, content, entries, &mut arrivals, &mut errors);
    defined.retain(|_, index| entries[*index].is_some());
    let all_defined = only.is_none().then_some(&defined);
    for (index, unresolved) in writes {
        let Some(placed) = &entries[index] else { continue };
        let resolved = unresolved.resolve(|key| find(game, pack, all_defined, key));
        for statement in &resolved.0 {
            let place = || format!("{}:{}", placed.path, statement.node.line);
            let claims = lints::of_statement(game, statement, pack).into_iter();
            lints.extend(claims.map(|claim| Lint { place: place(), claim }));
        }
        let mistakes = write_placed(game, registry, placed, resolved, &mut changed).into_iter();
        errors.extend(mistakes.map(|(line, message)| format!("{}:{line}: {message}", placed.path)));
    }
    let (trees, own) =
        (Trees::of(registry), registry.packs.iter().position(|it| it.name() == pack.name()));
    errors.extend(own.into_iter().flat_map(|own| trees.mistakes(own)).cloned());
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
    let mentions = trees.iter().filter(|tree| Some(tree.pack) == own).flat_map(|tree| &tree.keys);
    errors.extend(mentions.filter_map(|it| check_mention(game, pack, all_defined, it).err()));
    if !errors.is_empty() {
        return Err(report(errors));
    }
    game.save(DECLARED.of(game), pack.name().as_bytes(), &whole.declared(pack.name()));
    changed.extend(arrivals.returning.relink(game));
    arrivals.created.into_iter().for_each(|entity| game.announce(&EntityCreated::new(entity)));
    game.observe(changed);
    if let Some(old_entries) = old_entries {
        removal.take(game, &undefined, old_entries);
        removal::forget_old(game);
        withdrawn::forget_old(game);
    }
    let new = entries
        .iter()
        .flatten()
        .map(|placed| &placed.key)
        .filter(|key| known.binary_search(key).is_err());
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
        let entries =
            file.entries.iter().map(|entry| (EntryId::of_entry(pack, entry), &entry.node));
        let trees = file.trees.iter().map(|it| (EntryId::new(pack, "tree", &it.name), &it.node));
        entries.chain(trees).map(|(id, node)| (id, (file.path.as_str(), node)))
    });
    let written = written.collect();
    if !is_whole {
        entries::remember_files(game, &written);
        return Edited::new();
    }
    let edited = entries::meet_files(game, pack, &written).into_iter();
    (edited.filter(|(id, _)| !id.is_tree()))
        .map(|(id, live)| (id.clone(), live.map(|(place, node)| (place, id.entry(node)))))
        .collect()
}

/// Returns the entry's mistakes, by line.
fn write_placed(
    game: &mut Game,
    registry: &Registry,
    placed: &Placed,
    (statements, mut mistakes): (Vec<Statement>, Vec<Mistake>),
    changed: &mut Vec<Changed>,
) -> Vec<Mistake> {
    // The rest is still written, or its heirs would seem to have mistakes too.
    mistakes.extend(write::entry(game, registry, placed, statements, changed));
    if mistakes.is_empty() {
        mistakes.extend(write::check_complete(game, registry, placed));
    }
    mistakes.sort();
    mistakes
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

fn report(mut errors: Vec<String>) -> Mistakes {
    if errors.len() > MAX_ERRORS_SHOWN {
        let more = errors.drain(MAX_ERRORS_SHOWN..).count();
        errors.push(format!("and {more} more"));
    }
    // What an edit in the game says stands on no line.
    let text = errors.join("\n").replace(".toml:0:", ".toml:");
    Mistakes { are_in_edits: entries::names_an_edit(&text), text }
}

/// Gives each entry an entity, so that entries can refer to each other in any order.
fn place_entries<'c>(
    game: &mut Game,
    pack: &RunningPack,
    content: &Content,
    entries: Vec<Planned<'c>>,
    arrivals: &mut Arrivals,
    errors: &mut Vec<String>,
) -> Vec<Option<Placed<'c>>> {
    let mut former_keys = HashMap::<_, Vec<_>>::new();
    content
        .renames()
        .for_each(|it| former_keys.entry(&it.to).or_default().push(pack.full_key(&it.from)));
    let place = |planned @ Planned { entry, path }: Planned<'c>| {
        let key = pack.full_key(&entry.name);
        let keys = [&key].into_iter().chain(former_keys.get(&entry.name).into_iter().flatten());
        let returned = game
            .keyed_entity(&key)
            .is_none()
            .then(|| arrivals.returning.bring_back(game, keys, entry.sort));
        let entity = match returned.flatten() {
            Some(entity) => give_key(game, entity, &key, entry.sort, &mut arrivals.created),
            None => entity_for(game, &key, entry.sort, &mut arrivals.created),
        };
        let entity =
            entity.inspect_err(|problem| errors.push(format!("{}: {problem}", planned.place())));
        Some(Placed { entry, path, key, entity: entity.ok()?, is_from_files: true })
    };
    entries.into_iter().map(place).collect()
}

fn entity_for(
    game: &mut Game,
    key: &str,
    sort: Sort,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    if let Some(entity) = game.keyed_entity(key) {
        let same_sort = sort_of(game, entity) == sort;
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
