//! Worlds: partitions of the one store.
//!
//! A world is an entity. Each but the main one has a column that marks its members, so a query
//! in a small world costs little however large the others are.

use std::collections::{BTreeMap, HashSet};

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{Entity, Key, WorldDestroyed, abi::description::Kind};
use mudhost_schema::Value;
use mudhost_world::{Filter, Layout, StoreId};
use serde::{Deserialize, Serialize};

use super::{Changed, Game, stores::key_part};

const MAX_WORLDS: usize = 4096;

#[derive(Default, Serialize, Deserialize)]
struct WorldState {
    members: Option<StoreId>,
    paused: bool,
}

fn containers(registry: &Registry) -> impl Iterator<Item = &LiveType> {
    registry.stored_types().filter(|ty| matches!(ty.kind, Kind::Relation { containment: true, .. }))
}

impl Game {
    pub fn current_world(&self) -> Entity {
        self.turn.world.unwrap_or(self.main)
    }

    /// Runs `work` with another world as the current one.
    pub fn within<T>(&mut self, world: Entity, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.turn.world.replace(world);
        let result = work(self);
        self.turn.world = outer.filter(|&outer| self.world.is_alive(outer));
        result
    }

    pub fn world_of(&self, entity: Entity) -> Entity {
        match self.world.get(self.stores.member, entity) {
            Some(row) => Entity::from_bits(key_part(row, 0)),
            None if self.is_world(entity) => entity,
            None => self.main,
        }
    }

    pub fn is_world(&self, entity: Entity) -> bool {
        self.world.get(self.stores.world_state, entity).is_some()
    }

    pub(crate) fn check_world(&self, world: Entity) -> Result<(), String> {
        if self.is_world(world) {
            Ok(())
        } else {
            Err(format!("{} is not a world", self.describe(world)))
        }
    }

    fn world_state(&self, world: Entity) -> WorldState {
        self.load_on(self.stores.world_state, world).unwrap_or_default()
    }

    pub(crate) fn is_running(&self, world: Entity) -> bool {
        self.is_world(world) && !self.world_state(world).paused
    }

    pub fn pause_world(&mut self, world: Entity, paused: bool) -> Result<(), String> {
        self.check_world(world)?;
        self.save_on(
            self.stores.world_state,
            world,
            &WorldState { paused, ..self.world_state(world) },
        );
        Ok(())
    }

    /// Makes a world out of a new entity.
    pub fn found_world(&mut self, world: Entity) -> Result<(), String> {
        // A column that a destroyed world has left is used again.
        let taken: HashSet<_> = self
            .world
            .entities_with(self.stores.world_state)
            .filter_map(|other| self.world_state(other).members)
            .collect();
        let mut names = (0..MAX_WORLDS).map(|slot| format!("host:world {slot}"));
        let name =
            names.find(|name| self.world.store(name).is_none_or(|store| !taken.contains(&store)));
        let name = name.ok_or_else(|| format!("there are {MAX_WORLDS} worlds already"))?;
        let members = (world != self.main)
            .then(|| self.world.define(&name, Layout::Column { width: Some(0) }));
        self.save_on(self.stores.world_state, world, &WorldState { members, paused: false });
        Ok(())
    }

    /// Narrows a filter to the ordinary entities of one world, or of all.
    pub(crate) fn confine(&self, filter: &mut Filter, world: Option<Entity>) {
        let hidden = [self.stores.template, self.stores.world_state];
        filter.without.extend(hidden.into_iter().filter(|&store| self.world.len(store) > 0));
        match world.map(|world| self.world_state(world).members) {
            Some(Some(members)) => filter.with.push(members),
            Some(None) if self.world.len(self.stores.member) > 0 => {
                filter.without.push(self.stores.member)
            }
            _ => {}
        }
    }

    pub fn members(&self, world: Entity) -> Vec<Entity> {
        let mut filter = Filter::default();
        self.confine(&mut filter, Some(world));
        self.world.query(&filter, 0).flat_map(|page| page.entities()).collect()
    }

    /// An entity and all that is inside it, outermost first.
    pub fn with_contents(&self, entity: Entity) -> Vec<Entity> {
        let (mut all, mut seen, mut next) = (vec![entity], HashSet::from([entity]), 0);
        while let Some(&outer) = all.get(next) {
            let inside =
                containers(&self.registry).flat_map(|ty| self.world.sources(ty.store, outer));
            all.extend(inside.filter(|&inner| seen.insert(inner)));
            next += 1;
        }
        all
    }

    /// All that an entity is inside or part of, however indirectly.
    pub fn surroundings(&self, entity: Entity) -> HashSet<Entity> {
        self.surroundings_by(&self.container_stores(), entity)
    }

    pub fn container_stores(&self) -> Vec<StoreId> {
        containers(&self.registry).map(|ty| ty.store).collect()
    }

    pub(crate) fn surroundings_by(
        &self,
        containers: &[StoreId],
        entity: Entity,
    ) -> HashSet<Entity> {
        let (mut all, mut waiting) = (HashSet::new(), vec![entity]);
        while let Some(inner) = waiting.pop() {
            let around = containers.iter().flat_map(|&store| self.world.targets(store, inner));
            waiting.extend(around.filter(|&it| all.insert(it)));
        }
        all
    }

    /// What an entity is inside, that is inside nothing else. It may be the entity itself.
    pub fn outermost(&self, entity: Entity) -> Entity {
        let containers = self.container_stores();
        let around = |it| containers.iter().find_map(|&store| self.world.targets(store, it).next());
        // Two relations together can make a circle.
        std::iter::successors(Some(entity), |&it| around(it)).take(64).last().unwrap_or(entity)
    }

    /// The character who has something, however deep in a bag.
    pub fn carrier(&self, entity: Entity) -> Option<Entity> {
        self.surroundings(entity).into_iter().filter(|&it| self.is_protected(it)).min()
    }

    /// Puts an entity and its contents in a world, and leaves its links alone.
    pub(crate) fn carry_to(&mut self, entity: Entity, world: Entity) {
        if self.world_of(entity) == world || self.is_world(entity) || self.is_template(entity) {
            return;
        }
        let members = self.world_state(world).members;
        for entity in self.with_contents(entity) {
            self.world_state(self.world_of(entity))
                .members
                .map(|old| self.world.remove(old, entity));
            match members {
                Some(members) => {
                    self.world.set(members, entity, &[])
                        && self.world.set(
                            self.stores.member,
                            entity,
                            &world.to_bits().to_be_bytes(),
                        )
                }
                None => self.world.remove(self.stores.member, entity),
            };
        }
    }

    pub fn move_to_world(&mut self, entity: Entity, world: Entity) -> Result<Vec<Changed>, String> {
        self.check_world(world)?;
        if self.is_world(entity) || self.is_template(entity) || !self.world.is_alive(entity) {
            return Err(format!("{} cannot be moved to a world", self.describe(entity)));
        }
        let (registry, mut changed) = (self.registry.clone(), Vec::new());
        for ty in containers(&registry) {
            let outer = self
                .world
                .targets(ty.store, entity)
                .next()
                .filter(|&outer| self.world_of(outer) != world);
            changed.extend(outer.and_then(|outer| self.unlink(ty, entity, outer)));
        }
        self.carry_to(entity, world);
        Ok(changed)
    }

    /// The members of a world but for characters and what they hold.
    fn natives(&self, world: Entity) -> Vec<Entity> {
        let mut members = self.members(world);
        let visitors = members.iter().filter(|&&member| self.is_protected(member));
        let visiting: HashSet<_> =
            visitors.flat_map(|&visitor| self.with_contents(visitor)).collect();
        members.retain(|member| !visiting.contains(member));
        members
    }

    /// Returns the new entities, the world first.
    pub(crate) fn clone_world(
        &mut self,
        model: Entity,
        maker: &str,
    ) -> Result<Vec<Entity>, String> {
        self.check_world(model)?;
        let (registry, stores) = (self.registry.clone(), self.stores);
        let originals: Vec<_> = [model].into_iter().chain(self.natives(model)).collect();
        let copies: BTreeMap<_, _> =
            originals.iter().map(|&original| (original, self.spawn(maker))).collect();
        let (world, copy_of) =
            (copies[&model], |entity| copies.get(&entity).copied().unwrap_or(entity));
        self.found_world(world)?;
        originals[1..].iter().for_each(|original| self.carry_to(copies[original], world));
        let remap = |ty: Option<&LiveType>, row: &[u8]| {
            let remapped = ty.filter(|_| !row.is_empty()).and_then(|ty| {
                let mut values = ty.record.decode(row).ok()?;
                values.iter_mut().for_each(|value: &mut Value| {
                    value.for_each_entity(&mut |entity| *entity = copy_of(*entity))
                });
                ty.record.encode(&values).ok()
            });
            remapped.unwrap_or_else(|| row.to_vec())
        };
        for store in self.world.store_ids() {
            let (name, ty) =
                (self.world.name(store), registry.stored_types().find(|ty| ty.store == store));
            if name.starts_with("world:")
                || name.starts_with("host:world ")
                || [stores.member, stores.world_state].contains(&store)
            {
                continue;
            }
            match self.world.layout(store) {
                Layout::Column { .. } if self.world.len(store) > 0 => {
                    let rows = copies.iter().filter_map(|(&original, &copy)| {
                        Some((copy, remap(ty, self.world.get(store, original)?)))
                    });
                    let rows: Vec<_> = rows.collect();
                    self.world.set_many(store, rows.iter().map(|(copy, row)| (*copy, &row[..])));
                }
                Layout::Relation(_) => {
                    let contains = ty.is_some_and(|ty| {
                        matches!(ty.kind, Kind::Relation { containment: true, .. })
                    });
                    let links = originals.iter().flat_map(|&source| {
                        self.world.targets(store, source).map(move |target| (source, target))
                    });
                    let links: Vec<_> = links
                        .filter(|(_, target)| !contains || copies.contains_key(target))
                        .collect();
                    for (source, target) in links {
                        let row = remap(
                            ty,
                            self.world.link_row(store, source, target).unwrap_or_default(),
                        );
                        self.world
                            .link(store, copy_of(source), copy_of(target), &row)
                            .map_err(|error| error.to_string())?;
                    }
                }
                Layout::Table if ty.is_some_and(|ty| ty.kind == Kind::Resource) => {
                    if let Some(row) = self
                        .world
                        .record(store, &self.resource_key(model))
                        .map(|row| remap(ty, row))
                    {
                        self.world.put_record(store, &self.resource_key(world), &row);
                    }
                }
                _ => {}
            }
        }
        // The copy of a world is no stand-in for it.
        self.world.remove(stores.key, world);
        for &copy in copies.values() {
            if let Some(Key { key, .. }) = self.get_host(copy) {
                self.save(stores.copies, &Self::copy_key(world, &key), &copy);
            }
        }
        Ok(originals.into_iter().map(copy_of).collect())
    }

    pub fn resource_key(&self, world: Entity) -> Vec<u8> {
        if world == self.main { vec![] } else { world.to_bits().to_be_bytes().into() }
    }

    pub fn copy_key(world: Entity, key: &str) -> Vec<u8> {
        [&world.to_bits().to_be_bytes(), key.as_bytes()].concat()
    }

    /// The living entity of a content key: in a cloned world, its copy there.
    pub fn find(&self, world: Entity, key: &str) -> Option<Entity> {
        let copy = if world == self.main {
            None
        } else {
            self.load(self.stores.copies, &Self::copy_key(world, key))
        };
        copy.or_else(|| self.keyed_entity(key)).filter(|&entity| self.world.is_alive(entity))
    }

    /// Destroys a world's natives, and takes whoever is left to the main world.
    pub(crate) fn empty_world(&mut self, world: Entity) -> Result<(), String> {
        self.within(world, |game| game.announce(&WorldDestroyed::new(world)));
        // Handlers that rescue a character should look for a place in the main world.
        self.within(self.main, |game| game.destroy_all(game.natives(world)))?;
        self.members(world).into_iter().for_each(|left| self.carry_to(left, self.main));
        let (registry, key) = (self.registry.clone(), self.resource_key(world));
        for ty in registry.stored_types().filter(|ty| ty.kind == Kind::Resource) {
            self.world.remove_record(ty.store, &key);
        }
        let copies: Vec<_> =
            self.world.records(self.stores.copies, &key).map(|(key, _)| key.to_vec()).collect();
        copies.iter().for_each(|key| _ = self.world.remove_record(self.stores.copies, key));
        self.forget_faults_in(world);
        self.turn.world.take_if(|current| *current == world);
        Ok(())
    }
}
