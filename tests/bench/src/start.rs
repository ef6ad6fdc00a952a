//! From starting the server until it is open, and until its players are back.

use std::{
    path::Path,
    thread::available_parallelism,
    time::{Duration, Instant},
};

use argon2::{Argon2, Block, Params};
use tokio::task::JoinSet;

use crate::{
    client::{Client, PASSWORD, letters},
    figures::{median, millis, row, time_row},
    game::Game,
};

const RETURNING: usize = 1000;

pub async fn measure(built: &Path) {
    let mut game = Game::new(built);
    game.add_rooms(12_700);
    let limit = Duration::from_millis(750);
    time_row("First start, which reads 12,700 rooms and stocks them", limit, game.start());
    time_row("Any later start", limit, later_start(&mut game));
    logins(&mut game).await;
}

pub fn later_start(game: &mut Game) -> Duration {
    let restart = |_| {
        game.stop();
        game.start()
    };
    median((0..5).map(restart).collect())
}

/// They have played before, ten to a room, and all come back at once.
async fn logins(game: &mut Game) {
    game.add_accounts(0..RETURNING);
    game.ctl("@role Playera admin");
    let mut admin = Client::log_in(game.address, 0).await;
    for number in 1..RETURNING {
        let _player = Client::log_in(game.address, number).await;
        let line = format!("@teleport *Player{} to ring:room-{}", letters(number), number / 10);
        admin.ask_for(&line, "vanishes").await;
    }
    game.stop();
    game.use_real_hashes();
    game.start();
    let (address, start, mut rush) = (game.address, Instant::now(), JoinSet::new());
    (0..RETURNING).for_each(|number| _ = rush.spawn(Client::log_in(address, number)));
    let (_clients, took) = (rush.join_all().await, start.elapsed());
    let cores = available_parallelism().map_or(1, |it| it.get());
    let least = hash_time(cores) * RETURNING as u32 / cores as u32;
    let ratio = took.div_duration_f64(least);
    let measured = format!("{}, or {ratio:.2} × {} on {cores} cores", millis(took), millis(least));
    row(
        "1,000 players logging in after a restart",
        "1.1 × their hashes",
        measured,
        Some(ratio <= 1.1),
    );
}

/// Of one hash, while each core makes them.
fn hash_time(cores: usize) -> Duration {
    let work = || {
        let mut memory = vec![Block::default(); Params::DEFAULT.block_count()];
        let hash = |_| {
            let (start, password) = (Instant::now(), PASSWORD.as_bytes());
            (Argon2::default().hash_password_into_with_memory(
                password,
                &[1; 16],
                &mut [0; 32],
                &mut memory,
            ))
            .expect("any password has a hash");
            start.elapsed()
        };
        median((0..50).map(hash).collect())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        median(threads.into_iter().map(|it| it.join().expect("it ends well")).collect())
    })
}
