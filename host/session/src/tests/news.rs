//! When news wakes a socket.

use mudhost_wire::{Output, SessionId};

use super::two_players::{ANN, Game};
use crate::{Effect, Event, SocketId};

#[test]
fn news_for_a_waiting_player_gathers_until_their_turn_or_their_answer() {
    let mut game = Game::new();
    game.handle(Event::ReleaseDeferred);
    game.types(ANN, "look");
    let input = game.inputs[0].0;
    let news = || Output::Text { session: SessionId(ANN), text: "Bob waves.".into() };
    let mut wakes =
        |event| game.sessions.handle(game.now, event).any(|it| it == Effect::Wake(SocketId(ANN)));
    assert!(!wakes(Event::WorldOutput(vec![news()])));
    assert!(wakes(Event::ReleaseDeferred));
    assert!(wakes(Event::WorldOutput(vec![news(), Output::Answer { input, ok: true }])));
    assert!(!game.sessions.has_deferred());
}
