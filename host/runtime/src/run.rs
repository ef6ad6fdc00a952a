//! The one way into pack code.

use mudhost_link::{Binding, CallbackId, LiveType, Registry};
use mudhost_model::{Fault, Suspect};
use mudhost_pack_api::{
    Entity, EntityCreated, Outcome, Stop, World,
    abi::{self, Found, Host, description::TypeDeclaration},
};
use mudhost_platform::activity::Slot;
use mudhost_wire::activity::Phase;

use super::{
    Game, LoadedRegistry, cost,
    frame::{Caller, Frame},
};

/// How deep callbacks may nest, through events, observers and functions.
const MAX_DEPTH: usize = 32;

impl Game {
    /// Runs a callback inside a savepoint, and leaves its result in `result`.
    pub fn run(&mut self, id: CallbackId, input: &[u8], result: &mut Vec<u8>) -> Found {
        self.run_checked(id, input, result, |_| Ok(()))
    }

    /// Runs a function on arguments in their stored shape, or with `above` the one that it replaced.
    pub fn call_function(
        &mut self,
        ty: &LiveType,
        above: Option<CallbackId>,
        row: &[u8],
        result: &mut Vec<u8>,
    ) -> Found {
        let registry = self.registry.clone();
        let found = ty.function_under(above, |id| self.is_paused(&registry.callbacks[id].key));
        let Some((id, view)) = found.and_then(|id| Some((id, registry.subject(id)?))) else {
            return Err(Stop::Fault(format!("no pack provides {}", ty.name)));
        };
        if view.is_direct() {
            return self.run(id, row, result);
        }
        let mut input = Vec::new();
        view.to_pack(row, &mut input)?;
        let outer = self.turn.whole_arguments.replace(row.into());
        let outcome = self.run(id, &input, result);
        self.turn.whole_arguments = outer;
        outcome
    }

    /// As [`Game::run`]. A result that fails `check` is the callback's fault.
    pub(crate) fn run_checked(
        &mut self,
        id: CallbackId,
        input: &[u8],
        result: &mut Vec<u8>,
        check: impl FnOnce(&[u8]) -> Outcome,
    ) -> Found {
        self.run_code(id, input, result, check, false)
    }

    pub(crate) fn run_resumed(&mut self, id: CallbackId, input: &[u8]) -> Found {
        self.run_code(id, input, &mut Vec::new(), |_| Ok(()), true)
    }

    fn run_code(
        &mut self,
        id: CallbackId,
        input: &[u8],
        result: &mut Vec<u8>,
        check: impl FnOnce(&[u8]) -> Outcome,
        is_resumed: bool,
    ) -> Found {
        let registry = self.registry.clone();
        let callback = &registry.callbacks[id];
        if self.turn.stack.len() >= MAX_DEPTH && self.turn.abort_reason.is_none() {
            self.turn.abort_reason = Some(describe_runaway(&registry, &self.turn.stack, id));
        }
        self.take_step();
        self.spend(cost::CALLBACK);
        self.check_not_aborted()?;
        if self.is_paused(&callback.key) {
            let message = format!("{} is paused", callback.key);
            self.hand_fault(&message);
            return Err(Stop::Fault(message));
        }
        let (mark, earlier_faults) = (self.mark(), self.faults.len());
        if self.turn.stack.is_empty() {
            self.activity.enter(Phase::Pack);
        }
        let traced = self.turn.trace.as_mut().and_then(|trace| trace.open_callback(id));
        self.close_span();
        self.pass_control(Some(id), input);
        self.turn.stack.push(id);
        self.activity.set(Slot::Callback, Some(&callback.note));

        let (world, handed) = (self.turn.world, std::mem::take(&mut self.turn.handed_faults));
        let (depth, meter) = (self.turn.stack.len(), self.turn.meters.running);
        let (mut outcome, created) =
            self.invoke(&registry, id, input, (!is_resumed).then_some(result));
        // An interpreter may have contained a panic from deeper down.
        self.turn.stack.truncate(depth);
        self.turn.meters.running = meter;
        self.turn.world = world.filter(|&world| self.world.is_alive(world));
        if outcome == Ok(true) {
            outcome = check(result).map(|()| true);
        }
        if outcome.is_ok() {
            self.announce_created(created);
        }
        outcome = self.check_not_aborted().and(outcome);

        self.close_span();
        let passed = if outcome.is_ok() { &result[..] } else { b"stopped" };
        self.pass_control(self.turn.stack.iter().nth_back(1).copied(), passed);
        self.turn.stack.pop();
        if let Some(trace) = &mut self.turn.trace {
            trace.close_callback(traced, &outcome, registry.is_original_function(id));
        }
        let caller = self.turn.stack.last().copied();
        self.activity.set(Slot::Callback, caller.map(|id| &registry.callbacks[id].note));
        if caller.is_none() {
            self.activity.enter(Phase::Host);
        }
        if outcome.is_err() {
            self.roll_back(mark);
        }
        if let Err(Stop::Fault(message)) = &outcome {
            let mut passed_on = self.is_passed_on(message);
            let mut suspect = self.suspect(&registry, id);
            // An interpreted callback's fault is its data's: it is reported with the designer's line, and counts
            // against no library, not even that of a node which it gave something unusable.
            if callback.interpreter.is_some() {
                suspect.build.clear();
                passed_on = false;
                let caused = self.faults[earlier_faults..]
                    .iter_mut()
                    .filter(|it| message.contains(&it.message));
                caused.for_each(|fault| fault.passed_on = true);
            }
            let message =
                message.clone() + &self.function_caller(&registry, id).unwrap_or_default();
            self.faults.push(Fault { suspect, message, passed_on });
        }
        self.turn.handed_faults = handed;
        if let Err(Stop::Fault(message)) = &outcome {
            self.hand_fault(message);
        }
        if caller.is_none() {
            self.turn.abort_reason = None;
        }
        outcome
    }

    /// A function may fault on what another pack gave it. A tree says that itself, with its line.
    fn function_caller(&self, registry: &Registry, id: CallbackId) -> Option<String> {
        let (stack, callbacks) = (&self.turn.stack, &registry.callbacks);
        let caller = &callbacks[*stack.last()?];
        let is_unsaid = registry.is_original_function(id)
            && caller.pack != callbacks[id].pack
            && self.turn.abort_reason.is_none()
            && stack.iter().all(|&it| callbacks[it].interpreter.is_none());
        is_unsaid.then(|| format!("\ncalled by {}", caller.key))
    }

    /// A fault in work for a builder's thing may be its data's, so it counts against no build.
    fn suspect(&self, registry: &Registry, id: CallbackId) -> Suspect {
        let mut suspect = registry.owner(id).revision.suspect(&registry.callbacks[id].key);
        if self.turn.meters.things_zone().is_some() {
            suspect.build.clear();
        }
        suspect
    }

    /// Notes a fault that the running callback is about to be given.
    fn hand_fault(&mut self, message: &str) {
        if !self.turn.stack.is_empty() {
            self.turn.handed_faults.push(message.into());
        }
    }

    /// Runs callbacks whose faults the running one is not given, and so cannot pass on.
    pub(crate) fn withholding_faults<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let handed = self.turn.handed_faults.len();
        let result = work(self);
        self.turn.handed_faults.truncate(handed);
        result
    }

    /// Whether the running callback's fault is only one that it was given, with or without more
    /// words around it.
    fn is_passed_on(&self, message: &str) -> bool {
        match &self.turn.abort_reason {
            Some(reason) => self.faults.iter().any(|fault| fault.message == *reason),
            None => self.turn.handed_faults.iter().any(|handed| message.contains(handed)),
        }
    }

    /// Reports the fault of a part of a callback that is to go on, or the limit that the part passed.
    pub(crate) fn report_part(&mut self, id: CallbackId, fault: Option<&str>) {
        // Deeper down, every turn of a runaway chain could start it afresh.
        if self.turn.abort_reason.is_some() && (self.turn.stack.len() > 1 || self.is_dry_run()) {
            return;
        }
        if let Some(message) = self.turn.abort_reason.clone().or(fault.map(Into::into)) {
            let suspect = self.suspect(&self.registry, id);
            self.faults.push(Fault { suspect, passed_on: self.is_passed_on(&message), message });
        }
        self.turn.abort_reason = None;
    }

    /// Also returns the entities that are still to be announced. A script that goes on has no result.
    fn invoke(
        &mut self,
        registry: &LoadedRegistry,
        id: CallbackId,
        input: &[u8],
        result: Option<&mut Vec<u8>>,
    ) -> (Found, Vec<Entity>) {
        let (pack, callback) = (registry.owner(id), &registry.callbacks[id]);
        let who = Caller {
            pack: pack.name(),
            key: &callback.key,
            types: &pack.revision.description().types,
            bindings: &pack.bindings,
            callback: Some(id),
        };
        let mut frame = Frame::new(self, registry, who);
        let outcome = match result {
            Some(result) => registry.code(id).invoke(&mut frame, callback.index, input, result),
            None => registry.code(id).resume(&mut frame, callback.index, input),
        };
        if outcome.is_ok() {
            frame.finish_write_back();
        }
        (outcome, frame.into_created())
    }

    /// Runs a test's own code as if it were a callback. It sees as absent any of its `types` that
    /// no running pack has in the same form.
    pub fn run_as_guest<T>(
        &mut self,
        types: &[TypeDeclaration],
        work: impl FnOnce(&mut World) -> Outcome<T>,
    ) -> Outcome<T> {
        let (registry, mark) = (self.registry.clone(), self.mark());
        let bind = |view: &TypeDeclaration| {
            let index = registry.types.iter().position(|ty| ty.name == view.full_name())?;
            Binding::new(index, &registry.types[index], view).ok()
        };
        let bindings: Vec<_> = types.iter().map(bind).collect();
        let who = Caller { pack: "", key: "test", types, bindings: &bindings, callback: None };
        let mut frame = Frame::new(self, &registry, who);
        let outcome = abi::with_world(&mut frame, work);
        if outcome.is_ok() {
            frame.finish_write_back();
        }
        let created = frame.into_created();
        match &outcome {
            Ok(_) => self.announce_created(created),
            Err(_) => self.roll_back(mark),
        }
        outcome
    }

    /// Gives a script the host functions, with one type: that at `ty`, if there is one.
    pub fn lend_host<T>(
        &mut self,
        (pack, key, callback): (&str, &str, Option<CallbackId>),
        ty: usize,
        work: impl FnOnce(&mut dyn Host) -> T,
    ) -> T {
        let registry = self.registry.clone();
        let bindings = &[registry.types.get(ty).map(|it| Binding::direct(ty, it))];
        work(&mut Frame::new(self, &registry, Caller { pack, key, types: &[], bindings, callback }))
    }

    /// Each try would keep the game waiting again, so there is none until the next input.
    pub fn note_runaway(&mut self, id: CallbackId) {
        self.runaways.extend((!self.is_dry_run()).then_some(id));
    }

    pub fn has_run_away(&self, id: CallbackId) -> bool {
        self.runaways.contains(&id)
    }

    pub fn announce_created(&mut self, created: Vec<Entity>) {
        for entity in created {
            if self.world.is_alive(entity) && !self.is_world(entity) {
                self.announce(&EntityCreated::new(entity));
            }
        }
    }

    /// An error if a limit has been passed, which no callback can go on from.
    pub fn check_not_aborted(&self) -> Outcome {
        self.turn.abort_reason.clone().map_or(Ok(()), |reason| Err(Stop::Fault(reason)))
    }
}

/// Shows the chain as far as its first repeat.
fn describe_runaway(registry: &Registry, stack: &[CallbackId], next: CallbackId) -> String {
    let mut shown: Vec<CallbackId> = Vec::new();
    for &id in stack.iter().chain([&next]) {
        let repeats = shown.contains(&id);
        shown.push(id);
        if repeats {
            break;
        }
    }
    let steps: Vec<_> = (shown.into_iter())
        .map(|id| match registry.subject(id) {
            Some(binding) => {
                format!("{} ({})", registry.types[binding.ty].name, registry.callbacks[id].key)
            }
            None => registry.callbacks[id].key.clone(),
        })
        .collect();
    format!("callbacks nested more than {MAX_DEPTH} deep: {} -> ...", steps.join(" -> "))
}
