//! `@restart` under busy clients of every kind: nobody is disconnected, every line runs once, and
//! nothing piles up.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use super::{busy::BusyClients, caravan, dice, is_full, size, spread};
use crate::rig::{Server, assert_has, wait_until};

const PROMISE: Duration = Duration::from_millis(250);

#[test]
fn handovers_under_busy_clients() {
    let ((handovers, clients), mut dice) = (size((4, 6), (100, 50)), dice());
    let server = Server::new().with(&caravan("0")).with_tls().started();
    let (gateway, start) = (server.gateway(), Instant::now());
    let (mut delays, mut descriptors) = (Vec::new(), Vec::new());
    let waits = BusyClients::during(&server, clients, |busy| {
        for _ in 0..handovers {
            sleep(Duration::from_millis(dice.u64(size(0..20, 0..1000))));
            let asked = Instant::now();
            assert_has(&server.ctl("@restart"), "restarted from");
            delays.push(asked.elapsed());
            busy.wait_for_a_round();
            descriptors.extend(gateway.descriptors());
        }
    });

    let longest = *waits.iter().max().unwrap();
    println!("{handovers} handovers under {clients} clients in {:.0?}", start.elapsed());
    println!("{} lines, each answered once: {}", waits.len(), spread(waits));
    println!("from `@restart` to its answer: {}", spread(delays));
    println!("longest pause: {longest:.1?}");
    let (early, late) = descriptors.split_at(descriptors.len() / 2);
    assert!(late.iter().min() <= early.iter().max(), "descriptors pile up: {descriptors:?}");
    wait_until("only the world host to be left", || gateway.children() == [server.world_host()]);
    assert!(!server.log().contains("has been restarted"), "the world host died");
    assert!(!is_full() || longest <= PROMISE, "no pause may be above {PROMISE:?}");
}
