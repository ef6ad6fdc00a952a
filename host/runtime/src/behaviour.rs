//! For whom a handler runs, which systems a world runs, and cooldowns.

use std::collections::BTreeMap;

use mudhost_link::{Bearers, CallbackId, LiveType, Registry};
use mudhost_pack_api::Entity;
use mudhost_schema::Value;
use mudhost_world::{Filter, Layout, StoreId};
use serde::{Deserialize, Serialize};

use super::Game;

const MAX_COOLDOWNS: usize = 256;

/// A row in the column that is named by a handler's key.
#[derive(Serialize, Deserialize)]
pub struct Attachment {
    /// Empty for any.
    pub field: String,
    pub once: bool,
    pub until: u64,
}

/// One run of a handler.
#[derive(Clone, Copy, Default)]
pub struct HandlerRun {
    pub holder: Option<Entity>,
    /// The attachment that a success uses up.
    pub spends: Option<(StoreId, Entity)>,
}

/// A game time for each of some named things.
pub(crate) type Deadlines = BTreeMap<String, u64>;

impl Game {
    pub(crate) fn attach(&mut self, key: &str, holder: Entity, attachment: &Attachment) {
        let store = self.world.define(key, Layout::Column { width: None });
        if attachment.until > self.clock.now {
            self.save_on(store, holder, attachment);
        } else {
            self.world.remove(store, holder);
        }
    }

    /// How many entities have an attachment of their own to a handler, that has not run out.
    pub fn attachments_in_force(&self, key: &str) -> usize {
        let Some(store) = self.world.store(key) else { return 0 };
        let all = self.world.entities_with(store).filter_map(|it| self.load_on(store, it));
        all.filter(|it: &Attachment| it.until > self.clock.now).count()
    }

    /// The runs of one handler that an event calls for.
    pub(crate) fn runs(
        &mut self,
        registry: &Registry,
        id: CallbackId,
        ty: &LiveType,
        payload: &[u8],
    ) -> Vec<HandlerRun> {
        let callback = &registry.callbacks[id];
        let trigger = callback.trigger.as_ref();
        let bearers = trigger.and_then(|it| it.bearers.as_ref());
        if bearers.is_none() && self.is_subscribed(registry, id) {
            return vec![HandlerRun::default()];
        }
        let named = || -> Vec<(usize, Entity)> {
            let values = ty.record.decode(payload).unwrap_or_default();
            ty.entity_fields()
                .filter_map(|field| Some((field, as_entity(values.get(field)?)?)))
                .collect()
        };
        // `Tick` comes once for all worlds. Any other event belongs to the one that it is in.
        let scope = (ty.name != "host:Tick").then(|| self.current_world());
        let mut runs = Vec::new();
        if let (Some(trigger), Some(bearers)) = (trigger, bearers) {
            let candidates = match trigger.field {
                Some(field) => {
                    named().into_iter().filter(|it| it.0 == field).map(|it| it.1).collect()
                }
                None => self.possible_bearers(bearers, scope),
            };
            let bearing = candidates.into_iter().filter(|&entity| self.bears(entity, bearers));
            runs.extend(bearing.map(|entity| HandlerRun { holder: Some(entity), spends: None }));
        } else if let Some(store) =
            self.world.store(&callback.key).filter(|&store| self.world.len(store) > 0)
        {
            let candidates = match ty.entity_fields().next() {
                Some(_) => named()
                    .into_iter()
                    .map(|(field, entity)| (Some(field), entity))
                    .chain([(None, self.current_world())])
                    .collect(),
                None => self.possible_holders(store, scope),
            };
            for (field, holder) in candidates {
                let fits = |it: &Attachment| {
                    it.field.is_empty()
                        || field.is_none_or(|field| ty.record.fields[field].name == it.field)
                };
                if let Some((source, attachment)) =
                    self.attachment(store, holder).filter(|(_, it)| fits(it))
                {
                    runs.push(HandlerRun {
                        holder: Some(holder),
                        spends: attachment.once.then_some((store, source)),
                    });
                } else if self
                    .load_on::<Attachment>(store, holder)
                    .is_some_and(|it| it.until <= self.clock.now)
                {
                    self.world.remove(store, holder);
                }
            }
            runs.sort_by_key(|run| run.holder);
            runs.dedup_by_key(|run| run.holder);
        }
        runs.retain(|it| {
            scope.is_some() || it.holder.is_none_or(|holder| self.is_running(self.world_of(holder)))
        });
        runs
    }

    /// Whether an entity bears a handler, or has one attached, for an event.
    pub fn handles(&self, registry: &Registry, ty: &LiveType, entity: Entity) -> bool {
        ty.handlers.iter().map(|&id| &registry.callbacks[id]).any(|callback| {
            match &callback.trigger {
                Some(trigger) => trigger.bearers.as_ref().is_some_and(|it| self.bears(entity, it)),
                None => self
                    .world
                    .store(&callback.key)
                    .is_some_and(|store| self.attachment(store, entity).is_some()),
            }
        })
    }

    /// An entity's attachment, its own or inherited, with whose it is.
    fn attachment(&self, store: StoreId, entity: Entity) -> Option<(Entity, Attachment)> {
        let mut found = [entity]
            .into_iter()
            .chain(self.lineage(entity))
            .filter_map(|it| Some((it, self.load_on::<Attachment>(store, it)?)));
        found.find(|(_, attachment)| {
            attachment.until == u64::MAX || attachment.until > self.read_clock().now
        })
    }

    fn possible_holders(
        &self,
        store: StoreId,
        scope: Option<Entity>,
    ) -> Vec<(Option<usize>, Entity)> {
        let with_heirs =
            |holder| if self.is_template(holder) { self.heirs(holder) } else { vec![holder] };
        let holders = self
            .world
            .entities_with(store)
            .flat_map(with_heirs)
            .filter(|&it| !self.is_template(it));
        holders
            .filter(|&holder| scope.is_none_or(|world| self.world_of(holder) == world))
            .map(|holder| (None, holder))
            .collect()
    }

    pub fn bears(&self, entity: Entity, bearers: &Bearers) -> bool {
        match bearers {
            Bearers::Key(key) => self
                .find(self.world_of(entity), key)
                .is_some_and(|it| it == entity || self.lineage(entity).contains(&it)),
            Bearers::Component(store) => self.world.get(*store, entity).is_some(),
            Bearers::Tag(tag) => self.has_tag(entity, tag),
        }
    }

    fn possible_bearers(&self, bearers: &Bearers, scope: Option<Entity>) -> Vec<Entity> {
        let column = match bearers {
            Bearers::Key(key) => match self.find(self.main, key) {
                Some(template) if self.is_template(template) => {
                    let mut heirs = self.heirs_by_family(template).families.concat();
                    heirs.retain(|&it| {
                        !self.is_world(it) && scope.is_none_or(|world| self.world_of(it) == world)
                    });
                    heirs.sort_by_key(|it| it.index());
                    return heirs;
                }
                _ => {
                    let worlds = self
                        .world
                        .entities_with(self.stores.world_state)
                        .filter(|&it| scope.is_none_or(|world| world == it));
                    return worlds
                        .filter_map(|world| {
                            self.find(world, key).filter(|&it| self.world_of(it) == world)
                        })
                        .collect();
                }
            },
            Bearers::Component(store) => Some(*store),
            Bearers::Tag(tag) => self.world.tag_store(tag),
        };
        let Some(column) = column else { return vec![] };
        let mut filter = Filter { with: vec![column], without: vec![] };
        self.confine(&mut filter, scope);
        self.world.query(&filter, 0).flat_map(|page| page.entities()).collect()
    }

    /// Keeps a system from running in a world until a game time. Even a time that has passed adds
    /// a manual system.
    pub fn hold_system(&mut self, world: Entity, key: &str, until: u64) {
        let mut held: Deadlines = self.load_on(self.stores.systems, world).unwrap_or_default();
        // All times that have passed are alike, and writing one twice is then no change.
        held.insert(key.into(), if until > self.clock.now { until } else { 0 });
        self.save_on(self.stores.systems, world, &held);
    }

    /// For each world that has chosen whether a system runs: the system's key, and until when it is
    /// held.
    pub fn system_choices(&self) -> impl Iterator<Item = (String, u64)> {
        let worlds = self.world.entities_with(self.stores.systems);
        worlds.filter_map(|world| self.load_on::<Deadlines>(self.stores.systems, world)).flatten()
    }

    pub fn forget_system_choices(&mut self, key: &str) {
        for world in self.world.entities_with(self.stores.systems).collect::<Vec<_>>() {
            let mut held: Deadlines = self.load_on(self.stores.systems, world).unwrap_or_default();
            if held.remove(key).is_some() {
                self.save_on(self.stores.systems, world, &held);
            }
        }
    }

    /// Whether a pack has paused or removed a system in a world.
    pub fn holds_system(&self, world: Entity, key: &str) -> bool {
        let held = self.load_on::<Deadlines>(self.stores.systems, world).unwrap_or_default();
        held.get(key).is_some_and(|&until| until > self.clock.now)
    }

    pub(crate) fn runs_system(&self, world: Entity, registry: &Registry, id: CallbackId) -> bool {
        let (callback, held) =
            (&registry.callbacks[id], self.load_on::<Deadlines>(self.stores.systems, world));
        let chosen =
            held.and_then(|held| held.get(&callback.key).map(|&until| until <= self.clock.now));
        self.is_running(world) && chosen.unwrap_or(callback.subscribed_by_default)
    }

    /// The microseconds that are left.
    pub fn cooldown(&self, entity: Entity, name: &str) -> u64 {
        let ends = self
            .load_on::<Deadlines>(self.stores.cooldowns, entity)
            .and_then(|all| all.get(name).copied());
        ends.filter(|&ends| ends > self.clock.now).map_or(0, |ends| ends - self.read_clock().now)
    }

    pub fn start_cooldown(
        &mut self,
        entity: Entity,
        name: &str,
        micros: u64,
    ) -> Result<(), String> {
        let mut all: Deadlines = self.load_on(self.stores.cooldowns, entity).unwrap_or_default();
        all.insert(name.into(), self.clock.now.saturating_add(micros));
        all.retain(|_, ends| *ends > self.clock.now);
        // Each zone's names are counted apart, so that none can crowd out the game's own.
        fn zone(name: &str) -> Option<&str> {
            name.split_once('/').map(|(zone, _)| zone)
        }
        if all.keys().filter(|it| zone(it) == zone(name)).count() > MAX_COOLDOWNS
            || name.len() > 128
        {
            return Err(format!(
                "an entity can have {MAX_COOLDOWNS} cooldowns, with names of up to 128 bytes"
            ));
        }
        self.save_on(self.stores.cooldowns, entity, &all);
        Ok(())
    }
}

pub(crate) fn as_entity(value: &Value) -> Option<Entity> {
    match value {
        Value::Entity(entity) => Some(*entity),
        Value::Option(inner) => as_entity(inner.as_deref()?),
        _ => None,
    }
}
