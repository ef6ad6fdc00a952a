//! Running things to see what they would do.

use std::time::Duration;

use mudhost_link::CallbackId;
use mudhost_model::Clock;
use mudhost_pack_api::{Entity, Outcome, Text};
use mudhost_wire::Output;

use super::{Game, Mark};

/// How many callbacks a dry run may run where nobody gives a limit.
pub const MOST_STEPS: u32 = 100_000;
const TOO_LONG: &str = "the preview ran past its limit of steps";

/// What is put back when a dry run ends.
pub struct DryRun {
    pub mark: Mark,
    clock: Clock,
    faults: usize,
    handed_faults: usize,
    uses: usize,
    output_bytes: usize,
    world: Option<Entity>,
    owes_apology: bool,
    has_edited: bool,
    abort_reason: Option<String>,
    /// The steps that an outer dry run has left besides those of this one.
    spare_steps: Option<u32>,
}

impl Game {
    pub fn traced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, crate::Trace) {
        let outer = self.turn.trace.replace(Default::default());
        (work(self), std::mem::replace(&mut self.turn.trace, outer).unwrap_or_default())
    }

    /// Nothing of `work` remains: no change, no output, and no fault against a build.
    pub fn dry_run<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let dry_run = self.begin_dry_run(MOST_STEPS);
        let result = work(self);
        self.end_dry_run(dry_run);
        result
    }

    pub(crate) fn begin_dry_run(&mut self, steps: u32) -> DryRun {
        let outer = self.turn.steps_left;
        let steps = steps.min(outer.unwrap_or(u32::MAX));
        self.turn.steps_left = Some(steps);
        DryRun {
            mark: self.mark(),
            clock: self.clock,
            faults: self.faults.len(),
            handed_faults: self.turn.handed_faults.len(),
            uses: self.turn.uses.len(),
            output_bytes: self.turn.output_bytes,
            world: self.turn.world,
            owes_apology: self.turn.owes_apology,
            has_edited: self.turn.has_edited,
            abort_reason: self.turn.abort_reason.clone(),
            spare_steps: outer.map(|outer| outer - steps),
        }
    }

    /// False if it was cut short by a limit.
    pub(crate) fn end_dry_run(&mut self, dry_run: DryRun) -> bool {
        self.roll_back(dry_run.mark);
        self.clock = dry_run.clock;
        self.faults.truncate(dry_run.faults);
        let turn = &mut self.turn;
        turn.handed_faults.truncate(dry_run.handed_faults);
        turn.uses.truncate(dry_run.uses);
        (turn.output_bytes, turn.world) = (dry_run.output_bytes, dry_run.world);
        (turn.owes_apology, turn.has_edited) = (dry_run.owes_apology, dry_run.has_edited);
        turn.steps_left = dry_run.spare_steps.map(|spare| spare + turn.steps_left.unwrap_or(0));
        std::mem::replace(&mut turn.abort_reason, dry_run.abort_reason).is_none()
    }

    pub fn is_dry_run(&self) -> bool {
        self.turn.steps_left.is_some()
    }

    /// Counts one callback against any limit.
    pub(crate) fn take_step(&mut self) {
        match &mut self.turn.steps_left {
            Some(0) => _ = self.turn.abort_reason.get_or_insert_with(|| TOO_LONG.into()),
            Some(left) => *left -= 1,
            None => {}
        }
    }

    /// Lets time pass, and runs systems whose own queries find only some entities.
    pub(crate) fn dry_run_tick(
        &mut self,
        systems: &[CallbackId],
        entities: &[Entity],
        delta: Duration,
    ) -> Outcome {
        self.clock.tick += 1;
        for time in [&mut self.clock.now, &mut self.clock.unix] {
            *time = time.saturating_add(delta.as_micros().try_into().unwrap_or(u64::MAX));
        }
        let (column, input) =
            (self.stores.previewed, postcard::to_stdvec(&(self.clock.tick, delta))?);
        let earlier: Vec<_> = self.world.entities_with(column).collect();
        earlier.into_iter().for_each(|entity| _ = self.world.remove(column, entity));
        entities.iter().for_each(|&entity| _ = self.world.set(column, entity, &[]));
        let (actor, depth) = (self.turn.actor.take(), self.turn.stack.len() + 1);
        let outer = self.turn.confined_depth.replace(depth);
        let outcome =
            systems.iter().try_for_each(|&id| self.run(id, &input, &mut Vec::new()).map(drop));
        (self.turn.actor, self.turn.confined_depth) = (actor, outer);
        outcome
    }

    /// Whether the running callback is a system that [`Game::dry_run_tick`] has confined.
    pub(crate) fn is_confined(&self) -> bool {
        self.turn.confined_depth == Some(self.turn.stack.len())
    }

    pub fn set_trial_pack(&mut self, pack: Option<&str>) {
        self.turn.trial_pack = pack.map(Into::into);
    }

    /// Who has been told what.
    pub fn told_since(&self, mark: Mark) -> Vec<(Entity, String)> {
        let told = self.outputs[mark.outputs..].iter().filter_map(|output| match output {
            Output::Text { session, text } => {
                let mut connected = self.world.entities_with(self.stores.session);
                Some((connected.find(|&it| self.session(it) == Some(*session))?, text))
            }
            Output::Missed { account, text } => Some((self.character(*account)?, text)),
            Output::ConsoleText { text, .. } => Some((self.turn.answered_apart?.1, text)),
            _ => None,
        });
        told.map(|(to, text)| (to, text.to_string())).collect()
    }

    pub(crate) fn told_to_since(&self, listener: Entity, mark: Mark) -> Vec<&Text> {
        let (session, account) = (self.session(listener), self.linkless_account(listener));
        let told = self.outputs[mark.outputs..].iter().filter_map(|output| match output {
            Output::Text { session: to, text } if Some(*to) == session => Some(text),
            Output::Missed { account: to, text } if Some(*to) == account => Some(text),
            _ => None,
        });
        told.collect()
    }
}
