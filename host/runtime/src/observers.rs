//! Writes that observers get to hear of.

use mudhost_link::{Binding, CallbackId, LiveType};
use mudhost_pack_api::{
    Entity, Stop,
    abi::{description::Kind, rows},
};
use mudhost_schema::Malformed;
use mudhost_world::StoreId;

use super::Game;

/// An observer that faults for so many entities of one batch is broken for all, and is slow to try.
const MAX_FAULTS_IN_BATCH: usize = 16;

const USUAL_CHANGE_BYTES: usize = 64;

/// A change that has been made, for [`Game::observe`]. Its rows are encoded for observers, in the
/// stored shape.
#[must_use]
pub enum Changed {
    Rows(StoreId, Vec<u8>),
    /// With the source, its old target and its new.
    Link(StoreId, Vec<u8>, (Entity, Option<Entity>, Option<Entity>)),
}

impl Changed {
    fn link(
        store: StoreId,
        source: Entity,
        old: Option<(Entity, &[u8])>,
        new: Option<(Entity, &[u8])>,
    ) -> Self {
        let mut encoded = Vec::with_capacity(USUAL_CHANGE_BYTES);
        rows::put_change(&mut encoded, (source, old.map(|it| it.1), new.map(|it| it.1)));
        Self::Link(store, encoded, (source, old.map(|it| it.0), new.map(|it| it.0)))
    }
}

impl Game {
    /// Writes or removes a component.
    pub fn set(&mut self, ty: &LiveType, entity: Entity, row: Option<&[u8]>) -> Vec<Changed> {
        // Writing back a shared row must not make it the entity's own copy.
        if self.row(ty.store, entity) == row {
            return vec![];
        }
        let observed = self.about_to_change(ty, [(entity, row)]);
        let mut changed = self.write(ty.store, entity, row);
        changed.extend(observed);
        changed
    }

    /// Writes a column, and returns what that changed in the entity's heirs.
    pub(crate) fn write(
        &mut self,
        store: StoreId,
        entity: Entity,
        row: Option<&[u8]>,
    ) -> Vec<Changed> {
        let write = |game: &mut Self| match row {
            Some(row) => _ = game.world.set(store, entity, row),
            None => _ = game.world.remove(store, entity),
        };
        if self.is_template(entity) {
            return self.reshape(entity, Some(store), write);
        }
        write(self);
        vec![]
    }

    /// What writing these rows will change; `None` if nothing, or if nobody is observing.
    pub(crate) fn about_to_change<'r>(
        &self,
        ty: &LiveType,
        rows: impl IntoIterator<Item = (Entity, Option<&'r [u8]>)>,
    ) -> Option<Changed> {
        ty.handlers.first()?;
        let mut encoded = Vec::new();
        for (entity, new) in rows {
            let old = self.row(ty.store, entity);
            if old != new && !self.is_template(entity) {
                encoded.reserve(USUAL_CHANGE_BYTES);
                rows::put_change(&mut encoded, (entity, old, new));
            }
        }
        (!encoded.is_empty()).then_some(Changed::Rows(ty.store, encoded))
    }

    pub fn link(
        &mut self,
        ty: &LiveType,
        source: Entity,
        target: Entity,
        row: &[u8],
    ) -> Result<Option<Changed>, String> {
        if matches!(ty.kind, Kind::Relation { containment: true, .. }) && self.is_template(target) {
            return Err(format!(
                "{} is a template, and nothing can be inside it",
                self.describe(target)
            ));
        }
        let replaced = match ty.kind {
            Kind::Relation { exclusive: true, .. } => self.world.targets(ty.store, source).next(),
            _ => Some(target),
        };
        let old = replaced.and_then(|old| Some((old, self.world.link_row(ty.store, source, old)?)));
        let changed = (old != Some((target, row)))
            .then(|| Changed::link(ty.store, source, old, Some((target, row))));
        self.world
            .link(ty.store, source, target, row)
            .map_err(|error| format!("{}: {error}", ty.name))?;
        if matches!(ty.kind, Kind::Relation { containment: true, .. }) {
            self.carry_to(source, self.world_of(target));
        }
        Ok(changed)
    }

    pub fn unlink(&mut self, ty: &LiveType, source: Entity, target: Entity) -> Option<Changed> {
        let changed = Changed::link(
            ty.store,
            source,
            Some((target, self.world.link_row(ty.store, source, target)?)),
            None,
        );
        self.world.unlink(ty.store, source, target);
        Some(changed)
    }

    pub fn observe(&mut self, changes: impl IntoIterator<Item = Changed>) {
        for changed in changes {
            let registry = self.registry.clone();
            let (Changed::Rows(store, encoded) | Changed::Link(store, encoded, _)) = &changed;
            for &id in registry.type_stored_in(*store).into_iter().flat_map(|ty| &ty.handlers) {
                let Some(binding) =
                    registry.subject(id).filter(|_| self.is_subscribed(&registry, id))
                else {
                    continue;
                };
                let encoded = if binding.is_direct() {
                    encoded
                } else {
                    &project(binding, encoded).unwrap_or_default()
                };
                self.withholding_faults(|game| match &changed {
                    Changed::Rows(..) => game.observe_rows(id, encoded),
                    Changed::Link(.., ends) => {
                        let room = Vec::with_capacity(USUAL_CHANGE_BYTES + encoded.len());
                        let mut input = postcard::to_extend(ends, room).unwrap_or_default();
                        input.extend_from_slice(encoded);
                        game.run_observer(id, &input);
                    }
                });
            }
        }
    }

    /// If an observer fails for a batch, it gets each change alone, so that only the one is undone.
    fn observe_rows(&mut self, id: CallbackId, encoded: &[u8]) {
        if rows::changes(encoded).nth(1).is_none() {
            self.run_observer(id, encoded);
            return;
        }
        let faults = self.faults.len();
        if self.run(id, encoded, &mut Vec::new()).is_ok() || self.check_not_aborted().is_err() {
            return;
        }
        self.faults.truncate(faults);
        let mut failures = 0;
        for change in rows::changes(encoded) {
            let mut single = Vec::new();
            rows::put_change(&mut single, change);
            failures += usize::from(self.run_observer(id, &single));
            if failures == MAX_FAULTS_IN_BATCH {
                break;
            }
        }
    }

    /// True if it faulted.
    fn run_observer(&mut self, id: CallbackId, input: &[u8]) -> bool {
        let outcome = self.run(id, input, &mut Vec::new());
        if let Err(Stop::Refusal(text)) = &outcome {
            self.tell_actor(text.clone());
        }
        matches!(outcome, Err(Stop::Fault(_)))
    }

    /// As [`Game::observe`], leaving out what an earlier observer has destroyed.
    pub(crate) fn observe_living(&mut self, changes: Vec<Changed>) {
        for (index, mut changed) in changes.into_iter().enumerate() {
            if let (1.., Changed::Rows(_, encoded)) = (index, &mut changed) {
                let all = std::mem::take(encoded);
                let living = rows::changes(&all).filter(|change| self.world.is_alive(change.0));
                living.for_each(|change| rows::put_change(encoded, change));
            }
            self.observe([changed]);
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
        rows::put_change(&mut projected, (entity, old.as_deref(), new.as_deref()));
    }
    Ok(projected)
}
