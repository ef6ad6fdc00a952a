//! Option negotiation by RFC 1143: a refusal is never answered, so there are no loops.
//!
//! It differs in queueing no request behind an unanswered one, as some clients never answer.

use serde::{Deserialize, Serialize};

use super::codes::*;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum State {
    No,
    WantYes,
    Yes,
    WantNo,
}

/// One option, on one side of the connection.
#[derive(Serialize, Deserialize)]
struct TelnetOption {
    option: u8,
    /// The verbs that we send to turn it on and off.
    on: u8,
    off: u8,
    state: State,
    wanted: bool,
}

impl TelnetOption {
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

    fn receive(&mut self, yes: bool, out: &mut Vec<u8>) {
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

#[derive(Serialize, Deserialize)]
pub struct Options(Vec<TelnetOption>);

impl Options {
    /// Writes the opening offers. SGA is not among them: it puts telnet into character mode.
    pub fn offer(out: &mut Vec<u8>) -> Self {
        let agreed_if_asked = [
            TelnetOption::theirs(CHARSET),
            TelnetOption::ours(SUPPRESS_GA),
            TelnetOption::theirs(SUPPRESS_GA),
            TelnetOption::ours(BINARY),
            TelnetOption::theirs(BINARY),
        ];
        let mut offered = [
            TelnetOption::ours(END_OF_RECORD),
            TelnetOption::theirs(NAWS),
            TelnetOption::theirs(TERMINAL_TYPE),
            TelnetOption::ours(CHARSET),
            TelnetOption::theirs(NEW_ENVIRON),
            TelnetOption::ours(GMCP),
            TelnetOption::ours(MSDP),
            TelnetOption::ours(MSSP),
            TelnetOption::ours(COMPRESS),
        ];
        offered.iter_mut().for_each(|switch| switch.want(true, out));
        let agreed = agreed_if_asked.map(|switch| TelnetOption { wanted: true, ..switch });
        Self([TelnetOption::ours(ECHO)].into_iter().chain(agreed).chain(offered).collect())
    }

    /// Says whether the option is on, if this has changed it.
    pub fn receive(&mut self, verb: u8, option: u8, out: &mut Vec<u8>) -> Option<bool> {
        // Asked after every Ctrl-C, and the client shows nothing until it is answered.
        if (verb, option) == (DO, TIMING_MARK) {
            out.extend([IAC, WILL, TIMING_MARK]);
            return None;
        }
        let mut unknown = if matches!(verb, DO | DONT) {
            TelnetOption::ours(option)
        } else {
            TelnetOption::theirs(option)
        };
        let known = self.0.iter_mut().find(|it| (it.option, it.on) == (option, unknown.on));
        let switch = known.unwrap_or(&mut unknown);
        let was_on = switch.state == State::Yes;
        switch.receive(matches!(verb, DO | WILL), out);
        Some(switch.state == State::Yes).filter(|&is_on| is_on != was_on)
    }

    fn ours(&self, option: u8) -> State {
        let switch = self.0.iter().find(|it| (it.option, it.on) == (option, WILL));
        switch.map_or(State::No, |it| it.state)
    }

    /// On the server's side.
    pub fn is_agreed(&self, option: u8) -> bool {
        self.ours(option) == State::Yes
    }

    /// Whether a `DO` would be the client's own wish, and no answer.
    pub fn is_off(&self, option: u8) -> bool {
        self.ours(option) == State::No
    }

    /// Claiming the echo, and then echoing nothing, hides a password.
    pub fn claim_echo(&mut self, is_claimed: bool, out: &mut Vec<u8>) {
        if let Some(echo) = self.0.first_mut() {
            echo.want(is_claimed, out);
        }
    }

    pub fn is_echo_claimed(&self) -> bool {
        matches!(self.ours(ECHO), State::Yes | State::WantYes)
    }

    pub fn prompt_end(&self) -> &'static [u8] {
        match (self.is_agreed(END_OF_RECORD), self.is_agreed(SUPPRESS_GA)) {
            (true, _) => &[IAC, EOR],
            (false, false) => &[IAC, GA],
            (false, true) => &[],
        }
    }
}
