//! Packs in Luau: a save, a handler, scripts that wait, and scripts that run away.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    client::Client,
    figures::{median, millis, row, time_row},
    game::Game,
    store::{fill, with_ballast},
};

const FILE: &str = "packs/lull/scripts/main.luau";
const SOURCE: &str = include_str!("scripts.luau");
const ENTITIES: usize = 10_000;
const WAITING: u64 = 10_000;
const RUNS: usize = 21;

pub async fn measure(built: &Path) {
    let (mut game, mut client) = with_ballast(built).await;
    game.until_logged("lull", || {
        game.write(FILE, SOURCE);
        game.write(
            "manifests/lull.toml",
            "name = 'lull'\nversion = '1.0.0'\ndependencies.ballast = '*'",
        );
    });
    saves(&game, &mut client).await;
    fill(&mut client, ENTITIES).await;
    handlers(&mut client).await;
    runaways(&game, &mut client).await;
    drop(client);
    waiting(&mut game).await;
}

async fn saves(game: &Game, client: &mut Client) {
    let mut delays = Vec::new();
    for number in 0..RUNS {
        let answer = format!("mark {number}");
        game.prepare(SOURCE.replace("mark 0", &answer) + "\n");
        let start = Instant::now();
        game.put_in_place(FILE);
        while client.first_line() != answer {
            assert!(start.elapsed() < Duration::from_secs(30), "the swap never came");
            client.ask("lull").await;
        }
        delays.push(start.elapsed());
    }
    time_row("From saving a script until it answers", Duration::from_millis(50), median(delays));
}

async fn handlers(client: &mut Client) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (line, times) in ["for-rust", "for-luau"].into_iter().zip(&mut times) {
            client.ask(line).await;
            let all = Duration::from_nanos(client.first_line().parse().expect("a number"));
            times.push(all / ENTITIES as u32);
        }
    }
    let [rust, luau] = times.map(|times| median(times).as_secs_f64() * 1e6);
    let work = "An event whose Luau handler reads two components and writes one";
    row(work, "15 µs", format!("{luau:.1} µs"), Some(luau <= 15.0));
    let measured = format!("{:.1} × {rust:.2} µs", luau / rust);
    row("The same, against a Rust handler", "5 ×", measured, Some(luau <= 5.0 * rust));
}

async fn runaways(game: &Game, client: &mut Client) {
    let world_host = game.process_ids()[1];
    for (work, line) in [
        ("an endless loop", "loop"),
        ("an endless loop that calls the host", "calls"),
        ("endless recursion", "recursion"),
        ("a string that keeps doubling", "string"),
        ("a slow pattern", "pattern"),
        ("an endless loop of slow steps", "search"),
    ] {
        // Or else its faults would send the build back.
        game.until_logged("swapped to", || game.write(FILE, format!("{SOURCE}-- {line}")));
        let wait = client.ask(&format!("runaway {line}")).await;
        assert!(client.first_line().starts_with("Sorry"), "{line}: {}", client.first_line());
        time_row(&format!("Wait for {work} in a script"), Duration::from_millis(100), wait);
    }
    assert_eq!(game.process_ids()[1], world_host, "the world host was restarted");
}

/// After a restart, so that only what the world holds counts.
async fn idle(game: &mut Game) -> (Duration, u64) {
    game.stop();
    game.start();
    game.wait_for_upkeep();
    let reading = || (game.world_time(), game.status()["tick"].as_u64().expect("a number"));
    let before = reading();
    tokio::time::sleep(Duration::from_secs(10)).await;
    let after = reading();
    ((after.0 - before.0) / (after.1 - before.1) as u32, game.kibibytes())
}

async fn waiting(game: &mut Game) {
    let before = idle(game).await;
    for _ in 0..WAITING / 500 {
        game.ctl("doze 500");
    }
    let timers = game.ctl("@timers");
    assert!(timers.replace(',', "").contains(&WAITING.to_string()), "{timers}");
    let after = idle(game).await;
    let measured = format!("{}, and {} with none", millis(after.0), millis(before.0));
    // Two such readings of the same game differ by about a tenth.
    let is_same = after.0 <= before.0.mul_f64(1.25);
    row("An idle tick with 10,000 waiting scripts", "no more", measured, Some(is_same));
    let each = after.1.saturating_sub(before.1) as f64 / WAITING as f64;
    row("Memory for each of them", "2 KiB", format!("{each:.2} KiB"), Some(each <= 2.0));
}
