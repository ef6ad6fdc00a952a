//! The threads that jobs run on: how many each pack may have, and for how long.
//!
//! A thread cannot be stopped. One that passes its deadline is given up and left to run, and the
//! world host is replaced when there are too many of those.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use crate::activity::JOB_SLOTS;

/// Jobs at once, of one pack and of all.
pub const PER_PACK: usize = 8;
const AT_ONCE: usize = 32;
const MAX_GIVEN_UP: usize = JOB_SLOTS - AT_ONCE;

type Outcome = Result<Vec<u8>, String>;

struct Thread {
    pack: String,
    /// The job's id, until its outcome has been handled.
    job: Option<u64>,
    has_ended: Arc<AtomicBool>,
}

/// Each thread's place is its slot in the activity file.
pub struct Threads([Option<Thread>; JOB_SLOTS]);

impl Default for Threads {
    fn default() -> Self {
        Self([const { None }; JOB_SLOTS])
    }
}

impl Threads {
    fn awaited(&self) -> impl Iterator<Item = &Thread> {
        self.0.iter().flatten().filter(|thread| thread.job.is_some())
    }

    pub fn running(&self) -> usize {
        self.awaited().count()
    }

    pub fn running_for(&self, pack: &str) -> usize {
        self.awaited().filter(|thread| thread.pack == pack).count()
    }

    pub fn has(&self, job: u64) -> bool {
        self.awaited().any(|thread| thread.job == Some(job))
    }

    /// Whether so many threads have been given up that they keep jobs waiting.
    pub fn are_used_up(&self) -> bool {
        let all = self.0.iter().flatten();
        all.filter(|thread| thread.job.is_none() && !thread.is_over()).count() >= MAX_GIVEN_UP
    }

    pub fn free_slot(&self) -> Option<usize> {
        let slot = self.0.iter().position(|slot| slot.as_ref().is_none_or(Thread::is_over));
        slot.filter(|_| self.running() < AT_ONCE)
    }

    /// Runs `work`, and calls `deliver` once: with its outcome, or with an error at the deadline.
    /// The time starts once `wait` has returned.
    pub fn start(
        &mut self,
        slot: usize,
        (pack, job): (&str, u64),
        (wait, deadline): (impl FnOnce() + Send + 'static, Duration),
        work: impl FnOnce() -> Outcome + Send + 'static,
        deliver: impl FnOnce(Outcome) + Send + 'static,
    ) {
        let has_ended = Arc::new(AtomicBool::new(false));
        let thread = Thread { pack: pack.into(), job: Some(job), has_ended: has_ended.clone() };
        let watch = move || {
            wait();
            deliver(run_within(deadline, has_ended, work))
        };
        // Without a thread the job goes on waiting, and is tried again after the next batch.
        let started = thread::Builder::new().name("job deadline".into()).spawn(watch);
        self.0[slot] = started.ok().map(|_| thread);
    }

    /// Notes that a job's outcome has been handled.
    pub fn release(&mut self, job: u64) {
        self.0.iter_mut().flatten().for_each(|thread| _ = thread.job.take_if(|it| *it == job));
    }
}

impl Thread {
    fn is_over(&self) -> bool {
        self.job.is_none() && self.has_ended.load(Ordering::Acquire)
    }
}

fn run_within(
    deadline: Duration,
    has_ended: Arc<AtomicBool>,
    work: impl FnOnce() -> Outcome + Send + 'static,
) -> Outcome {
    let ((sender, receiver), ended) = (mpsc::channel(), has_ended.clone());
    let run = move || {
        let outcome = work();
        ended.store(true, Ordering::Release);
        let _ = sender.send(outcome);
    };
    if let Err(error) = thread::Builder::new().name("job".into()).spawn(run) {
        has_ended.store(true, Ordering::Release);
        return Err(format!("it could not be given a thread: {error}"));
    }
    receiver.recv_timeout(deadline).unwrap_or_else(|_| {
        let seconds = deadline.as_secs_f64();
        Err(format!("it ran for more than {seconds} s, which is limits.job_seconds"))
    })
}
