//! The lines that one client has typed and the output that it is owed, whatever its protocol.

use std::{
    collections::VecDeque,
    mem::{replace, take},
    time::Duration,
};

use mudhost_terminal::{ActiveSettings, ClientInput, ClientOutput, Prompt, Settings};
use mudhost_text::Text;
use mudhost_wire::{PreferencesCommand, Wanted};
use serde::{Deserialize, Serialize};

use crate::{
    limits::{RateLimiter, Surplus},
    time::Uptime,
};

/// With this many lines waiting the socket is not read, so TCP holds back the rest.
const WAITING_LINES: usize = 32;

pub enum NextInput {
    Ready(ClientInput),
    NotBefore(Uptime),
    /// Nothing is typed, or the last line is unanswered.
    NotYet,
    /// The client will send no more, and all that it sent has been answered.
    Ended,
}

/// The gateway's own open question, which stands in for every other prompt.
#[derive(Serialize, Deserialize)]
struct Question {
    prompt: Text,
    is_secret: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ClientQueues {
    input: VecDeque<ClientInput>,
    output: Vec<ClientOutput>,
    rate: RateLimiter,
    /// Its lines wait until then, to pay for the text that they have sent to others.
    pub postponed_until: Option<Uptime>,
    surplus: Surplus,
    lines_taken: u64,
    /// The world has yet to answer the last input, so further lines wait.
    pub is_held: bool,
    /// Its output does not wake its socket.
    is_deferred: bool,
    needs_wake: bool,
    /// The client will send no more. The lines that it did send still run.
    pub input_ended: bool,
    is_closed: bool,
    /// The link broke, so the last output may never have been seen.
    pub was_cut: bool,
    question: Option<Question>,
    settings: ActiveSettings,
    wanted: Wanted,
}

/// Input.
impl ClientQueues {
    pub fn set_rate(&mut self, lines_per_second: u32) {
        self.rate = RateLimiter::new(lines_per_second);
    }

    pub fn wants_input(&self) -> bool {
        !self.input_ended && self.input.len() < WAITING_LINES
    }

    pub fn push_input(&mut self, input: ClientInput) {
        self.input.push_back(input);
    }

    /// It goes before any lines that were typed ahead.
    pub fn push_account_command(&mut self, command: PreferencesCommand, args: String) {
        self.input.push_front(ClientInput::AccountCommand(command, args));
    }

    pub fn want(&mut self, wanted: Wanted) {
        self.wanted = wanted;
        if self.input.back() != Some(&ClientInput::ViewsChanged) {
            self.push_input(ClientInput::ViewsChanged);
        }
    }

    pub fn next_input(&mut self, now: Uptime) -> NextInput {
        if self.is_held {
            return NextInput::NotYet;
        } else if self.input.is_empty() {
            return if self.input_ended { NextInput::Ended } else { NextInput::NotYet };
        }
        let wait = match self.postponed_until.filter(|until| *until > now) {
            Some(until) => until - now,
            None => self.rate.take(now),
        };
        if !wait.is_zero() {
            return NextInput::NotBefore(now + wait);
        }
        self.needs_wake |= self.input.len() >= WAITING_LINES;
        let Some(input) = self.input.pop_front() else { return NextInput::NotYet };
        let is_typed =
            !matches!(input, ClientInput::ViewsChanged | ClientInput::AccountCommand(..));
        self.lines_taken += u64::from(is_typed);
        if self.input.is_empty() {
            // Gives back the memory of a large paste.
            self.input.shrink_to(4);
        }
        NextInput::Ready(input)
    }

    /// How many of the client's lines and actions have had their turn.
    pub fn lines_taken(&self) -> u64 {
        self.lines_taken
    }

    /// Whether every line has been run and answered.
    pub fn is_idle(&self) -> bool {
        self.input.is_empty() && !self.is_held
    }

    /// The views that the client asks for, and those in the prompt.
    pub fn wanted(&self) -> Wanted {
        let mut names: Vec<_> = self.settings.prompt.views().map(String::from).collect();
        names.extend(self.wanted.names.iter().cloned());
        names.sort();
        names.dedup();
        Wanted { names, ..self.wanted.clone() }
    }
}

/// Output.
impl ClientQueues {
    pub fn show(&mut self, output: ClientOutput) {
        if !self.is_closed {
            self.output.push(output);
            self.needs_wake |= !self.is_deferred;
        }
    }

    pub fn say(&mut self, text: impl Into<Text>) {
        self.show(ClientOutput::Text(text.into()));
    }

    /// `None` is the usual prompt.
    pub fn prompt(&mut self, prompt: Option<Text>, ends_answer: bool) {
        if ends_answer && self.input.iter().all(|it| *it == ClientInput::ViewsChanged) {
            self.show(ClientOutput::Answered);
        }
        let is_open =
            self.is_held || matches!(self.input.front(), Some(ClientInput::AccountCommand(..)));
        self.show(ClientOutput::LinesAnswered(self.lines_taken.saturating_sub(is_open.into())));
        let question = self.question.as_ref().map(|it| it.prompt.clone());
        self.show(ClientOutput::Prompt(question.or(prompt)));
    }

    pub fn ask(&mut self, prompt: Text, is_secret: bool) {
        self.question = Some(Question { prompt, is_secret });
        self.ask_again();
    }

    pub fn ask_again(&mut self) {
        self.show(ClientOutput::Hide(self.question.as_ref().is_some_and(|it| it.is_secret)));
        self.prompt(None, false);
    }

    pub fn stop_asking(&mut self) {
        self.question = None;
        self.show(ClientOutput::Hide(false));
    }

    pub fn settings(&self) -> &Settings {
        &self.settings.settings
    }

    /// Puts settings in force, from the next output on.
    pub fn apply_settings(&mut self, settings: Settings, usual_prompt: &str) {
        let prompt = Prompt::parse(settings.prompt.as_deref().unwrap_or(usual_prompt));
        self.settings = ActiveSettings { settings, prompt };
        self.show(ClientOutput::Settings(self.settings.clone()));
    }

    /// Lets output gather. False if it is gathering already.
    pub fn defer(&mut self) -> bool {
        !replace(&mut self.is_deferred, true)
    }

    pub fn is_deferred(&self) -> bool {
        self.is_deferred
    }

    pub fn stop_deferring(&mut self) {
        self.needs_wake |= take(&mut self.is_deferred);
    }

    /// Whether there is new output, or room for input, since the last call.
    pub fn take_wake(&mut self) -> bool {
        take(&mut self.needs_wake)
    }

    pub fn take_output(&mut self) -> Vec<ClientOutput> {
        take(&mut self.output)
    }

    /// Notes output that another player's line has caused, and returns what it costs them.
    pub fn add_surplus(&mut self, bytes: usize, now: Uptime) -> Duration {
        self.surplus.add(bytes, &self.rate, now)
    }

    /// How much unsent output it may have above `limits.output_bytes`.
    pub fn surplus_bytes(&self, now: Uptime) -> usize {
        self.surplus.bytes(&self.rate, now)
    }

    /// What is waiting is still sent, and nothing after it.
    pub fn close(&mut self) {
        self.show(ClientOutput::Hide(false));
        self.is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}
