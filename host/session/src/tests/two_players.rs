//! Two telnet players who have logged in, and a world that the test answers for.

use std::time::{Duration, UNIX_EPOCH};

use mudhost_accounts::{Account, AccountReply};
use mudhost_config::Config;
use mudhost_wire::{AccountId, Input, InputId, Output, Role, SessionId, ToWorld};

use crate::{Effect, Event, Sessions, SocketId};

pub const ANN: u64 = 1;
pub const BOB: u64 = 2;

pub struct Game {
    pub sessions: Sessions,
    pub now: Duration,
    pub inputs: Vec<(InputId, Input)>,
}

impl Game {
    /// Each player has the same number for their socket, session and account.
    pub fn new() -> Self {
        let sessions = Sessions::new(Config::default(), UNIX_EPOCH);
        let mut game = Self { sessions, now: Duration::from_secs(1), inputs: Vec::new() };
        game.handle(Event::WorldReady);
        for (number, name) in [(ANN, "Ann"), (BOB, "Bob")] {
            game.handle(Event::TelnetAccepted { peer: [192, 0, 2, 1].into() });
            game.handle(Event::TelnetReady { socket: SocketId(number), assets: None });
            game.types(number, &format!("connect {name} sesame12"));
            let (id, settings) = (AccountId(number.into()), Default::default());
            let account = Account { id, name: name.into(), role: Role::Player, settings };
            let reply = Ok(AccountReply::Account(account));
            game.handle(Event::AccountsAnswered { session: SessionId(number), reply });
            game.answer_all();
        }
        game
    }

    pub fn handle(&mut self, event: Event) {
        for effect in self.sessions.handle(self.now, event) {
            if let Effect::SendToWorld(ToWorld::Input(id, input)) = effect {
                self.inputs.push((id, input));
            }
        }
    }

    pub fn types(&mut self, player: u64, line: &str) {
        let bytes = format!("{line}\r\n");
        self.handle(Event::Received { socket: SocketId(player), bytes: bytes.as_bytes() });
    }

    /// In one batch, in which Ann hears every line before Bob does.
    pub fn answer_all(&mut self) {
        let mut outputs = Vec::new();
        for (input, what) in std::mem::take(&mut self.inputs) {
            if let Input::Line { line, .. } = what {
                let hear = |it| Output::Text { session: SessionId(it), text: line.as_str().into() };
                outputs.extend([ANN, BOB].map(hear));
            }
            outputs.push(Output::Answer { input, ok: true });
        }
        self.handle(Event::WorldOutput(outputs));
    }
}
