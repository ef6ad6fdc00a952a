//! One connection's state is damaged so that its code really panics. The other plays on.

use std::time::{Duration, UNIX_EPOCH};

use mudhost_accounts::{Account, AccountReply};
use mudhost_config::Config;
use mudhost_wire::{AccountId, Input, InputId, Output, Role, SessionId, ToWorld};
use serde_json::{Value, json};

use crate::{Effect, Event, Sessions, SocketId};

const ANN: u64 = 1;
const BOB: u64 = 2;

struct Game {
    sessions: Sessions,
    now: Duration,
    inputs: Vec<(InputId, Input)>,
}

impl Game {
    /// Each player has the same number for their socket, session and account.
    fn with_damage(pointer: &str, value: Value) -> Self {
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
        let mut state = serde_json::to_value(&game.sessions).unwrap();
        *state.pointer_mut(pointer).unwrap() = value;
        game.sessions = serde_json::from_str(&state.to_string()).unwrap();
        game
    }

    fn handle(&mut self, event: Event) {
        for effect in self.sessions.handle(self.now, event) {
            if let Effect::SendToWorld(ToWorld::Input(id, input)) = effect {
                self.inputs.push((id, input));
            }
        }
    }

    fn types(&mut self, player: u64, line: &str) {
        let bytes = format!("{line}\r\n");
        self.handle(Event::Received { socket: SocketId(player), bytes: bytes.as_bytes() });
    }

    /// In one batch, in which Ann hears every line before Bob does.
    fn answer_all(&mut self) {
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

    fn assert_only_ann_has_left(mut self) {
        assert!(self.sessions.socket(SocketId(ANN)).is_none());
        let lost = Input::LinkLost { session: SessionId(ANN), account: AccountId(ANN.into()) };
        assert_eq!(self.inputs.iter().map(|it| &it.1).collect::<Vec<_>>(), [&lost]);
        self.types(BOB, "still here");
        self.answer_all();
        self.handle(Event::Render(SocketId(BOB)));
        let heard = String::from_utf8_lossy(self.sessions.socket(SocketId(BOB)).unwrap().unsent());
        assert!(heard.contains("still here"), "{heard}");
        assert_eq!((self.sessions.connection_count(), self.sessions.waiting_inputs()), (1, 0));
    }
}

fn for_ever() -> Value {
    json!(Duration::MAX)
}

#[test]
fn a_panic_on_a_sockets_event_ends_that_connection() {
    let mut game = Game::with_damage("/sockets/1/sent", json!(999));
    game.types(ANN, "wave");
    game.handle(Event::WriteBlocked(SocketId(ANN)));
    // The world is told after it has answered her line.
    assert_eq!(game.inputs.len(), 1);
    game.answer_all();
    game.assert_only_ann_has_left();
}

#[test]
fn a_panic_in_taking_a_line_ends_that_connection() {
    let mut game = Game::with_damage("/connections/by_id/1/queues/rate/gap", for_ever());
    game.types(ANN, "wave");
    game.assert_only_ann_has_left();
}

#[test]
fn a_panic_in_a_timer_ends_that_connection() {
    let mut game = Game::with_damage("/sockets/1/keep_alive", for_ever());
    game.now += Duration::from_secs(60);
    game.handle(Event::TimePassed);
    game.assert_only_ann_has_left();
}

#[test]
fn a_panic_in_one_players_part_of_a_batch_leaves_the_rest_of_it() {
    // What is sent to her adds to this, and the price of that overflows.
    let mut game = Game::with_damage("/connections/by_id/1/queues/rate/gap", for_ever());
    game.types(BOB, &"ho ".repeat(1000));
    game.answer_all();
    game.handle(Event::Render(SocketId(BOB)));
    assert!(game.sessions.socket(SocketId(BOB)).unwrap().unsent().len() > 3000);
    game.assert_only_ann_has_left();
}
