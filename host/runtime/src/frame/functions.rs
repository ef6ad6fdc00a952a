//! The host functions. `host_table.rs` in the pack API says what each means. They
//! are one trait, so the longer ones have their bodies in the files beside this.

use abi_stable::std_types::{RSlice, RStr};
use mudhost_pack_api::{
    Entity, Inheritance, Stop, Text, WorldCloned,
    abi::{Found, Host, due::Due, rows},
};

use super::{Frame, checked_row, fault, reply_row};
use crate::{Changed, cost};

pub(super) fn reply_entity(entity: Option<Entity>, out: &mut Vec<u8>) -> Found {
    Ok(entity.map(|entity| rows::put_entity(out, entity)).is_some())
}

impl Frame<'_> {
    fn observe(&mut self, changed: Result<Vec<Changed>, String>) -> Found {
        self.game.observe(changed.map_err(Stop::Fault)?);
        Ok(true)
    }
}

impl Host for Frame<'_> {
    fn finish_write_back(&mut self) {
        if !self.written_back.is_empty() {
            self.game.observe_living(std::mem::take(&mut self.written_back));
        }
    }

    #[inline]
    fn count_call(&mut self, reply_bytes: usize) {
        self.game.spend(1 + cost::of_data(reply_bytes));
    }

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
        let Some(binding) = self.binding(ty) else { return Ok(false) };
        reply_row(binding, self.game.row(binding.store, Entity::from_bits(entity)), out)
    }

    fn has(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        Ok(self.binding(ty).is_some_and(|binding| {
            self.game.world.get(binding.store, Entity::from_bits(entity)).is_some()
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

    fn write_back(
        &mut self,
        ty: u32,
        rows: RSlice<'_, u8>,
        framed: bool,
        _: &mut Vec<u8>,
    ) -> Found {
        self.write_batch(ty, &rows, framed).map(|()| true)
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
        self.read_record(ty, &key, out)
    }

    fn put_record(
        &mut self,
        ty: u32,
        key: RStr<'_>,
        row: RSlice<'_, u8>,
        _: &mut Vec<u8>,
    ) -> Found {
        self.write_record(ty, &key, &row)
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
        self.set_subscribed(&handler, subscribed)
    }

    fn set_timer(&mut self, ty: u32, micros: u64, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        self.start_timer(ty, Due::GameTime(self.game.clock.now.saturating_add(micros)), &row, out)
    }

    fn cancel_timer(&mut self, ty: u32, due: u64, serial: u64, _: &mut Vec<u8>) -> Found {
        self.stop_timer(ty, due, serial)
    }

    fn start_job(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        out.extend(self.put_waiting(ty, &row, 0, &[])?.to_le_bytes());
        Ok(true)
    }

    fn job_request(&mut self, ty: u32, id: u64, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        let key = self.game.job_key(ty.store, id);
        reply_row(binding, key.and_then(|key| self.game.world.record(ty.store, &key)), out)
    }

    fn call(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        self.call_function(ty, &row, out)
    }

    fn call_replaced(&mut self, args: RStr<'_>, _: &mut Vec<u8>) -> Found {
        self.call_replaced_command(&args)
    }

    fn spawn_from(&mut self, template: u64, out: &mut Vec<u8>) -> Found {
        // Filling a room must not run on once a budget has been passed.
        self.game.check_not_aborted()?;
        self.game.check_instance(Entity::from_bits(template))?;
        let (mark, entity) = (self.game.mark(), self.game.spawn_here(self.caller.key));
        let changed = self
            .game
            .instantiate(entity, Entity::from_bits(template))
            .inspect_err(|_| self.game.roll_back(mark));
        self.observe(changed)?;
        self.game.count_instance(entity);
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
        self.attach_handler(&handler, holder, &field, once, micros)
    }

    fn handles(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        Ok(self
            .readable(ty)
            .is_some_and(|(ty, _)| self.game.handles(self.registry, ty, Entity::from_bits(entity))))
    }

    fn hold_system(&mut self, name: RStr<'_>, micros: u64, _: &mut Vec<u8>) -> Found {
        self.hold_named_system(&name, micros)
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
        self.send_message(ty, sender, recipient, &row)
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
        if model != 0 {
            let cloned = WorldCloned::new(made[0], Entity::from_bits(model));
            self.game.within(cloned.world, |game| game.announce(&cloned));
        }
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
        self.note_impure();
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
        self.ask_question(ty, player, &prompt, &row)
    }

    fn signal(&mut self, ty: u32, player: u64, row: RSlice<'_, u8>, _: &mut Vec<u8>) -> Found {
        self.note_impure();
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        let row = checked_row(ty, binding, &row, || None)?;
        self.game.signal(Entity::from_bits(player), ty, &row).map(|()| true)
    }

    fn perform(&mut self, actor: u64, line: RStr<'_>, _: &mut Vec<u8>) -> Found {
        // The command may use what this callback has made.
        self.game.announce_created(std::mem::take(&mut self.created));
        self.game.perform(Entity::from_bits(actor), &line).map(|()| true)
    }

    fn console(&mut self, actor: u64, request: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        self.note_impure();
        self.serve_staff_request(actor, &request, out)
    }

    fn clock(&mut self, out: &mut Vec<u8>) -> Found {
        let clock = self.game.read_clock();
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

    fn request(&mut self, request: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        self.answer(postcard::from_bytes(&request)?, out)
    }

    fn begin_preview(&mut self, steps: u32, _: &mut Vec<u8>) -> Found {
        self.open_preview(steps)
    }

    fn end_preview(&mut self, _: &mut Vec<u8>) -> Found {
        self.close_preview()
    }

    fn preview_tick(&mut self, request: RSlice<'_, u8>, _: &mut Vec<u8>) -> Found {
        self.tick_in_preview(&request)
    }

    fn preview_told(&mut self, player: u64, out: &mut Vec<u8>) -> Found {
        self.read_preview(player, out)
    }

    fn begin_attempt(&mut self, _: &mut Vec<u8>) -> Found {
        self.open_attempt()
    }

    fn end_attempt(&mut self, keep: bool, _: &mut Vec<u8>) -> Found {
        self.close_attempt(keep)
    }

    fn end_isolated(&mut self, keep: bool, fault: RStr<'_>, _: &mut Vec<u8>) -> Found {
        self.close_isolated(keep, Some(fault.as_str()).filter(|it| !it.is_empty()))
    }
}
