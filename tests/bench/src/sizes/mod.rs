//! Every staff command and file operation, in a world and in one of ten times its size.
//!
//! It reads how long the world's thread has run, since players wait for all of that, and since it
//! hardly depends on what else the machine is doing.

use std::{collections::BTreeSet, path::Path, time::Duration};

use self::steps::{Action, Growth, STEPS, Step, UNMEASURED};
use crate::{
    client::Client,
    figures::{millis, row},
    game::{Game, thread_time},
    zones::add_zones,
};

mod steps;

const ZONES: [usize; 2] = [30, 300];
const ROUNDS: usize = 3;
/// For what a step leaves to be done after its answer.
const AFTERMATH: Duration = Duration::from_millis(20);
/// Less than this is no pause, however it has grown.
const NOISE: Duration = Duration::from_millis(2);

pub async fn measure(built: &Path) {
    let [small, large] = [times(built, ZONES[0]).await, times(built, ZONES[1]).await];
    for ((step, small), large) in STEPS.iter().zip(small).zip(large) {
        let most = match step.growth {
            Growth::None => 3.0,
            Growth::Linear => 15.0,
            Growth::Unmeasured => continue,
        };
        let (growth, [few, many]) = (large.div_duration_f64(small), ZONES);
        row(
            &format!("From {few} zones to {many}: {}", step.name()),
            &format!("{most} ×"),
            format!("{} to {}, or {growth:.1} ×", millis(small), millis(large)),
            Some(growth <= most || large < NOISE),
        );
    }
}

/// The least of several rounds, for each step.
async fn times(built: &Path, zones: usize) -> Vec<Duration> {
    let mut game = Game::new(built);
    add_zones(&game, zones);
    game.start();
    check_all_are_measured(&game);
    let mut builder = Client::create(game.address, 0).await;
    game.ctl("@role Playera admin");
    game.ctl("@tick pause");
    game.add_accounts(2..2 + ROUNDS);
    let (world, mut least) = (game.process_ids()[1], vec![Duration::MAX; STEPS.len()]);
    for round in 0..ROUNDS {
        let _visitor = Client::log_in(game.address, 2 + round).await;
        game.wait_for_upkeep();
        for (step, least) in STEPS.iter().zip(&mut least) {
            let before = thread_time(world);
            take(step, &game, &mut builder, (zones, round)).await;
            tokio::time::sleep(AFTERMATH).await;
            *least = (thread_time(world) - before).min(*least);
            if let Action::Typed(line) = step.action {
                let audited = game.ctl("@audit 1 Playera");
                assert!(audited.contains("done"), "{line} failed: {}", builder.first_line());
            }
        }
    }
    least
}

async fn take(step: &Step, game: &Game, builder: &mut Client, (zones, round): (usize, usize)) {
    let fill_in = |line: &str| {
        let visitor = format!("Player{}", crate::client::letters(2 + round));
        line.replace("ROUND", &round.to_string()).replace("VISITOR", &visitor)
    };
    match step.action {
        Action::Console(line) => _ = game.ctl(&fill_in(line)),
        Action::Refused(line) => {
            let answer = game.command(&["ctl", line]).output().expect("mudhost runs");
            assert_eq!(answer.status.code(), Some(1), "{line} is refused");
        }
        Action::Typed(line) => {
            builder.skip_news();
            builder.ask(&fill_in(line)).await;
        }
        Action::Files { news, work, .. } => game.until_logged(news, || work(game, zones, round)),
    }
}

/// So that a new command cannot be forgotten here.
fn check_all_are_measured(game: &Game) {
    let names: Vec<_> = STEPS.iter().map(Step::name).collect();
    let words = names.iter().flat_map(|name| name.split([' ', '`']));
    let (known, help) = (words.chain(UNMEASURED).collect::<BTreeSet<_>>(), game.ctl("help"));
    let is_missing = |word: &&str| word.starts_with('@') && !known.contains(word);
    let missing: Vec<_> = help.split_whitespace().filter(is_missing).collect();
    assert!(missing.is_empty(), "tests/bench/src/sizes/steps.rs has no step for {missing:?}");
}
