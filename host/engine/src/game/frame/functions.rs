//! The host functions. `host_table.rs` in the pack API says what each means.

use abi_stable::std_types::{RSlice, RStr};
use mudhost_pack_api::{
    Entity, InPlay, Inheritance, Outcome, Stop, Text,
    abi::{
        Found, Host,
        description::{Kind, Purpose},
        rows,
    },
};

use super::{Frame, checked_row, reply_row};
use crate::{
    game::{Changed, behaviour::Attachment},
    registry::{LiveType, Target},
};

const MAX_KEY_BYTES: usize = 1024;
/// Timers, queued events or jobs of one type.
const MAX_WAITING: usize = 1_000_000;

fn reply_entity(entity: Option<Entity>, out: &mut Vec<u8>) -> Found {
    Ok(entity.map(|entity| rows::put_entity(out, entity)).is_some())
}

fn fault(message: impl Into<String>) -> Found {
    Err(Stop::Fault(message.into()))
}

impl Frame<'_> {
    fn record_key(&self, ty: &LiveType, key: &str) -> Vec<u8> {
        if ty.kind == Kind::Resource {
            self.game.resource_key(self.game.current_world())
        } else {
            key.into()
        }
    }

    fn observe(&mut self, changed: Result<Vec<Changed>, String>) -> Found {
        self.game.observe(changed.map_err(Stop::Fault)?);
        Ok(true)
    }

    /// Stores a timer, queued event, message or job, and returns its serial.
    fn put_waiting(&mut self, ty: u32, row: &[u8], due: u64, ends: &[Entity]) -> Outcome<u64> {
        let (ty, binding) = self.writable(ty)?;
        let row = checked_row(ty, binding, row, || None)?;
        if self.game.world.len(ty.store) >= MAX_WAITING {
            return Err(Stop::Fault(format!("{MAX_WAITING} of {} are waiting already", ty.name)));
        }
        let (key, serial) = self.game.waiting_key(due, ends);
        self.game.world.put_record(ty.store, &key, &row);
        Ok(serial)
    }
}

impl Host for Frame<'_> {
    fn spawn(&mut self, out: &mut Vec<u8>) -> Found {
        let entity = self.game.spawn_here(self.caller.key);
        self.created.push(entity);
        reply_entity(Some(entity), out)
    }

    fn destroy(&mut self, entity: u64, _: &mut Vec<u8>) -> Found {
        // Nothing is announced as destroyed before it has been as created.
        self.game.announce_created(std::mem::take(&mut self.created));
        self.game.destroy(Entity::from_bits(entity)).map_err(Stop::Fault)?;
        Ok(true)
    }

    fn uuid(&mut self, entity: u64, out: &mut Vec<u8>) -> Found {
        Ok(self
            .game
            .world
            .uuid(Entity::from_bits(entity))
            .map(|uuid| out.extend(uuid.to_be_bytes()))
            .is_some())
    }

    fn find_uuid(&mut self, uuid: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        reply_entity(
            self.game.world.find_uuid(u128::from_be_bytes(uuid.as_slice().try_into()?)),
            out,
        )
    }

    fn find_key(&mut self, key: RStr<'_>, out: &mut Vec<u8>) -> Found {
        let key =
            if key.contains(':') { key.to_string() } else { format!("{}:{key}", self.caller.pack) };
        reply_entity(self.game.find(self.game.current_world(), &key), out)
    }

    fn get(&mut self, ty: u32, entity: u64, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        reply_row(binding, self.game.row(ty.store, Entity::from_bits(entity)), out)
    }

    fn has(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        Ok(self.readable(ty).is_some_and(|(ty, _)| {
            self.game.world.get(ty.store, Entity::from_bits(entity)).is_some()
        }))
    }

    fn set(&mut self, ty: u32, entity: u64, row: RSlice<'_, u8>, _: &mut Vec<u8>) -> Found {
        let ((ty, binding), entity) = (self.writable(ty)?, Entity::from_bits(entity));
        let row = checked_row(ty, binding, &row, || self.game.row(ty.store, entity))?;
        if !self.game.world.is_alive(entity) {
            return fault(format!("entity {entity} does not exist"));
        }
        let changed = self.game.set(ty, entity, Some(&row));
        self.game.observe(changed);
        Ok(true)
    }

    fn remove(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        let (Some((ty, _)), entity) = (self.removable(ty)?, Entity::from_bits(entity)) else {
            return Ok(false);
        };
        let existed = self.game.world.get(ty.store, entity).is_some();
        let changed = self.game.set(ty, entity, None);
        self.game.observe(changed);
        Ok(existed)
    }

    fn has_tag(&mut self, entity: u64, tag: RStr<'_>, _: &mut Vec<u8>) -> Found {
        Ok(self.game.has_tag(Entity::from_bits(entity), &tag))
    }

    fn set_tag(&mut self, entity: u64, tag: RStr<'_>, present: bool, _: &mut Vec<u8>) -> Found {
        let entity = Entity::from_bits(entity);
        if present {
            self.game.tag(entity, &tag).map(|()| true).map_err(Stop::Fault)
        } else {
            Ok(self.game.untag(entity, &tag))
        }
    }

    fn query(&mut self, request: RSlice<'_, u8>, start: u32, out: &mut Vec<u8>) -> Found {
        self.read_batch(&postcard::from_bytes(&request)?, start, out)
    }

    fn set_many(
        &mut self,
        ty: u32,
        entities: RSlice<'_, u8>,
        rows: RSlice<'_, u8>,
        framed: bool,
        _: &mut Vec<u8>,
    ) -> Found {
        self.write_batch(ty, &entities, &rows, framed).map(|()| true)
    }

    fn link(
        &mut self,
        ty: u32,
        source: u64,
        target: u64,
        row: RSlice<'_, u8>,
        _: &mut Vec<u8>,
    ) -> Found {
        let ((ty, binding), [source, target]) =
            (self.writable(ty)?, [source, target].map(Entity::from_bits));
        let row =
            checked_row(ty, binding, &row, || self.game.world.link_row(ty.store, source, target))?;
        let changed = self.game.link(ty, source, target, &row).map_err(Stop::Fault)?;
        self.game.observe(changed);
        Ok(true)
    }

    fn unlink(&mut self, ty: u32, source: u64, target: u64, _: &mut Vec<u8>) -> Found {
        let (Some((ty, _)), [source, target]) =
            (self.removable(ty)?, [source, target].map(Entity::from_bits))
        else {
            return Ok(false);
        };
        let changed = self.game.unlink(ty, source, target);
        let existed = changed.is_some();
        self.game.observe(changed);
        Ok(existed)
    }

    fn link_row(&mut self, ty: u32, source: u64, target: u64, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        reply_row(
            binding,
            self.game.world.link_row(
                ty.store,
                Entity::from_bits(source),
                Entity::from_bits(target),
            ),
            out,
        )
    }

    fn linked(&mut self, ty: u32, entity: u64, inward: bool, out: &mut Vec<u8>) -> Found {
        let (Some((ty, _)), entity) = (self.readable(ty), Entity::from_bits(entity)) else {
            return Ok(false);
        };
        let put = |other| rows::put_entity(out, other);
        if inward {
            self.game.world.sources(ty.store, entity).for_each(put);
        } else {
            self.game.world.targets(ty.store, entity).for_each(put);
        }
        Ok(true)
    }

    fn record(&mut self, ty: u32, key: RStr<'_>, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        let row = if ty.kind == Kind::Settings {
            Some(&ty.configured[..])
        } else {
            self.game.world.record(ty.store, &self.record_key(ty, &key))
        };
        reply_row(binding, row, out)
    }

    fn put_record(
        &mut self,
        ty: u32,
        key: RStr<'_>,
        row: RSlice<'_, u8>,
        _: &mut Vec<u8>,
    ) -> Found {
        let (ty, binding) = self.writable(ty)?;
        if key.len() > MAX_KEY_BYTES {
            return fault(format!("a key of {} is longer than {MAX_KEY_BYTES} bytes", ty.name));
        }
        let key = self.record_key(ty, &key);
        let row = checked_row(ty, binding, &row, || self.game.world.record(ty.store, &key))?;
        self.game.world.put_record(ty.store, &key, &row);
        Ok(true)
    }

    fn remove_record(&mut self, ty: u32, key: RStr<'_>, _: &mut Vec<u8>) -> Found {
        Ok(self
            .removable(ty)?
            .is_some_and(|(ty, _)| self.game.world.remove_record(ty.store, key.as_bytes())))
    }

    fn record_keys(&mut self, ty: u32, prefix: RStr<'_>, out: &mut Vec<u8>) -> Found {
        let Some((ty, _)) = self.readable(ty) else { return Ok(false) };
        for (key, _) in self.game.world.records(ty.store, prefix.as_bytes()) {
            rows::put_framed(out, |out| out.extend_from_slice(key));
        }
        Ok(true)
    }

    fn emit(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        let (ty, binding) = self.writable(ty)?;
        let mut payload = checked_row(ty, binding, &row, || None)?.into_owned();
        let went_through = self.game.dispatch(self.registry, ty, &mut payload)?;
        reply_row(binding, went_through.then_some(&payload), out)
    }

    fn queue(&mut self, ty: u32, row: RSlice<'_, u8>, _: &mut Vec<u8>) -> Found {
        self.put_waiting(ty, &row, 0, &[]).map(|_| true)
    }

    fn subscribe(&mut self, handler: RStr<'_>, subscribed: bool, _: &mut Vec<u8>) -> Found {
        let id = self.registry.find_callback(self.caller.pack, |callback| {
            callback.name == *handler && callback.purpose.is_handler()
        });
        let Some(id) = id else {
            return fault(format!("this pack has no handler named `{handler}`"));
        };
        self.game.save(
            self.game.stores.subscriptions,
            self.registry.callbacks[id].key.as_bytes(),
            &subscribed,
        );
        Ok(true)
    }

    fn set_timer(&mut self, ty: u32, micros: u64, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        let due = self.game.clock.now.saturating_add(micros);
        let serial = self.put_waiting(ty, &row, due, &[])?;
        out.extend([due, serial].into_iter().flat_map(u64::to_le_bytes));
        Ok(true)
    }

    fn cancel_timer(&mut self, ty: u32, due: u64, serial: u64, _: &mut Vec<u8>) -> Found {
        let Some((ty, _)) = self.removable(ty)? else { return Ok(false) };
        let prefix = [due.to_be_bytes(), serial.to_be_bytes()].concat();
        let key = self.game.world.records(ty.store, &prefix).next().map(|(key, _)| key.to_vec());
        Ok(key.is_some_and(|key| self.game.world.remove_record(ty.store, &key)))
    }

    fn start_job(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        out.extend(self.put_waiting(ty, &row, 0, &[])?.to_le_bytes());
        Ok(true)
    }

    fn call(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        let (ty, binding) = self.writable(ty)?;
        let provider = ty.provider.and_then(|id| Some((id, self.registry.subject(id)?)));
        let Some((id, view)) = provider else {
            return fault(format!("no pack provides {}", ty.name));
        };
        let mut input = Vec::new();
        view.to_pack(&checked_row(ty, binding, &row, || None)?, &mut input)?;
        self.game.run(id, &input, out)
    }

    fn call_replaced(&mut self, args: RStr<'_>, _: &mut Vec<u8>) -> Found {
        let command = self
            .caller
            .callback
            .filter(|&id| matches!(self.registry.declaration(id).purpose, Purpose::Command));
        let (Some(command), Some(actor)) = (command, self.game.turn.actor) else {
            return fault("only a command can call the one that it replaced");
        };
        let name = self.registry.declaration(command).name.to_lowercase();
        match self
            .registry
            .commands
            .replaced(&name, command, self.game.role(actor))
            .map(|it| it.target)
        {
            Some(Target::Pack(id)) => self.game.run(
                id,
                &postcard::to_stdvec(&(actor, name, args.trim()))?,
                &mut Vec::new(),
            ),
            _ => Ok(false),
        }
    }

    fn spawn_from(&mut self, template: u64, out: &mut Vec<u8>) -> Found {
        let (mark, entity) = (self.game.mark(), self.game.spawn_here(self.caller.key));
        let changed = self
            .game
            .instantiate(entity, Entity::from_bits(template))
            .inspect_err(|_| self.game.roll_back(mark));
        self.observe(changed)?;
        reply_entity(Some(*self.created.push_mut(entity)), out)
    }

    fn set_base(
        &mut self,
        entity: u64,
        how: u8,
        base: u64,
        present: bool,
        _: &mut Vec<u8>,
    ) -> Found {
        let how = [Inheritance::Template, Inheritance::IsA, Inheritance::MadeOf][usize::from(how)];
        let changed =
            self.game.set_base(Entity::from_bits(entity), how, Entity::from_bits(base), present);
        self.observe(changed)
    }

    fn has_base(&mut self, entity: u64, base: u64, as_material: bool, _: &mut Vec<u8>) -> Found {
        let [entity, base] = [entity, base].map(Entity::from_bits);
        Ok(if as_material {
            self.game.is_made_of(entity, base)
        } else {
            self.game.is_a(entity, base)
        })
    }

    fn revert(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        let (store, entity) = (self.writable(ty)?.0.store, Entity::from_bits(entity));
        let changed =
            self.game.reshape(entity, Some(store), |game| game.disown(store, entity, None));
        self.observe(Ok(changed))
    }

    fn attach(
        &mut self,
        handler: RStr<'_>,
        holder: u64,
        field: RStr<'_>,
        once: bool,
        micros: u64,
        _: &mut Vec<u8>,
    ) -> Found {
        let id = self
            .registry
            .callback_named(self.caller.pack, &handler, |it| matches!(it, Purpose::Handler { .. }));
        let Some(id) = id.filter(|&id| !self.registry.callbacks[id].subscribed_by_default) else {
            return fault(format!(
                "there is no handler of an event named `{handler}` that is marked `.unsubscribed()`"
            ));
        };
        if let Some(ty) = self.registry.subject(id).map(|binding| &self.registry.types[binding.ty])
            && !field.is_empty()
            && !ty.entity_fields().any(|index| ty.record.fields[index].name == *field)
        {
            return fault(format!("{} has no entity in a field `{field}`", ty.name));
        }
        let attachment = Attachment {
            field: field.to_string(),
            once,
            until: self.game.clock.now.saturating_add(micros),
        };
        self.game.attach(&self.registry.callbacks[id].key, Entity::from_bits(holder), &attachment);
        Ok(true)
    }

    fn handles(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        Ok(self
            .readable(ty)
            .is_some_and(|(ty, _)| self.game.handles(self.registry, ty, Entity::from_bits(entity))))
    }

    fn hold_system(&mut self, name: RStr<'_>, micros: u64, _: &mut Vec<u8>) -> Found {
        let Some(id) = self
            .registry
            .callback_named(self.caller.pack, &name, |it| matches!(it, Purpose::System))
        else {
            return fault(format!("there is no system named `{name}`"));
        };
        self.game.hold_system(
            self.game.current_world(),
            &self.registry.callbacks[id].key,
            self.game.clock.now.saturating_add(micros),
        );
        Ok(true)
    }

    fn cooldown(&mut self, entity: u64, name: RStr<'_>, out: &mut Vec<u8>) -> Found {
        out.extend(self.game.cooldown(Entity::from_bits(entity), &name).to_le_bytes());
        Ok(true)
    }

    fn start_cooldown(
        &mut self,
        entity: u64,
        name: RStr<'_>,
        micros: u64,
        _: &mut Vec<u8>,
    ) -> Found {
        self.game
            .start_cooldown(Entity::from_bits(entity), &name, micros)
            .map(|()| true)
            .map_err(Stop::Fault)
    }

    fn send(
        &mut self,
        ty: u32,
        sender: u64,
        recipient: u64,
        row: RSlice<'_, u8>,
        _: &mut Vec<u8>,
    ) -> Found {
        let ends @ [sender, recipient] = [sender, recipient].map(Entity::from_bits);
        if !self.game.surroundings(recipient).contains(&sender) {
            return fault(format!(
                "a message goes only down, and {recipient} is not inside {sender} or part of it; emit an event instead"
            ));
        }
        self.put_waiting(ty, &row, 0, &ends).map(|_| true)
    }

    fn scope(&mut self, world: u64, out: &mut Vec<u8>) -> Found {
        let (outer, inner) = (self.game.current_world(), Entity::from_bits(world));
        if world != 0 {
            self.game.check_world(inner).map_err(Stop::Fault)?;
            self.game.turn.world = Some(inner);
        }
        reply_entity(Some(outer), out)
    }

    fn world_of(&mut self, entity: u64, out: &mut Vec<u8>) -> Found {
        reply_entity(Some(self.game.world_of(Entity::from_bits(entity))), out)
    }

    fn make_world(&mut self, model: u64, out: &mut Vec<u8>) -> Found {
        let mark = self.game.mark();
        let made = if model == 0 {
            let world = self.game.spawn(self.caller.key);
            self.game.found_world(world).map(|()| vec![world])
        } else {
            self.game.clone_world(Entity::from_bits(model), self.caller.key)
        };
        let made = made.inspect_err(|_| self.game.roll_back(mark)).map_err(Stop::Fault)?;
        self.created.extend(&made);
        reply_entity(made.first().copied(), out)
    }

    fn pause_world(&mut self, world: u64, paused: bool, _: &mut Vec<u8>) -> Found {
        self.game.pause_world(Entity::from_bits(world), paused).map(|()| true).map_err(Stop::Fault)
    }

    fn move_to_world(&mut self, entity: u64, world: u64, _: &mut Vec<u8>) -> Found {
        let changed = self.game.move_to_world(Entity::from_bits(entity), Entity::from_bits(world));
        self.observe(changed)
    }

    fn tell(&mut self, entity: u64, text: RStr<'_>, _: &mut Vec<u8>) -> Found {
        self.game
            .tell_within_limit(Entity::from_bits(entity), Text::from_encoded(text.to_string()))
            .map(|()| true)
    }

    fn ask(
        &mut self,
        ty: u32,
        player: u64,
        prompt: RStr<'_>,
        row: RSlice<'_, u8>,
        _: &mut Vec<u8>,
    ) -> Found {
        let ((ty, binding), player) = (self.writable(ty)?, Entity::from_bits(player));
        if self.game.get_host::<InPlay>(player).is_none() {
            return Err(Stop::Refusal("Only a player can be asked a question.".into()));
        }
        let row = checked_row(ty, binding, &row, || None)?;
        self.game.close_question(player);
        self.game.world.set(ty.store, player, &row);
        self.game.world.set(
            self.game.stores.asked,
            player,
            &postcard::to_stdvec(&(&ty.name, prompt.as_str()))?,
        );
        self.game.show_prompt(player);
        Ok(true)
    }

    fn clock(&mut self, out: &mut Vec<u8>) -> Found {
        let clock = self.game.clock;
        out.extend([clock.tick, clock.now, clock.unix].into_iter().flat_map(u64::to_le_bytes));
        Ok(true)
    }

    fn random(&mut self, out: &mut Vec<u8>) -> Found {
        out.extend((self.game.draw(self.caller.key) as u64).to_le_bytes());
        Ok(true)
    }

    fn has_pack(&mut self, name: RStr<'_>, _: &mut Vec<u8>) -> Found {
        Ok(self.registry.pack(&name).is_some())
    }

    fn begin_attempt(&mut self, _: &mut Vec<u8>) -> Found {
        self.attempts.push((self.game.mark(), std::mem::take(&mut self.created)));
        Ok(true)
    }

    fn end_attempt(&mut self, keep: bool, _: &mut Vec<u8>) -> Found {
        let Some((mark, mut created)) = self.attempts.pop() else {
            return fault("no attempt is open");
        };
        if keep {
            created.append(&mut self.created);
        } else {
            self.game.roll_back(mark);
        }
        self.created = created;
        Ok(true)
    }
}
