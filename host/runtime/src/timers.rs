//! Firing timers, and setting aside the ones that keep faulting.
//!
//! A timer that is set aside stays in its type's store, so migrations and `cancel_timer` still
//! reach it. Its key gains a prefix that sorts after every time, so no tick looks at it.

use mudhost_link::{CallbackId, LiveType, Registry};
use mudhost_model::PRIVATE;
use mudhost_pack_api::{Entity, Stop, abi::description::Kind};
use mudhost_world::StoreId;

use super::{
    Game,
    behaviour::as_entity,
    faults::FAULTS_IN_A_ROW,
    stores::key_part,
    tick::{part, world_in},
};

/// A due time and a serial that no timer has.
pub(crate) const SET_ASIDE: [u8; 16] = [u8::MAX; 16];

/// The key that a timer had before it first faulted.
fn without_faults(key: &[u8]) -> &[u8] {
    &key[..part::FAULTS * size_of::<u64>()]
}

/// The running timer types whose names start with `prefix`, each with its callback's key.
fn timer_types<'r>(registry: &'r Registry, prefix: &str) -> Vec<(&'r LiveType, &'r str)> {
    let types = registry.types.iter();
    (types.filter(|ty| ty.kind == Kind::Timer && ty.name.starts_with(prefix)))
        .filter_map(|ty| Some((ty, registry.callbacks[ty.provider?].key.as_str())))
        .collect()
}

impl Game {
    pub(crate) fn fire_timers(&mut self, registry: &Registry, last_serial: u64) {
        let mut types = timer_types(registry, "");
        types.retain(|(_, callback)| !self.is_paused(callback));
        for (key, ty) in self.due_of(types.into_iter().map(|(ty, _)| ty), last_serial) {
            if let Some(id) =
                ty.provider.filter(|&id| self.is_world(world_in(&key)) && !self.has_run_away(id))
            {
                let meter = self.turn.meters.running;
                if self.subject_of(ty, &key).is_none_or(|thing| self.work_for(thing)) {
                    self.charged_as(&key, |game| game.fire_timer(registry, ty.store, id, &key));
                }
                self.turn.meters.running = meter;
            }
        }
    }

    /// The first entity that a timer names, if any could be a builder's.
    fn subject_of(&self, ty: &LiveType, key: &[u8]) -> Option<Entity> {
        let field = ty.entity_fields().next().filter(|_| self.has_builders_things())?;
        as_entity(&ty.record.decode(self.world.record(ty.store, key)?).ok()?[field])
    }

    fn fire_timer(&mut self, registry: &Registry, store: StoreId, id: CallbackId, key: &[u8]) {
        let row = self.world.record(store, key).map(<[u8]>::to_vec);
        let (Some(row), Some(binding)) = (row, registry.subject(id)) else { return };
        self.world.remove_record(store, key);
        let mut input = Vec::new();
        let outcome = binding.to_pack(&row, &mut input).map_err(Stop::from).and_then(|()| {
            self.within(world_in(key), |game| game.run(id, &input, &mut Vec::new()))
        });
        // No player hears it, and its author may not know that the timer is spent.
        if let Err(Stop::Refusal(reason)) = &outcome
            && !reason.is_empty()
        {
            let shown = if registry.types[binding.ty].is_private() {
                PRIVATE.into()
            } else {
                reason.to_string()
            };
            tracing::info!("{} was refused, and undone: {shown:?}", registry.callbacks[id].key);
        }
        let Err(Stop::Fault(_)) = outcome else { return };
        if self.try_again(store, key, &row) {
            return;
        }
        // A broken build may fail for every timer, and `@packs` has the count.
        if self.world.records(store, &SET_ASIDE).next().is_none() {
            self.notify_admins(&format!(
                "one {} is set aside after {FAULTS_IN_A_ROW} faults in a row, until a new build or \
                 @resume; the others of its type go on",
                registry.callbacks[id].key
            ));
        }
        self.set_aside(store, key, &row);
    }

    /// Puts back what has just faulted, for the next tick. False if it has faulted too often.
    pub(crate) fn try_again(&mut self, store: StoreId, key: &[u8], row: &[u8]) -> bool {
        let faults = key_part(key, part::FAULTS) + 1;
        let has_tries = faults < FAULTS_IN_A_ROW.into();
        if has_tries {
            let key = [without_faults(key), &faults.to_be_bytes()].concat();
            self.world.put_record(store, &key, row);
        }
        has_tries
    }

    pub(crate) fn set_aside(&mut self, store: StoreId, key: &[u8], row: &[u8]) {
        self.world.put_record(store, &[&SET_ASIDE, without_faults(key)].concat(), row);
    }

    pub(crate) fn bring_back(&mut self, store: StoreId, is_wanted: impl Fn(&[u8]) -> bool) {
        let rows = self.world.records(store, &SET_ASIDE).filter(|(_, row)| is_wanted(row));
        let rows: Vec<_> = rows.map(|(key, row)| (key.to_vec(), row.to_vec())).collect();
        for (key, row) in rows {
            self.world.remove_record(store, &key);
            self.world.put_record(store, &key[SET_ASIDE.len()..], &row);
        }
    }

    /// The key of a timer that has yet to fire.
    pub fn timer_key(&self, store: StoreId, due: u64, serial: u64) -> Option<Vec<u8>> {
        let id = [due.to_be_bytes(), serial.to_be_bytes()].concat();
        let find = |prefix: &[u8]| Some(self.world.records(store, prefix).next()?.0.to_vec());
        find(&id).or_else(|| find(&[&SET_ASIDE, &id[..]].concat()))
    }

    pub fn cancel_timer(&mut self, store: StoreId, due: u64, serial: u64) -> bool {
        let key = self.timer_key(store, due, serial);
        key.is_some_and(|key| self.world.remove_record(store, &key))
    }

    /// How many timers are set aside, for each callback that has some and starts with `prefix`.
    pub(crate) fn timers_set_aside(&self, prefix: &str) -> Vec<(String, usize)> {
        let count = |ty: &LiveType| self.world.records(ty.store, &SET_ASIDE).count();
        (timer_types(&self.registry, prefix).into_iter())
            .map(|(ty, callback)| (callback.into(), count(ty)))
            .filter(|&(_, count)| count > 0)
            .collect()
    }

    /// Lets the timers that were set aside fire again, if their type starts with `prefix`.
    pub fn retry_timers(&mut self, prefix: &str) {
        for (ty, _) in timer_types(&self.registry.clone(), prefix) {
            self.bring_back(ty.store, |_| true);
        }
    }
}
