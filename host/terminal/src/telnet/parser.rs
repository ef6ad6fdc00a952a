//! Separates telnet commands from data, a byte at a time, so input may be cut anywhere.

use serde::{Deserialize, Serialize};

use super::codes::*;

/// A longer subnegotiation is read to its end and dropped.
const MAX_SUBNEGOTIATION: usize = 8 << 10;

pub enum Event {
    Data(u8),
    Command(u8),
    Negotiation {
        verb: u8,
        option: u8,
    },
    /// The option, then its parameters.
    Subnegotiation(Vec<u8>),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum State {
    #[default]
    Data,
    Command,
    Option(u8),
    Sub,
    SubCommand,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Parser {
    state: State,
    sub: Vec<u8>,
}

impl Parser {
    pub fn push(&mut self, byte: u8) -> Option<Event> {
        let (state, event) = match (self.state, byte) {
            (State::Data, IAC) => (State::Command, None),
            (State::Data, _) | (State::Command, IAC) => (State::Data, Some(Event::Data(byte))),
            (State::Option(verb), option) => {
                (State::Data, Some(Event::Negotiation { verb, option }))
            }
            (State::Sub, IAC) => (State::SubCommand, None),
            (State::Sub, _) | (State::SubCommand, IAC) => {
                if self.sub.len() <= MAX_SUBNEGOTIATION {
                    self.sub.push(byte);
                }
                (State::Sub, None)
            }
            (State::SubCommand, SE) => {
                let sub = std::mem::take(&mut self.sub);
                let is_whole = sub.len() <= MAX_SUBNEGOTIATION;
                (State::Data, is_whole.then_some(Event::Subnegotiation(sub)))
            }
            (State::Command | State::SubCommand, SB) => {
                self.sub.clear();
                (State::Sub, None)
            }
            (State::Command | State::SubCommand, WILL..=DONT) => (State::Option(byte), None),
            // Some clients forget to double a 255 in their window size.
            (State::SubCommand, _) => (State::Sub, None),
            (State::Command, _) => (State::Data, Some(Event::Command(byte))),
        };
        self.state = state;
        event
    }
}
