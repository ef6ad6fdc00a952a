//! Swaps under busy clients: nobody is disconnected, every line runs once, and nothing piles up.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::{Curfew, caravan, is_full, numbers, size, spread};
use crate::rig::{Player, Server, wait_until};

/// Each with what it may rise by between the second quarter of the run and the last.
const GAUGES: [(&str, u64); 6] = [
    ("gateway memory, kB", 2048),
    ("gateway descriptors", 4),
    ("world host memory, kB", 24 << 10),
    ("world host descriptors", 8),
    ("kept builds", 4),
    ("state/, kB", 32 << 10),
];

fn read_gauges(server: &Server) -> Option<[u64; 6]> {
    let (gateway, world_host) = (server.gateway(), *server.gateway().children().last()?);
    let files = |folder| walkdir::WalkDir::new(server.path(folder)).min_depth(1).into_iter();
    Some([
        gateway.resident_kilobytes()?,
        gateway.descriptors()?,
        world_host.resident_kilobytes()?,
        world_host.descriptors()?,
        files("state/builds").count() as u64,
        files("state").filter_map(|it| Some(it.ok()?.metadata().ok()?.len())).sum::<u64>() >> 10,
    ])
}

/// Types as fast as it is answered. Returns how long each answer took.
fn keep_busy(mut player: Player, stop: &AtomicBool) -> Vec<Duration> {
    let (mut waits, mut newest_build) = (Vec::new(), 0);
    loop {
        let (is_last, start) = (stop.load(Relaxed), Instant::now());
        let [count, build] = numbers(&player.ask("step"));
        waits.push(start.elapsed());
        assert_eq!(count, waits.len() as u64, "a line was lost or run twice");
        assert!(build >= newest_build, "build {build} answered after build {newest_build}");
        newest_build = build;
        if is_last {
            return waits;
        }
    }
}

#[test]
fn swaps_under_busy_clients() {
    let (swaps, clients) = size((40, 8), (2000, 50));
    let server = Server::new().with(&caravan("0")).set("journal.keep_megabytes", "8").started();
    let mut owner = server.create("Olive");
    let players: Vec<_> = (0..clients).map(|it| server.create(&format!("Player{it}"))).collect();
    let (stop, start) = (AtomicBool::new(false), Instant::now());
    let (mut delays, mut readings) = (Vec::new(), Vec::new());
    let waits: Vec<_> = thread::scope(|scope| {
        let curfew = Curfew(&stop);
        let busy = |player| scope.spawn(|| keep_busy(player, &stop));
        let threads: Vec<_> = players.into_iter().map(busy).collect();
        for build in (1..=swaps).map(|number| number.to_string()) {
            server.deliver(&caravan(&build));
            let delivered = Instant::now();
            wait_until("the swap", || owner.ask("mark") == build);
            delays.push(delivered.elapsed());
            if delays.len() % size(1, 10) == 0 {
                readings.extend(read_gauges(&server));
            }
        }
        drop(curfew);
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });

    println!("{swaps} swaps under {clients} clients in {:.0?}", start.elapsed());
    println!("{} lines, each answered once: {}", waits.len(), spread(waits));
    println!("from file to new answer: {}", spread(delays));
    let quarters: Vec<_> = readings.chunks(readings.len().div_ceil(4)).collect();
    for (gauge, (name, slack)) in GAUGES.into_iter().enumerate() {
        let peak = |quarter: &&[[u64; 6]]| quarter.iter().map(|it| it[gauge]).max().unwrap();
        let peaks: Vec<_> = quarters.iter().map(peak).collect();
        println!("{name}, peak in each quarter: {peaks:?}");
        // Sizes level off only once the world host has been replaced and the journal trimmed.
        if is_full() || !name.ends_with("kB") {
            assert!(peaks[3] <= peaks[1] + slack, "{name} piles up");
        }
    }
    assert!(!server.log().contains("has been restarted"), "the world host died");
}
