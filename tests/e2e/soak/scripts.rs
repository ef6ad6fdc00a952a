//! Swaps, kills and handovers while scripts wait. Each stretch of each script runs exactly once.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use fastrand::Rng;
use rustix::process::Signal;

use super::{Curfew, dice, size};
use crate::rig::{APOLOGY, Player, Server, assert_has, wait_for, wait_until};

const SCRIPT: &str = "packs/errands/scripts/main.luau";
/// What a build replaces, with what, and a part of its refusal.
const MISTAKES: [[&str; 3]; 4] = [
    ["local roll =", "local = ", "main.luau:14"],
    ["wait(0.2)", "wiat(0.2)", "wiat"],
    ["{ trail = \"\" })", "{ trail = 0 })", "has no migration"],
    ["world:set_resource(", "error('on purpose') world:set_resource(", "on purpose"],
];

fn errands(build: u32) -> String {
    include_str!("../../fixtures/errands.luau").replace("<the mark>", &build.to_string())
}

/// A player, and what they have been told of each errand that they have typed.
struct Runner {
    name: String,
    errands: Vec<(String, Told)>,
    dice: Rng,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Told {
    Nothing,
    /// Its line was running at two kills, and so was given up.
    Sorry,
    Began,
}

impl Runner {
    fn log_in(&self, server: &Server) -> Player {
        let mut player = Player::connect(&server.address);
        player.ask(&format!("connect {} swordfish", self.name));
        player
    }

    /// Answers the open question, or else begins an errand. `None` if the connection has closed.
    fn step(&mut self, player: &mut Player) -> Option<()> {
        if let Some(id) = player.prompt.trim().strip_suffix('?').map(String::from) {
            assert_eq!(id, self.errands.last().unwrap().0, "an old question has come back");
            player.send(&format!("{id}-answer"));
            let said = player.try_next()?;
            assert!(said == format!("Heard {id}-answer.") || said == APOLOGY, "{said}");
            return Some(());
        }
        let id = format!("{}-{}", self.name, self.errands.len());
        let errand = self.errands.push_mut((id.clone(), Told::Nothing));
        player.send(&format!("errand {id}"));
        errand.1 = match player.try_next()? {
            said if said == APOLOGY => Told::Sorry,
            said => {
                assert_eq!(said, format!("Began {id}."));
                Told::Began
            }
        };
        Some(())
    }

    fn keep_busy(&mut self, mut player: Player, lines: &AtomicU64, end: &AtomicBool) {
        let mut since_curfew = None;
        while since_curfew.is_none_or(|it: Instant| it.elapsed() < Duration::from_secs(1)) {
            since_curfew = since_curfew.or(end.load(Relaxed).then(Instant::now));
            if self.step(&mut player).is_none() {
                return assert!(end.load(Relaxed), "{} was disconnected", self.name);
            }
            lines.fetch_add(1, Relaxed);
            sleep(Duration::from_micros(self.dice.u64(..10_000)));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Upset {
    Swap,
    SwapInPlace,
    BadBuild,
    WorldHostKilled,
    Handover,
    GameKilled,
}

fn upset(server: &Server, kind: Upset, build: u32, dice: &mut Rng) {
    let is_live = || server.ctl("mark") == build.to_string();
    match kind {
        Upset::Swap | Upset::SwapInPlace => {
            match kind {
                Upset::Swap => server.write(SCRIPT, errands(build)),
                _ => fs::write(server.path(SCRIPT), errands(build)).unwrap(),
            }
            wait_until("the swap", is_live);
        }
        Upset::BadBuild => {
            let [right, wrong, refusal] = MISTAKES[dice.usize(..MISTAKES.len())];
            server.write(SCRIPT, errands(build).replacen(right, wrong, 1));
            server.wait_for_error("errands", refusal);
            assert!(!is_live());
        }
        Upset::WorldHostKilled => {
            let victim = wait_for("a world host", || server.gateway().children().pop());
            victim.signal(Signal::KILL);
            wait_until("its end", || !victim.is_alive());
        }
        Upset::Handover => assert_has(&server.ctl("@restart"), "restarted from"),
        Upset::GameKilled => unreachable!("that ends the round"),
    }
}

/// Checks a line of `trails`. `None` if that errand never began, or else whether it outlasted its build.
fn check_trail(line: &str, (id, told): &(String, Told)) -> Option<bool> {
    let mut words = line.split(' ');
    assert_eq!(words.next(), Some(&**id));
    let stretches: Vec<Vec<_>> = words.map(|word| word.split('/').collect()).collect();
    if stretches.is_empty() {
        assert_ne!(*told, Told::Began, "errand {id} is lost");
        return None;
    }
    assert_ne!(*told, Told::Sorry, "errand {id} was given up, and has happened");
    let names: Vec<_> = stretches.iter().map(|it| it[0]).collect();
    assert_eq!(names, ["began", &format!("{id}-answer"), "walked", "ended"], "{line}");
    let sources: HashSet<_> = stretches.iter().map(|it| (it[1], it[2])).collect();
    assert_eq!(sources.len(), 1, "its source or its dice have changed: {line}");
    Some(stretches[3][3] != stretches[3][1])
}

#[test]
fn scripts_wait_through_swaps_and_kills() {
    use Upset::*;
    let ((rounds, players), mut dice, start) = (size((1, 3), (40, 12)), dice(), Instant::now());
    let server = Server::new().set("game.tick_rate", "20");
    server.write("manifests/errands.toml", "name = 'errands'\nversion = '1.0.0'\n");
    server.write(SCRIPT, errands(0));
    let (mut server, mut build, mut counts) = (server.started(), 0, BTreeMap::<_, u32>::new());
    let runner = |name: String| {
        server.create(&name);
        Runner { name, errands: vec![], dice: dice.fork() }
    };
    let mut runners: Vec<_> = (0..=players).map(|it| format!("Runner{it}")).map(runner).collect();
    for _ in 0..rounds {
        let mut connected: Vec<_> = runners.iter().map(|it| it.log_in(&server)).collect();
        let (lines, end) = (AtomicU64::new(0), AtomicBool::new(false));
        // This one has a question open through every upset.
        let ((slow, busy), mut slow_player) =
            (runners.split_last_mut().unwrap(), connected.pop().unwrap());
        thread::scope(|scope| {
            let (curfew, lines, end) = (Curfew(&end), &lines, &end);
            for (runner, player) in busy.iter_mut().zip(connected) {
                scope.spawn(move || runner.keep_busy(player, lines, end));
            }
            for kind in [Swap, BadBuild, WorldHostKilled, SwapInPlace, Handover, GameKilled] {
                slow.step(&mut slow_player).unwrap();
                while slow_player.prompt == "> " {
                    slow.step(&mut slow_player).unwrap();
                }
                let before = lines.load(Relaxed);
                wait_until("play to go on", || lines.load(Relaxed) > before + 4 * players);
                sleep(Duration::from_micros(dice.u64(..size(20_000, 200_000))));
                build += 1;
                *counts.entry(kind).or_default() += 1;
                if kind != GameKilled {
                    upset(&server, kind, build, &mut dice);
                }
            }
            drop(curfew);
            server.kill();
        });
        server.start();
    }

    let mut connected: Vec<_> = runners.iter().map(|it| it.log_in(&server)).collect();
    for (runner, player) in runners.iter_mut().zip(&mut connected) {
        while player.prompt != "> " {
            runner.step(player).unwrap();
        }
    }
    wait_until("every script to end", || !server.ctl("@timers").contains("errands:"));
    let mut outlasted = Vec::new();
    for page in runners.iter().flat_map(|it| it.errands.chunks(40)) {
        let ids: Vec<_> = page.iter().map(|(id, _)| id.as_str()).collect();
        let trails = connected[0].ask(&format!("trails {}", ids.join(" ")));
        assert_eq!(trails.lines().count(), page.len(), "{trails}");
        outlasted.extend(trails.lines().zip(page).filter_map(|(line, it)| check_trail(line, it)));
    }
    let (ran, outlasted) = (outlasted.len(), outlasted.iter().filter(|it| **it).count());
    println!("under {players} players in {:.0?}: {counts:?}", start.elapsed());
    println!("{ran} scripts ran each of their 4 stretches once; {outlasted} outlasted their build");
    assert!(outlasted >= 2 * rounds, "few scripts were waiting at the swaps");
    let verified = server.run(&["replay", "--verify"]).succeeds();
    assert_has(&verified, "The same state and output");
    println!("{verified}");
}
