//! Swaps, as a client that never stops typing feels them.

use std::{
    io::Read,
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    client::Client,
    figures::{median, millis, row, time_row},
    game::Game,
    store::{fill, with_ballast_and},
};

const SWAPS: usize = 21;
/// A swap's row waits for one sync like any other, which would hide the swap's own time.
const UNSYNCED: &str = "journal.sync = 'normal'";

pub const HELLO: &str = "libhello.so";
const STDLIB: &str = "libstdlib.so";

pub struct Swap {
    /// The client's longest wait for an answer.
    pub wait: Duration,
    /// How long the world stood still, by its log.
    switch: Duration,
    /// From the renaming until the log told of the swap.
    delay: Duration,
}

impl Swap {
    fn pause_row(&self, work: &str) {
        let measured =
            format!("{}, of which the switch is {}", millis(self.wait), millis(self.switch));
        row(work, "1 ms", measured, Some(self.wait <= Duration::from_millis(1)));
    }
}

/// Swaps in a build with a number at its end, which the loader ignores.
async fn swap(game: &Game, client: &mut Client, file: &str, number: usize) -> Swap {
    game.prepare([game.library(file), number.to_string().into()].concat());
    let (mut log, mut said) = (game.log_from_now(), String::new());
    let (start, mut longest) = (Instant::now(), Duration::ZERO);
    game.put_in_place(&format!("packs/{file}"));
    while !said.contains("swapped to") {
        assert!(start.elapsed() < Duration::from_secs(30), "the swap never came, but:\n{said}");
        longest = longest.max(client.ask("hello").await);
        log.read_to_string(&mut said).expect("the log can be read");
    }
    let delay = start.elapsed();
    // Whatever tidying follows counts too.
    while start.elapsed() < delay + Duration::from_millis(5) {
        longest = longest.max(client.ask("hello").await);
    }
    log.read_to_string(&mut said).expect("the log can be read");
    let paused = said.split_once("paused ").and_then(|it| it.1.split_once(" ms")?.0.parse().ok());
    let switch = Duration::from_millis(1).mul_f64(paused.expect("the log says how long it paused"));
    Swap { wait: longest, switch, delay }
}

pub async fn swap_often(game: &Game, client: &mut Client, file: &str, first: usize) -> Swap {
    // A checkpoint of what was just made would be running on the other core.
    tokio::time::sleep(Duration::from_secs(3)).await;
    let mut results = Vec::new();
    for number in first..first + SWAPS {
        results.push(swap(game, client, file, number).await);
    }
    let of = |part: fn(&Swap) -> Duration| median(results.iter().map(part).collect());
    Swap { wait: of(|it| it.wait), switch: of(|it| it.switch), delay: of(|it| it.delay) }
}

pub async fn measure(built: &Path) {
    let (game, mut client) = with_ballast_and(built, UNSYNCED).await;
    fill(&mut client, 100_000).await;
    let hello = swap_often(&game, &mut client, HELLO, 0).await;
    hello.pause_row("Pause for a code swap, 100,000 entities");
    time_row(
        "From a library's renaming until it is in play",
        Duration::from_millis(50),
        hello.delay,
    );
    let stdlib = swap_often(&game, &mut client, STDLIB, 0).await;
    stdlib.pause_row("The same pause for `stdlib`, the largest pack");
    time_row("The same delay for `stdlib`", Duration::from_millis(50), stdlib.delay);

    game.write("packs/libballast.so", game.library("libballast-2.so"));
    let (start, mut longest) = (Instant::now(), Duration::ZERO);
    while start.elapsed() < Duration::from_secs(1) {
        longest = longest.max(client.ask("hello").await);
    }
    let history = game.ctl("@history ballast");
    assert!(history.contains("swapped to"), "{history}");
    time_row("Pause for a migration of 100,000 rows", Duration::from_millis(25), longest);

    let (first_host, mut longest) = (game.process_ids()[1], Duration::ZERO);
    for number in SWAPS.. {
        longest = longest.max(swap(&game, &mut client, HELLO, number).await.wait);
        if number % 10 == 0 && game.process_ids()[1] != first_host {
            break;
        }
    }
    row(
        "Pause for the world host's periodic replacement, 100,000 entities",
        "",
        millis(longest),
        None,
    );

    drop(game);
    let (game, mut client) = with_ballast_and(built, UNSYNCED).await;
    fill(&mut client, 1_000_000).await;
    swap_often(&game, &mut client, HELLO, 0)
        .await
        .pause_row("Pause for a code swap, 1,000,000 entities");
    swap_often(&game, &mut client, STDLIB, 0).await.pause_row("The same for `stdlib`");
}
