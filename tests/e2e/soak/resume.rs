//! How long a crash of the world host stops play in a large world.

use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::{caravan, dice, numbers, size, spread};
use crate::rig::Server;

const PROMISE: Duration = Duration::from_secs(1);
const STOCK_AT_ONCE: usize = 2000;

#[test]
fn play_resumes_within_a_second_of_a_crash() {
    let ((entities, crashes), mut dice) = (size((4000, 2), (100_000, 12)), dice());
    let server = Server::new().with(&caravan("0")).started();
    let mut ann = server.create("Ann");
    for first in (0..entities).step_by(STOCK_AT_ONCE) {
        ann.check(&format!("stock {first} {}", first + STOCK_AT_ONCE), "Stocked.");
    }
    let (mut steps, mut pauses) = (0, Vec::new());
    let mut step = |ann: &mut crate::rig::Player| {
        steps += 1;
        assert_eq!(numbers(&ann.ask("step")), [steps, 0]);
    };
    for _ in 0..crashes {
        // At full size, long enough for the gateway not to see a crash loop and back off.
        let until = Instant::now() + Duration::from_millis(dice.u64(size(50..200, 5500..8000)));
        let world_host = server.world_host();
        while Instant::now() < until {
            step(&mut ann);
        }
        let killed = Instant::now();
        world_host.signal(Signal::KILL);
        step(&mut ann);
        // The first may yet have been answered by the dying process.
        step(&mut ann);
        pauses.push(killed.elapsed());
        assert_ne!(server.world_host(), world_host);
        ann.check("census", &entities.to_string());
    }
    let longest = *pauses.iter().max().unwrap();
    println!("{crashes} crashes with {entities} entities, until play resumed: {}", spread(pauses));
    // Only the full soak has a release build and a machine to itself.
    if size(false, true) {
        assert!(longest < PROMISE, "play must resume within {PROMISE:?}");
    }
}
