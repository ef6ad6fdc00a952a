//! Tries candidate builds on a copy of the world, and then on the latest play.
//!
//! The play is run twice, on two threads: with the running builds and with the candidates. What
//! really happened would not do for comparison, as other builds may have run some of it.

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write,
    path::PathBuf,
    sync::mpsc,
    time::Duration,
};

use mudhost_deploy::{FolderScan, HistoryReader};
use mudhost_engine::ReplayEngine;
use mudhost_journal::{Cause, Entry, Turn};
use mudhost_model::{Clock, Fault, PRIVATE};
use mudhost_pack_api::Text;
use mudhost_wire::{Input, Output, SessionId};

use super::{
    ReplayContext, Report, count, describe,
    differences::Differences,
    pack_sets,
    privacy::{hide_outputs, hide_turn},
};

/// The folder of the candidates' shelf, and of the running builds'.
pub const HISTORY_FOLDERS: [&str; 2] = ["stage", "control"];

/// Ticks that are run on the migrated world, for what nobody's recent play has touched.
const TRIAL_TICKS: u64 = 4;
const SKIPPED_SHOWN: usize = 5;
/// A player's views are run this often, in microseconds of the game's time.
const VIEW_INTERVAL: u64 = 30_000_000;
/// Results go between the threads this many at a time.
const RESULTS_AT_ONCE: usize = 256;
/// A system is reported when its median takes twice as long, and this much longer.
const NOTICEABLE: Duration = Duration::from_micros(200);
const FAULTS_LISTED: usize = 20;

/// Each different fault, with how often and where first it happened.
#[derive(Default)]
pub struct Faults(Vec<(String, usize, String)>);

impl Faults {
    pub fn note<'f>(
        &mut self,
        faults: impl IntoIterator<Item = &'f Fault>,
        run: impl Fn() -> String,
    ) {
        for fault in faults {
            let what =
                Text::from(format!("{}: {}", fault.suspect.doing, fault.message)).to_string();
            let has_room = self.0.len() < FAULTS_LISTED;
            match self.0.iter_mut().find(|known| known.0 == what) {
                Some(known) => known.1 += 1,
                None if has_room => self.0.push((what, 1, run())),
                None => {}
            }
        }
    }

    pub fn list(&self, heading: &str) -> String {
        let lines = self
            .0
            .iter()
            .map(|(what, times, run)| format!("\n{times:7}x {what}\n         first in {run}"));
        if self.0.is_empty() {
            String::new()
        } else {
            format!("\n{heading}:{}", lines.collect::<String>())
        }
    }

    pub fn first(&self) -> Option<String> {
        self.0.first().map(|(what, _, run)| format!("fault in {what}, in {run}"))
    }
}

/// How one input came out.
#[derive(Default)]
struct InputResult {
    outputs: Vec<Output>,
    faults: Vec<Fault>,
    failed: bool,
    is_private: bool,
}

/// Hides what a private input said in both runs, but not that it differed.
fn hide(turn: &mut Turn, before: &mut InputResult, after: &mut InputResult) {
    let words = if before.outputs == after.outputs { PRIVATE } else { "(private, and different)" };
    hide_turn(turn);
    for (result, words) in [(before, PRIVATE), (after, words)] {
        hide_outputs(&mut result.outputs, words);
        result.faults.iter_mut().for_each(Fault::hide_message);
    }
}

/// One set of builds at work.
struct RehearsalRun {
    replay_engine: ReplayEngine,
    views_shown_at: HashMap<SessionId, u64>,
    /// Each run of each system.
    times: BTreeMap<String, Vec<Duration>>,
}

impl RehearsalRun {
    fn new(replay_engine: ReplayEngine) -> Self {
        Self { replay_engine, views_shown_at: HashMap::new(), times: BTreeMap::new() }
    }

    fn open(
        context: &ReplayContext,
        row: usize,
        (scan, history): (&FolderScan, &HistoryReader),
        swap_in: SwapIn,
    ) -> Result<Self, String> {
        let mut replay_engine = pinned(context, row, history)?;
        pack_sets::fetch(scan, history)?;
        swap_in(&mut replay_engine, scan).map(|_| Self::new(replay_engine))
    }

    fn play(&mut self, turn: &Turn) -> Option<InputResult> {
        let played = self.replay_engine.replay_pinned(turn)?;
        let mut result = InputResult {
            outputs: played.outputs,
            faults: played.turn.faults,
            failed: played.turn.flags.failed,
            is_private: played.turn.flags.private,
        };
        if let Cause::Gateway {
            input: Input::Line { session, .. } | Input::Action { session, .. },
            ..
        } = turn.cause
            && self
                .views_shown_at
                .get(&session)
                .is_none_or(|at| turn.clock.now >= at + VIEW_INTERVAL)
        {
            self.views_shown_at.insert(session, turn.clock.now);
            result.faults.extend(self.replay_engine.show_views(session));
        }
        // Packs have times too, under their bare names.
        let timings =
            self.replay_engine.game().timings.drain().filter(|(key, _)| key.contains(':'));
        timings.for_each(|(key, timing)| self.times.entry(key).or_default().push(timing.last));
        Some(result)
    }

    /// Lets the present world tick, and shows its views.
    fn try_out(&mut self) -> Vec<Fault> {
        let (mut faults, delta) =
            (Vec::new(), (1e6 / self.replay_engine.config().game.tick_rate) as u64);
        for _ in 0..TRIAL_TICKS {
            let last = self.replay_engine.game().clock;
            let clock = Clock {
                input: last.input + 1,
                now: last.now + delta,
                unix: last.unix + delta,
                ..last
            };
            let cause = Cause::Tick { delta };
            let turn = Turn {
                clock,
                cause,
                config: None,
                measured: vec![],
                pack_checksums: vec![],
                faults: vec![],
                flags: Default::default(),
            };
            faults.extend(self.play(&turn).into_iter().flat_map(|result| result.faults));
        }
        self.replay_engine
            .sessions()
            .into_iter()
            .for_each(|it| faults.extend(self.replay_engine.show_views(it)));
        faults
    }
}

#[derive(Default)]
struct Findings {
    faults: Faults,
    /// Those that the running builds have in the same place.
    old_faults: Faults,
    differences: Differences,
    inputs: usize,
    skipped: usize,
    /// The first few, since differences often follow from them.
    skipped_examples: Vec<String>,
    players: std::collections::HashSet<String>,
    slower: Vec<String>,
}

impl Findings {
    fn note_faults(&mut self, before: &[Fault], after: &[Fault], run: impl Fn() -> String) {
        let is_old =
            |fault: &&Fault| before.iter().any(|it| it.suspect.doing == fault.suspect.doing);
        self.old_faults.note(after.iter().filter(is_old), &run);
        self.faults.note(after.iter().filter(|fault| !is_old(fault)), run);
    }

    fn compare(
        &mut self,
        turn: &Turn,
        before: &InputResult,
        after: &InputResult,
        replay_engine: &ReplayEngine,
    ) {
        self.inputs += 1;
        if after.failed && !turn.flags.failed && after.faults.is_empty() {
            self.skipped += 1;
            if self.skipped <= SKIPPED_SHOWN {
                self.skipped_examples.push(describe(turn, Some(replay_engine)));
            }
        }
        self.note_faults(&before.faults, &after.faults, || describe(turn, Some(replay_engine)));
        let run = match &turn.cause {
            Cause::Gateway {
                input:
                    Input::Line { session, line: words, .. }
                    | Input::Action { session, name: words, .. },
                ..
            } => {
                if !self.players.contains(replay_engine.name(*session)) {
                    self.players.insert(replay_engine.name(*session).into());
                }
                words.split_whitespace().next().unwrap_or("(empty line)")
            }
            Cause::Gateway { input: Input::Arrive { .. }, .. } => "(arrival)",
            Cause::Tick { .. } => "(tick)",
            _ => "(other)",
        };
        // Staff's commands show builds and their history.
        if before.outputs != after.outputs && !run.starts_with('@') {
            let run: String = Text::from(run).to_string().to_lowercase().chars().take(24).collect();
            self.differences.note(&run, [&before.outputs, &after.outputs], replay_engine.names());
        }
    }

    fn compare_times(
        &mut self,
        mut before: BTreeMap<String, Vec<Duration>>,
        after: BTreeMap<String, Vec<Duration>>,
    ) {
        let median = |mut times: Vec<Duration>| {
            times.sort();
            times.get(times.len() / 2).copied().unwrap_or_default()
        };
        for (system, times) in after {
            let (before, after) =
                (median(before.remove(&system).unwrap_or_default()), median(times));
            if after > before * 2 && after > before + NOTICEABLE {
                let [before, after] = [before, after].map(|it| it.as_secs_f64() * 1e3);
                self.slower.push(format!("\n    {system}: {before:.3} ms -> {after:.3} ms"));
            }
        }
    }
}

pub fn rehearse(context: &ReplayContext, libraries: &[PathBuf]) -> Result<Report, String> {
    let rehearsal = Rehearsal::begin(context)?;
    let mut candidate = rehearsal.running.clone();
    let titles = pack_sets::add(context, &mut candidate, libraries, &rehearsal.history)?.join(", ");
    let (heading, mut trial) = (format!("Rehearsal of {titles}"), rehearsal.copy_of_the_world()?);
    let fetched = pack_sets::fetch(&candidate, &rehearsal.history);
    let faults = match fetched.and_then(|()| trial.force_packs(&candidate)) {
        Ok(faults) => faults,
        Err(why) => {
            let text = heading + "\nA copy of the world does not take it.";
            return Ok(Report { text, failure: Some(why) });
        }
    };
    let Rehearsed { text, fault, misfit } =
        rehearsal.run(&candidate, trial, &faults, ReplayEngine::force_packs)?;
    let misfit = misfit.map(|why| not_run("the play from before the last swap", &why));
    Ok(Report { text: heading + &text, failure: fault.or(misfit) })
}

fn not_run(play: &str, why: &str) -> String {
    format!(
        "{play} could not be run: {why}\nA smaller rehearsal.minutes leaves that play out, and 0 \
         leaves out all play"
    )
}

/// How a set of packs is put into a world. Returns the faults that did not stop that.
type SwapIn = fn(&mut ReplayEngine, &FolderScan) -> Result<Vec<Fault>, String>;

pub struct Rehearsal<'c> {
    context: &'c ReplayContext<'c>,
    /// Of the candidates.
    pub history: HistoryReader,
    control: HistoryReader,
    running: FolderScan,
    present: ReplayEngine,
}

pub struct Rehearsed {
    /// Each of its lines comes after a line break.
    pub text: String,
    pub fault: Option<String>,
    /// Why the play from before the last swap could not be run.
    pub misfit: Option<String>,
}

impl<'c> Rehearsal<'c> {
    pub fn begin(context: &'c ReplayContext) -> Result<Self, String> {
        let (history, mut control) =
            (context.history(HISTORY_FOLDERS[0])?, context.history(HISTORY_FOLDERS[1])?);
        control.needs_copies = true;
        let mut present = pinned(context, context.past.row_count(), &control)?;
        let running = pack_sets::running(context, present.game(), &control);
        Ok(Self { context, history, control, running, present })
    }

    /// The present world, for the candidates to be swapped into.
    pub fn copy_of_the_world(&self) -> Result<ReplayEngine, String> {
        pinned(self.context, self.context.past.row_count(), &self.history)
    }

    /// `trial` is the copy of the world that has taken the candidates, with these faults.
    pub fn run(
        self,
        candidate: &FolderScan,
        trial: ReplayEngine,
        faults: &[Fault],
        swap_in: SwapIn,
    ) -> Result<Rehearsed, String> {
        let Self { context, history, control, running, present } = self;
        let (mut findings, mut text) = (Findings::default(), String::new());
        findings.note_faults(&[], faults, || "the swap".into());
        let faults = RehearsalRun::new(trial).try_out();
        if !faults.is_empty() {
            let known = RehearsalRun::new(present).try_out();
            findings.note_faults(&known, &faults, || "the first moments after the swap".into());
        }
        text += "\nA copy of the world takes it, with its migrations, data and hooks.";

        // Today's builds may not fit an earlier world, as after a rollback. Then only the play since
        // the last swap is of use.
        let Window { from, since_swap, until } = Window::of(context)?;
        let mut compare = |from| {
            compare(
                context,
                from..until,
                [(&running, &control), (candidate, &history)],
                swap_in,
                &mut findings,
            )
        };
        let (seconds, misfit) = match compare(from) {
            Ok(seconds) => (seconds, None),
            // As when a type has a new shape, and its last value was deleted only a moment ago.
            Err(why) => match compare(since_swap.max(from)) {
                Ok(seconds) => (seconds, Some(why)),
                Err(why) => {
                    return Err(not_run("the latest play, on the world as it was then,", &why));
                }
            },
        };
        if misfit.is_some() {
            text += "\nThe play from before the last swap was not run. The world as it was then does \
                 not take today's builds and data.";
        }
        let Findings {
            faults,
            old_faults,
            differences,
            inputs,
            skipped,
            skipped_examples,
            players,
            slower,
        } = findings;
        if inputs == 0 {
            let play = if misfit.is_some() { "later play" } else { "play" };
            let _ = write!(text, "\nThe journal holds no {play} to run through it.");
        } else {
            let (inputs, players) = (count(inputs, "input"), count(players.len(), "player"));
            let length = humantime::format_duration(Duration::from_secs(seconds));
            let _ = write!(
                text,
                "\nRan {length} of play: {inputs}, {players}. Skipped, as they do not apply any more: {skipped}."
            );
            skipped_examples.iter().for_each(|input| _ = write!(text, "\n    skipped {input}"));
        }
        text += &faults.list("Faults");
        text += &old_faults.list("Faults that the running builds have too");
        if !slower.is_empty() {
            let _ =
                write!(text, "\nSlower systems, by the median of their runs:{}", slower.concat());
        }
        if inputs > 0 {
            text += &differences.list();
        }
        Ok(Rehearsed { text, fault: faults.first(), misfit })
    }
}

fn pinned(
    context: &ReplayContext,
    row: usize,
    history: &HistoryReader,
) -> Result<ReplayEngine, String> {
    let (world, clock) = context.past.world_before(row)?;
    Ok(ReplayEngine::pinned(world, clock, history, context.today))
}

/// Rows of the journal.
struct Window {
    from: usize,
    since_swap: usize,
    until: usize,
}

impl Window {
    /// It ends soon after the last thing that a player did, so a quiet night does not empty it.
    fn of(context: &ReplayContext) -> Result<Self, String> {
        const AFTERMATH: u64 = 10_000_000;
        let (past, length) = (&context.past, (context.today.rehearsal.minutes * 60e6) as u64);
        let is_play = |entry: &Entry| {
            matches!(
                entry,
                Entry::Turn(Turn {
                    cause: Cause::Gateway { input: Input::Line { .. } | Input::Action { .. }, .. },
                    ..
                })
            )
        };
        let (mut times, mut last_play, mut swaps) = (Vec::new(), None, Vec::new());
        // A new world's first row holds its seed.
        for index in (1..past.row_count()).rev() {
            let (clock, inputs) = past.inputs(index)?;
            if last_play.is_some_and(|last| clock.unix + length <= last) {
                break;
            }
            last_play = last_play.or(inputs.iter().any(is_play).then_some(clock.unix));
            swaps.extend(inputs.iter().any(|it| matches!(it, Entry::Swapped)).then_some(index));
            times.push(clock.unix);
        }
        let (from, newest) = (past.row_count() - times.len(), times.first().copied().unwrap_or(0));
        let (start, end) = match last_play {
            Some(last) => (0, last + AFTERMATH),
            None => (newest.saturating_sub(length), newest),
        };
        let rows_until = |time| from + times.iter().filter(|&&it| it <= time).count();
        let (from, until) = (rows_until(start), if length == 0 { from } else { rows_until(end) });
        Ok(Self { from, since_swap: swaps.first().map_or(from, |row| row + 1), until })
    }
}

fn turns_in<'s>(
    context: &'s ReplayContext,
    rows: std::ops::Range<usize>,
) -> impl Iterator<Item = (usize, Turn)> + 's {
    // `Window::of` has read these rows, so they are whole.
    let entries =
        |row| context.past.inputs(row).into_iter().flat_map(|it| it.1).map(move |it| (row, it));
    rows.flat_map(entries).filter_map(|(row, entry)| match entry {
        Entry::Turn(turn) => Some((row, turn)),
        _ => None,
    })
}

/// Returns how many seconds of play it ran.
fn compare(
    context: &ReplayContext,
    rows: std::ops::Range<usize>,
    [before, after]: [(&FolderScan, &HistoryReader); 2],
    swap_in: SwapIn,
    findings: &mut Findings,
) -> Result<u64, String> {
    if rows.is_empty() {
        return Ok(0);
    }
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel::<Vec<InputResult>>(16);
        let control_rows = rows.clone();
        let control =
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
                let mut run = RehearsalRun::open(context, control_rows.start, before, swap_in)?;
                let mut results = turns_in(context, control_rows)
                    .filter_map(|(_, turn)| run.play(&turn))
                    .peekable();
                while results.peek().is_some()
                    && sender.send(results.by_ref().take(RESULTS_AT_ONCE).collect()).is_ok()
                {
                }
                drop(results);
                Ok::<_, String>(run.times)
            });
        let control = control.map_err(|error| format!("cannot start a thread: {error}"))?;
        let mut run = RehearsalRun::open(context, rows.start, after, swap_in)?;
        let (mut results, mut span) = (results.into_iter().flatten(), None);
        for (row, mut turn) in turns_in(context, rows.clone()) {
            (context.progress)((row - rows.start) as f64 / rows.len() as f64);
            let Some(mut result) = run.play(&turn) else { continue };
            let Some(mut expected) = results.next() else { break };
            if (turn.flags.private || expected.is_private || result.is_private)
                && !context.shows_private
            {
                hide(&mut turn, &mut expected, &mut result);
            }
            findings.compare(&turn, &expected, &result, &run.replay_engine);
            span.get_or_insert((turn.clock.now, 0)).1 = turn.clock.now;
        }
        let times = control.join().map_err(|_| "the running builds could not be run")??;
        findings.compare_times(times, run.times);
        Ok(span.map_or(0, |(first, last)| (last.saturating_sub(first) + 500_000) / 1_000_000))
    })
}
