//! One client, whatever its protocol: the lines that it typed and the output that it is owed.

use std::{
    cell::RefCell,
    collections::VecDeque,
    time::{Duration, Instant},
};

use mudhost_text::Text;
use tokio::sync::Notify;

use crate::limits::Pace;

/// With this many lines waiting the socket is not read, so TCP holds back the rest.
const WAITING_LINES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    /// Holds only printable characters.
    Line(String),
    TooLong,
}

#[derive(Debug)]
pub enum Shown {
    /// Whole lines.
    Text(Text),
    /// `None` is the usual prompt.
    Prompt(Option<Text>),
    /// Whether what the player types from now on is a secret.
    Hide(bool),
}

pub struct Connection {
    state: RefCell<State>,
    line_ready: Notify,
    client_ready: Notify,
}

#[derive(Default)]
struct State {
    typed: VecDeque<Typed>,
    shown: Vec<Shown>,
    pace: Pace,
    /// The world has yet to answer this connection's last input.
    held: bool,
    input_ended: bool,
    closed: bool,
}

impl Connection {
    pub fn new(lines_per_second: u32) -> Self {
        let state = State { pace: Pace::new(lines_per_second), ..State::default() };
        Self { state: state.into(), line_ready: Notify::new(), client_ready: Notify::new() }
    }

    /// The next line, once its turn has come; `None` when there will be no more.
    pub async fn next_line(&self) -> Option<Typed> {
        loop {
            let wait = {
                let mut state = self.state.borrow_mut();
                if state.closed || (state.input_ended && state.typed.is_empty() && !state.held) {
                    return None;
                }
                let is_next = !state.held && !state.typed.is_empty();
                is_next.then(|| state.pace.take(Instant::now()))
            };
            match wait {
                None => self.line_ready.notified().await,
                Some(Duration::ZERO) => return self.pop_line(),
                Some(wait) => tokio::time::sleep(wait).await,
            }
        }
    }

    fn pop_line(&self) -> Option<Typed> {
        let typed = &mut self.state.borrow_mut().typed;
        if typed.len() == WAITING_LINES {
            self.client_ready.notify_one();
        }
        let line = typed.pop_front();
        if typed.is_empty() {
            // Gives back the memory of a large paste.
            typed.shrink_to(4);
        }
        line
    }

    /// Keeps back further lines, or lets them go on.
    pub fn hold(&self, held: bool) {
        self.state.borrow_mut().held = held;
        if !held {
            self.line_ready.notify_one();
        }
    }

    pub fn show(&self, shown: Shown) {
        let mut state = self.state.borrow_mut();
        if !state.closed {
            state.shown.push(shown);
            self.client_ready.notify_one();
        }
    }

    pub fn say(&self, text: impl Into<Text>) {
        self.show(Shown::Text(text.into()));
    }

    /// Sends what is waiting, then hangs up.
    pub fn close(&self) {
        self.show(Shown::Hide(false));
        self.state.borrow_mut().closed = true;
        self.line_ready.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.state.borrow().closed
    }
}

/// The side that a protocol uses.
impl Connection {
    pub fn wants_input(&self) -> bool {
        let state = self.state.borrow();
        !state.input_ended && state.typed.len() < WAITING_LINES
    }

    pub fn push_line(&self, typed: Typed) {
        self.state.borrow_mut().typed.push_back(typed);
        self.line_ready.notify_one();
    }

    /// The client will send no more. The lines that it did send still run.
    pub fn end_input(&self) {
        self.state.borrow_mut().input_ended = true;
        self.line_ready.notify_one();
    }

    pub fn take_output(&self) -> Vec<Shown> {
        std::mem::take(&mut self.state.borrow_mut().shown)
    }

    /// Waits until there may be new output, or room for input.
    pub async fn changed(&self) {
        self.client_ready.notified().await;
    }
}
