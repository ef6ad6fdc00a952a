//! Option negotiation by RFC 1143: a refusal is never answered, so there are no loops.
//!
//! It differs in queueing no request behind an unanswered one, as some clients never answer.

use super::codes::*;

#[derive(Clone, Copy, PartialEq)]
enum State {
    No,
    WantYes,
    Yes,
    WantNo,
}

/// One option, on one side of the connection.
struct Switch {
    option: u8,
    /// The verbs that we send to turn it on and off.
    on: u8,
    off: u8,
    state: State,
    wanted: bool,
}

impl Switch {
    fn ours(option: u8) -> Self {
        Self { option, on: WILL, off: WONT, state: State::No, wanted: false }
    }

    fn theirs(option: u8) -> Self {
        Self { on: DO, off: DONT, ..Self::ours(option) }
    }

    fn want(&mut self, wanted: bool, out: &mut Vec<u8>) {
        self.wanted = wanted;
        let (state, verb) = match (self.state, wanted) {
            (State::No | State::WantNo, true) => (State::WantYes, self.on),
            (State::Yes | State::WantYes, false) => (State::WantNo, self.off),
            _ => return,
        };
        self.state = state;
        out.extend([IAC, verb, self.option]);
    }

    fn hear(&mut self, yes: bool, out: &mut Vec<u8>) {
        let (state, reply) = match (self.state, yes) {
            (State::No, true) if self.wanted => (State::Yes, Some(self.on)),
            (State::No, true) | (State::Yes, false) => (State::No, Some(self.off)),
            (State::WantYes | State::Yes, true) => (State::Yes, None),
            (State::WantNo, _) | (State::No | State::WantYes, false) => (State::No, None),
        };
        self.state = state;
        if let Some(verb) = reply {
            out.extend([IAC, verb, self.option]);
        }
    }
}

pub struct Options {
    echo: Switch,
    end_of_record: Switch,
    window_size: Switch,
}

impl Options {
    /// Writes the opening offers. SGA is not among them: it puts telnet into character mode.
    pub fn offer(out: &mut Vec<u8>) -> Self {
        let mut options = Self {
            echo: Switch::ours(ECHO),
            end_of_record: Switch::ours(END_OF_RECORD),
            window_size: Switch::theirs(NAWS),
        };
        options.end_of_record.want(true, out);
        options.window_size.want(true, out);
        options
    }

    pub fn hear(&mut self, verb: u8, option: u8, out: &mut Vec<u8>) {
        let yes = matches!(verb, DO | WILL);
        match (verb, option) {
            // Asked after every Ctrl-C, and the client shows nothing until it is answered.
            (DO, TIMING_MARK) => out.extend([IAC, WILL, TIMING_MARK]),
            (DO | DONT, ECHO) => self.echo.hear(yes, out),
            (DO | DONT, END_OF_RECORD) => self.end_of_record.hear(yes, out),
            (WILL | WONT, NAWS) => self.window_size.hear(yes, out),
            (DO | DONT, _) => Switch::ours(option).hear(yes, out),
            _ => Switch::theirs(option).hear(yes, out),
        }
    }

    /// Claiming the echo, and then echoing nothing, hides a password.
    pub fn hide_typing(&mut self, hidden: bool, out: &mut Vec<u8>) {
        self.echo.want(hidden, out);
    }

    pub fn is_typing_hidden(&self) -> bool {
        matches!(self.echo.state, State::Yes | State::WantYes)
    }

    pub fn prompt_end(&self) -> [u8; 2] {
        [IAC, if self.end_of_record.state == State::Yes { EOR } else { GA }]
    }
}
