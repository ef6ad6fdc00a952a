//! Brings a pack's data files into the world.

mod errors;
mod heirs;
mod removal;
pub mod rename;
mod single;
mod withdrawn;
mod write;

pub use errors::Mistakes;
pub use heirs::Rewritten;
pub use removal::{Hold, Removal, RemovalError, accept, acceptance_code, purge, remove};
pub use single::{check_afresh, first_mention, mistakes_afresh, remake, reserve, write_one};

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use mudhost_link::{Lint, Registry, RunningPack};
use mudhost_model::data::{Sort, intent::listed};
use mudhost_pack_api::{Bases, Entity, EntityCreated, Key, Template};
use mudhost_runtime::{Changed, Game};
use mudhost_trees::Trees;

use self::{errors::Errors, removal::Returning};
use crate::{
    entries::{self, sort_of},
    keys::{check_mention, explain, look_up},
    lints,
    plan::{Plan, Planned},
    statements::{Mistake, Statement},
    stores::DECLARED,
};

/// How long the world remembers what the files have ceased to say, in case it returns.
const REMEMBERED: Duration = Duration::from_hours(30 * 24);

pub(crate) fn is_forgotten(game: &Game, since_unix: u64) -> bool {
    Duration::from_micros(game.clock.unix.saturating_sub(since_unix)) > REMEMBERED
}

/// An entry with its entity.
struct Placed {
    pub sort: Sort,
    pub line: usize,
    pub key: String,
    pub entity: Entity,
    /// And not from an edit in the game, which says outright what it means.
    pub is_from_files: bool,
}

/// What one reading of the files has done, and has yet to tell the packs.
#[derive(Default)]
struct Progress {
    /// The keys that are new.
    made: Vec<String>,
    created: Vec<Entity>,
    returning: Returning,
    changed: Vec<Changed>,
}

/// The keys that have come and gone.
pub struct Applied {
    pub made: Vec<String>,
    pub destroyed: Vec<String>,
}

impl Applied {
    /// For admins.
    pub fn summary(&self) -> impl Iterator<Item = String> {
        summary("made", &self.made).into_iter().chain(summary("destroyed", &self.destroyed))
    }
}

/// Carries out a plan that was made for the game's registry, and uses up its writes. Reports every
/// mistake at once, those in trees too, and the caller then rolls back. What is gone is left to
/// `removal`.
pub fn apply(
    game: &mut Game,
    pack: &RunningPack,
    plan: &mut Plan,
    removal: &mut Removal,
    lints: &mut Vec<Lint>,
) -> Result<Applied, Mistakes> {
    let mut errors = Errors::before_writing(game, pack, plan)?;
    let gone = plan.gone.iter().map(|name| pack.full_key(name));
    let destroyed: Vec<_> = gone.filter(|key| game.keyed_entity(key).is_some()).collect();
    let old_entries = removal.begin(game, pack, plan);
    entries::meet_files(game, &plan.filed, &plan.merged);
    let mut progress = write_all(game, pack, plan, &mut errors, lints);
    check_zones(game, plan, &mut errors);
    let blank = plan.basis.content.files.iter().find(|file| file.bytes() == 0);
    if let Some((blank, key)) = blank.zip(destroyed.first()) {
        errors.add(|| format!(
            "{}:1: the file is empty, and `{key}` would be destroyed; if that is meant, delete the file or put a comment in it",
            blank.path
        ));
    }
    errors.check()?;
    game.world.put_record(DECLARED.of(game), pack.name().as_bytes(), &plan.declared);
    let made = std::mem::take(&mut progress.made);
    progress.announce(game);
    game.note_zone_access_change();
    removal.take(game, &destroyed, old_entries);
    removal::forget_old(game);
    withdrawn::forget_old(game);
    Ok(Applied { made, destroyed })
}

/// As [`apply`], for a pack whose files are the same, after other packs' keys have come or gone.
pub fn relink(game: &mut Game, pack: &RunningPack, plan: &mut Plan) -> Result<(), Mistakes> {
    let mut errors = Errors::before_writing(game, pack, plan)?;
    let progress = write_all(game, pack, plan, &mut errors, &mut Vec::new());
    errors.check().map(|()| progress.announce(game))
}

impl Progress {
    fn announce(mut self, game: &mut Game) {
        self.changed.extend(self.returning.relink(game));
        self.created.into_iter().for_each(|entity| game.announce(&EntityCreated::new(entity)));
        game.observe(self.changed);
    }
}

/// Writes the entries, and checks what inherits from them and the pack's trees.
fn write_all(
    game: &mut Game,
    pack: &RunningPack,
    plan: &mut Plan,
    errors: &mut Errors,
    lints: &mut Vec<Lint>,
) -> Progress {
    let (registry, mut progress, mut templates) =
        (game.registry.clone(), Progress::default(), vec![]);
    let placed = place_entries(game, pack, plan, &mut progress, errors);
    for (at, read) in std::mem::take(&mut plan.writes) {
        let (Some(placed), path) = (&placed[at], &plan.entries[at].path) else { continue };
        let why_not =
            |key: &str| if errors.is_full() { String::new() } else { explain(game, pack, key) };
        let find =
            |key: &str| look_up(game, pack, Some(&plan.gone), key).ok_or_else(|| why_not(key));
        let resolved = read.resolve(&registry, find);
        for statement in &resolved.0 {
            let place = || format!("{path}:{}", statement.line);
            let claims = lints::of_statement(game, &placed.key, statement, pack).into_iter();
            lints.extend(claims.map(|claim| Lint { place: place(), claim }));
        }
        if placed.sort == Sort::Template {
            templates.extend(Rewritten::begin(game, &placed.key));
        }
        errors.add_in(path, write_placed(game, &registry, placed, resolved, &mut progress.changed));
    }
    if !plan.is_whole && !templates.is_empty() {
        let written = placed.iter().flatten().map(|it| it.entity).collect();
        check_heirs(game, pack, plan, &templates, written, errors);
    }
    let (trees, own) =
        (Trees::of(&registry), registry.packs.iter().position(|it| it.name() == pack.name()));
    own.iter().flat_map(|&own| trees.mistakes(own)).for_each(|it| errors.add(|| it.clone()));
    let have_changed =
        game.world.record(DECLARED.of(game), pack.name().as_bytes()) != Some(&plan.declared);
    let may_be_wrong =
        have_changed || plan.is_whole || !plan.gone.is_empty() || !plan.basis.keys.is_empty();
    let mentions = trees
        .iter()
        .filter(|tree| may_be_wrong && Some(tree.pack) == own)
        .flat_map(|tree| &tree.keys);
    let mistaken = mentions.filter_map(|it| check_mention(game, pack, Some(&plan.gone), it).err());
    mistaken.for_each(|error| errors.add(|| error));
    progress
}

fn check_zones(game: &Game, plan: &Plan, errors: &mut Errors) {
    for (id, _) in plan.filed.iter().filter(|(_, record)| record.is_some()) {
        if let Err(problem) = entries::zones::check(game, id)
            && let Some((path, line)) = plan.basis.content.place_of(&listed(&id.section, &id.name))
        {
            errors.add_in(path, vec![(line, problem)]);
        }
    }
}

/// `checked` has the entities that need no further look.
fn check_heirs(
    game: &Game,
    pack: &RunningPack,
    plan: &Plan,
    templates: &[Rewritten],
    mut checked: HashSet<Entity>,
    errors: &mut Errors,
) {
    let own = pack.full_key("");
    let heirs =
        templates.iter().flat_map(|it| it.incomplete_heirs(game, &game.registry, &plan.types));
    for (heir, problems) in heirs.filter(|(heir, _)| checked.insert(*heir)) {
        let entry = game.own_key(heir).and_then(|key| plan.entry(key.strip_prefix(&own)?));
        if let Some(Planned { path, line, .. }) = entry {
            errors.add_in(&path, problems.into_iter().map(|problem| (line, problem)).collect());
        }
    }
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

fn summary(verb: &str, keys: &[String]) -> Option<String> {
    let names: Vec<_> =
        keys.iter().take(5).map(|key| key.split_once(':').map_or("", |it| it.1)).collect();
    match keys.len() - names.len() {
        _ if keys.is_empty() => None,
        0 => Some(format!("{verb} {}", names.join(", "))),
        more => Some(format!("{verb} {} and {more} more", names.join(", "))),
    }
}

/// Gives each entry an entity, so that entries can refer to each other in any order.
fn place_entries(
    game: &mut Game,
    pack: &RunningPack,
    plan: &Plan,
    progress: &mut Progress,
    errors: &mut Errors,
) -> Vec<Option<Placed>> {
    let mut former_keys = HashMap::<_, Vec<_>>::new();
    (plan.basis.content.renames())
        .for_each(|it| former_keys.entry(&it.to).or_default().push(pack.full_key(&it.from)));
    let place = |&Planned { sort, ref name, ref path, line }: &Planned| {
        let key = pack.full_key(name);
        let keys = [&key].into_iter().chain(former_keys.get(name).into_iter().flatten());
        let returned = game.keyed_entity(&key).is_none().then(|| {
            progress.made.push(key.clone());
            progress.returning.bring_back(game, keys, sort)
        });
        let entity = match returned.flatten() {
            Some(entity) => give_key(game, entity, &key, sort, &mut progress.created),
            None => entity_for(game, &key, sort, &mut progress.created),
        };
        let entity = entity.map_err(|problem| errors.add_in(path, vec![(line, problem)])).ok()?;
        Some(Placed { sort, line, key, entity, is_from_files: true })
    };
    plan.entries.iter().map(place).collect()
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
