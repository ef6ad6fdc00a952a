//! How far each running script has come. It is world data, so a `wait` outlasts a swap or a crash.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::CurrentDate;

use super::{Done, Run, problem};
use crate::{
    HOUR,
    data::{DgSource, Variable},
    language::words::{after, number},
};

const PULSE: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_hours(24 * 365);
/// How often `wait until` looks at the calendar, whose pace is the owner's to set.
const CALENDAR_CHECK: Duration = Duration::from_secs(2);
/// A run that is overdue by this much has lost its timer, as a copy of its holder has.
const LOST_AFTER: Duration = Duration::from_secs(60);
const MINUTES_A_DAY: u64 = 24 * 60;

#[derive(Data, Serialize, Deserialize, Clone, Debug)]
pub struct Progress {
    pub trigger: Entity,
    /// A hash of the source, to which `next` belongs.
    source: u64,
    /// From 0.
    pub next: u32,
    pub locals: Vec<Variable>,
    pub context: i64,
    pub open_ifs: u32,
    pub turns: u32,
    pub timer: Option<TimerId<Resume>>,
    /// For `wait until`, in minutes since the calendar began.
    until: Option<u64>,
    /// The player whose private words it may hold. Nobody else is shown its lines or its variables.
    pub private_to: Option<Entity>,
}

/// The scripts that are running or waiting on something. None of them is set off again meanwhile.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(incidental, private, reserved, yields)]
pub struct DgRunning {
    pub runs: Vec<Progress>,
}

#[derive(Timer, Serialize, Deserialize)]
pub struct Resume {
    holder: Entity,
    trigger: Entity,
}

pub enum Wait {
    For(Duration),
    Until(u64),
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgRunning>();
    pack.timer(resume);
}

/// FNV-1a. The standard library's hashes may change with the compiler.
pub fn hash(source: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    source.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

impl Progress {
    pub fn new(trigger: Entity, source: &str) -> Self {
        let (source, locals) = (hash(source), Vec::new());
        let (timer, until, private_to) = (None, None, None);
        Self {
            trigger,
            source,
            next: 0,
            locals,
            context: 0,
            open_ifs: 0,
            turns: 0,
            timer,
            until,
            private_to,
        }
    }
}

fn minutes_passed(world: &mut World) -> Outcome<u64> {
    let date = world.call(CurrentDate {})?;
    Ok(date.days_passed * MINUTES_A_DAY + u64::from(date.hour * 60 + date.minute))
}

impl Wait {
    pub fn pulses(count: u32) -> Self {
        Self::For(PULSE * count)
    }

    /// `5` in tenths of a second, `5 s`, `5 t` in hours of the old game, or `until 14:30`.
    pub fn read(world: &mut World, text: &str) -> Done<Self> {
        if let Some(time) = after(text, "until ") {
            let minute = match time.split_once(':') {
                Some((hour, minute)) => {
                    number(hour).clamp(0, 24) * 60 + number(minute).clamp(0, 59)
                }
                None => number(time).clamp(0, 2400) / 100 * 60 + number(time).max(0) % 100,
            };
            let now = minutes_passed(world)?;
            let ahead = (minute as u64 + MINUTES_A_DAY - now % MINUTES_A_DAY) % MINUTES_A_DAY;
            return Ok(Self::Until(now + if ahead == 0 { MINUTES_A_DAY } else { ahead }));
        }
        if text.is_empty() {
            return problem("`wait` needs a time");
        }
        let unit = match text.trim_start_matches(|it: char| !it.is_alphabetic()).chars().next() {
            Some('s') => Duration::from_secs(1),
            Some('t') => HOUR,
            _ => PULSE,
        };
        let count = number(text).clamp(0, u32::MAX.into()) as u32;
        Ok(Self::For((unit * count).clamp(PULSE, LONGEST_WAIT)))
    }
}

fn runs(world: &World, holder: Entity) -> Vec<Progress> {
    world.get::<DgRunning>(holder).unwrap_or_default().runs
}

pub fn is_running(world: &World, holder: Entity, trigger: Entity) -> bool {
    let is_lost = |timer: TimerId<Resume>| timer.due() + LOST_AFTER < world.now();
    runs(world, holder).iter().any(|it| it.trigger == trigger && !it.timer.is_some_and(is_lost))
}

pub(super) fn keep(world: &mut World, holder: Entity, progress: &Progress) -> Outcome {
    let mut runs = runs(world, holder);
    runs.retain(|it| it.trigger != progress.trigger);
    // Only a run that waits needs its variables kept.
    let locals = if progress.timer.is_some() { progress.locals.clone() } else { Vec::new() };
    runs.push(Progress { locals, ..*progress });
    world.insert(holder, DgRunning { runs })
}

/// Ends a run, if there is one.
pub fn forget(world: &mut World, holder: Entity, trigger: Entity) -> Outcome {
    let (ended, runs): (Vec<_>, Vec<_>) =
        runs(world, holder).into_iter().partition(|it| it.trigger == trigger);
    for timer in ended.into_iter().filter_map(|it| it.timer) {
        world.cancel_timer(timer);
    }
    if runs.is_empty() {
        world.remove::<DgRunning>(holder);
        return Ok(());
    }
    world.insert(holder, DgRunning { runs })
}

pub(super) fn begin(world: &mut World, holder: Entity, progress: Progress, wait: Wait) -> Outcome {
    let (delay, until) = match wait {
        Wait::For(delay) => (delay, None),
        Wait::Until(minute) => (CALENDAR_CHECK, Some(minute)),
    };
    let timer = Some(world.start_timer(delay, Resume { holder, trigger: progress.trigger })?);
    keep(world, holder, &Progress { timer, until, ..progress })
}

fn resume(world: &mut World, Resume { holder, trigger }: Resume) -> Outcome {
    let Some(progress) = runs(world, holder).into_iter().find(|it| it.trigger == trigger) else {
        return Ok(());
    };
    if let Some(until) = progress.until
        && minutes_passed(world)? < until
    {
        return begin(world, holder, progress, Wait::Until(until));
    }
    // After an edit, its place in the script means nothing.
    let source = world.get::<DgSource>(trigger).filter(|it| hash(&it.text) == progress.source);
    let progress = Progress { timer: None, until: None, ..progress };
    match source.zip(Run::new(world, holder, progress)) {
        Some((source, run)) => run.go_on(&source.text).map(drop),
        None => forget(world, holder, trigger),
    }
}
