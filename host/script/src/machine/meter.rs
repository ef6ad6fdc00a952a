//! The limits of one run.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use mlua::Lua;
use mudhost_platform::thread_time;

use super::errors::{self, Place};
use crate::failure::Failure;

/// A step is a turn of a loop, a call or a return.
pub const MAX_STEPS: u64 = 1_000_000;
/// One step may take a few milliseconds, on the largest string or table that fits.
const CHARGES_PER_LOOK_AT_CLOCK: u32 = 4;
/// Until then the processor's time is not asked for, as that is a system call.
const BRIEF: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// All that it may allocate.
    pub bytes: usize,
    /// Of the processor. It stops steps that are slow.
    pub time: Duration,
    /// For a replay: the steps after which the run was cut off.
    pub cut_after: Option<u64>,
}

impl Limits {
    pub fn out_of_memory(self) -> Failure {
        Failure::CutOff(format!("it used more than {} MiB of memory", self.bytes >> 20))
    }
}

#[derive(Default)]
pub struct State {
    pub is_running: bool,
    /// A file is running, and not yet a callback.
    pub is_loading: bool,
    pub is_describing: bool,
    pub limits: Limits,
    pub steps: u64,
    pub failure: Option<Failure>,
    pub place: Option<Place>,
    charges: u32,
    started: Option<Instant>,
    thread_time: Option<Duration>,
    most_bytes: usize,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub fn with<T>(work: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(work)
}

/// It holds the state of the run around this one.
pub struct Meter<'l>(&'l Lua, State);

impl<'l> Meter<'l> {
    pub fn begin(lua: &'l Lua, limits: Limits) -> Self {
        let outer = with(|it| if it.is_running { it.most_bytes } else { usize::MAX });
        let most_bytes = outer.min(lua.used_memory() + limits.bytes);
        let _ = lua.set_memory_limit(most_bytes);
        let started = Some(Instant::now());
        Self(
            lua,
            STATE.replace(State {
                is_running: true,
                limits,
                most_bytes,
                started,
                ..State::default()
            }),
        )
    }

    pub fn end(self) -> State {
        STATE.take()
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        let _ = self.0.set_memory_limit(self.1.most_bytes);
        STATE.set(std::mem::take(&mut self.1));
    }
}

/// Counts steps, and returns how many the run has taken.
pub fn charge(lua: &Lua, steps: u64) -> mlua::Result<u64> {
    with(|state| state.charge(steps)).map_err(|failure| errors::raise(lua, failure))
}

impl State {
    fn charge(&mut self, steps: u64) -> Result<u64, Failure> {
        if !self.is_running {
            return Ok(0);
        }
        self.charges += 1;
        if self.limits.cut_after.is_some_and(|it| self.steps >= it)
            || self.charges.is_multiple_of(CHARGES_PER_LOOK_AT_CLOCK) && self.is_late()
        {
            let most = self.limits.time.as_millis();
            return Err(Failure::CutOff(format!("it ran for more than {most} ms")));
        }
        self.steps = self.steps.saturating_add(steps.max(1));
        match self.steps > MAX_STEPS {
            true => Err(Failure::Runaway(format!("it took more than {MAX_STEPS} steps"))),
            false => Ok(self.steps),
        }
    }

    /// Time that other programs have had does not count.
    fn is_late(&mut self) -> bool {
        let passed = self.started.map_or(Duration::ZERO, |it| it.elapsed());
        if passed < BRIEF {
            return false;
        }
        let before = *self.thread_time.get_or_insert_with(thread_time);
        passed > self.limits.time && thread_time() - before > self.limits.time
    }
}
