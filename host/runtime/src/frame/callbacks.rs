//! The host functions that find other callbacks, to run them or to say when they run.

use mudhost_link::{Command, Target};
use mudhost_pack_api::{
    Entity, Stop,
    abi::{Found, description::Purpose},
};

use super::{Frame, checked_row, fault};
use crate::behaviour::Attachment;

impl Frame<'_> {
    pub(super) fn set_subscribed(&mut self, handler: &str, subscribed: bool) -> Found {
        let short = handler.strip_prefix(self.caller.pack).and_then(|it| it.strip_prefix(':'));
        let id = self.registry.find_callback(self.caller.pack, |callback| {
            (callback.name == handler || Some(&*callback.name) == short)
                && callback.purpose.is_handler()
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

    pub(super) fn call_function(&mut self, ty: u32, row: &[u8], out: &mut Vec<u8>) -> Found {
        let (ty, binding) = self.writable(ty)?;
        self.game.call_function(ty, None, &checked_row(ty, binding, row, || None)?, out)
    }

    pub(super) fn call_replaced_function(
        &mut self,
        ty: u32,
        row: &[u8],
        out: &mut Vec<u8>,
    ) -> Found {
        let (ty, binding) = self.writable(ty)?;
        let Some(above) = self.caller.callback.filter(|id| ty.replacements.contains(id)) else {
            return fault(format!(
                "only a replacement of {} can call the one that it replaced",
                ty.name
            ));
        };
        let row = checked_row(ty, binding, row, || self.game.turn.whole_arguments.as_deref())?;
        self.game.call_function(ty, Some(above), &row, out)
    }

    pub(super) fn call_replaced_command(&mut self, args: &str) -> Found {
        let command = self
            .caller
            .callback
            .filter(|&id| matches!(self.registry.declaration(id).purpose, Purpose::Command));
        let (Some(command), Some(actor)) = (command, self.game.turn.actor) else {
            return fault("only a command can call the one that it replaced");
        };
        let name = self.registry.declaration(command).name.to_lowercase();
        match self.registry.commands.replaced(&name, command, &self.game.rank(actor)) {
            Some(replaced @ &Command { target: Target::Pack(id), .. }) => {
                let call = (actor, &*name, args.trim());
                let input =
                    replaced.input(&self.registry.catalogue, call, self.game.turn.is_english)?;
                self.game.run(id, &input, &mut Vec::new())
            }
            _ => Ok(false),
        }
    }

    pub(super) fn attach_handler(
        &mut self,
        handler: &str,
        holder: u64,
        field: &str,
        once: bool,
        micros: u64,
    ) -> Found {
        let id = self
            .registry
            .callback_named(self.caller.pack, handler, |it| matches!(it, Purpose::Handler { .. }));
        let Some(id) = id.filter(|&id| !self.registry.callbacks[id].subscribed_by_default) else {
            return fault(format!(
                "there is no handler of an event named `{handler}` that is marked `manual`"
            ));
        };
        if let Some(ty) = self.registry.subject(id).map(|binding| &self.registry.types[binding.ty])
            && !field.is_empty()
            && !ty.entity_fields().any(|index| ty.record.fields[index].name == field)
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

    pub(super) fn hold_named_system(&mut self, name: &str, micros: u64) -> Found {
        let Some(id) = self
            .registry
            .callback_named(self.caller.pack, name, |it| matches!(it, Purpose::System))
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

    pub(super) fn ask_question(&mut self, ty: u32, player: u64, prompt: &str, row: &[u8]) -> Found {
        let ((ty, binding), player) = (self.writable(ty)?, Entity::from_bits(player));
        self.game.check_can_answer(player).map_err(Stop::Refusal)?;
        let row = checked_row(ty, binding, row, || None)?;
        self.game.open_question_of(player, (&ty.name, ty.store), prompt, &row);
        Ok(true)
    }
}
