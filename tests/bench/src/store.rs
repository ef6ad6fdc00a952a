//! The store as a pack sees it, beside hecs, which has no undo log and no ABI.

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    client::Client,
    figures::{median, millis, row, time_row},
    game::Game,
};

const ENTITIES: usize = 100_000;
const RUNS: usize = 51;

struct Vigor {
    current: f32,
    max: f32,
    regeneration: f32,
}

struct Mass(u32);

/// The stock game with the pack `ballast`, a ring of rooms, and one player.
pub async fn with_ballast(built: &Path) -> (Game, Client) {
    with_ballast_and(built, "").await
}

/// As [`with_ballast`], with one more line in the config.
pub async fn with_ballast_and(built: &Path, config: &str) -> (Game, Client) {
    let mut game = Game::new(built);
    game.configure(config);
    game.add_rooms(10);
    game.write("packs/libballast.so", game.library("libballast-1.so"));
    game.start();
    let client = Client::create(game.address, 0).await;
    (game, client)
}

pub async fn fill(client: &mut Client, entities: usize) {
    for _ in 0..entities / 10_000 {
        client.ask("fill 10000").await;
    }
}

struct Hecs {
    world: hecs::World,
    all: Vec<hecs::Entity>,
}

impl Hecs {
    fn new() -> Self {
        let mut world = hecs::World::new();
        let vigor = || Vigor { current: 0.0, max: 1e9, regeneration: 1.0 };
        Self { all: (0..ENTITIES).map(|_| world.spawn((vigor(), Mass(1)))).collect(), world }
    }

    fn time(&mut self, command: &str) -> Duration {
        let (Self { world, all }, start) = (self, Instant::now());
        match command {
            "regenerate" => world
                .query_mut::<&mut Vigor>()
                .into_iter()
                .for_each(|(_, it)| it.current = (it.current + it.regeneration).min(it.max)),
            "join" => {
                let rows = world.query_mut::<(&Vigor, &Mass)>().into_iter();
                black_box(
                    rows.map(|(_, (vigor, mass))| vigor.current * mass.0 as f32).sum::<f32>(),
                );
            }
            _ => (0..ENTITIES).for_each(|step| {
                _ = black_box(world.get::<&Vigor>(all[step * 7919 % ENTITIES]).map(|it| it.current))
            }),
        }
        start.elapsed()
    }
}

pub async fn measure(built: &Path) {
    let (game, mut client) = with_ballast(built).await;
    fill(&mut client, ENTITIES).await;
    for (work, command, most) in [
        ("Regeneration pass, 100,000 entities", "regenerate", 2.5),
        ("100,000 random `get`s", "fetch", 3.0),
        ("Join of two components, 100,000 entities", "join", 15.0),
    ] {
        // In turns, so that both meet the machine in the same state.
        let (mut hecs, mut times) = (Hecs::new(), (Vec::new(), Vec::new()));
        let mut rests = Vec::new();
        for _ in 0..RUNS {
            let whole = client.ask(command).await;
            let own = Duration::from_nanos(client.first_line().parse().expect("a number"));
            times.extend([(own, hecs.time(command))]);
            rests.push(whole - own);
        }
        let (own, hecs) = (median(times.0), median(times.1));
        let ratio = own.div_duration_f64(hecs);
        row(
            work,
            &format!("{most} × hecs"),
            format!("{}, or {ratio:.1} × {}", millis(own), millis(hecs)),
            Some(ratio <= most),
        );
        if command == "regenerate" {
            row("Its journal row, until that is on the disk", "", millis(median(rests)), None);
        }
    }
    fill(&mut client, 9 * ENTITIES).await;
    let reading = || (game.world_time(), game.status()["tick"].as_u64().expect("a number"));
    let before = reading();
    tokio::time::sleep(Duration::from_secs(10)).await;
    let after = reading();
    time_row(
        "A tick where nothing happens, 1,000,000 entities",
        Duration::from_millis(1),
        (after.0 - before.0) / (after.1 - before.1) as u32,
    );
}
