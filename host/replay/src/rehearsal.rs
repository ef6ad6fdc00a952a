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

use mudhost_deploy::{Shelf, Survey};
use mudhost_engine::Understudy;
use mudhost_journal::{Cause, Entry, Turn};
use mudhost_model::{Clock, Fault, PRIVATE};
use mudhost_pack_api::Text;
use mudhost_wire::{Input, Output, SessionId};

use super::{
    Report, Studio, cast, count, describe,
    differences::Differences,
    privacy::{hide_outputs, hide_turn},
};

/// The folder of the candidates' shelf, and of the running builds'.
pub const SHELVES: [&str; 2] = ["stage", "control"];

/// Ticks that are run on the migrated world, for what nobody's recent play has touched.
const TRIAL_TICKS: u64 = 4;
/// A player's views are run this often, in microseconds of the game's time.
const VIEW_INTERVAL: u64 = 30_000_000;
/// Scenes go between the threads this many at a time.
const SCENES_AT_ONCE: usize = 256;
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
        occasion: impl Fn() -> String,
    ) {
        for fault in faults {
            let what =
                Text::from(format!("{}: {}", fault.suspect.doing, fault.message)).to_string();
            let has_room = self.0.len() < FAULTS_LISTED;
            match self.0.iter_mut().find(|known| known.0 == what) {
                Some(known) => known.1 += 1,
                None if has_room => self.0.push((what, 1, occasion())),
                None => {}
            }
        }
    }

    pub fn list(&self, heading: &str) -> String {
        let lines = self.0.iter().map(|(what, times, occasion)| {
            format!("\n{times:7}x {what}\n         first in {occasion}")
        });
        if self.0.is_empty() {
            String::new()
        } else {
            format!("\n{heading}:{}", lines.collect::<String>())
        }
    }

    pub fn first(&self) -> Option<String> {
        self.0.first().map(|(what, _, occasion)| format!("fault in {what}, in {occasion}"))
    }
}

/// How one input came out.
#[derive(Default)]
struct Scene {
    outputs: Vec<Output>,
    faults: Vec<Fault>,
    failed: bool,
    is_private: bool,
}

/// Hides what a private input said in both runs, but not that it differed.
fn hide(turn: &mut Turn, before: &mut Scene, after: &mut Scene) {
    let words = if before.outputs == after.outputs { PRIVATE } else { "(private, and different)" };
    hide_turn(turn);
    for (scene, words) in [(before, PRIVATE), (after, words)] {
        hide_outputs(&mut scene.outputs, words);
        scene.faults.iter_mut().for_each(Fault::hide_message);
    }
}

/// One set of builds at work.
struct Company {
    understudy: Understudy,
    views_shown_at: HashMap<SessionId, u64>,
    /// Each run of each system.
    times: BTreeMap<String, Vec<Duration>>,
}

impl Company {
    /// Also returns the faults of the swap.
    fn open(
        studio: &Studio,
        row: usize,
        survey: &Survey,
        shelf: &Shelf,
    ) -> Result<(Self, Vec<Fault>), String> {
        let (world, clock) = studio.past.world_before(row)?;
        let mut understudy = Understudy::pinned(world, clock, shelf, studio.today);
        let faults = cast::fetch(survey, shelf).and_then(|()| understudy.impose(survey))?;
        Ok((Self { understudy, views_shown_at: HashMap::new(), times: BTreeMap::new() }, faults))
    }

    fn play(&mut self, turn: &Turn) -> Option<Scene> {
        let played = self.understudy.improvise(turn)?;
        let mut scene = Scene {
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
            scene.faults.extend(self.understudy.show_views(session));
        }
        // Packs have times too, under their bare names.
        let timings = self.understudy.game().timings.drain().filter(|(key, _)| key.contains(':'));
        timings.for_each(|(key, timing)| self.times.entry(key).or_default().push(timing.last));
        Some(scene)
    }

    /// Lets the present world tick, and shows its views.
    fn try_out(&mut self) -> Vec<Fault> {
        let (mut faults, delta) =
            (Vec::new(), (1e6 / self.understudy.config().game.tick_rate) as u64);
        for _ in 0..TRIAL_TICKS {
            let last = self.understudy.game().clock;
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
                legs: vec![],
                faults: vec![],
                flags: Default::default(),
            };
            faults.extend(self.play(&turn).into_iter().flat_map(|scene| scene.faults));
        }
        self.understudy
            .sessions()
            .into_iter()
            .for_each(|it| faults.extend(self.understudy.show_views(it)));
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
    players: std::collections::HashSet<String>,
    slower: Vec<String>,
}

impl Findings {
    fn note_faults(&mut self, before: &[Fault], after: &[Fault], occasion: impl Fn() -> String) {
        let is_old =
            |fault: &&Fault| before.iter().any(|it| it.suspect.doing == fault.suspect.doing);
        self.old_faults.note(after.iter().filter(is_old), &occasion);
        self.faults.note(after.iter().filter(|fault| !is_old(fault)), occasion);
    }

    fn compare(&mut self, turn: &Turn, before: &Scene, after: &Scene, understudy: &Understudy) {
        self.inputs += 1;
        self.skipped += usize::from(after.failed && !turn.flags.failed && after.faults.is_empty());
        self.note_faults(&before.faults, &after.faults, || describe(turn, Some(understudy)));
        let occasion = match &turn.cause {
            Cause::Gateway {
                input:
                    Input::Line { session, line: words, .. }
                    | Input::Action { session, name: words, .. },
                ..
            } => {
                if !self.players.contains(understudy.name(*session)) {
                    self.players.insert(understudy.name(*session).into());
                }
                words.split_whitespace().next().unwrap_or("(empty line)")
            }
            Cause::Gateway { input: Input::Arrive { .. }, .. } => "(arrival)",
            Cause::Tick { .. } => "(tick)",
            _ => "(other)",
        };
        // Staff's commands show builds and their history.
        if before.outputs != after.outputs && !occasion.starts_with('@') {
            let occasion: String =
                Text::from(occasion).to_string().to_lowercase().chars().take(24).collect();
            self.differences.note(&occasion, [&before.outputs, &after.outputs], understudy.names());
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

pub fn rehearse(studio: &Studio, libraries: &[PathBuf]) -> Result<Report, String> {
    let (shelf, mut control) = (studio.shelf(SHELVES[0])?, studio.shelf(SHELVES[1])?);
    control.needs_copies = true;
    let (past, mut findings) = (&studio.past, Findings::default());
    let (world, clock) = past.world_before(past.row_count())?;
    let mut present = Understudy::pinned(world, clock, &control, studio.today);
    let running = cast::running(studio, present.game(), &control);
    let mut candidate = running.clone();
    let titles = cast::add(studio, &mut candidate, libraries, &shelf)?.join(", ");

    let mut text = format!("Rehearsal of {titles}");
    let (mut trial, faults) = match Company::open(studio, past.row_count(), &candidate, &shelf) {
        Ok(opened) => opened,
        Err(why) => {
            text += "\nA copy of the world does not take it.";
            return Ok(Report { text, failure: Some(why) });
        }
    };
    findings.note_faults(&[], &faults, || "the swap".into());
    let faults = trial.try_out();
    if !faults.is_empty() {
        let mut present =
            Company { understudy: present, views_shown_at: HashMap::new(), times: BTreeMap::new() };
        findings
            .note_faults(&present.try_out(), &faults, || "the first moments after the swap".into());
    }
    drop(trial);
    text += "\nA copy of the world takes it, with its migrations, data and hooks.";

    // Today's builds may not fit an earlier world, as after a rollback. Then only the play since
    // the last swap is of use.
    let Window { from, since_swap, until } = Window::of(studio)?;
    let mut compare = |from| {
        compare(studio, from..until, [(&running, &control), (&candidate, &shelf)], &mut findings)
    };
    let (seconds, misfit) = match compare(from) {
        Ok(seconds) => (seconds, None),
        Err(why) => (compare(since_swap.max(from))?, Some(why)),
    };
    if misfit.is_some() {
        text += "\nThe play from before the last swap was not run. The world as it was then does \
                 not take today's builds and data.";
    }
    let Findings { faults, old_faults, differences, inputs, skipped, players, slower } = findings;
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
    }
    text += &faults.list("Faults");
    text += &old_faults.list("Faults that the running builds have too");
    if !slower.is_empty() {
        let _ = write!(text, "\nSlower systems, by the median of their runs:{}", slower.concat());
    }
    if inputs > 0 {
        text += &differences.list();
    }
    let not_run = |why| {
        format!(
            "the play from before the last swap could not be run: {why}\nA smaller \
             rehearsal.minutes leaves that play out, and 0 leaves out all play"
        )
    };
    Ok(Report { text, failure: faults.first().or(misfit.map(not_run)) })
}

/// Rows of the journal.
struct Window {
    from: usize,
    since_swap: usize,
    until: usize,
}

impl Window {
    /// It ends soon after the last thing that a player did, so a quiet night does not empty it.
    fn of(studio: &Studio) -> Result<Self, String> {
        const AFTERMATH: u64 = 10_000_000;
        let (past, length) = (&studio.past, (studio.today.rehearsal.minutes * 60e6) as u64);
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
    studio: &'s Studio,
    rows: std::ops::Range<usize>,
) -> impl Iterator<Item = (usize, Turn)> + 's {
    // `Window::of` has read these rows, so they are whole.
    let entries =
        |row| studio.past.inputs(row).into_iter().flat_map(|it| it.1).map(move |it| (row, it));
    rows.flat_map(entries).filter_map(|(row, entry)| match entry {
        Entry::Turn(turn) => Some((row, turn)),
        _ => None,
    })
}

/// Returns how many seconds of play it ran.
fn compare(
    studio: &Studio,
    rows: std::ops::Range<usize>,
    [before, after]: [(&Survey, &Shelf); 2],
    findings: &mut Findings,
) -> Result<u64, String> {
    if rows.is_empty() {
        return Ok(0);
    }
    std::thread::scope(|scope| {
        let (sender, scenes) = mpsc::sync_channel::<Vec<Scene>>(16);
        let control_rows = rows.clone();
        let control =
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
                let (mut company, _) =
                    Company::open(studio, control_rows.start, before.0, before.1)?;
                let mut scenes = turns_in(studio, control_rows)
                    .filter_map(|(_, turn)| company.play(&turn))
                    .peekable();
                while scenes.peek().is_some()
                    && sender.send(scenes.by_ref().take(SCENES_AT_ONCE).collect()).is_ok()
                {
                }
                drop(scenes);
                Ok::<_, String>(company.times)
            });
        let control = control.map_err(|error| format!("cannot start a thread: {error}"))?;
        let (mut company, _) = Company::open(studio, rows.start, after.0, after.1)?;
        let (mut scenes, mut span) = (scenes.into_iter().flatten(), None);
        for (row, mut turn) in turns_in(studio, rows.clone()) {
            (studio.progress)((row - rows.start) as f64 / rows.len() as f64);
            let Some(mut scene) = company.play(&turn) else { continue };
            let Some(mut expected) = scenes.next() else { break };
            if (turn.flags.private || expected.is_private || scene.is_private)
                && !studio.shows_private
            {
                hide(&mut turn, &mut expected, &mut scene);
            }
            findings.compare(&turn, &expected, &scene, &company.understudy);
            span.get_or_insert((turn.clock.now, 0)).1 = turn.clock.now;
        }
        let times = control.join().map_err(|_| "the running builds could not be run")??;
        findings.compare_times(times, company.times);
        Ok(span.map_or(0, |(first, last)| (last.saturating_sub(first) + 500_000) / 1_000_000))
    })
}
