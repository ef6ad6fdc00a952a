//! Writes that observers get to hear of.

use mudhost_pack_api::{Entity, Stop, abi::rows};
use mudhost_schema::Malformed;
use mudhost_world::{Link, StoreId};

use super::Game;
use crate::registry::{Binding, LiveType};

/// A change that has been made, for [`Game::observe`].
#[must_use]
pub enum Changed {
    /// Of one component, encoded for its observers in the stored shape.
    Rows(StoreId, Vec<u8>),
    Link {
        store: StoreId,
        source: Entity,
        old: Option<Entity>,
        new: Option<Entity>,
    },
}

impl Changed {
    pub(super) fn broken(link: Link) -> Self {
        Self::Link { store: link.relation, source: link.source, old: Some(link.target), new: None }
    }
}

impl Game {
    /// Writes or removes a component.
    pub fn set(&mut self, ty: &LiveType, entity: Entity, row: Option<&[u8]>) -> Option<Changed> {
        let changed = self.about_to_change(ty, [(entity, row)]);
        match row {
            Some(row) => self.world.set(ty.store, entity, row),
            None => self.world.remove(ty.store, entity),
        };
        changed
    }

    /// What writing these rows will change; `None` if nothing, or if nobody is observing.
    pub(super) fn about_to_change<'r>(
        &self,
        ty: &LiveType,
        rows: impl IntoIterator<Item = (Entity, Option<&'r [u8]>)>,
    ) -> Option<Changed> {
        ty.handlers.first()?;
        let mut encoded = Vec::new();
        for (entity, new) in rows {
            let old = self.world.get(ty.store, entity);
            if old != new {
                rows::put_change(&mut encoded, (entity, old, new));
            }
        }
        (!encoded.is_empty()).then_some(Changed::Rows(ty.store, encoded))
    }

    /// New data on an existing link is no change of link.
    pub fn link(
        &mut self,
        ty: &LiveType,
        source: Entity,
        target: Entity,
        row: &[u8],
    ) -> Result<Option<Changed>, String> {
        let is_new = self.world.link_row(ty.store, source, target).is_none();
        let old = self
            .world
            .link(ty.store, source, target, row)
            .map_err(|error| format!("{}: {error}", ty.name))?;
        Ok(is_new.then_some(Changed::Link { store: ty.store, source, old, new: Some(target) }))
    }

    pub fn unlink(&mut self, ty: &LiveType, source: Entity, target: Entity) -> Option<Changed> {
        self.world
            .unlink(ty.store, source, target)
            .then(|| Changed::broken(Link { relation: ty.store, source, target }))
    }

    pub fn observe(&mut self, changes: impl IntoIterator<Item = Changed>) {
        for changed in changes {
            let registry = self.registry.clone();
            let (Changed::Rows(store, _) | Changed::Link { store, .. }) = changed;
            for &id in registry.type_stored_in(store).into_iter().flat_map(|ty| &ty.handlers) {
                let Some(binding) =
                    registry.subject(id).filter(|_| self.is_subscribed(&registry, id))
                else {
                    continue;
                };
                let input = match &changed {
                    Changed::Rows(_, encoded) if binding.is_direct() => encoded,
                    Changed::Rows(_, encoded) => &project(binding, encoded).unwrap_or_default(),
                    Changed::Link { source, old, new, .. } => {
                        &postcard::to_stdvec(&(source, old, new)).unwrap_or_default()
                    }
                };
                if let Err(Stop::Refusal(text)) = self.run(id, input, &mut Vec::new()) {
                    self.tell_actor(text);
                }
            }
        }
    }
}

fn project(binding: &Binding, encoded: &[u8]) -> Result<Vec<u8>, Malformed> {
    let view = |row: &[u8]| {
        let mut viewed = Vec::new();
        binding.to_pack(row, &mut viewed).map(|()| viewed)
    };
    let mut projected = Vec::new();
    for (entity, old, new) in rows::changes(encoded) {
        let (old, new) = (old.map(view).transpose()?, new.map(view).transpose()?);
        // A change to a field that this pack does not know is none to it.
        if old != new {
            rows::put_change(&mut projected, (entity, old.as_deref(), new.as_deref()));
        }
    }
    Ok(projected)
}
