//! Finds what play has changed in a thing, by comparing it with its entry and its templates.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
};

use mudhost_link::LiveType;
use mudhost_model::{Node, Reader};
use mudhost_pack_api::{Bases, Entity, abi::description::Kind};
use mudhost_runtime::{Game, field_bit};
use mudhost_schema::Value;
use mudhost_world::{Layout, StoreId};

use super::stock::is_stock;
use crate::{
    entries::{self, EntryId},
    statements::{self, LastWritten, Part, Statement},
    stores::LAST_WRITTEN,
};

pub(super) struct Comparer<'g> {
    game: &'g Game,
    former_keys: &'g HashMap<String, Entity>,
    /// The columns in which packs attach handlers to things.
    attachments: Vec<StoreId>,
    /// The components and relations whose changes count.
    types: Vec<&'g LiveType>,
    tags: Vec<(StoreId, &'g str)>,
}

/// What the data says of one thing.
#[derive(Clone, Copy)]
struct Entry<'e> {
    pack: &'e str,
    node: Option<&'e Node>,
    said: &'e LastWritten,
}

/// Those that have values of a component which neither their entries nor their templates give.
pub(super) fn holders_of_own_values(
    game: &Game,
    ty: &LiveType,
    former_keys: &HashMap<String, Entity>,
) -> Vec<Entity> {
    let comparer = Comparer::new(game, former_keys);
    let is_changed = |&entity: &Entity| {
        let id = EntryId::of(game, entity);
        let node = id.as_ref().and_then(|id| entries::definition(game, id));
        let said = id.as_ref().and_then(|id| game.load(LAST_WRITTEN.of(game), id.key().as_bytes()));
        let pack = id.as_ref().map_or("", |id| &id.pack);
        let entry = Entry { pack, node: node.as_ref(), said: &said.unwrap_or_default() };
        !comparer.has_component_as_given(entity, ty, entry)
    };
    game.world.entities_with(ty.store).filter(is_changed).collect()
}

impl<'g> Comparer<'g> {
    pub fn new(game: &'g Game, former_keys: &'g HashMap<String, Entity>) -> Self {
        let is_attachments = |&store: &StoreId| {
            let name = game.world.name(store);
            game.world.layout(store) == Layout::Column { width: None }
                && !name.starts_with("host:")
                && game.registry.stored_types().all(|ty| ty.store != store)
        };
        let attachments = game.world.store_ids().filter(is_attachments).collect();
        let counts = |ty: &&LiveType| match ty.kind {
            Kind::Component => !ty.is_incidental() && ty.owner() != "host",
            Kind::Relation { .. } => !ty.is_incidental(),
            _ => false,
        };
        let types = game.registry.stored_types().filter(counts).collect();
        let tag = |store| Some((store, game.world.name(store).strip_prefix("tag:")?));
        Self {
            game,
            former_keys,
            attachments,
            types,
            tags: game.world.tag_stores().filter_map(tag).collect(),
        }
    }

    /// The names of what differs from an entity's entry.
    pub fn of_entry(
        &self,
        entity: Entity,
        pack: &str,
        node: Option<&Node>,
        said: &LastWritten,
    ) -> Vec<String> {
        let mut changed = self.differences(entity, Entry { pack, node, said });
        let Bases { templates, kinds, materials, .. } =
            self.game.get_host(entity).unwrap_or_default();
        if statements::bases_in(said).unwrap_or(&Default::default())
            != &[templates, kinds, materials]
        {
            changed.push("templates".into());
        }
        changed
    }

    /// The names of what differs from a thing's templates.
    pub fn of_stock(&self, entity: Entity) -> Vec<String> {
        self.differences(entity, Entry { pack: "", node: None, said: &LastWritten::new() })
    }

    fn differences(&self, entity: Entity, entry: Entry) -> Vec<String> {
        let (game, lineage) = (self.game, self.game.lineage(entity));
        let is_inherited =
            |store| lineage.iter().any(|&base| game.world.get(store, base).is_some());
        let store_of = |part: &Part| match part {
            Part::Component(name) | Part::Link(name, _) => game.world.store(name),
            Part::Tag(tag) => game.world.tag_store(tag),
            _ => None,
        };
        let said: Vec<_> = entry.said.keys().filter_map(store_of).collect();
        let is_given = |store| said.contains(&store) || is_inherited(store);
        let is_as_given = |ty: &&&LiveType| match ty.kind {
            Kind::Component if game.world.get(ty.store, entity).is_none() => !is_given(ty.store),
            Kind::Component => self.has_component_as_given(entity, ty, entry),
            _ if !said.contains(&ty.store)
                && game.world.targets(ty.store, entity).next().is_none() =>
            {
                true
            }
            // Stock wanders, and has no entry to say where it belongs.
            Kind::Relation { containment: true, .. } if is_stock(game, entity) => true,
            _ => self.has_links_as_given(entity, ty, entry),
        };
        let types = self.types.iter().filter(|ty| !is_as_given(ty));
        let differs = |&&(store, _): &&(StoreId, &str)| {
            game.world.get(store, entity).is_some() != is_given(store)
        };
        let tags = self.tags.iter().filter(differs).map(|(_, tag)| format!("tag {tag}"));
        let handlers = (self.attachments.iter())
            .filter(|&&store| game.world.get(store, entity).is_some())
            .map(|&store| format!("handler {}", game.world.name(store)));
        types.map(|ty| ty.short_name().into()).chain(tags).chain(handlers).collect()
    }

    /// An entry that does not fit the type's present shape proves nothing, so it counts as changed.
    fn has_component_as_given(&self, entity: Entity, ty: &LiveType, entry: Entry) -> bool {
        let (inherited, part) =
            (self.game.inherited_row(ty, entity), Part::Component(ty.name.clone()));
        let given = match entry.said.contains_key(&part) {
            true => self.read(ty, entry, |reader, node| {
                as_row(
                    ty,
                    &statements::read_row(reader, ty, "", node, Cow::Borrowed(node), part)?,
                    inherited,
                )
            }),
            false => inherited,
        };
        let live = self.game.row(ty.store, entity);
        if !self.game.is_template(entity) {
            return given.as_deref() == live;
        }
        // What a template does not own is only a default from when it was written.
        let [given, live] = [given.as_deref(), live].map(|row| ty.record.decode(row?).ok());
        let owned = self.game.mask(ty.store, entity);
        given.zip(live).is_some_and(|(given, live)| {
            (0..live.len())
                .all(|field| owned & field_bit(field) == 0 || given[field] == live[field])
        })
    }

    fn has_links_as_given(&self, entity: Entity, ty: &LiveType, entry: Entry) -> bool {
        let given = self.read(ty, entry, |reader, node| {
            let link = |item| {
                let statement = statements::read_link(reader, ty, "", item)?;
                let Part::Link(_, target) = statement.part else { return None };
                entry.said.get(&statement.part)?;
                Some((target, as_row(ty, &statement, None)?))
            };
            let links = node.items().iter().filter_map(link);
            Some(links.filter(|(target, _)| self.game.world.is_alive(*target)).collect())
        });
        let world = &self.game.world;
        let live: BTreeMap<_, _> = (world.targets(ty.store, entity))
            .filter_map(|target| Some((target, world.link_row(ty.store, entity, target)?.to_vec())))
            .collect();
        live == given.unwrap_or_default()
    }

    /// Reads what an entry says of one type, with keys meaning what they meant then.
    fn read<T>(
        &self,
        ty: &LiveType,
        entry: Entry,
        read: impl FnOnce(&mut Reader, &Node) -> Option<T>,
    ) -> Option<T> {
        let node = entry.node?.get(&ty.name).or(entry.node?.get(ty.short_name()))?;
        let find = |key: &str| {
            let key = if key.contains(':') { key.into() } else { [entry.pack, ":", key].concat() };
            self.former_keys.get(&key).copied().or(self.game.keyed_entity(&key)).ok_or(key)
        };
        read(&mut Reader::new(&find), node)
    }
}

fn as_row(ty: &LiveType, statement: &Statement, inherited: Option<Vec<u8>>) -> Option<Vec<u8>> {
    let values: Vec<Value> = statement.over(ty, inherited.as_deref());
    ty.record.encode(&values).ok()
}
