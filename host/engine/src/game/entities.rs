//! Making, tagging and destroying entities.

use std::collections::HashSet;

use mudhost_pack_api::{Entity, EntityDestroyed, abi::description::Kind};
use mudhost_world::{Layout, StoreId};

use super::{Changed, Game};

const MAX_TAG_BYTES: usize = 64;
const MAX_TAGS: usize = 4096;

impl Game {
    /// `maker` names the dice that its UUID comes from.
    pub fn spawn(&mut self, maker: &str) -> Entity {
        let random = self.draw(&format!("uuid {maker}"));
        self.world.spawn(random)
    }

    /// Destroys an entity and whatever must go with it, announcing each while all still exist.
    pub fn destroy(&mut self, entity: Entity) -> Result<(), String> {
        if self.is_protected(entity) {
            return Err(format!(
                "entity {entity} is an account's character, and cannot be destroyed"
            ));
        }
        let start = self.turn.destroying.len();
        // A handler may destroy again what is already on its way.
        let mut seen: HashSet<_> = self.turn.destroying.iter().copied().collect();
        let mut waiting = vec![entity];
        while let Some(next) = waiting.pop() {
            if self.world.is_alive(next) && !self.is_protected(next) && seen.insert(next) {
                self.turn.destroying.push(next);
                self.announce(&EntityDestroyed::new(next));
                // After the handlers, which may have moved some dependents to safety.
                waiting.extend(self.world.dependents(next).into_iter().rev());
            }
        }
        let doomed = self.turn.destroying.split_off(start);
        let (registry, mut changed) = (self.registry.clone(), Vec::new());
        for entity in doomed {
            let components = registry.types.iter().filter(|ty| ty.kind == Kind::Component);
            changed.extend(components.filter_map(|ty| self.about_to_change(ty, [(entity, None)])));
            changed.extend(self.world.destroy(entity).into_iter().map(Changed::broken));
        }
        self.observe(changed);
        Ok(())
    }

    fn is_protected(&self, entity: Entity) -> bool {
        entity == self.console || self.world.get(self.stores.account, entity).is_some()
    }

    pub(super) fn tag_store(&self, tag: &str) -> Option<StoreId> {
        self.world.store(&format!("tag:{tag}"))
    }

    pub fn tag(&mut self, entity: Entity, tag: &str) -> Result<(), String> {
        let store = self.tag_store(tag).map_or_else(|| self.define_tag(tag), Ok)?;
        self.world
            .set(store, entity, &[])
            .then_some(())
            .ok_or_else(|| format!("entity {entity} does not exist"))
    }

    fn define_tag(&mut self, tag: &str) -> Result<StoreId, String> {
        if tag.is_empty() || tag.len() > MAX_TAG_BYTES || tag.contains(char::is_whitespace) {
            return Err(format!("a tag is one word of 1 to {MAX_TAG_BYTES} bytes"));
        }
        if self.world.store_ids().filter(|&id| self.world.name(id).starts_with("tag:")).count()
            >= MAX_TAGS
        {
            return Err(format!("the world already has {MAX_TAGS} different tags"));
        }
        Ok(self.world.define(&format!("tag:{tag}"), Layout::Column { width: Some(0) }))
    }

    pub fn untag(&mut self, entity: Entity, tag: &str) -> bool {
        self.tag_store(tag).is_some_and(|store| self.world.remove(store, entity))
    }
}
