//! Takes inputs, and gives back output once it is safe to send.

mod batch;
mod inspect;

use std::{collections::HashSet, rc::Rc, sync::Arc, time::Duration};

use mudhost_config::{Config, Folder};
use mudhost_wire::{Batch, Death, Input, InputId, Output, WorldStatus, activity::Phase};

use crate::{
    activity::Activity,
    files::Survey,
    game::{Game, JobResult, Jobs, Line, Typed},
    journal::{Cause, Entry, Journal},
    packs::{Condemned, Hooks, Packs},
    platform,
    registry::{HostCommand, Registry},
};

/// Each start numbers its inputs from a new multiple of this. The last few before a crash may
/// not have been stored, and their dice must not come up again.
const INPUTS_PER_START: u64 = 1 << 36;
/// A batch is stored and sent once it has said this much.
const BATCH_OUTPUT_BYTES: usize = 1 << 20;

pub struct Setup {
    pub folder: Folder,
    pub config: Config,
    /// For a new world; random if `None`.
    pub seed: Option<[u8; 32]>,
    /// As in [`mudhost_wire::Start`].
    pub last_row: Option<u64>,
    pub death: Option<Death>,
    pub unix_time: Duration,
    /// Called on a job's thread. The result is for [`Engine::finish_job`].
    pub deliver_job: Arc<dyn Fn(JobResult) + Send + Sync>,
}

pub struct Engine {
    config: Rc<Config>,
    game: Game,
    packs: Packs,
    jobs: Jobs,
    journal: Journal,
    /// The registry as of the last stored batch.
    stored_registry: Rc<Registry>,
    /// The inputs since the last journal row.
    entries: Vec<Entry>,
    /// The gateway's inputs in the open batch.
    open: Vec<(InputId, Input)>,
    open_output_bytes: usize,
    ready: Vec<Batch>,
    /// `@` lines that need a fresh look at the folder: before it has been asked for, and after.
    want_rescan: Vec<(InputId, Input)>,
    await_rescan: Vec<(InputId, Input)>,
    condemned: Condemned,
    /// While the journal cannot be written: the dropped links that are still to be recorded.
    outage: Option<Vec<Input>>,
    /// Game times, in microseconds.
    started_at: u64,
    last_tick_at: u64,
    last_append_at: u64,
}

impl Engine {
    /// Reads the world back and loads the builds that it last ran.
    pub fn open(setup: Setup) -> Result<Self, String> {
        let Setup { folder, config, seed, last_row, death, unix_time, deliver_job } = setup;
        let (config, resumed) = (Rc::new(config), last_row.is_some());
        let cannot_start = |error| format!("cannot write in {}: {error}", folder.state().display());
        let (activity, last_words) =
            Activity::take_over(&folder.activity()).map_err(cannot_start)?;
        activity.enter(Phase::Host);
        let (journal, mut saved) = Journal::open(&folder.state(), &config.journal, !resumed)?;
        saved.clock.input = (saved.clock.input + 1).next_multiple_of(INPUTS_PER_START);
        saved.clock.unix = unix_time.as_micros() as u64;
        let seed = seed
            .map_or_else(platform::random_seed, Ok)
            .map_err(|error| format!("no source of randomness: {error}"))?;
        let now = saved.clock.now;
        let mut engine = Self {
            game: Game::new(saved.world, saved.clock, activity, seed),
            packs: Packs::new(
                config.clone(),
                folder.builds(),
                if resumed { Hooks::Resume } else { Hooks::Run },
            ),
            jobs: Jobs::new(deliver_job),
            ready: last_row.map(|row| journal.batches_after(row)).transpose()?.unwrap_or_default(),
            config,
            journal,
            stored_registry: Rc::default(),
            entries: Vec::new(),
            open: Vec::new(),
            open_output_bytes: 0,
            want_rescan: Vec::new(),
            await_rescan: Vec::new(),
            condemned: Vec::new(),
            outage: None,
            started_at: now,
            last_tick_at: now,
            last_append_at: now,
        };
        // Under a running game a full disk is an outage to wait out, and no reason not to start.
        let stored = |engine: &mut Self| match engine.store_batch() {
            Err(error) if !resumed => Err(format!("cannot write state/journal.db: {error}")),
            _ => Ok(()),
        };
        engine.turn(Cause::Start { resumed }, |engine| {
            if !resumed {
                engine.game.forget_sessions();
            }
            engine.condemned =
                engine.packs.judge_death(&mut engine.game, resumed, death, last_words);
        });
        stored(&mut engine)?;
        engine.turn(Cause::Files, |engine| engine.packs.restore(&mut engine.game));
        stored(&mut engine)?;
        engine.turn(Cause::Files, |engine| {
            engine.packs.carry_out_sentences(&mut engine.game);
            engine.game.lose_forgotten_links();
        });
        stored(&mut engine)?;
        Ok(engine)
    }

    /// Sets the time of the inputs that follow. `running` counts from [`Engine::open`].
    pub fn set_time(&mut self, running: Duration, unix_time: Duration) {
        self.game.clock.now = self.started_at + running.as_micros() as u64;
        self.game.clock.unix = unix_time.as_micros() as u64;
    }

    pub fn input(&mut self, id: InputId, input: Input) {
        self.run_input(id, input, false);
    }

    pub fn tick(&mut self) {
        let delta =
            self.game.clock.now - std::mem::replace(&mut self.last_tick_at, self.game.clock.now);
        let linkless_limit = Duration::from_secs_f64(self.config.game.linkless_seconds);
        self.turn(Cause::Tick { delta }, |engine| {
            engine.game.tick(Duration::from_micros(delta), linkless_limit)
        });
    }

    /// Swaps in what the folder now holds. `rescanned` says that this survey was made after
    /// [`Engine::take_rescan_request`] last returned true.
    pub fn survey(&mut self, survey: Survey, rescanned: bool) {
        // What is done already should not wait for the swap, or be run again if it crashes.
        let _ = self.store_batch();
        self.packs.set_survey(survey);
        if rescanned {
            std::mem::take(&mut self.await_rescan)
                .into_iter()
                .for_each(|(id, input)| self.run_input(id, input, true));
        }
        self.turn(Cause::Files, |engine| engine.packs.reconcile(&mut engine.game, &[]));
    }

    pub fn finish_job(&mut self, result: JobResult) {
        self.turn(result.cause(), |engine| _ = engine.jobs.finish(&mut engine.game, result));
    }

    /// Stores the open batch, and returns all output that may now be sent, in order.
    pub fn flush(&mut self) -> Vec<Batch> {
        let _ = self.store_batch();
        if self.outage.is_none() {
            self.jobs.start_waiting(&self.game);
        }
        std::mem::take(&mut self.ready)
    }

    /// Looks after the journal's size. For after output has been sent.
    pub fn maintain(&mut self) {
        self.journal.maintain();
    }

    /// As [`Engine::flush`], for the last time.
    pub fn close(mut self) -> Vec<Batch> {
        let _ = self.store_batch();
        self.store_entries();
        self.ready
    }

    /// Whether an admin's line waits for a survey in which every file is read again.
    pub fn take_rescan_request(&mut self) -> bool {
        let wanted = self.await_rescan.is_empty() && !self.want_rescan.is_empty();
        if wanted {
            self.await_rescan = std::mem::take(&mut self.want_rescan);
        }
        wanted
    }

    pub fn status(&self) -> WorldStatus {
        WorldStatus { tick: self.game.clock.tick, packs: self.packs.statuses(&self.game) }
    }

    pub fn jobs_running(&self) -> usize {
        self.jobs.running()
    }

    pub fn last_row(&self) -> u64 {
        self.journal.last_row()
    }

    pub(crate) fn libraries_opened(&self) -> usize {
        self.packs.loads
    }

    pub(crate) fn builds_in_use(&self) -> HashSet<String> {
        self.packs.builds_in_use(&self.game)
    }

    pub(crate) fn activity(&self) -> Activity {
        self.game.activity
    }

    /// Does the work of one input, and deals with the faults that it caused.
    fn turn<T>(&mut self, cause: Cause, work: impl FnOnce(&mut Self) -> T) -> T {
        self.game.begin_turn();
        self.entries.push(Entry::Input(self.game.clock, cause));
        let before = self.game.registry.clone();
        let result = work(self);
        self.game.activity.set_input(None);
        if !self.game.faults.is_empty() {
            self.packs.judge_faults(&mut self.game);
        }
        let swapped = !Rc::ptr_eq(&before, &self.game.registry);
        if swapped {
            let revisions = self.game.registry.packs.iter().map(|pack| &pack.revision);
            let builds = revisions
                .map(|it| (it.name().into(), it.hash().map(Into::into), it.content_hash.clone()));
            self.entries.push(Entry::Swapped(builds.collect()));
        }
        self.open_output_bytes += self.game.output_bytes();
        if self.open_output_bytes > BATCH_OUTPUT_BYTES {
            let _ = self.store_batch();
        }
        result
    }

    fn run_input(&mut self, id: InputId, input: Input, rescanned: bool) {
        self.turn(Cause::Gateway(input.clone()), |engine| {
            match engine.apply(id, &input, rescanned) {
                Some(answer) => {
                    engine.game.outputs.push(answer);
                    engine.open.push((id, input));
                }
                None => engine.want_rescan.push((id, input)),
            }
        });
    }

    /// Returns the input's answer, or `None` if it must wait for a rescan.
    fn apply(&mut self, id: InputId, input: &Input, rescanned: bool) -> Option<Output> {
        let (game, answer) = (&mut self.game, |ok| Some(Output::Answer { input: id, ok }));
        let line = match input {
            Input::Arrive { session, account, name, role } => {
                game.arrive(*session, *account, name, *role);
                return answer(true);
            }
            Input::LinkLost { session, account } => {
                game.player(*account, *session)
                    .into_iter()
                    .for_each(|player| game.lose_link(player));
                return answer(true);
            }
            Input::Line { session, account, line } => match game.player(*account, *session) {
                Some(actor) => Line { input: id, actor, text: line },
                None => return answer(false),
            },
            Input::Console { line } => Line { input: id, actor: game.console, text: line },
        };
        if let Some((_, cause)) = self.condemned.iter().find(|(condemned, _)| *condemned == id) {
            game.attend(line);
            game.apologize(line.actor, cause);
            return answer(false);
        }
        game.activity.set_input(Some(id));
        match game.type_line(line) {
            Typed::Done(ok) => answer(ok),
            Typed::Admin(HostCommand::Restart, _) => Some(Output::Restart { input: id }),
            Typed::Admin(HostCommand::Reload | HostCommand::Load, _) if !rescanned => None,
            Typed::Admin(HostCommand::Notice, text) if !text.is_empty() => {
                game.tell_admins(&text);
                answer(true)
            }
            Typed::Admin(command, args) => {
                let result = self.packs.run_command(game, command, &args);
                let (Ok(text) | Err(text)) = &result;
                game.tell(line.actor, text.as_str());
                answer(result.is_ok())
            }
        }
    }
}
