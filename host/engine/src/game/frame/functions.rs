//! The host functions. `host_table.rs` in the pack API says what each means.

use abi_stable::std_types::{RSlice, RStr};
use mudhost_pack_api::{
    Entity, InPlay, Outcome, Stop, Text,
    abi::{
        Found, Host,
        description::{Kind, Purpose},
        rows,
    },
};

use super::{Frame, checked_row, reply_row};
use crate::{game::stores::time_key, registry::Target};

const MAX_KEY_BYTES: usize = 1024;
/// Timers, queued events or jobs of one type.
const MAX_WAITING: usize = 1_000_000;
/// For one input, or one tick.
const MAX_OUTPUT_BYTES: usize = 64 << 20;

fn reply_entity(entity: Option<Entity>, out: &mut Vec<u8>) -> Found {
    Ok(entity.map(|entity| rows::put_entity(out, entity)).is_some())
}

fn fault(message: impl Into<String>) -> Found {
    Err(Stop::Fault(message.into()))
}

impl Frame<'_> {
    /// Stores a timer, queued event or job under the key made from its serial, and returns that.
    fn put_waiting<K: AsRef<[u8]>>(
        &mut self,
        ty: u32,
        row: &[u8],
        key: impl FnOnce(u64) -> K,
    ) -> Outcome<u64> {
        let (ty, binding) = self.writable(ty)?;
        let row = checked_row(ty, binding, row, || None)?;
        if self.game.world.len(ty.store) >= MAX_WAITING {
            return Err(Stop::Fault(format!("{MAX_WAITING} of {} are waiting already", ty.name)));
        }
        let serial = self.game.next_serial();
        self.game.world.put_record(ty.store, key(serial).as_ref(), &row);
        Ok(serial)
    }
}

impl Host for Frame<'_> {
    fn spawn(&mut self, out: &mut Vec<u8>) -> Found {
        let entity = self.game.spawn(self.caller.key);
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
        reply_entity(
            self.game.keyed_entity(&key).filter(|&entity| self.game.world.is_alive(entity)),
            out,
        )
    }

    fn get(&mut self, ty: u32, entity: u64, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        reply_row(binding, self.game.world.get(ty.store, Entity::from_bits(entity)), out)
    }

    fn has(&mut self, ty: u32, entity: u64, _: &mut Vec<u8>) -> Found {
        Ok(self.readable(ty).is_some_and(|(ty, _)| {
            self.game.world.get(ty.store, Entity::from_bits(entity)).is_some()
        }))
    }

    fn set(&mut self, ty: u32, entity: u64, row: RSlice<'_, u8>, _: &mut Vec<u8>) -> Found {
        let ((ty, binding), entity) = (self.writable(ty)?, Entity::from_bits(entity));
        let row = checked_row(ty, binding, &row, || self.game.world.get(ty.store, entity))?;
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
        Ok(self
            .game
            .tag_store(&tag)
            .and_then(|store| self.game.world.get(store, Entity::from_bits(entity)))
            .is_some())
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
            self.game.world.record(ty.store, key.as_bytes())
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
        let row =
            checked_row(ty, binding, &row, || self.game.world.record(ty.store, key.as_bytes()))?;
        self.game.world.put_record(ty.store, key.as_bytes(), &row);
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
        self.put_waiting(ty, &row, u64::to_be_bytes).map(|_| true)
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
        let serial = self.put_waiting(ty, &row, |serial| time_key(due, serial))?;
        out.extend([due, serial].into_iter().flat_map(u64::to_le_bytes));
        Ok(true)
    }

    fn cancel_timer(&mut self, ty: u32, due: u64, serial: u64, _: &mut Vec<u8>) -> Found {
        Ok(self
            .removable(ty)?
            .is_some_and(|(ty, _)| self.game.world.remove_record(ty.store, &time_key(due, serial))))
    }

    fn start_job(&mut self, ty: u32, row: RSlice<'_, u8>, out: &mut Vec<u8>) -> Found {
        out.extend(self.put_waiting(ty, &row, u64::to_be_bytes)?.to_le_bytes());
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

    fn tell(&mut self, entity: u64, text: RStr<'_>, _: &mut Vec<u8>) -> Found {
        if self.game.output_bytes() + text.len() > MAX_OUTPUT_BYTES {
            // What follows in this turn starts afresh, since this output is about to be undone.
            self.game.turn.output_bytes = 0;
            self.game.turn.doomed =
                Some(format!("it sent more than {} MiB of text at once", MAX_OUTPUT_BYTES >> 20));
        }
        self.game.check_not_doomed()?;
        self.game.tell(Entity::from_bits(entity), Text::from_encoded(text.to_string()));
        Ok(true)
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
