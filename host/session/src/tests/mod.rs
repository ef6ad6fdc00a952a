//! Whole conversations, run on two state machines at once. One of them is serialised and restored
//! between every two events, and must give the same effects and the same bytes as the other.

mod client;
mod conversations;
mod news;
mod panics;
mod server;
mod two_players;

use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;
use mudhost_config::Config;

use self::{client::ScriptedClient, server::FakeServer};
use crate::{Effect, Event, Sessions, SocketId, Uptime};

const MOST_STEPS: usize = 100_000;

/// The two state machines.
struct Pair {
    kept: Sessions,
    restored: Sessions,
    now: Uptime,
    /// Those that have yet to be carried out.
    effects: Vec<Effect>,
}

impl Pair {
    fn handle(&mut self, event: Event) {
        let saved = serde_json::to_string(&self.restored).unwrap();
        self.restored = serde_json::from_str(&saved).unwrap();
        self.restored.config = self.kept.config.clone();
        self.restored.catalogue = self.kept.catalogue.clone();
        let effects: Vec<_> = self.kept.handle(self.now, event.clone()).collect();
        let others: Vec<_> = self.restored.handle(self.now, event.clone()).collect();
        assert_eq!(effects, others, "after {event:?}");
        assert_eq!(observe(&self.kept), observe(&self.restored), "after {event:?}");
        self.effects.extend(effects);
    }
}

/// All that a caller can ask.
fn observe(sessions: &Sessions) -> impl PartialEq + std::fmt::Debug {
    let sockets: Vec<_> = (1..sessions.next_socket_id().0)
        .map(|id| {
            let (socket, reads) =
                (sessions.socket(SocketId(id))?, sessions.wants_input(SocketId(id)));
            Some((socket.unsent(), socket.is_closing(), socket.owes_ping(), reads))
        })
        .collect();
    let clients = (sessions.users(), sessions.tool_users().count(), sessions.players());
    let inputs = (sessions.next_input_id(), sessions.waiting_inputs(), sessions.restart_wanted());
    (
        sockets,
        clients,
        inputs,
        sessions.counters(),
        sessions.next_deadline(),
        sessions.has_deferred(),
    )
}

/// The seed decides who goes next, where input is cut, and how much each write takes.
fn converse(seed: u64, mut clients: Vec<ScriptedClient>) {
    let mut config = Config::default();
    (config.limits.commands_per_second, config.limits.line_bytes) = (4, 100);
    (config.limits.login_seconds, config.net.keepalive_seconds) = (60.0, 20.0);
    let [kept, restored] = [(); 2].map(|()| Sessions::new(config.clone(), UNIX_EPOCH));
    let mut pair = Pair { kept, restored, now: Uptime::ZERO, effects: Vec::new() };
    let (mut rng, mut server) = (Rng::with_seed(seed), FakeServer::default());
    for _ in 0..MOST_STEPS {
        for effect in pair.effects.drain(..) {
            match effect {
                Effect::Wake(socket) => clients.iter_mut().for_each(|it| it.wake(socket)),
                effect => server.take(effect),
            }
        }
        if clients.iter().all(ScriptedClient::is_done) {
            return assert_all_is_freed(pair, server, &mut rng);
        }
        let turn = rng.usize(..clients.len() + 2);
        match clients.get_mut(turn) {
            Some(client) => client.step(&mut pair, &mut rng),
            None => server.step(&mut pair, &mut rng),
        }
        pair.now += Duration::from_millis(rng.u64(..10));
        if pair.kept.next_deadline().is_some_and(|deadline| deadline <= pair.now) {
            pair.handle(Event::TimePassed);
        }
    }
    let stuck: Vec<_> = clients.iter().filter_map(ScriptedClient::describe_wait).collect();
    panic!("with seed {seed}: {}", stuck.join("\n"));
}

fn assert_all_is_freed(mut pair: Pair, mut server: FakeServer, rng: &mut Rng) {
    pair.handle(Event::CloseAll);
    (1..pair.kept.next_socket_id().0).for_each(|id| pair.handle(Event::Closed(SocketId(id))));
    while pair.kept.waiting_inputs() > 0 {
        pair.effects.drain(..).for_each(|effect| server.take(effect));
        server.step(&mut pair, rng);
    }
    let state = serde_json::to_value(&pair.restored).unwrap();
    let tables =
        "/sockets /connections/by_id /playing /tools /tokens /departed /addresses/connections";
    for table in tables.split(' ') {
        assert_eq!(state.pointer(table), Some(&serde_json::json!({})), "{table}");
    }
    assert_eq!(pair.restored.next_deadline(), None);
}

#[test]
fn telnet_conversations_survive_serialising_between_any_two_events() {
    (0..4).for_each(|seed| converse(seed, conversations::telnet()));
}

#[test]
fn web_and_tool_conversations_survive_serialising_between_any_two_events() {
    (0..4).for_each(|seed| converse(seed, conversations::web()));
}
