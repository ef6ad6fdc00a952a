use mudhost_link::{CallbackId, LiveType, Registry, Trigger};
use mudhost_pack_api::{
    __private::{decode, encode},
    Entity, EventType, Outcome, Response, Stop, Text,
    abi::{
        Found,
        description::{Kind, Setting},
    },
};

use super::{
    Game, Trace,
    behaviour::{HandlerRun, as_entity},
    frame::checked_row,
};

/// A pack's question of what one bearer's trees make of an event.
struct Asked {
    bearer: Entity,
    /// Those whom the event names.
    parties: Vec<Entity>,
    response: Response,
}

impl Game {
    /// Emits one of the host's own events that cannot be cancelled.
    pub fn announce<E: EventType>(&mut self, event: &E) {
        // A runaway chain is remembered in the turn.
        let _ = self.emit(event);
    }

    /// Emits one of the host's own events, and returns it unless it was cancelled.
    pub fn emit<E: EventType>(&mut self, event: &E) -> Outcome<Option<E>> {
        let (registry, mut row) = (self.registry.clone(), Vec::new());
        encode(event, &mut row);
        let ty = registry.type_named(&E::info().full_name());
        Ok(ty.map_or(Ok(true), |ty| self.dispatch(&registry, ty, &mut row))?.then(|| decode(&row)))
    }

    /// Runs an event's handlers, which may alter `payload`. False if it was cancelled.
    pub(crate) fn dispatch(
        &mut self,
        registry: &Registry,
        ty: &LiveType,
        payload: &mut Vec<u8>,
    ) -> Found {
        self.run_handlers(registry, ty, payload, None)
    }

    /// As [`Game::dispatch`], and says what the trees of one bearer made of it.
    pub(crate) fn dispatch_to(
        &mut self,
        registry: &Registry,
        ty: &LiveType,
        mut payload: Vec<u8>,
        bearer: Entity,
    ) -> Outcome<Response> {
        let mut response = Response::default();
        let values = ty.record.decode(&payload).unwrap_or_default();
        let is_borne = |trigger: &Trigger| {
            trigger.field.and_then(|field| as_entity(values.get(field)?)) == Some(bearer)
                && trigger.bearers.as_ref().is_some_and(|it| self.bears(bearer, it))
        };
        let mut triggers =
            ty.handlers.iter().filter_map(|&id| registry.callbacks[id].trigger.as_ref());
        response.ran = triggers.any(is_borne);
        let mut asked =
            Asked { bearer, parties: values.iter().filter_map(as_entity).collect(), response };
        let went_through = self.run_handlers(registry, ty, &mut payload, Some(&mut asked))?;
        asked.response.cancelled = !went_through;
        Ok(asked.response)
    }

    /// For an interpreter, whose handler lets the event go on whether or not it applied.
    pub fn note_handler_result(&mut self, has_succeeded: bool) {
        self.turn.has_handler_succeeded = has_succeeded;
    }

    fn run_handlers(
        &mut self,
        registry: &Registry,
        ty: &LiveType,
        payload: &mut Vec<u8>,
        asked: Option<&mut Asked>,
    ) -> Found {
        self.turn.trace.iter_mut().for_each(|trace| trace.open_event(&ty.name, payload));
        let outcome = self.run_each_handler(registry, ty, payload, asked);
        self.turn.trace.iter_mut().for_each(Trace::close);
        outcome
    }

    fn run_each_handler(
        &mut self,
        registry: &Registry,
        ty: &LiveType,
        payload: &mut Vec<u8>,
        mut asked: Option<&mut Asked>,
    ) -> Found {
        let cancellable = ty.kind == Kind::Event { cancellable: true };
        self.recorded_events
            .iter_mut()
            .for_each(|events| events.push((ty.name.clone(), payload.clone())));
        for &id in &ty.handlers {
            let callback = &registry.callbacks[id];
            // A builder's tree that is paused must not stop an event, as a broken rule does.
            let is_left_out = |game: &Self| {
                callback.interpreter.is_some()
                    && (!game.may_run(id, callback.authority.as_slice())
                        || !cancellable && game.is_paused(&callback.key))
            };
            if is_left_out(self) {
                continue;
            }
            for run in self.runs(registry, id, ty, payload) {
                if is_left_out(self) {
                    break;
                }
                let start = self.mark();
                let outcome =
                    self.withholding_faults(|game| game.handle(registry, id, ty, run, payload));
                self.check_not_aborted()?;
                if let Some(asked) = asked.as_mut().filter(|it| run.holder == Some(it.bearer))
                    && callback.interpreter.is_some()
                    && outcome.is_ok()
                    && self.turn.has_handler_succeeded
                {
                    let is_told = |&party: &Entity| !self.told_to_since(party, start).is_empty();
                    asked.response.told |= asked.parties.iter().any(is_told);
                    asked.response.succeeded = true;
                }
                match outcome {
                    Ok(true) => {}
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
        }
        Ok(true)
    }

    fn handle(
        &mut self,
        registry: &Registry,
        id: CallbackId,
        ty: &LiveType,
        run: HandlerRun,
        payload: &mut Vec<u8>,
    ) -> Found {
        // An earlier run may have destroyed the holder.
        let present = run.holder.is_none_or(|holder| self.world.is_alive(holder));
        let Some(binding) = registry.subject(id).filter(|_| present) else { return Ok(true) };
        let mut input = postcard::to_stdvec(&run.holder)?;
        let header = input.len();
        binding.to_pack(payload, &mut input)?;
        let mark = self.mark();
        if run.spends.is_some_and(|(store, source)| !self.world.remove(store, source)) {
            return Ok(true);
        }
        let (world, mut altered) =
            (run.holder.map_or(self.current_world(), |it| self.world_of(it)), None);
        let check = |row: &[u8]| {
            // The host's news are facts, which no handler changes for the next.
            if row == &input[header..]
                || (ty.owner() == "host" && ty.kind == Kind::Event { cancellable: false })
            {
                return Ok(());
            }
            if registry.declaration(id).options.contains(&Setting::ReadsOnly) {
                return Err(Stop::Fault(
                    "it altered the event, though it is marked `reads_only`".into(),
                ));
            }
            altered = Some(checked_row(ty, binding, row, || Some(payload))?.into_owned());
            Ok(())
        };
        let outcome =
            self.within(world, |game| game.run_checked(id, &input, &mut Vec::new(), check));
        match (&outcome, altered) {
            (Ok(_), Some(altered)) => {
                self.turn
                    .trace
                    .iter_mut()
                    .for_each(|it| it.note_alteration(&ty.name, payload, &altered));
                *payload = altered;
            }
            // After a fault it stays spent, or a broken handler of input would never let go.
            (Err(Stop::Refusal(_)), _) => self.roll_back(mark),
            _ => {}
        }
        outcome
    }

    pub(crate) fn is_subscribed(&self, registry: &Registry, id: CallbackId) -> bool {
        let callback = &registry.callbacks[id];
        self.load(self.stores.subscriptions, callback.key.as_bytes())
            .unwrap_or(callback.subscribed_by_default)
    }

    pub fn tell_actor(&mut self, text: Text) {
        if let Some(actor) = self.turn.actor.filter(|_| !text.is_empty()) {
            self.tell(actor, text);
        }
    }
}
