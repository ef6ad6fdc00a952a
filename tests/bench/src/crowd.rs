//! Many players, each typing at a person's pace.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use tokio::{task::JoinSet, time::sleep};

use crate::{
    client::{Client, letters},
    figures::{millis, percentile, row, time_row},
    game::Game,
};

const PLAYERS_PER_ROOM: usize = 10;
const RUN: Duration = Duration::from_secs(30);
/// Each with something that is in its answer, and in nobody's news.
const MIX: [(&str, &str); 8] = [
    ("look", "Exits:"),
    ("look", "Exits:"),
    ("east", "Exits:"),
    ("west", "Exits:"),
    ("say Well met.", "You say"),
    ("score", "Health:"),
    ("inventory", "You are carrying"),
    ("examine lantern", "Weight:"),
];

#[derive(clap::Args)]
pub struct Options {
    /// How many players the part `crowd` has. Each needs a descriptor: see `ulimit -Hn`.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(10..=100_000))]
    crowd: u32,
    /// The milliseconds between two commands of each.
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(100..=10_000))]
    pace: u64,
}

pub async fn measure(built: &Path, options: &Options) {
    let (players, pace) = (options.crowd as usize, Duration::from_millis(options.pace));
    let (mut game, rooms) = (Game::new(built), players.div_ceil(PLAYERS_PER_ROOM));
    game.add_rooms(rooms);
    game.start();
    let mut admin = Client::create(game.address, players).await;
    game.ctl(&format!("@role Player{} admin", letters(players)));
    game.add_accounts(0..players);
    // By then the memory for checking a real password has been given back.
    sleep(Duration::from_secs(5)).await;
    let (before, mut clients) = (game.kibibytes(), Vec::new());
    for number in 0..players {
        clients.push(Client::log_in(game.address, number).await);
        admin
            .ask_for(
                &format!("@teleport *Player{} to ring:room-{}", letters(number), number % rooms),
                "vanishes",
            )
            .await;
    }
    let (start, first_tick, mut tasks) =
        (Instant::now(), game.status()["tick"].as_u64(), JoinSet::new());
    for (number, mut client) in clients.into_iter().enumerate() {
        tasks.spawn(async move {
            let (mut dice, mut times) = (fastrand::Rng::with_seed(number as u64), Vec::new());
            let mut due = start + pace.mul_f64(dice.f64());
            while due < start + RUN {
                client = client.doze_until(due).await;
                let (line, mark) = MIX[dice.usize(..MIX.len())];
                times.push(client.ask_for(line, mark).await);
                due += pace;
            }
            (client, times)
        });
    }
    let (_clients, times): (Vec<_>, Vec<_>) = tasks.join_all().await.into_iter().unzip();
    let ticks =
        game.status()["tick"].as_u64().zip(first_tick).map_or(0, |(last, first)| last - first);
    let missed = ((start.elapsed().as_secs_f64() * 4.0) as u64).saturating_sub(ticks);
    let (times, work) = (
        times.concat(),
        format!("{players} players in {rooms} rooms, a command each every {pace:?}"),
    );
    row(&format!("{work}: median"), "", millis(percentile(times.clone(), 50)), None);
    time_row("The same: 99th percentile", Duration::from_millis(10), percentile(times, 99));
    row("The same: ticks missed", "0", missed.to_string(), Some(missed == 0));
    let each = game.kibibytes().saturating_sub(before) as f64 / players as f64;
    row("The same: memory for each player", "20 KiB", format!("{each:.1} KiB"), Some(each <= 20.0));
}
