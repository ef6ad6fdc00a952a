use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeFrom,
};

use serde::{Deserialize, Serialize};

use crate::{Entity, Place, StoreId, World, store::Store, undo::Undo};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkRules {
    /// A source has one target at most: a new link replaces the old.
    pub exclusive: bool,
    pub acyclic: bool,
    pub on_target_destroyed: OnTargetDestroyed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnTargetDestroyed {
    #[default]
    Unlink,
    DestroySource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("entity {0} does not exist")]
    Missing(Entity),
    #[error("the link would make a cycle")]
    Cycle,
    #[error("entity {0} would have two targets")]
    SecondTarget(Entity),
}

#[derive(Clone, Debug)]
pub(crate) struct Relation {
    pub rules: LinkRules,
    /// By source, then target.
    pub links: BTreeMap<(Entity, Entity), Box<[u8]>>,
    /// By target, then source.
    reverse: BTreeSet<(Entity, Entity)>,
}

impl Relation {
    pub fn new(rules: LinkRules) -> Self {
        Self { rules, links: BTreeMap::new(), reverse: BTreeSet::new() }
    }

    /// Built at once, the trees take less time, and their nodes are full.
    pub fn filled(rules: LinkRules, links: BTreeMap<(Entity, Entity), Box<[u8]>>) -> Self {
        Self {
            rules,
            reverse: links.keys().map(|&(source, target)| (target, source)).collect(),
            links,
        }
    }

    pub fn put(
        &mut self,
        source: Entity,
        target: Entity,
        row: Option<Box<[u8]>>,
    ) -> Option<Box<[u8]>> {
        if let Some(row) = row {
            self.reverse.insert((target, source));
            self.links.insert((source, target), row)
        } else {
            self.reverse.remove(&(target, source));
            self.links.remove(&(source, target))
        }
    }
}

/// A range that is open at its end takes one walk down the tree, and not two.
fn starting_at(first: Entity) -> RangeFrom<(Entity, Entity)> {
    (first, Entity::new(0, 0))..
}

impl World {
    /// Makes a link or changes its row. Returns the target that an exclusive link replaced.
    pub fn link(
        &mut self,
        id: StoreId,
        source: Entity,
        target: Entity,
        row: &[u8],
    ) -> Result<Option<Entity>, LinkError> {
        if let Some(missing) = [source, target].into_iter().find(|&end| !self.is_alive(end)) {
            return Err(LinkError::Missing(missing));
        }
        let rules = self.relation(id).rules;
        if rules.acyclic && self.leads_to(id, target, source) {
            return Err(LinkError::Cycle);
        }
        let replaced = self.targets(id, source).next().filter(|&t| rules.exclusive && t != target);
        if let Some(old) = replaced {
            self.unlink(id, source, old);
        }
        self.write_link(id, source, target, Some(row));
        Ok(replaced)
    }

    /// Says whether there was such a link.
    pub fn unlink(&mut self, id: StoreId, source: Entity, target: Entity) -> bool {
        self.write_link(id, source, target, None)
    }

    pub fn link_row(&self, id: StoreId, source: Entity, target: Entity) -> Option<&[u8]> {
        self.note(|| Place::LinksFrom(id, source));
        self.relation(id).links.get(&(source, target)).map(|row| &**row)
    }

    pub fn targets(&self, id: StoreId, source: Entity) -> impl Iterator<Item = Entity> {
        self.note(|| Place::LinksFrom(id, source));
        let links = self.relation(id).links.range(starting_at(source));
        links.map_while(move |(link, _)| (link.0 == source).then_some(link.1))
    }

    pub fn sources(&self, id: StoreId, target: Entity) -> impl Iterator<Item = Entity> {
        self.note(|| Place::LinksTo(id, target));
        let links = self.relation(id).reverse.range(starting_at(target));
        links.map_while(move |link| (link.0 == target).then_some(link.1))
    }

    /// The entities that some relation says must be destroyed along with this one.
    pub fn dependents(&self, entity: Entity) -> Vec<Entity> {
        let cascades = |id: &StoreId| {
            matches!(&self.stores[id.0 as usize], Store::Relation(relation)
                if relation.rules.on_target_destroyed == OnTargetDestroyed::DestroySource)
        };
        self.store_ids().filter(cascades).flat_map(|id| self.sources(id, entity)).collect()
    }

    pub(crate) fn unlink_all(&mut self, relation: StoreId, entity: Entity) {
        let outward = self.targets(relation, entity).map(|target| (entity, target));
        let inward = self.sources(relation, entity).map(|source| (source, entity));
        for (source, target) in outward.chain(inward).collect::<Vec<_>>() {
            self.unlink(relation, source, target);
        }
    }

    fn leads_to(&self, id: StoreId, from: Entity, goal: Entity) -> bool {
        // Only something that is pointed at can close a cycle, and most things are not.
        if self.sources(id, goal).next().is_none() {
            return from == goal;
        }
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
        while let Some(entity) = waiting.pop() {
            if entity == goal {
                return true;
            }
            waiting.extend(self.targets(id, entity).filter(|&next| seen.insert(next)));
        }
        false
    }

    fn write_link(
        &mut self,
        id: StoreId,
        source: Entity,
        target: Entity,
        row: Option<&[u8]>,
    ) -> bool {
        let changes = self.link_row(id, source, target) != row;
        if changes {
            let old = self.relation_mut(id).put(source, target, row.map(Box::from));
            self.undo.push(Undo::Link(id, source, target, old));
        }
        changes
    }
}
