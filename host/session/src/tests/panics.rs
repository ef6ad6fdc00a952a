//! One connection's state is damaged so that its code really panics. The other plays on.

use std::time::Duration;

use mudhost_wire::{AccountId, Input, SessionId};
use serde_json::{Value, json};

use super::two_players::{ANN, BOB, Game};
use crate::{Event, SocketId};

impl Game {
    fn with_damage(pointer: &str, value: Value) -> Self {
        let mut game = Self::new();
        let mut state = serde_json::to_value(&game.sessions).unwrap();
        *state.pointer_mut(pointer).unwrap() = value;
        game.sessions = serde_json::from_str(&state.to_string()).unwrap();
        game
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
