//! Removes what a pack's files have ceased to define.
//!
//! An absent entry is weak evidence of intent: a checkout, an upload and half a rename all look
//! like a deletion. So what play has touched goes only when the files or an admin say so, and
//! what it has not touched is remembered, in case it returns.

mod absent;
mod changes;
mod references;
mod report;
mod sieve;
mod stock;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use mudhost_link::{Problem, RunningPack};
use mudhost_model::{Declared, data::intent::listed};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::Trees;
use report::{Reason, Touches};

use crate::{
    entries::{self, Definition, EntryId},
    plan::Plan,
    statements::LastWritten,
    stores::{DECLARED, EDITS, FILED, FORMER_NAMES, LAST_WRITTEN, MANIFEST_EDITS},
};

pub(super) use absent::{Returning, forget_old};
pub use report::{accept, acceptance_code};

/// An entry, by its pack and as [`listed`] names it.
type Name = (String, String);

/// What a swap's data has left out. It is judged when all packs have their new data, since until
/// then one that is yet to be read may seem to need it.
#[derive(Default)]
pub struct Removal {
    entities: Vec<Leaving>,
    /// By their keys.
    trees: BTreeMap<String, Name>,
    touches: Touches,
    /// What the files or an admin have said may go.
    intended: HashSet<Name>,
    /// For each pack, what `@accept` needs.
    codes: HashMap<String, String>,
    /// For each entity that is about to lose its entry: what differed from that before migrations.
    changed_before: HashMap<Entity, Vec<String>>,
    /// What old entries meant by the keys that have gone or changed.
    former_keys: HashMap<String, Entity>,
}

pub enum RemovalError {
    Held(Hold),
    Failed(Problem),
}

/// A change that would remove what play has touched.
pub struct Hold {
    pub pack: String,
    /// What would be lost, and the ways forward.
    pub explanation: String,
}

/// An entity whose key has been taken away.
struct Leaving {
    name: Name,
    entity: Entity,
    old: OldEntry,
}

/// What the world had of an entry. It stays encoded until it is looked at, since thousands of
/// decoded ones take longer to allocate and free than to judge.
#[derive(Default)]
struct OldEntry {
    definition: Option<Definition>,
    said: Vec<u8>,
}

impl OldEntry {
    fn of(game: &Game, key: &str, entity: Entity) -> Self {
        Self {
            definition: EntryId::of(game, entity).and_then(|id| Definition::of(game, &id)),
            said: game
                .world
                .record(LAST_WRITTEN.of(game), key.as_bytes())
                .unwrap_or_default()
                .into(),
        }
    }

    fn said(&self) -> LastWritten {
        postcard::from_bytes(&self.said).unwrap_or_default()
    }

    /// The names of what play has changed in its entity.
    fn changes(&self, comparer: &changes::Comparer, pack: &str, entity: Entity) -> Vec<String> {
        let node = self.definition.as_ref().and_then(Definition::decode);
        comparer.of_entry(entity, pack, node.as_ref(), &self.said())
    }
}

/// Those of the keys that some files lack, from before the world forgets them.
pub(super) struct OldEntries(HashMap<String, OldEntry>);

impl Removal {
    pub fn note_renames(&mut self, game: &Game, pack: &str, renames: &[(String, String)]) {
        self.former_keys.extend(renames.iter().filter_map(|(from, to)| {
            Some((format!("{pack}:{from}"), game.keyed_entity(&format!("{pack}:{to}"))?))
        }));
    }

    /// A migration can make a thing differ from its old entry, and that is not play's doing.
    pub fn note_before_migrations(&mut self, game: &Game, pack: &str, plan: &Plan) {
        let comparer = LazyCell::new(|| changes::Comparer::new(game, &self.former_keys));
        for (_, entity, old) in old_entries(game, pack, plan) {
            self.changed_before.insert(entity, old.changes(&comparer, pack, entity));
        }
    }

    /// Looks at what a pack had, before its new files are written.
    pub(super) fn begin(&mut self, game: &mut Game, pack: &RunningPack, plan: &Plan) -> OldEntries {
        let (registry, content) = (&game.registry.clone(), &plan.basis.content);
        let before = match game.world.record(DECLARED.of(game), pack.name().as_bytes()) {
            Some(same) if same == plan.declared => Declared::default(),
            _ => entries::declared(game, pack.name()),
        };
        let name = |listed: String| (pack.name().to_string(), listed);
        let mut missing = Vec::new();
        for component in before.components.iter().map(|it| &it.name) {
            let (key, listed) = (pack.full_key(component), listed("component", component));
            let mut types = registry.stored_types().filter(|_| registry.type_named(&key).is_none());
            if let Some(ty) = types.find(|ty| ty.name == key) {
                for holder in changes::holders_of_own_values(game, ty, &self.former_keys) {
                    self.touches.add(&name(listed.clone()), Reason::HasValues, Some(holder));
                }
                missing.push(listed);
            }
        }
        for tree in before.trees.iter().map(|it| &it.name) {
            if Trees::of(registry).named(&pack.full_key(tree)).is_none() {
                let listed = missing.push_mut(listed("tree", tree));
                self.trees.insert(pack.full_key(tree), name(listed.clone()));
            }
        }
        let mut entries = HashMap::new();
        for (key, _, entry) in old_entries(game, pack.name(), plan) {
            missing.push(key[pack.name().len() + 1..].into());
            entries.insert(key, entry);
        }
        self.intended.extend(content.removed().map(|it| name(it.into())));
        if report::take_acceptance(game, pack.name(), content) {
            self.intended.extend(missing.into_iter().map(name));
        }
        self.codes.insert(pack.name().into(), acceptance_code(content).into());
        OldEntries(entries)
    }

    /// Takes the keys away at once, so that any data that still names one is found to be wrong.
    pub(super) fn take(&mut self, game: &mut Game, keys: &[String], mut old: OldEntries) {
        for key in keys {
            if let Some(((pack, name), entity)) = key.split_once(':').zip(take_key(game, key)) {
                let (name, old) =
                    ((pack.into(), name.into()), old.0.remove(key).unwrap_or_default());
                self.former_keys.insert(key.clone(), entity);
                self.entities.push(Leaving { name, entity, old });
            }
        }
    }

    /// Destroys it all, and says by pack what that took from play. If play has touched any of it
    /// that is not meant to go, the caller rolls back.
    pub fn finish(mut self, game: &mut Game) -> Result<Vec<(String, String)>, RemovalError> {
        let going = self.judge(game);
        let (meant, unmeant) = self.touches.split(|name| self.intended.contains(name));
        if let Some(pack) = unmeant.first_pack() {
            let explanation = unmeant.explain_hold(game, pack, &self.codes[pack]);
            return Err(RemovalError::Held(Hold { pack: pack.into(), explanation }));
        }
        let losses = meant.losses(game);
        let mut kept = HashSet::new();
        for leaving in &self.entities {
            if !meant.has(&leaving.name) {
                absent::remember(game, leaving);
                kept.insert(leaving.entity);
            }
        }
        let pack = self.entities.first().map_or("", |it| &it.name.0);
        game.destroy_holding(going, kept)
            .map_err(|error| RemovalError::Failed(Problem::of(pack, error)))?;
        Ok(losses)
    }

    /// Returns all that would be destroyed, stock first.
    fn judge(&mut self, game: &Game) -> Vec<Entity> {
        let living = || self.entities.iter().filter(|it| game.world.is_alive(it.entity));
        let stock = stock::of(game, living().map(|it| it.entity).collect());
        let mut going: HashMap<_, _> = living().map(|it| (it.entity, &it.name)).collect();
        let comparer = LazyCell::new(|| changes::Comparer::new(game, &self.former_keys));
        for Leaving { name, entity, old } in living() {
            let mut parts = old.changes(&comparer, &name.0, *entity);
            parts.retain(|part| self.changed_before.get(entity).is_none_or(|it| it.contains(part)));
            for part in parts {
                let carrier = game.carrier(*entity);
                self.touches.add(name, Reason::Changed(part), carrier);
            }
        }
        for &(thing, origin) in &stock {
            let name = going[&origin];
            going.insert(thing, name);
            for part in comparer.of_stock(thing) {
                self.touches.add(name, Reason::ChangedStock(part), Some(thing));
            }
        }
        references::find(game, &going, &self.trees, &mut self.touches);
        stock.iter().rev().map(|it| it.0).chain(living().map(|it| it.entity)).collect()
    }
}

/// The keys of a pack that some files lack, each with its entity and what its entry was.
fn old_entries(game: &Game, pack: &str, plan: &Plan) -> Vec<(String, Entity, OldEntry)> {
    let keys = plan.gone.iter().map(|name| [pack, ":", name].concat());
    let with_entry = |key: String| {
        let entity = game.keyed_entity(&key)?;
        let old = OldEntry::of(game, &key, entity);
        Some((key, entity, old))
    };
    keys.filter_map(with_entry).collect()
}

fn take_key(game: &mut Game, key: &str) -> Option<Entity> {
    let entity = game.keyed_entity(key);
    for table in [game.stores.keys, LAST_WRITTEN.of(game), FORMER_NAMES.of(game)] {
        game.world.remove_record(table, key.as_bytes());
    }
    entity
}

/// Destroys entries that staff have chosen to, with their stock.
pub fn remove(game: &mut Game, keys: &[String]) -> Result<(), String> {
    // The keys go first, so that no handler finds one of these as a place of safety.
    let entities: Vec<_> = keys.iter().filter_map(|key| take_key(game, key)).collect();
    let stock = stock::of(game, entities.clone());
    game.destroy_all(stock.iter().rev().map(|it| it.0).chain(entities).collect())
}

/// Destroys all of a pack's entries, and forgets that it had them.
pub fn purge(game: &mut Game, pack: &str) -> Result<(), String> {
    let prefix = format!("{pack}:");
    remove(game, &game.keys(game.stores.keys, &prefix))?;
    absent::forget_pack(game, pack);
    for table in [game.stores.zones, game.stores.zone_members, game.stores.closed_zones] {
        game.remove_keys(table, &prefix);
    }
    for table in [DECLARED, MANIFEST_EDITS] {
        game.world.remove_record(table.of(game), pack.as_bytes());
    }
    [FILED, EDITS].iter().for_each(|table| _ = game.remove_keys(table.of(game), &prefix));
    Ok(())
}
