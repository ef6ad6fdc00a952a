//! One run of a script in the game: from its start, or from a wait, to its end or its next wait.

mod arguments;
mod data;
mod effects;
mod record;
mod waiting;

use std::time::Duration;

use mudhost_confined::{CheckedGame, Halt};
use mudhost_link::{CallbackId, Registry, RunningPack};
use mudhost_pack_api::{Entity, Text};
use mudhost_runtime::{CutOff, Mark};

use crate::{
    Plain,
    failure::{Answer, Failure},
    machine::{self, Ended, Entry, Limits, Output, Outside, Site, Start},
    program::Program,
};
pub use arguments::{Arguments, Lookup};
pub use effects::returned;
use record::Record;
use waiting::Pause;
pub use waiting::resume;

/// Code that is built without optimisation is about this much slower.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 50 } else { 1 };
const OWNERS: Limits =
    Limits { bytes: 32 << 20, time: Duration::from_millis(50 * SLOWNESS as u64), cut_after: None };
const BUILDERS: Limits = Limits { bytes: 4 << 20, ..OWNERS };
/// What a file does as it loads is done again for each callback, which must have room left.
pub const LOADING: Limits = Limits { bytes: OWNERS.bytes / 2, ..OWNERS };
/// A zone's default budget is then as much as one run may take.
const STEPS_PER_BUDGET_STEP: u64 = machine::MAX_STEPS / 50_000;
const MAX_TRIAL_STEPS: usize = 1000;

/// Whose script it is.
#[derive(Clone, Copy)]
pub struct Who<'a> {
    pub registry: &'a Registry,
    pub pack: &'a RunningPack,
    /// `None` for a draft.
    pub callback: Option<CallbackId>,
    /// It names the script's dice, and what goes on after a wait.
    pub key: &'a str,
}

pub struct Call<'a> {
    pub program: &'a Program,
    pub entry: Entry,
    /// Which of its callback's functions it is.
    pub form: usize,
    pub arguments: Vec<Plain>,
    pub output: Output,
    /// Why it cannot wait, if it cannot.
    pub cannot_wait: Option<&'static str>,
    pub can_cancel: bool,
}

pub struct Finished {
    pub output: Plain,
    pub is_cancelled: bool,
}

/// A run that goes straight through its waits, and notes what it asks.
#[derive(Default)]
pub struct Trial {
    /// What each `ask` is given in turn. The trial ends at one that has none.
    pub answers: Vec<String>,
    pub steps: Vec<TrialStep>,
}

pub struct TrialStep {
    pub line: usize,
    pub request: &'static str,
    pub arguments: Vec<Plain>,
    pub answer: Result<Plain, String>,
    /// It was beyond the script's authority.
    pub is_denied: bool,
    /// It is a wait at which the trial ends.
    pub is_last_wait: bool,
}

pub struct Run<'a, 'g> {
    game: &'a mut CheckedGame<'g>,
    who: Who<'a>,
    call: &'a Call<'a>,
    /// `None` if the script never waits.
    record: Option<Record>,
    pause: Option<Pause>,
    /// Who set it off, before any wait.
    actor: Option<Entity>,
    has_waited: bool,
    is_cancelled: bool,
    /// Those whose `EntityCreated` waits until they have their components.
    created: Vec<Entity>,
    /// For each open `pcall`: what it would go back to.
    attempts: Vec<(Mark, bool, usize)>,
    /// The budget's steps that have been paid.
    paid: u64,
    trial: Option<&'a mut Trial>,
}

impl<'a, 'g> Run<'a, 'g> {
    pub fn new(game: &'a mut CheckedGame<'g>, who: Who<'a>, call: &'a Call<'a>) -> Self {
        let may_wait = call.program.may_wait && call.cannot_wait.is_none();
        Self {
            actor: game.actor(),
            game,
            who,
            call,
            record: may_wait.then(Record::default),
            pause: None,
            has_waited: false,
            is_cancelled: false,
            created: vec![],
            attempts: vec![],
            paid: 0,
            trial: None,
        }
    }

    pub fn on_trial(self, trial: Option<&'a mut Trial>) -> Self {
        Self { trial, ..self }
    }

    /// The caller rolls back after an error, whose message ends with its file and line.
    pub fn finish(mut self) -> Result<Finished, Halt> {
        if self.who.callback.is_some_and(|id| self.game.has_run_away(id)) {
            return Err(Halt::fault(
                "it has just passed a limit, and is not run again in this turn",
            ));
        }
        let Ended { output, failure, steps } = self.run_machine();
        self.pay(steps);
        let is_whole = self.record.as_ref().map_or(Ok(()), Record::check_replayed);
        match failure {
            None | Some((Failure::Suspended, _)) => is_whole.map_err(Halt::Fault)?,
            Some((Failure::Refused(words), _)) => return Err(Halt::Refused(words)),
            Some((failure, place)) => {
                let place = place.map(|it| format!(" ({it})")).unwrap_or_default();
                let message = format!("{}{place}", failure.message());
                return Err(match failure {
                    Failure::Denied(_) => Halt::Denied(message),
                    Failure::Runaway(_) | Failure::CutOff(_) => {
                        self.game.note_runaway(self.who.callback, &message);
                        Halt::Fault(message)
                    }
                    _ => Halt::Fault(message),
                });
            }
        }
        self.announce_created();
        self.suspend()?;
        Ok(Finished { output, is_cancelled: self.is_cancelled })
    }

    /// Time and memory differ from run to run, so a replay is cut off where the game was.
    fn run_machine(&mut self) -> Ended {
        let Call { program, entry, arguments, output, .. } = self.call;
        let mut limits = if self.game.is_confined() { BUILDERS } else { OWNERS };
        let (run, recorded) = self.game.begin_script_run();
        if self.game.determinism.is_replay {
            (limits.bytes, limits.time) = (limits.bytes * 2, limits.time * 20);
        }
        limits.cut_after = recorded.as_ref().map(|it| it.steps);
        let start = Start::Call { entry: *entry, arguments, output: *output };
        let mut ended = machine::run(program, start, limits, self);
        let cut_off = recorded.or_else(|| match &ended.failure {
            Some((Failure::CutOff(why), place)) => {
                let place = place.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
                Some(CutOff { run, steps: ended.steps, message: format!("{why}{place}") })
            }
            _ => None,
        });
        if let Some(cut_off) = cut_off {
            self.game.note_cut_off(&cut_off);
            ended.failure = Some((Failure::CutOff(cut_off.message), None));
        }
        ended
    }

    pub fn announce_created(&mut self) {
        self.game.announce_created(std::mem::take(&mut self.created));
    }

    fn pay(&mut self, steps: u64) {
        let owed = steps / STEPS_PER_BUDGET_STEP;
        self.game.spend(owed - std::mem::replace(&mut self.paid, owed));
    }

    fn answer(&mut self, name: &'static str, given: &[Plain], site: &Site) -> Answer {
        if name != "exists" && self.record.as_ref().is_some_and(|it| it.names_one_gone(given)) {
            return Err(Failure::Refused(Text::new()));
        }
        match name {
            "wait" | "wait for answer" | "again" => {
                self.wait(&mut Arguments::new(name, given), site)
            }
            _ => self.answer_at_once(name, given),
        }
    }

    /// For any request but a wait.
    pub fn answer_at_once(&mut self, name: &'static str, given: &[Plain]) -> Answer {
        let arguments = &mut Arguments::new(name, given);
        let answer =
            self.read_or_write(arguments).transpose().unwrap_or_else(|| self.act(arguments))?;
        arguments.end().map(|()| answer)
    }
}

impl Outside for Run<'_, '_> {
    fn request(&mut self, name: &'static str, arguments: Vec<Plain>, site: &Site) -> Answer {
        if let Some(answer) = self.record.as_mut().and_then(|it| it.replay(name, &arguments)) {
            return answer;
        }
        self.pay(site.steps);
        let answer = self.answer(name, &arguments, site);
        if let Err(Halt::Fault(excess)) = self.game.step() {
            return Err(Failure::Fatal(excess));
        }
        self.record.iter_mut().for_each(|record| record.add(&answer));
        if let Some(trial) = self.trial.as_mut().filter(|it| it.steps.len() < MAX_TRIAL_STEPS) {
            trial.steps.push(TrialStep {
                line: site.place().line,
                request: name,
                arguments,
                answer: answer.clone().map_err(|it| it.message().into()),
                is_last_wait: matches!(answer, Err(Failure::Suspended)),
                is_denied: matches!(answer, Err(Failure::Denied(_))),
            });
        }
        answer
    }

    fn begin_attempt(&mut self) {
        self.attempts.push((self.game.mark(), self.is_cancelled, self.created.len()));
    }

    fn end_attempt(&mut self, is_kept: bool) {
        if let Some((mark, was_cancelled, created)) = self.attempts.pop().filter(|_| !is_kept) {
            self.game.roll_back(mark);
            self.is_cancelled = was_cancelled;
            self.created.truncate(created);
        }
    }
}

/// What `print` is given.
pub fn log(pack: &str, arguments: &[Plain]) {
    let words = arguments.first().and_then(Plain::as_str).unwrap_or_default();
    // A line break would let a player's words forge a line of the log.
    let words =
        Text::from(&words[..words.floor_char_boundary(1000)]).to_string().replace('\n', " ");
    tracing::info!(target: "pack", "[{pack}] {words}");
}
