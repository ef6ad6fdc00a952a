//! What interpreted code can do, each with its check.

use mudhost_link::LiveType;
use mudhost_model::zone_name;
use mudhost_pack_api::{
    Entity, EntityCreated, Inheritance, Stop, Text,
    abi::description::{Allowed, Kind},
};
use mudhost_runtime::{Changed, DelayedCall, Game, MAX_ROW_BYTES, cost};
use mudhost_schema::{Encoding, Field, Schema, Value};

use crate::{
    Before, CheckedGame, Halt,
    limits::is_declared_in,
    permit::{check_alterable, entities_in},
};

/// Of a component that a builder's tree writes.
const MAX_CONFINED_ROW_BYTES: usize = 64 << 10;

fn check_public(ty: &LiveType) -> Result<(), String> {
    if ty.is_private() { Err(format!("`{}` is private", ty.short_name())) } else { Ok(()) }
}

/// The zone's own things that a node sends to a place. They get the builder's authority, since the
/// pack picks their way later, and must know to keep it inside the zone.
fn sent_things(node: &LiveType, inputs: &[Value]) -> Vec<Entity> {
    let ports = 0..inputs.len();
    let sends = ports.clone().any(|port| matches!(node.allowed(port), Some(Allowed::Place(_))));
    let own = ports.filter(|&port| sends && node.allowed(port) == Some(&Allowed::Own));
    entities_in(own.map(|port| &inputs[port]))
}

impl CheckedGame<'_> {
    fn check_alive(&self, entity: Entity) -> Result<(), Halt> {
        if self.world.is_alive(entity) { Ok(()) } else { Err(Halt::Fail) }
    }

    pub(crate) fn check_readable(&self, ty: &LiveType) -> Result<(), Halt> {
        self.check(|_| check_public(ty))?;
        self.private_reads.borrow_mut().extend(ty.is_private().then(|| ty.short_name().into()));
        Ok(())
    }

    fn decode(&self, ty: &LiveType, row: &[u8]) -> Result<Vec<Value>, Halt> {
        self.count_data(4 * row.len());
        ty.record.decode(row).map_err(Halt::fault)
    }

    fn encode(&self, ty: &LiveType, values: &[Value]) -> Result<Vec<u8>, Halt> {
        let invalid =
            |why: &dyn ToString| Halt::Fault(format!("invalid {}: {}", ty.name, why.to_string()));
        let row = ty.record.encode(values).map_err(Halt::fault)?;
        let most = if self.is_confined() { MAX_CONFINED_ROW_BYTES } else { MAX_ROW_BYTES };
        if row.len() > most {
            return Err(invalid(&format!("it is larger than the limit of {} KiB", most >> 10)));
        }
        self.count_data(4 * row.len());
        ty.validator.check(&row).map_err(|why| invalid(&why)).map(|()| row)
    }

    /// `None` if the entity has no such component.
    pub fn read(&self, ty: &LiveType, entity: Entity) -> Result<Option<Vec<Value>>, Halt> {
        self.check_readable(ty)?;
        self.row(ty.store, entity).map(|row| self.decode(ty, row)).transpose()
    }

    /// Gives an entity a component, or with `None` takes it away.
    pub fn write(
        &mut self,
        ty: &LiveType,
        entity: Entity,
        values: Option<&[Value]>,
    ) -> Result<(), Halt> {
        self.check(|reach| match is_declared_in(&reach.permit.zones, ty) {
            true => check_public(ty).and(reach.check_affected(entity)),
            false => check_public(ty).and(reach.check_owned(entity)),
        })?;
        let row = values.map(|values| self.encode(ty, values)).transpose()?;
        if values.is_some() && self.row(ty.store, entity).is_none() {
            self.note_builder(entity);
        }
        self.within_limits(entity, |game| Ok(game.set(ty, entity, row.as_deref())))
    }

    /// One of the zone's things has gained something, and so is no longer just as the owner made it.
    fn note_builder(&mut self, entity: Entity) {
        if self.reach().is_some_and(|reach| reach.owns(entity)) {
            self.game.set_authority(entity, self.zone().as_deref());
        }
    }

    /// Observers hear of the change only once it is allowed.
    fn within_limits(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut Game) -> Result<Vec<Changed>, String>,
    ) -> Result<(), Halt> {
        let before = self.is_confined().then(|| Before::of(self, Some(entity)));
        let mark = self.mark();
        let changed = change(self.game).map_err(Halt::Fault)?;
        self.check(|reach| {
            before.map_or(Ok(()), |before| before.check(reach.game, entity, |it| reach.covers(it)))
        })
        .inspect_err(|_| self.game.roll_back(mark))?;
        self.game.observe(changed);
        Ok(())
    }

    pub fn tell(&mut self, to: Entity, text: Text) -> Result<(), Halt> {
        self.check(|reach| reach.check_near(to))?;
        self.game.tell_within_limit(to, text).map_err(Halt::fault)
    }

    /// The name under which a zone keeps a tag or a cooldown on what is not its own. So it cannot
    /// touch one that means something to the rest of the game.
    fn zones_own_name(&self, entity: Entity, name: &str) -> Option<String> {
        let reach = self.reach().filter(|it| !it.owns(entity))?;
        Some(format!("{}/{name}", zone_name(&reach.permit.zones[0])))
    }

    pub fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        self.game.has_tag(entity, tag)
            || self.zones_own_name(entity, tag).is_some_and(|it| self.game.has_tag(entity, &it))
    }

    pub fn set_tag(&mut self, entity: Entity, tag: &str, present: bool) -> Result<(), Halt> {
        if !self.world.is_alive(entity) {
            return if present { Err(Halt::Fail) } else { Ok(()) };
        }
        self.check(|reach| reach.check_affected(entity))?;
        let own = self.zones_own_name(entity, tag);
        if own.is_some() && !present && self.game.has_tag(entity, tag) {
            return Err(Halt::Denied(format!("the tag `{tag}` is not one that the zone gave")));
        }
        let tag = own.as_deref().unwrap_or(tag);
        if present {
            self.note_builder(entity);
            return self.game.tag(entity, tag).map_err(Halt::Fault);
        }
        self.game.untag(entity, tag);
        Ok(())
    }

    pub fn is_cooling_down(&self, entity: Entity, name: &str) -> bool {
        self.cooldown(entity, name) > 0
            || self.zones_own_name(entity, name).is_some_and(|it| self.cooldown(entity, &it) > 0)
    }

    pub fn start_cooldown(&mut self, entity: Entity, name: &str, micros: u64) -> Result<(), Halt> {
        self.check(|reach| reach.check_affected(entity))?;
        let own = self.zones_own_name(entity, name);
        self.count_data(4 * self.world.get(self.stores.cooldowns, entity).map_or(0, <[u8]>::len));
        self.game
            .start_cooldown(entity, own.as_deref().unwrap_or(name), micros)
            .map_err(Halt::Fault)
    }

    pub fn set_template(
        &mut self,
        heir: Entity,
        template: Entity,
        present: bool,
    ) -> Result<(), Halt> {
        self.check_alive(heir)?;
        self.check(|reach| reach.check_owned(heir))?;
        self.game.spend(cost::ENTITY);
        self.note_builder(heir);
        self.within_limits(heir, |game| {
            game.set_base(heir, Inheritance::Template, template, present)
        })
    }

    /// `maker` names the dice that its UUID comes from.
    pub fn create(&mut self, maker: &str, template: Entity) -> Result<Entity, Halt> {
        let new = self.game.spawn_here(maker);
        let changed = self.game.instantiate(new, template).map_err(Halt::Fault)?;
        self.game.observe(changed);
        self.game.announce(&EntityCreated::new(new));
        Ok(new)
    }

    pub fn destroy(&mut self, entity: Entity) -> Result<(), Halt> {
        if self.world.is_alive(entity) {
            self.check(|reach| {
                reach.check_owned(entity).and_then(|()| reach.check_movable(entity))
            })?;
        }
        self.game.destroy(entity).map_err(Halt::Fault)
    }

    /// The targets of an entity's links, or with `inward` the sources of the links to it.
    pub fn linked(&self, ty: &LiveType, entity: Entity, inward: bool) -> Result<Vec<Entity>, Halt> {
        self.check_readable(ty)?;
        let found: Vec<_> = match inward {
            true => self.world.sources(ty.store, entity).collect(),
            false => self.world.targets(ty.store, entity).collect(),
        };
        self.count_data(size_of::<Value>() * found.len());
        Ok(found)
    }

    /// The fields of a link. `None` if there is no such link.
    pub fn read_link(
        &self,
        ty: &LiveType,
        [source, target]: [Entity; 2],
    ) -> Result<Option<Vec<Value>>, Halt> {
        self.check_readable(ty)?;
        self.world.link_row(ty.store, source, target).map(|row| self.decode(ty, row)).transpose()
    }

    /// Makes a link with these fields, or with `None` takes it away.
    pub fn write_link(
        &mut self,
        ty: &LiveType,
        ends @ [source, target]: [Entity; 2],
        values: Option<&[Value]>,
    ) -> Result<(), Halt> {
        ends.into_iter().try_for_each(|end| self.check_alive(end))?;
        self.check(|reach| {
            check_public(ty)?;
            let check =
                |it| if ty.is_safe() { reach.check_affected(it) } else { reach.check_owned(it) };
            ends.into_iter().try_for_each(check)?;
            let moves = matches!(ty.kind, Kind::Relation { containment: true, .. });
            if moves { reach.check_movable(source) } else { Ok(()) }
        })?;
        let changed = match values.map(|values| self.encode(ty, values)).transpose()? {
            Some(row) => self.game.link(ty, source, target, &row).map_err(Halt::Fault)?,
            None => self.game.unlink(ty, source, target),
        };
        self.game.observe(changed);
        Ok(())
    }

    /// That of the current world.
    pub fn read_resource(&self, ty: &LiveType) -> Result<Vec<Value>, Halt> {
        self.check_readable(ty)?;
        match self.world.record(ty.store, &self.resource_key(self.current_world())) {
            Some(row) => self.decode(ty, row),
            None => Ok(ty.record.fields.iter().map(Field::default_or_zero).collect()),
        }
    }

    pub fn write_resource(&mut self, ty: &LiveType, values: &[Value]) -> Result<(), Halt> {
        self.check(|_| Err("only an admin's tree can change a resource".into()))?;
        let (key, row) = (self.resource_key(self.current_world()), self.encode(ty, values)?);
        self.game.world.put_record(ty.store, &key, &row);
        Ok(())
    }

    /// Refuses a change to an event that would turn it on what is out of reach.
    pub fn check_alteration(
        &mut self,
        event: &LiveType,
        field: usize,
        [old, new]: [&Value; 2],
    ) -> Result<(), Halt> {
        self.check(|reach| {
            check_alterable(event)?;
            let known = entities_in([old]);
            let mut named = entities_in([new]).into_iter().filter(|it| !known.contains(it));
            named.try_for_each(|it| reach.check_affected(it))
        })?;
        let Some(zone) = self.zone() else { return Ok(()) };
        if event.coin_fields().any(|it| it == field) {
            let change = new.number().unwrap_or(0.0) - old.number().unwrap_or(0.0);
            self.game.spend_coins(&zone, change.abs().ceil() as u64).map_err(Halt::Fault)?;
        }
        Ok(())
    }

    /// Runs a pack's node with the pack's rights, on this budget. Returns its outputs.
    pub fn call(&mut self, node: &LiveType, inputs: &[Value]) -> Result<Vec<Value>, Halt> {
        let Kind::Function { returns, .. } = &node.kind else { return Err(Halt::Fail) };
        self.check(|reach| reach.check_call(node, inputs))?;
        sent_things(node, inputs).into_iter().for_each(|it| self.note_builder(it));
        let (input, mut result) = (self.encode(node, inputs)?, Vec::new());
        match self.game.call_function(node, None, &input, &mut result) {
            Ok(_) => {}
            Err(Stop::Refusal(words)) => return Err(Halt::Refused(words)),
            Err(stop) => return Err(Halt::fault(stop)),
        }
        let encoding = Encoding::of(returns);
        Ok(match (encoding.read(returns, &mut &result[..]).map_err(Halt::fault)?, returns) {
            (Value::List(fields), Schema::Struct(_)) => fields,
            (value, _) => vec![value],
        })
    }

    /// The call will have no more authority than this code has.
    pub fn call_later(&mut self, call: &DelayedCall, micros: u64) -> Result<(), Halt> {
        self.game.spend(cost::DELAYED_CALL + cost::of_text(call.row.len()));
        self.game.put_off(call, self.permit.as_ref(), micros).map_err(Halt::Fault)
    }
}
