//! What faults and deaths mean for the builds that caused them.

use mudhost_journal::SYNC_FAILED;
use mudhost_model::{CrashContext, OWN_THREAD, Suspect, short};
use mudhost_platform as platform;
use mudhost_runtime::Game;
use mudhost_wire::{Death, InputId};
use serde::{Deserialize, Serialize};

use super::{
    Change, Changes, Packs, SwapReason,
    record::{self, KeptBuild, PackRecord, push_bounded},
};

/// Faults and deaths, just after a swap, that send a build back.
const STRIKES: usize = 3;
/// Deaths that set a pack aside. A line or a job is given up after two, so one alone never does.
const DEATHS: usize = 4;
const DEATH_WINDOW: u64 = 600_000_000;
/// A kill from outside says nothing about the code that was running, unless it keeps hitting
/// the same callback, as the kernel's does when that callback eats all the memory.
const KILLS_TO_COUNT: u32 = 3;
/// A fault that repeats is reported this often, in microseconds.
const REPORT_INTERVAL: u64 = 10_000_000;

/// Lines that are not to be tried again, each with the cause.
pub type PoisonInputs = Vec<(InputId, String)>;

/// What is remembered from one death to the next, under one gateway.
#[derive(Default, Serialize, Deserialize)]
struct Deaths {
    /// The line that was running at each recent one.
    lines: Vec<(InputId, String)>,
    /// The same for jobs, by id.
    jobs: Vec<(u64, String)>,
    /// Who was running at the latest kills from outside, and at how many in a row.
    killed: (Option<Suspect>, u32),
}

impl Packs {
    /// Reports the faults since the last call, and acts on them.
    pub fn handle_faults(&mut self, game: &mut Game) {
        for fault in std::mem::take(&mut game.faults) {
            let (now, pack, report) = (game.clock.now, &fault.suspect.pack, fault.report());
            self.reported.retain(|_, at| now < *at + REPORT_INTERVAL);
            if !fault.passed_on {
                // A broken handler of every tick would fill the screen.
                let is_news = !self.reported.contains_key(&report) && self.reported.len() < 100;
                if is_news {
                    game.report_fault(&fault);
                    self.reported.insert(report, now);
                }
                if self.strike(game, &fault.suspect) {
                    self.take_back(game, pack);
                }
            }
        }
        game.pause_repeat_offenders();
    }

    fn is_on_probation(&self, game: &Game, record: &PackRecord) -> bool {
        let length = (self.config.packs.probation_seconds * 1e6) as u64;
        record
            .probation
            .as_ref()
            .is_some_and(|probation| game.clock.now < probation.since.saturating_add(length))
    }

    /// Counts a fault against a build that has just replaced another, and says if it is out.
    fn strike(&self, game: &mut Game, suspect: &Suspect) -> bool {
        let record = record::load(game, &suspect.pack);
        if record.hash() != Some(&suspect.build)
            || record.last_good().is_none()
            || !self.is_on_probation(game, &record)
            || record.probation.iter().any(|it| it.excused.contains(&suspect.doing))
        {
            return false;
        }
        record::edit(game, &suspect.pack, |record| {
            record.probation.as_mut().is_some_and(|probation| {
                push_bounded(&mut probation.strikes, suspect.doing.clone(), STRIKES);
                probation.strikes.len() == STRIKES
            })
        })
    }

    /// Sends a build back, with its companions if it cannot go alone, or else pauses what faults.
    fn take_back(&mut self, game: &mut Game, pack: &str) {
        let Some(probation) = record::load(game, pack).probation else { return };
        let reason = format!("was rolled back because {pack} kept faulting");
        let mut companions = probation.companions;
        companions.retain(|name| {
            record::load(game, name).probation.is_some_and(|it| it.since == probation.since)
        });
        let result =
            self.roll_back(game, &[pack.into()], &reason).or_else(|error| match companions.len() {
                ..2 => Err(error),
                _ => self.roll_back(game, &companions, &reason),
            });
        if let Err(error) = result {
            game.notify_admins(&format!("{pack} keeps faulting, and cannot go back: {error}"));
            // A timer that faults is set aside alone, and the others of its type go on.
            let timers = format!("{pack}:timer ");
            for key in probation.strikes.iter().filter(|key| !key.starts_with(&timers)) {
                game.pause(key, "for faulting just after a swap");
            }
        }
    }

    /// Returns packs to earlier builds, all or none, and bars the builds that they leave. Each is
    /// `PACK` for its last good build, or `PACK@BUILD` with the start of a hash.
    pub(super) fn roll_back(
        &mut self,
        game: &mut Game,
        names: &[String],
        reason: &str,
    ) -> Result<(), String> {
        let (mut changes, mut leaving) = (Changes::new(), Vec::new());
        for name in names {
            let (name, chosen) = name.split_once('@').unwrap_or((name, ""));
            let record = record::load(game, name);
            let hash = game.registry.pack(name).and_then(|pack| pack.revision.hash());
            leaving.push((
                name,
                hash.ok_or_else(|| format!("{name} has no running build"))?.to_string(),
            ));
            let is_chosen = |build: &&KeptBuild| {
                !record.is_barred(build)
                    && build.hash.as_ref().is_some_and(|it| it.starts_with(chosen))
            };
            let build = record.previous.iter().rfind(is_chosen);
            let build = build.ok_or_else(|| {
                format!("{name} has no earlier build {chosen}").trim_end().to_string()
            })?;
            changes.insert(
                name.into(),
                Change::Run(
                    self.revision_from_build(game, name, build, &record)?,
                    SwapReason::Kept,
                ),
            );
        }
        self.swap(game, &changes).map_err(|failure| failure.problem.message)?;
        for (name, hash) in leaving {
            record::edit(game, name, |record| record.bar(&hash, reason));
            game.forget_source(&hash);
        }
        self.reconcile(game, &[]);
        Ok(())
    }

    /// Lays the blame for the last world host's end. No pack code has run yet, and what this
    /// records is stored before any does, so the next start gets further than the last.
    pub fn blame_last_death(
        &mut self,
        game: &mut Game,
        resumed: bool,
        death: Option<Death>,
        last: CrashContext,
    ) -> PoisonInputs {
        let mut deaths: Deaths = game
            .load(game.stores.meta, b"deaths")
            .filter(|_| resumed || death.is_some())
            .unwrap_or_default();
        if let Some(death) = death {
            // A pack may exit with the same status, but then its code was running.
            let is_disk_failure = death == Death::Exit(SYNC_FAILED)
                && last.callback.is_none()
                && last.attempt.is_none()
                && last.strays.is_empty();
            let how = match death {
                _ if is_disk_failure => "could not sync the journal; check the disk".into(),
                Death::Signal(signal) => platform::describe_signal(signal),
                Death::Exit(code) => format!("ended the process with status {code}"),
                Death::Hang => format!("hung for more than {} s", self.config.limits.hang_seconds),
            };
            let from_outside =
                matches!(death, Death::Signal(signal) if platform::is_sent_from_outside(signal));
            let running = last
                .callback
                .clone()
                .or_else(|| last.attempt.clone())
                .or_else(|| last.strays.first().cloned());
            let repeats = if from_outside && running.is_some() && deaths.killed.0 == running {
                deaths.killed.1
            } else {
                0
            };
            deaths.killed = (running.clone().filter(|_| from_outside), repeats + 1);
            let culprit = match from_outside {
                true => running.filter(|_| deaths.killed.1 >= KILLS_TO_COUNT),
                false if is_disk_failure => None,
                false => running.or_else(|| self.newest_on_probation(game)),
            };
            let cause = match &culprit {
                Some(Suspect { pack, doing, .. }) if doing.starts_with(&format!("{pack}:")) => {
                    format!("{doing} {how}")
                }
                Some(Suspect { pack, doing, .. }) => format!("{pack} {how} while {doing}"),
                None => format!("it {how}"),
            };
            game.notify_admins(&format!(
                "the world host has been restarted, with nothing lost: {cause}"
            ));
            // A line that asked for the swap would only ask for it again.
            let tries = if culprit.is_some() && last.attempt.is_some() { 2 } else { 1 };
            for input in last.input.into_iter().cycle().take(tries) {
                push_bounded(&mut deaths.lines, (input, cause.clone()), 16);
            }
            if let Some(job) = culprit.as_ref().and_then(|culprit| culprit.job) {
                push_bounded(&mut deaths.jobs, (job, cause.clone()), 16);
            }
            match (culprit, last.attempt) {
                (Some(_), Some(attempt)) => {
                    let reason = format!("was stopped while {}: {cause}", attempt.doing);
                    record::edit(game, &attempt.pack, |record| record.bar(&attempt.build, &reason));
                }
                (Some(culprit), None) => self.count_death(game, culprit, &cause),
                (None, _) => {}
            }
        }
        game.save(game.stores.meta, b"deaths", &deaths);
        repeated(&deaths.lines)
    }

    /// The likeliest cause of a crash outside any callback, such as on a pack's own thread.
    fn newest_on_probation(&self, game: &Game) -> Option<Suspect> {
        let records = record::names(game).into_iter().map(|name| (record::load(game, &name), name));
        let candidates =
            records.filter(|(record, _)| record.loaded && self.is_on_probation(game, record));
        let (record, pack) =
            candidates.max_by_key(|(record, _)| record.probation.as_ref().map(|it| it.since))?;
        Some(Suspect {
            pack,
            build: record.hash()?.into(),
            doing: "it was the newest build and no callback ran".into(),
            job: None,
        })
    }

    fn count_death(&mut self, game: &mut Game, culprit: Suspect, cause: &str) {
        record::note(game, &culprit.pack, &format!("build {}: {cause}", short(&culprit.build)));
        // These run only as a build leaves, and must not keep it from leaving.
        if [":unload hook", ":migration "].iter().any(|kind| culprit.doing.contains(kind)) {
            return game.pause(&culprit.doing, "for ending the world host");
        }
        // A thread runs from the moment that its library is opened: whether or not the build is in
        // use, before any sentence can be carried out, and whatever is paused. So the last resort
        // is not to open it.
        let record = record::load(game, &culprit.pack);
        let is_thread = culprit.doing == OWN_THREAD;
        let is_current = record.hash() == Some(&culprit.build);
        if !is_current
            || record.pending_blame.is_some()
            || (is_thread && record.deaths.len() == DEATHS)
        {
            return record::edit(game, &culprit.pack, |record| {
                record.bar(&culprit.build, &format!("was stopped: {cause}"));
                if is_current {
                    record.set_aside |= record.last_good().is_none();
                    record.pending_blame = None;
                }
            });
        }
        let (now, out) = (game.clock.now, self.strike(game, &culprit));
        record::edit(game, &culprit.pack.clone(), |record| {
            record.deaths.retain(|at| now < at + DEATH_WINDOW);
            push_bounded(&mut record.deaths, now, DEATHS);
            record.pending_blame = (out || record.deaths.len() == DEATHS).then_some(culprit);
        });
    }

    /// Acts on what [`Packs::blame_last_death`] decided, now that the builds run and can migrate back.
    pub fn apply_blame(&mut self, game: &mut Game) {
        let deaths: Deaths = game.load(game.stores.meta, b"deaths").unwrap_or_default();
        repeated(&deaths.jobs).into_iter().for_each(|(job, cause)| game.give_up_job(job, cause));
        for name in record::names(game) {
            let Some(culprit) = record::edit(game, &name, |record| record.pending_blame.take())
            else {
                continue;
            };
            let record = record::load(game, &name);
            if record.deaths.len() < DEATHS {
                self.take_back(game, &name);
            } else if let Some(trouble) =
                self.settle(game, Changes::from([(name.clone(), Change::Remove)])).remove(&name)
            {
                // Setting it aside would take down the packs that stand on it.
                game.notify_admins(&format!(
                    "{name} keeps ending the world host, but {}",
                    trouble.message()
                ));
                if culprit.doing != OWN_THREAD {
                    game.pause(&culprit.doing, "for ending the world host");
                }
            } else {
                let reason = format!(
                    "was set aside for ending the world host {DEATHS} times, last in {}",
                    culprit.doing
                );
                record::edit(game, &name, |record| {
                    record.bar(&culprit.build, &reason);
                    record.set_aside = true;
                });
            }
        }
    }
}

/// Whatever was running at more than one death.
fn repeated<T: Clone + PartialEq>(running: &[(T, String)]) -> Vec<(T, String)> {
    let twice =
        |(id, _): &&(T, String)| running.iter().filter(|(other, _)| other == id).count() > 1;
    running.iter().filter(twice).cloned().collect()
}
