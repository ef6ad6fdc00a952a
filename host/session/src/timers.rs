//! Everything that waits for a time.

use std::collections::BTreeSet;

use foldhash::HashMap;
use mudhost_wire::SessionId;
use serde::{Deserialize, Serialize};

use crate::{socket::SocketId, time::Uptime};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Timer {
    /// A WebSocket has not said `hello`.
    Hello(SocketId),
    KeepAlive(SocketId),
    /// `limits.login_seconds` are over.
    Login(SessionId),
    /// The rate limit lets the next line through.
    NextLine(SessionId),
    /// The prompt stops waiting for its views.
    Snapshot(SessionId),
    /// A web session has no socket: time to tell the world, or to give up.
    Detached(SessionId),
    /// The greeting stops waiting to hear whether a telnet client has UTF-8.
    Encoding(SocketId),
}

type Queue = BTreeSet<(Uptime, Timer)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Queue", into = "Queue")]
pub struct Timers {
    queue: Queue,
    deadlines: HashMap<Timer, Uptime>,
}

impl Timers {
    /// Replaces any earlier deadline of this timer.
    pub fn set(&mut self, timer: Timer, at: Uptime) {
        if let Some(old) = self.deadlines.insert(timer, at) {
            self.queue.remove(&(old, timer));
        }
        self.queue.insert((at, timer));
    }

    pub fn cancel(&mut self, timer: Timer) {
        if let Some(at) = self.deadlines.remove(&timer) {
            self.queue.remove(&(at, timer));
        }
    }

    pub fn cancel_for_session(&mut self, session: SessionId) {
        for timer in [Timer::Login, Timer::NextLine, Timer::Snapshot, Timer::Detached] {
            self.cancel(timer(session));
        }
    }

    pub fn cancel_for_socket(&mut self, socket: SocketId) {
        self.cancel(Timer::Hello(socket));
        self.cancel(Timer::KeepAlive(socket));
        self.cancel(Timer::Encoding(socket));
    }

    pub fn next_deadline(&self) -> Option<Uptime> {
        self.queue.first().map(|&(at, _)| at)
    }

    pub fn pop_due(&mut self, now: Uptime) -> Option<Timer> {
        let &(_, timer) = self.queue.first().filter(|(at, _)| *at <= now)?;
        self.cancel(timer);
        Some(timer)
    }
}

impl From<Queue> for Timers {
    fn from(queue: Queue) -> Self {
        Self { deadlines: queue.iter().map(|&(at, timer)| (timer, at)).collect(), queue }
    }
}

impl From<Timers> for Queue {
    fn from(timers: Timers) -> Self {
        timers.queue
    }
}
