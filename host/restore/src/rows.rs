//! Brings an old row into the present: its entities, its timers and its shape.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_deploy::convert_row;
use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{
    Entity,
    abi::{description::Kind, due::Due},
};
use mudhost_runtime::Game;
use mudhost_schema::Value;
use mudhost_world::RowKey;

use super::extract::{Extract, Held, Timer};

/// A timer's due time and serial.
pub type TimerId = (u64, u64);

pub fn is_containment(ty: &LiveType) -> bool {
    matches!(ty.kind, Kind::Relation { containment: true, .. })
}

pub fn holds_coins(ty: &LiveType) -> bool {
    ty.kind == Kind::Component && ty.coin_fields().next().is_some()
}

/// Whether or not its pack is running.
pub fn stored_type<'r>(registry: &'r Registry, name: &str) -> Option<&'r LiveType> {
    registry.stored_types().find(|ty| ty.name == name)
}

/// Visits every pair of numbers. One is a timer's id if a timer has it.
pub fn for_each_timer_id(value: &mut Value, visit: &mut impl FnMut(&mut TimerId)) {
    match value {
        Value::List(items) | Value::Variant(_, items) => {
            if let [Value::Int(due), Value::Int(serial)] = &mut items[..]
                && let Some(mut id) = u64::try_from(*due).ok().zip(u64::try_from(*serial).ok())
            {
                visit(&mut id);
                (*due, *serial) = (id.0.into(), id.1.into());
            }
            items.iter_mut().for_each(|item| for_each_timer_id(item, visit))
        }
        Value::Option(Some(inner)) => for_each_timer_id(inner, visit),
        Value::Map(entries) => {
            entries.iter_mut().for_each(|it| for_each_timer_id(&mut it.1, visit))
        }
        _ => {}
    }
}

pub struct Rows<'e> {
    pub extract: &'e Extract,
    /// What each old entity is now.
    pub now: BTreeMap<Entity, Entity>,
    /// What could not be restored as it was.
    pub notes: BTreeSet<String>,
    /// By their old ids, the timers that have been looked for or set again.
    timers: BTreeMap<TimerId, TimerId>,
}

impl<'e> Rows<'e> {
    pub fn new(extract: &'e Extract, now: BTreeMap<Entity, Entity>) -> Self {
        Self { extract, now, notes: BTreeSet::new(), timers: BTreeMap::new() }
    }

    /// As [`stored_type`], with a note if there is none.
    pub fn ty<'r>(&mut self, registry: &'r Registry, name: &str) -> Option<&'r LiveType> {
        let ty = stored_type(registry, name);
        self.notes
            .extend(ty.is_none().then(|| format!("`{name}` is left out: it is no type now.")));
        ty
    }

    /// `None`, with a note, if it cannot be had.
    pub fn row(
        &mut self,
        game: &mut Game,
        ty: &LiveType,
        at: RowKey,
        old: &[u8],
    ) -> Option<Vec<u8>> {
        let mark = game.mark();
        let row = self.convert(game, ty, at, old);
        if let Err(why) = &row {
            game.roll_back(mark);
            self.notes.insert(format!("`{}` is left out: {why}.", ty.name));
        }
        row.ok()
    }

    fn convert(
        &mut self,
        game: &mut Game,
        ty: &LiveType,
        at: RowKey,
        old: &[u8],
    ) -> Result<Vec<u8>, String> {
        let (stored, registry) = (self.extract.types.get(&ty.name), game.registry.clone());
        let stored = stored.ok_or("its old form is not known")?;
        let conversion = stored.catch_up(ty, registry.pack(ty.owner()).map(|it| &*it.revision))?;
        let mut values = stored.record.decode(old).map_err(|error| error.to_string())?;
        for value in &mut values {
            value.for_each_entity(&mut |entity| match self.now.get(entity) {
                Some(&now) => *entity = now,
                // After a whole backup has been put back, a handle can mean something else.
                None if game.world.is_alive(*entity) => *entity = Entity::new(entity.index(), 0),
                None => {}
            });
            if ty.kind != Kind::Timer {
                for_each_timer_id(value, &mut |id| {
                    let mut timers = self.extract.timers.iter();
                    if let Some(timer) = timers.find(|it| (it.due, it.serial) == *id) {
                        *id = self.set_timer(game, timer);
                    }
                });
            }
        }
        let row = stored.record.encode(&values).map_err(|error| error.to_string())?;
        // Either message may quote the value.
        let why = |why: String| if ty.is_private() { "it no longer fits".into() } else { why };
        let row = convert_row(game, conversion, at, &row).map_err(why)?;
        ty.validator.check(&row).map_err(|invalid| why(invalid.to_string()))?;
        Ok(row)
    }

    /// What the entity had changed itself, over what its templates say now.
    pub fn component(
        &mut self,
        game: &mut Game,
        ty: &LiveType,
        entity: Entity,
        held: &Held,
        has_its_bases: bool,
    ) -> Option<Vec<u8>> {
        let whole = self.row(game, ty, RowKey::Entity(entity), held.row.as_ref()?)?;
        let merged = || {
            let own_fields = held.own_fields.as_ref().filter(|_| has_its_bases)?;
            let mut values = ty.record.decode(&game.inherited_row(ty, entity)?).ok()?;
            // A migration may have moved any field's value to another.
            if !own_fields.is_empty() && self.extract.types.get(&ty.name)?.version != ty.version {
                return None;
            }
            let own = ty.record.decode(&whole).ok()?;
            for at in own_fields.iter().filter_map(|name| ty.record.position(name)) {
                values[at] = own[at].clone();
            }
            ty.record.encode(&values).ok().filter(|row| ty.validator.check(row).is_ok())
        };
        Some(merged().unwrap_or(whole))
    }

    /// Sets a timer again unless it is still waiting: with the time that it had left, or for its
    /// time by the wall clock.
    pub fn set_timer(&mut self, game: &mut Game, timer: &Timer) -> TimerId {
        let (old, registry) = ((timer.due, timer.serial), game.registry.clone());
        let id = self.timers.get(&old).copied().unwrap_or(old);
        let Some(ty) = self.ty(&registry, &timer.ty) else { return old };
        if ty.kind != Kind::Timer || game.timer_key(ty.store, id.0, id.1).is_some() {
            return id;
        }
        let Some(row) = self.row(game, ty, RowKey::Key(vec![]), &timer.row) else { return old };
        let due = match Due::from_bits(timer.due) {
            Due::GameTime(due) => {
                let left = due.saturating_sub(self.extract.clock.now);
                Due::GameTime(game.clock.now.saturating_add(left)).to_bits()
            }
            Due::WallClock(_) => timer.due,
        };
        // Any other world may be paused when the character leaves it.
        let (key, serial) = game.within(game.main, |game| game.waiting_key(due, &[]));
        game.world.put_record(ty.store, &key, &row);
        self.timers.insert(old, (due, serial));
        (due, serial)
    }
}
