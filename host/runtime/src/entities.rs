//! Making, tagging and destroying entities.

use std::{cmp::Reverse, collections::HashSet};

use mudhost_pack_api::{Entity, EntityDestroyed, abi::description::Kind};
use mudhost_world::StoreId;

use super::{Game, cost};

const MAX_TAG_BYTES: usize = 64;
const MAX_TAGS: usize = 4096;
/// Builders cannot use up the rest.
const MAX_BUILDERS_TAGS: usize = 3072;

impl Game {
    /// `maker` names the dice that its UUID comes from.
    pub fn spawn(&mut self, maker: &str) -> Entity {
        let random = self.draw(&format!("uuid {maker}"));
        self.world.spawn(random)
    }

    /// As [`Game::spawn`], in the current world.
    pub fn spawn_here(&mut self, maker: &str) -> Entity {
        self.count_spawn();
        let entity = self.spawn(maker);
        self.carry_to(entity, self.current_world());
        entity
    }

    /// Innermost first, so that nothing is spilt from one of them only to go itself.
    pub fn destroy_all(&mut self, mut entities: Vec<Entity>) -> Result<(), String> {
        let containers = self.container_stores();
        entities.sort_by_cached_key(|&it| Reverse(self.surroundings_by(&containers, it).len()));
        entities.into_iter().try_for_each(|entity| self.destroy(entity))
    }

    /// As [`Game::destroy_all`], but those in `held` can come back: nothing that a handler makes
    /// takes the index of one.
    pub fn destroy_holding(
        &mut self,
        entities: Vec<Entity>,
        held: HashSet<Entity>,
    ) -> Result<(), String> {
        self.turn.holding = held;
        let outcome = self.destroy_all(entities);
        self.turn.holding.clear();
        outcome
    }

    /// Destroys an entity and whatever must go with it, announcing each while all still exist.
    pub fn destroy(&mut self, entity: Entity) -> Result<(), String> {
        if self.is_protected(entity) {
            return Err(format!(
                "entity {entity} is an account's character or the main world, and cannot be destroyed"
            ));
        }
        let start = self.turn.destroying.len();
        // A handler may destroy again what is already on its way.
        let mut seen: HashSet<_> = self.turn.destroying.iter().copied().collect();
        let mut waiting = vec![entity];
        while let Some(next) = waiting.pop() {
            if self.world.is_alive(next) && !self.is_protected(next) && seen.insert(next) {
                self.turn.destroying.push(next);
                if self.is_template(next) {
                    self.orphan_heirs(next);
                } else if self.is_world(next) {
                    self.empty_world(next)?;
                } else {
                    self.announce(&EntityDestroyed::new(next));
                }
                // After the handlers, which may have moved some dependents to safety.
                waiting.extend(self.world.dependents(next).into_iter().rev());
            }
        }
        let going = self.turn.destroying.split_off(start);
        let (registry, mut changed) = (self.registry.clone(), Vec::new());
        // The store removes the rest.
        let observed = || registry.types.iter().filter(|ty| !ty.handlers.is_empty());
        self.spend(cost::ENTITY * going.len() as u64);
        for entity in going {
            let components = observed().filter(|ty| ty.kind == Kind::Component);
            changed.extend(components.filter_map(|ty| self.about_to_change(ty, [(entity, None)])));
            for ty in observed().filter(|ty| matches!(ty.kind, Kind::Relation { .. })) {
                let outward = self.world.targets(ty.store, entity).map(|target| (entity, target));
                let links: Vec<_> = outward
                    .chain(self.world.sources(ty.store, entity).map(|source| (source, entity)))
                    .collect();
                changed.extend(
                    links
                        .into_iter()
                        .filter_map(|(source, target)| self.unlink(ty, source, target)),
                );
            }
            self.world.destroy(entity);
            if self.turn.holding.contains(&entity) {
                self.world.hold(entity);
            }
        }
        self.observe(changed);
        Ok(())
    }

    pub fn is_protected(&self, entity: Entity) -> bool {
        [self.operator, self.main].contains(&entity)
            || self.world.get(self.stores.account, entity).is_some()
    }

    pub fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        self.world.tag_store(tag).is_some_and(|store| self.world.get(store, entity).is_some())
    }

    pub fn tag(&mut self, entity: Entity, tag: &str) -> Result<(), String> {
        let store = self.world.tag_store(tag).map_or_else(|| self.define_tag(tag), Ok)?;
        if !self.world.is_alive(entity) {
            return Err(format!("entity {entity} does not exist"));
        }
        self.write(store, entity, Some(&[]));
        Ok(())
    }

    fn define_tag(&mut self, tag: &str) -> Result<StoreId, String> {
        if tag.is_empty() || tag.len() > MAX_TAG_BYTES || tag.contains(char::is_whitespace) {
            return Err(format!("a tag is one word of 1 to {MAX_TAG_BYTES} bytes"));
        }
        let most = if self.turn.meters.is_for_builder() { MAX_BUILDERS_TAGS } else { MAX_TAGS };
        self.spend(cost::of_text(self.world.store_ids().count()));
        if self.world.tag_stores().len() >= most {
            return Err(format!("the world already has {most} different tags"));
        }
        Ok(self.world.define_tag(tag))
    }

    pub fn untag(&mut self, entity: Entity, tag: &str) -> bool {
        let had = self.has_tag(entity, tag);
        self.world.tag_store(tag).map(|store| self.write(store, entity, None));
        had
    }
}
