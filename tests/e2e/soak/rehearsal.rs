//! How long it takes to rehearse ten minutes of 50 players in the stock game.

use std::{fs, time::Instant};

use super::{is_full, size};
use crate::{
    replay::crowd::{Crowd, LIBRARIES, stock_game},
    rig::{assert_has, binary},
};

#[test]
fn a_crowds_play_rehearses_and_verifies_without_a_difference() {
    let server = stock_game();
    // A full run has release builds of the packs, beside its binary.
    for name in LIBRARIES.into_iter().filter(|_| is_full()) {
        let file = format!("lib{}.so", name.replace('-', "_"));
        server.write(&format!("packs/{file}"), fs::read(binary().with_file_name(&file)).unwrap());
    }
    let (server, players) = (server.started(), size(3, 50));
    server.ctl("@tick pause");
    let mut crowd = Crowd::arrive(&server, players, 1);
    // Each round is two lines from every player, and four seconds of the game's time.
    for _ in 0..size(2, 150) {
        crowd.play_round();
        server.ctl("@tick step 16");
    }
    let candidate = [fs::read(server.path("packs/libstdlib.so")).unwrap(), vec![0]].concat();
    server.write("candidate.so", candidate);
    let start = Instant::now();
    let said = server.run(&["rehearse", "candidate.so"]).succeeds();
    println!("{said}\nrehearsed in {:.2?}", start.elapsed());
    assert_has(&said, &format!("{players} players"));
    assert_has(&said, "Players would have seen no difference.");
    let start = Instant::now();
    let said = server.run(&["replay", "--verify"]).succeeds();
    println!("{said}\nverified in {:.2?}", start.elapsed());
    let size = |file| fs::metadata(server.path(file)).unwrap().len();
    let journal = size("state/journal.db") + size("state/journal.db-wal");
    println!("the journal holds {:.1} MB", journal as f64 / 1e6);
}
