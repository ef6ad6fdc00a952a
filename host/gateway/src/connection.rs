//! One client, whatever its protocol: the lines that it typed and the output that it is owed.

use std::{
    cell::RefCell,
    collections::VecDeque,
    rc::Rc,
    time::{Duration, Instant},
};

use mudhost_terminal::{ActiveSettings, Capabilities, ClientInput, ClientOutput, Prompt, Settings};
use mudhost_text::Text;
use mudhost_wire::{PreferencesCommand, Wanted};
use tokio::sync::Notify;

use crate::limits::{Pace, Surplus};

/// With this many lines waiting the socket is not read, so TCP holds back the rest.
const WAITING_LINES: usize = 32;

pub struct Connection {
    state: RefCell<State>,
    line_ready: Notify,
    client_ready: Notify,
}

#[derive(Default)]
struct State {
    typed: VecDeque<ClientInput>,
    shown: Vec<ClientOutput>,
    pace: Pace,
    /// Its lines wait until then, to pay for the text that they have sent to others.
    postponed_until: Option<Instant>,
    surplus: Surplus,
    lines_taken: u64,
    /// The world has yet to answer this connection's last input.
    held: bool,
    /// Its output does not wake it.
    is_deferred: bool,
    input_ended: bool,
    closed: bool,
    was_cut: bool,
    /// The gateway's own open question, which stands in for every other prompt.
    question: Option<Text>,
    chosen: Rc<ActiveSettings>,
    capabilities: Option<Capabilities>,
    wanted: Wanted,
}

impl Connection {
    pub fn new(lines_per_second: u32) -> Self {
        let state = State { pace: Pace::new(lines_per_second), ..State::default() };
        Self { state: state.into(), line_ready: Notify::new(), client_ready: Notify::new() }
    }

    pub fn set_pace(&self, lines_per_second: u32) {
        self.state.borrow_mut().pace = Pace::new(lines_per_second);
    }

    /// The next line, once its turn has come; `None` when there will be no more.
    pub async fn next_line(&self) -> Option<ClientInput> {
        loop {
            let wait = {
                let mut state = self.state.borrow_mut();
                if state.closed || (state.input_ended && state.typed.is_empty() && !state.held) {
                    return None;
                }
                let is_next = !state.held && !state.typed.is_empty();
                is_next.then(|| {
                    let now = Instant::now();
                    match state.postponed_until.filter(|until| *until > now) {
                        Some(until) => until - now,
                        None => state.pace.take(now),
                    }
                })
            };
            match wait {
                None => self.line_ready.notified().await,
                Some(Duration::ZERO) => return self.pop_line(),
                // Closing ends the wait.
                Some(wait) => _ = tokio::time::timeout(wait, self.line_ready.notified()).await,
            }
        }
    }

    fn pop_line(&self) -> Option<ClientInput> {
        let State { typed, lines_taken, .. } = &mut *self.state.borrow_mut();
        if typed.len() >= WAITING_LINES {
            self.client_ready.notify_one();
        }
        let line = typed.pop_front();
        *lines_taken += u64::from(!matches!(
            line,
            None | Some(ClientInput::ViewsChanged | ClientInput::AccountCommand(..))
        ));
        if typed.is_empty() {
            // Gives back the memory of a large paste.
            typed.shrink_to(4);
        }
        line
    }

    /// How many of the client's lines and actions have had their turn.
    pub fn lines_taken(&self) -> u64 {
        self.state.borrow().lines_taken
    }

    /// Keeps back further lines, or lets them go on.
    pub fn hold(&self, held: bool) {
        if std::mem::replace(&mut self.state.borrow_mut().held, held) && !held {
            self.line_ready.notify_one();
        }
    }

    pub fn postpone_lines(&self, until: Option<Instant>) {
        self.state.borrow_mut().postponed_until = until;
    }

    /// Notes output that another player's line has caused, and returns what it costs them.
    pub fn take_surplus(&self, bytes: usize, now: Instant) -> Duration {
        let State { surplus, pace, .. } = &mut *self.state.borrow_mut();
        surplus.add(bytes, pace, now)
    }

    pub fn show(&self, shown: ClientOutput) {
        let mut state = self.state.borrow_mut();
        if !state.closed {
            state.shown.push(shown);
            if !state.is_deferred {
                self.client_ready.notify_one();
            }
        }
    }

    /// Lets output gather. False if it is gathering already.
    pub fn defer(&self) -> bool {
        !std::mem::replace(&mut self.state.borrow_mut().is_deferred, true)
    }

    pub fn stop_deferring(&self) {
        if std::mem::take(&mut self.state.borrow_mut().is_deferred) {
            self.client_ready.notify_one();
        }
    }

    pub fn say(&self, text: impl Into<Text>) {
        self.show(ClientOutput::Text(text.into()));
    }

    /// `None` is the usual prompt.
    pub fn prompt(&self, prompt: Option<Text>, ends_answer: bool) {
        if ends_answer
            && self.state.borrow().typed.iter().all(|it| *it == ClientInput::ViewsChanged)
        {
            self.show(ClientOutput::Answered);
        }
        let (question, answered) = {
            let state = self.state.borrow();
            let is_open =
                state.held || matches!(state.typed.front(), Some(ClientInput::AccountCommand(..)));
            (state.question.clone(), state.lines_taken.saturating_sub(is_open.into()))
        };
        self.show(ClientOutput::LinesAnswered(answered));
        self.show(ClientOutput::Prompt(question.or(prompt)));
    }

    pub fn ask(&self, question: &str, secret: bool) {
        self.state.borrow_mut().question = Some(question.into());
        self.show(ClientOutput::Hide(secret));
        self.prompt(None, false);
    }

    pub fn stop_asking(&self) {
        self.state.borrow_mut().question = None;
        self.show(ClientOutput::Hide(false));
    }

    /// It goes before any lines that were typed ahead.
    pub fn push_errand(&self, command: PreferencesCommand, args: String) {
        self.state.borrow_mut().typed.push_front(ClientInput::AccountCommand(command, args));
    }

    /// Puts settings in force, from the next output on.
    pub fn choose(&self, settings: Settings, usual_prompt: &str) {
        let prompt = Prompt::parse(settings.prompt.as_deref().unwrap_or(usual_prompt));
        let chosen = Rc::new(ActiveSettings { settings, prompt });
        self.state.borrow_mut().chosen = chosen.clone();
        self.show(ClientOutput::Settings(chosen));
    }

    pub fn settings(&self) -> Settings {
        self.state.borrow().chosen.settings.clone()
    }

    pub fn capabilities(&self) -> Capabilities {
        self.state.borrow().capabilities.unwrap_or(Capabilities::BROWSER)
    }

    /// The views that the client asks for, and those in the prompt.
    pub fn wanted(&self) -> Wanted {
        let state = self.state.borrow();
        let mut names: Vec<_> = state.chosen.prompt.views().map(String::from).collect();
        names.sort();
        names.dedup();
        Wanted { names, ..state.wanted.clone() }
    }

    /// Whether every line has been run and answered.
    pub fn is_idle(&self) -> bool {
        let state = self.state.borrow();
        state.typed.is_empty() && !state.held
    }

    pub fn was_cut(&self) -> bool {
        self.state.borrow().was_cut
    }

    /// Sends what is waiting, then hangs up.
    pub fn close(&self) {
        self.show(ClientOutput::Hide(false));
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

    /// How much unsent output it may have above `limits.output_bytes`.
    pub fn surplus_bytes(&self) -> usize {
        let state = self.state.borrow();
        state.surplus.bytes(&state.pace, Instant::now())
    }

    pub fn push_line(&self, typed: ClientInput) {
        self.state.borrow_mut().typed.push_back(typed);
        self.line_ready.notify_one();
    }

    pub fn want(&self, wanted: Wanted) {
        self.state.borrow_mut().wanted = wanted;
        if self.state.borrow().typed.back() != Some(&ClientInput::ViewsChanged) {
            self.push_line(ClientInput::ViewsChanged);
        }
    }

    pub fn set_capabilities(&self, capabilities: Capabilities) {
        self.state.borrow_mut().capabilities = Some(capabilities);
    }

    /// The link broke, so the last output may never have been seen.
    pub fn cut(&self) {
        self.state.borrow_mut().was_cut = true;
    }

    /// The client will send no more. The lines that it did send still run.
    pub fn end_input(&self) {
        self.state.borrow_mut().input_ended = true;
        self.line_ready.notify_one();
    }

    pub fn take_output(&self) -> Vec<ClientOutput> {
        std::mem::take(&mut self.state.borrow_mut().shown)
    }

    /// Waits until there may be new output, or room for input.
    pub async fn changed(&self) {
        self.client_ready.notified().await;
    }
}
