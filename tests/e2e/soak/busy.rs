//! Clients of every kind that type as fast as they are answered, and count their answers.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::{Curfew, numbers};
use crate::rig::{Client, ClientKind, Server, wait_until};

pub struct BusyClients {
    /// How many answers each has had.
    answers: Vec<AtomicU64>,
    stop: AtomicBool,
}

impl BusyClients {
    /// Runs `work` while `count` clients, of each kind in turn, type `step`. Each must see every
    /// count once and in order. Returns how long each answer took.
    ///
    /// The server needs the caravan pack and [`Server::with_tls`].
    pub fn during(server: &Server, count: usize, work: impl FnOnce(&Self)) -> Vec<Duration> {
        let kinds = ClientKind::ALL.into_iter().cycle().take(count).enumerate();
        let clients: Vec<_> = kinds
            .map(|(number, kind)| (kind, Client::create(server, kind, &format!("Player{number}"))))
            .collect();
        let answers = (0..count).map(|_| AtomicU64::new(0)).collect();
        let busy = &Self { answers, stop: AtomicBool::new(false) };
        thread::scope(|scope| {
            let curfew = Curfew(&busy.stop);
            let threads: Vec<_> = (clients.into_iter().zip(&busy.answers))
                .map(|((kind, client), answers)| {
                    scope.spawn(move || busy.keep_typing(kind, client, answers))
                })
                .collect();
            work(busy);
            drop(curfew);
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        })
    }

    /// Waits until every client has been answered for a line that it typed after this call.
    pub fn wait_for_a_round(&self) {
        let before: Vec<_> = self.answers.iter().map(|it| it.load(Relaxed)).collect();
        wait_until("every client to be answered", || {
            assert!(!self.stop.load(Relaxed), "a client has failed");
            self.answers.iter().zip(&before).all(|(now, before)| now.load(Relaxed) > before + 1)
        });
    }

    fn keep_typing(&self, kind: ClientKind, mut client: Client, done: &AtomicU64) -> Vec<Duration> {
        let (mut waits, _stops_the_rest) = (Vec::new(), Curfew(&self.stop));
        loop {
            let (is_last, start) = (self.stop.load(Relaxed), Instant::now());
            let [count, _build] = numbers(&client.ask("step"));
            waits.push(start.elapsed());
            assert_eq!(count, waits.len() as u64, "a line by {kind:?} was lost or run twice");
            done.store(count, Relaxed);
            if is_last {
                return waits;
            }
        }
    }
}
