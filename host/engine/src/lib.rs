//! The world host: takes inputs, and gives back output once it is safe to send.
//!
//! [`serve`] is the process that the gateway starts. [`Engine`] is the same thing without
//! sockets, threads or clocks, which is what tests drive.

mod batch;
mod check;
mod deploying;
mod importing;
mod input;
mod inspect;
mod operating;
mod past;
mod preparing;
mod recording;
mod redaction;
mod replay_engine;
mod saved;
mod serve;
mod snooping;
mod syncing;
mod turns;
mod watchers;

use std::{
    collections::HashSet,
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use mudhost_config::{Config, Folder, durable};
use mudhost_console::{Console, TickControl};
use mudhost_deploy::{FolderScan, Hooks, Packs, PoisonInputs};
use mudhost_deploy::{Opened, Unopened};
use mudhost_journal::{Cause, Entry, Journal};
use mudhost_model::{Clock, JobResult};
use mudhost_platform::{self as platform, activity::Activity};
use mudhost_runtime::{Game, Jobs, LoadedRegistry};
use mudhost_wire::{Batch, Death, Input, InputId, Output, Watch, WorldStatus, activity::Phase};
use mudhost_world::{Savepoint, World};

pub use self::{
    check::{CheckReport, CheckedPack, check, check_with_saved_game},
    deploying::{
        DeployOrder, complete_deploy, deploy_stopped, is_deploy_cut_short, running_manifest,
    },
    importing::{ImportOrder, StoppedGame},
    redaction::redact,
    replay_engine::{ReplayEngine, Replayed},
    saved::unexported_edits,
    serve::serve,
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
    watchers: watchers::Watchers,
    /// `None` in a replay, which stores nothing.
    journal: Option<Journal>,
    recorder: recording::Recorder,
    /// In a replay against other builds than those that ran, which must stay as they are.
    is_pinned: bool,
    /// The registry as of the last stored batch.
    stored_registry: Rc<LoadedRegistry>,
    /// The one before it, which is slow to free.
    retired_registry: Option<Rc<LoadedRegistry>>,
    /// The inputs since the last journal row.
    entries: Vec<Entry>,
    /// The gateway's inputs in the open batch.
    open: Vec<(InputId, Input)>,
    open_output_bytes: usize,
    ready: Vec<Batch>,
    /// `@` lines that need a fresh look at the folder: before it has been asked for, and after.
    want_rescan: Vec<(InputId, Input)>,
    await_rescan: Vec<(InputId, Input)>,
    deploys: deploying::Deploys,
    past: past::PastReads,
    /// For snooping admins. They follow the open batch, and are not stored with it.
    snooped: Vec<Output>,
    poisoned: PoisonInputs,
    /// While the journal cannot be written: the dropped links that are still to be recorded.
    outage: Option<Vec<Input>>,
    /// What [`Engine::set_time`] was last given.
    running: Duration,
    /// Game time and Unix time, in microseconds.
    last_tick_at: u64,
    last_append_at: u64,
}

/// A game with every layer's stores, and the console.
fn new_game(world: World, clock: Clock, activity: Activity, seed: [u8; 32]) -> Game {
    let mut game = Game::new(world, clock, activity, seed, &Console);
    for stores in
        [mudhost_content::stores::ALL, mudhost_deploy::stores::ALL, mudhost_console::stores::ALL]
    {
        game.define(stores);
    }
    game
}

impl Engine {
    /// Reads the world back and loads the builds that it last ran.
    pub fn open(setup: Setup) -> Result<Self, String> {
        let Setup { folder, config, seed, last_row, death, unix_time, deliver_job } = setup;
        let (config, resumed) = (Rc::new(config), last_row.is_some());
        let cannot_start = |error| format!("cannot write in {}: {error}", folder.state().display());
        let (activity, crash_context) =
            Activity::take_over(&folder.activity()).map_err(cannot_start)?;
        activity.enter(Phase::Host);
        let least_row = last_row.unwrap_or(folder.founded().exists().into());
        let (journal, mut saved) =
            Journal::open(&folder.state(), &config.journal, !resumed, least_row)?;
        saved.clock.input = (saved.clock.input + 1).next_multiple_of(INPUTS_PER_START);
        saved.clock.unix = unix_time.as_micros() as u64;
        let seed = seed
            .map_or_else(platform::random_seed, Ok)
            .map_err(|error| format!("no source of randomness: {error}"))?;
        let hooks = if resumed { Hooks::Resume } else { Hooks::Run };
        let mut engine = Self::new(
            new_game(saved.world, saved.clock, activity, seed),
            Packs::new(config, folder.builds(), hooks),
            Jobs::new(deliver_job),
        );
        engine.ready =
            last_row.map(|row| journal.batches_after(row)).transpose()?.unwrap_or_default();
        engine.start_recording(journal);
        // Under a running game a full disk is an outage to wait out, and no reason not to start.
        let stored = |engine: &mut Self| match engine.store_batch() {
            Err(error) if !resumed => Err(format!("cannot write state/journal.db: {error}")),
            _ => Ok(()),
        };
        let start = Cause::Start { resumed, death, crash_context: Box::new(crash_context) };
        for cause in [start, Cause::Restore, Cause::ApplyBlame] {
            engine.take(cause);
            stored(&mut engine)?;
        }
        if !resumed && !folder.founded().exists() {
            engine.journal.iter().try_for_each(Journal::sync).map_err(cannot_start)?;
            durable::write(&folder.founded(), b"").map_err(cannot_start)?;
        }
        Ok(engine)
    }

    fn new(game: Game, packs: Packs, jobs: Jobs) -> Self {
        Self {
            config: packs.config.clone(),
            last_tick_at: game.clock.now,
            last_append_at: game.clock.unix,
            game,
            packs,
            jobs,
            watchers: Default::default(),
            ready: Vec::new(),
            journal: None,
            recorder: Default::default(),
            is_pinned: false,
            stored_registry: Rc::default(),
            retired_registry: None,
            entries: Vec::new(),
            open: Vec::new(),
            open_output_bytes: 0,
            want_rescan: Vec::new(),
            await_rescan: Vec::new(),
            deploys: Default::default(),
            past: Default::default(),
            snooped: Vec::new(),
            poisoned: Vec::new(),
            outage: None,
            running: Duration::ZERO,
        }
    }

    /// Sets the time of the inputs that follow. `running` counts from [`Engine::open`].
    pub fn set_time(&mut self, running: Duration, unix_time: Duration) {
        let before = std::mem::replace(&mut self.running, running);
        if TickControl::of(&self.game).paused {
            self.last_tick_at = self.game.clock.now;
        } else {
            self.game.clock.now += running.as_micros().saturating_sub(before.as_micros()) as u64;
        }
        self.game.clock.unix = unix_time.as_micros() as u64;
    }

    pub fn input(&mut self, id: InputId, input: Input) {
        if let Some(input) = self.deploys.set_aside(id, input) {
            self.run_input(id, input, false);
        }
    }

    pub fn watch(&mut self, watch: Watch) {
        self.watchers.watch(watch);
    }

    pub fn tick_period(&self) -> Duration {
        TickControl::of(&self.game).period(&self.config)
    }

    /// Does nothing while `@tick` has paused the game.
    pub fn tick(&mut self) {
        if TickControl::of(&self.game).paused {
            return;
        }
        self.watchers.note_tick();
        let delta =
            self.game.clock.now - std::mem::replace(&mut self.last_tick_at, self.game.clock.now);
        let started = Instant::now();
        self.take(Cause::Tick { delta });
        let (took, readings) = (started.elapsed(), &mut self.game.readings);
        (readings.ticks, readings.tick_time) = (readings.ticks + 1, readings.tick_time + took);
        readings.longest_tick = readings.longest_tick.max(took);
    }

    /// Notes what the folder now holds, for [`Engine::swap`].
    pub fn take_scan(&mut self, scan: FolderScan) {
        self.record_scan(&scan);
        self.set_scan(scan);
    }

    /// The builds that [`Engine::swap`] would open, unless it has been given them.
    pub(crate) fn unopened(&self) -> Vec<Unopened> {
        self.packs.unopened(&self.game)
    }

    pub(crate) fn adopt(&mut self, opened: Opened) {
        self.packs.adopt(opened);
    }

    /// Swaps in what the last scan found. `rescanned` says that there has been one since
    /// [`Engine::take_rescan_request`] last returned true.
    pub fn swap(&mut self, rescanned: bool) {
        // What is done already should not wait for the swap, or be run again if it crashes.
        let _ = self.store_batch();
        if rescanned {
            std::mem::take(&mut self.await_rescan)
                .into_iter()
                .for_each(|(id, input)| self.run_input(id, input, true));
        }
        self.take(Cause::Files);
        self.packs.forget_prepared();
    }

    fn set_scan(&mut self, scan: FolderScan) {
        self.game.assets = Some(scan.assets());
        self.packs.set_scan(scan);
    }

    pub fn finish_job(&mut self, result: JobResult) {
        self.take(Cause::Job(Box::new(result)));
    }

    /// Stores the open batch, and returns its output and that of earlier ones, in order. Where
    /// the journal is synced, it must wait for that.
    pub fn flush(&mut self) -> Vec<Batch> {
        let _ = self.store_batch();
        self.refresh_views();
        if self.outage.is_none() {
            let deadline = Duration::from_secs_f64(self.config.limits.job_seconds);
            let stored = self.journal.as_ref().and_then(Journal::sync_point);
            let wait_for_disk = move || stored.iter().for_each(|point| point.wait());
            self.jobs.start_waiting(&self.game, wait_for_disk, deadline);
        }
        std::mem::take(&mut self.ready)
    }

    /// Frees what a swap has replaced, and looks after the journal's size. For after output has
    /// been sent. True if it has more to do.
    pub fn maintain(&mut self) -> bool {
        // Its data and trees can be large.
        if let Some(retired) = self.retired_registry.take().and_then(Rc::into_inner) {
            platform::drop_elsewhere((retired.linked, retired.interpreters));
        }
        self.journal.as_mut().is_some_and(|journal| journal.maintain(self.game.clock.unix))
    }

    /// Has [`Engine::maintain`] make the next start a quick one.
    pub fn shorten_tail(&mut self) {
        self.journal.iter_mut().for_each(Journal::shorten_tail);
    }

    pub fn is_shortening_tail(&self) -> bool {
        self.journal.as_ref().is_some_and(Journal::is_shortening_tail)
    }

    /// As [`Engine::flush`], for the last time.
    pub fn close(mut self) -> Vec<Batch> {
        let _ = self.store_batch();
        self.store_entries();
        self.ready
    }

    /// Whether an admin's line waits for a scan in which every file is read again.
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

    /// Whether [`Engine::flush`] may have a row to store.
    pub(crate) fn has_changes(&self) -> bool {
        self.game.world.savepoint() != Savepoint::START
    }

    pub fn jobs_running(&self) -> usize {
        self.jobs.running()
    }

    pub fn last_row(&self) -> u64 {
        self.journal.as_ref().map_or(0, Journal::last_row)
    }

    pub(crate) fn jobs_need_new_process(&self) -> bool {
        self.jobs.need_new_process()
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

    fn run_input(&mut self, id: InputId, input: Input, rescanned: bool) {
        let poisoned = self.poisoned.iter().find(|(poisoned, _)| *poisoned == id);
        let poisoned = poisoned.map(|(_, cause)| cause.clone());
        self.take(Cause::Gateway { id, input, rescanned, poisoned });
    }
}
