use mudhost_pack_api::{
    __private::encode,
    EventType, Stop,
    abi::{Found, description::Kind},
};

use super::{Game, frame::checked_row};
use crate::registry::{CallbackId, LiveType, Registry};

impl Game {
    /// Emits one of the host's own events.
    pub fn announce<E: EventType>(&mut self, event: &E) {
        let registry = self.registry.clone();
        if let Some(ty) = registry.type_named(&E::info().full_name()) {
            let mut row = Vec::new();
            encode(event, &mut row);
            // These cannot be cancelled, and a runaway chain is remembered in the turn.
            let _ = self.dispatch(&registry, ty, &mut row);
        }
    }

    /// Runs an event's handlers, which may alter `payload`. False if it was cancelled.
    pub(super) fn dispatch(
        &mut self,
        registry: &Registry,
        ty: &LiveType,
        payload: &mut Vec<u8>,
    ) -> Found {
        let cancellable = ty.kind == Kind::Event { cancellable: true };
        self.recorded_events
            .iter_mut()
            .for_each(|events| events.push((ty.name.clone(), payload.clone())));
        let (mut input, mut result) = (Vec::new(), Vec::new());
        for &id in &ty.handlers {
            let Some(binding) = registry.subject(id).filter(|_| self.is_subscribed(registry, id))
            else {
                continue;
            };
            input.clear();
            binding.to_pack(payload, &mut input)?;
            let mut altered = None;
            let outcome = self.run_checked(id, &input, &mut result, |row| {
                // The host's events are facts, which no handler changes for the next.
                if row != input && ty.owner() != "host" {
                    altered = Some(checked_row(ty, binding, row, || Some(payload))?.into_owned());
                }
                Ok(())
            });
            self.check_not_doomed()?;
            match outcome {
                Ok(true) => _ = altered.map(|altered| *payload = altered),
                Ok(false) => return Ok(false),
                Err(refusal @ Stop::Refusal(_)) if cancellable => return Err(refusal),
                Err(Stop::Refusal(text)) => self.tell_actor(text),
                // A broken permission check lets nobody in.
                Err(_) if cancellable => {
                    self.turn.owes_apology = true;
                    return Ok(false);
                }
                Err(_) => {}
            }
        }
        Ok(true)
    }

    pub(super) fn is_subscribed(&self, registry: &Registry, id: CallbackId) -> bool {
        let callback = &registry.callbacks[id];
        self.load(self.stores.subscriptions, callback.key.as_bytes())
            .unwrap_or(callback.subscribed_by_default)
    }

    pub(super) fn tell_actor(&mut self, text: mudhost_pack_api::Text) {
        if let Some(actor) = self.turn.actor {
            self.tell(actor, text);
        }
    }
}
