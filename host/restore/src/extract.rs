//! A character as an old world had it, read with no pack running.
//!
//! Its belongings are whatever is inside it or part of it, by any relation that is marked
//! `containment`.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_journal::Saved;
use mudhost_link::StoredType;
use mudhost_model::{Clock, utc};
use mudhost_pack_api::{
    __private::decode, Account, Bases, Entity, Named, PartOf, abi::description::Kind, fold,
};
use mudhost_runtime::{Stores, Waiting};
use mudhost_schema::Record;
use mudhost_wire::AccountId;
use mudhost_world::{Layout, StoreId, World};
use serde::{Deserialize, Serialize};

use super::rows::for_each_timer_id;
use crate::identity::Identity;

const MOST_THINGS: usize = 5000;
const MOST_BYTES: usize = 4 << 20;

pub struct Wanted {
    /// Of the running game.
    pub seed: [u8; 32],
    /// It counts over the name, which may have changed.
    pub account: Option<AccountId>,
    pub name: String,
}

/// Entities are as the old world numbered them, and stores go by their names.
#[derive(Serialize, Deserialize)]
pub struct Extract {
    pub source: String,
    pub clock: Clock,
    pub name: String,
    pub account: AccountId,
    /// The character, and then each thing before what is inside it.
    pub things: Vec<Thing>,
    pub timers: Vec<Timer>,
    /// All that the old world had.
    pub types: BTreeMap<String, StoredType>,
    /// Of every living entity that is named here.
    pub identities: BTreeMap<Entity, Identity>,
}

#[derive(Serialize, Deserialize)]
pub struct Thing {
    pub entity: Entity,
    /// The place of its holder among the things, and the link to that.
    pub inside: Option<(usize, Link)>,
    /// Templates, kinds and materials.
    pub bases: [Vec<Entity>; 3],
    /// The grant of a builder who chose those.
    pub authority: Option<String>,
    /// Its components and tags, and those that it had put off though a base had them.
    pub values: BTreeMap<String, Held>,
    pub links: Vec<Link>,
    /// By the key of each handler that was attached to it.
    pub attachments: Vec<(String, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Held {
    pub row: Option<Vec<u8>>,
    /// The fields that differed from its base's. `None` if no base had the component.
    pub own_fields: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    pub relation: String,
    pub target: Entity,
    pub row: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Timer {
    pub ty: String,
    pub due: u64,
    pub serial: u64,
    pub row: Vec<u8>,
    pub names: Vec<Entity>,
}

struct OldWorld {
    world: World,
    stores: Stores,
    types: BTreeMap<String, StoredType>,
}

fn entities_in(record: &Record, row: &[u8]) -> Vec<Entity> {
    let mut entities = Vec::new();
    for mut value in record.decode(row).unwrap_or_default() {
        value.for_each_entity(&mut |it| entities.push(*it));
    }
    entities
}

impl Extract {
    pub fn read(saved: Saved, source: String, wanted: &Wanted) -> Result<Self, String> {
        let (mut world, clock) = (saved.world, saved.clock);
        let stores = Stores::define(&mut world);
        if !world.record(stores.meta, b"origin").is_some_and(|it| it.starts_with(&wanted.seed)) {
            return Err(format!("{source} is a backup of another game."));
        }
        let types = world.records(stores.types, &[]).filter_map(|(name, row)| {
            Some((str::from_utf8(name).ok()?.into(), postcard::from_bytes(row).ok()?))
        });
        // A world does not list the host's own types.
        let part_of = PartOf::info().declaration();
        let types = types.chain([(part_of.full_name(), StoredType::new(&part_of))]).collect();
        let old = OldWorld { world, stores, types };
        let (player, name, account) = old.character(wanted).ok_or_else(|| {
            let time = utc(clock.unix / 1_000_000);
            format!("At {time}, {source} has no character called `{}`.", wanted.name)
        })?;
        let things = old.things(player)?;
        let timers = old.timers(&things);
        let identities = old.identities(&things, &timers);
        let extract =
            Self { source, clock, name, account, things, timers, identities, types: old.types };
        match postcard::to_stdvec(&extract) {
            Ok(bytes) if bytes.len() <= MOST_BYTES => Ok(extract),
            _ => Err(format!("That character had over {} MiB of values.", MOST_BYTES >> 20)),
        }
    }
}

impl OldWorld {
    fn character(&self, wanted: &Wanted) -> Option<(Entity, String, AccountId)> {
        let all = self.world.entities_with(self.stores.account).filter_map(|player| {
            let Account { name, .. } = decode(self.world.get(self.stores.account, player)?);
            let id = postcard::from_bytes(self.world.get(self.stores.account_id, player)?).ok()?;
            Some((player, name, id))
        });
        let is_named = |name: &str| fold(name) == fold(&wanted.name);
        let fitting = all.filter(|(_, name, id)| wanted.account == Some(*id) || is_named(name));
        fitting.max_by_key(|&(.., id)| wanted.account == Some(id))
    }

    fn stores_of(&self, is_wanted: impl Fn(&Kind) -> bool) -> Vec<StoreId> {
        let types = self.types.iter().filter(|(_, ty)| is_wanted(&ty.kind));
        types.filter_map(|(name, _)| self.world.store(name)).collect()
    }

    fn link(&self, store: StoreId, source: Entity, target: Entity) -> Link {
        let row = self.world.link_row(store, source, target).unwrap_or_default().into();
        Link { relation: self.world.name(store).into(), target, row }
    }

    fn things(&self, player: Entity) -> Result<Vec<Thing>, String> {
        let containers =
            self.stores_of(|it| matches!(it, Kind::Relation { containment: true, .. }));
        let others = self.stores_of(|it| matches!(it, Kind::Relation { containment: false, .. }));
        let (mut things, mut seen) = (Vec::new(), BTreeSet::from([player]));
        let mut waiting = vec![(player, None)];
        while let Some((entity, inside)) = waiting.pop() {
            for &store in &containers {
                let mut contents: Vec<_> = self.world.sources(store, entity).collect();
                // A passenger is nobody's belonging.
                contents.retain(|&it| self.world.get(self.stores.account, it).is_none());
                for inner in contents.into_iter().rev().filter(|&it| seen.insert(it)) {
                    waiting.push((inner, Some((things.len(), self.link(store, inner, entity)))));
                }
            }
            if seen.len() > MOST_THINGS + 1 {
                return Err(format!("That character had over {MOST_THINGS} things."));
            }
            let links = others.iter().flat_map(|&store| {
                self.world.targets(store, entity).map(move |it| self.link(store, entity, it))
            });
            things.push(self.thing(entity, inside, links.collect()));
        }
        Ok(things)
    }

    fn thing(&self, entity: Entity, inside: Option<(usize, Link)>, links: Vec<Link>) -> Thing {
        let world = &self.world;
        let Bases { templates, kinds, materials, .. } =
            world.get(self.stores.bases, entity).map(decode).unwrap_or_default();
        let weakest_first = [&materials[..], &kinds, &templates].concat();
        let (mut values, mut attachments) = (BTreeMap::new(), Vec::new());
        for store in world.store_ids() {
            let name = world.name(store);
            let is_hosts =
                name.starts_with("host:") || name.starts_with("world:") || name.ends_with(" own");
            if is_hosts || !matches!(world.layout(store), Layout::Column { .. }) {
                continue;
            }
            let (own, ty) = (world.get(store, entity), self.types.get(name));
            if ty.is_none() && !name.starts_with("tag:") {
                attachments.extend(own.map(|row| (name.into(), row.into())));
                continue;
            }
            let base = weakest_first.iter().rev().find_map(|&base| world.get(store, base));
            if own.or(base).is_some() && ty.is_none_or(|ty| ty.kind == Kind::Component) {
                // An empty row is read from the base.
                let row = own.map(|row| base.filter(|_| row.is_empty()).unwrap_or(row));
                let own_fields = base.map(|base| match ty.zip(row) {
                    Some((ty, row)) => differing_fields(&ty.record, row, base),
                    None => vec![],
                });
                values.insert(name.into(), Held { row: row.map(Into::into), own_fields });
            }
        }
        let authority = world.get(self.stores.authority, entity);
        let authority = authority.map(|grant| String::from_utf8_lossy(grant).into());
        let bases = [templates, kinds, materials];
        Thing { entity, inside, bases, authority, values, links, attachments }
    }

    /// Each row that the things have, with its shape.
    fn rows<'t>(&'t self, things: &'t [Thing]) -> impl Iterator<Item = (&'t Record, &'t [u8])> {
        let rows = things.iter().flat_map(|thing| {
            let values =
                thing.values.iter().filter_map(|(name, it)| Some((name, it.row.as_ref()?)));
            let links = thing.links.iter().chain(thing.inside.iter().map(|(_, link)| link));
            values.chain(links.map(|link| (&link.relation, &link.row)))
        });
        rows.filter_map(|(name, row)| Some((&self.types.get(name)?.record, &row[..])))
    }

    /// Those whose ids the things held, and those that named a belonging.
    fn timers(&self, things: &[Thing]) -> Vec<Timer> {
        let (mut held, mut timers) = (BTreeSet::new(), Vec::new());
        for mut value in self.rows(things).flat_map(|(record, row)| record.decode(row)).flatten() {
            for_each_timer_id(&mut value, &mut |id| _ = held.insert(*id));
        }
        let belongings: BTreeSet<_> = things[1..].iter().map(|it| it.entity).collect();
        for store in self.stores_of(|kind| *kind == Kind::Timer) {
            let ty = self.world.name(store);
            for (key, row) in self.world.records(store, &[]) {
                let Waiting { due, serial, .. } = Waiting::of(key);
                let names = entities_in(&self.types[ty].record, row);
                if held.contains(&(due, serial)) || names.iter().any(|it| belongings.contains(it)) {
                    timers.push(Timer { ty: ty.into(), due, serial, row: row.into(), names });
                }
            }
        }
        timers
    }

    fn identities(&self, things: &[Thing], timers: &[Timer]) -> BTreeMap<Entity, Identity> {
        let mut named: BTreeSet<_> = timers.iter().flat_map(|it| it.names.clone()).collect();
        named.extend(self.rows(things).flat_map(|(record, row)| entities_in(record, row)));
        for thing in things {
            named.extend(thing.links.iter().map(|it| it.target).chain([thing.entity]));
            named.extend(thing.bases.iter().flatten());
        }
        let identify = |it| Some((it, Identity::of(&self.world, &self.stores, it)?));
        named.into_iter().filter_map(identify).collect()
    }
}

fn differing_fields(record: &Record, row: &[u8], base: &[u8]) -> Vec<String> {
    let [row, base] = [row, base].map(|it| record.decode(it).unwrap_or_default());
    let fields = record.fields.iter().enumerate().filter(|&(at, _)| row.get(at) != base.get(at));
    fields.map(|(_, field)| field.name.clone()).collect()
}
