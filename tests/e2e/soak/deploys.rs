//! Deploys under busy clients: good ones, refused ones, and ones that a kill cuts short. The
//! world always has one whole release, the folder ends up with the same, and no line is lost.

use std::{
    collections::BTreeMap,
    fs,
    process::{Child, Stdio},
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use fastrand::Rng;
use rustix::process::Signal;

use super::{Curfew, busy::BusyClients, caravan, dice, numbers, size, spread};
use crate::{
    deploying::{deploy, files},
    rig::{PATIENCE, Player, Server, assert_has, wait_until},
};

/// Enough files for a kill to land among them.
const ASSETS: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Good,
    Refused,
    Undo,
    CommandKilled,
    WorldHostKilled,
    GameKilled,
}

/// Its library, the data of another pack and that pack's assets all bear its number.
fn release(number: u64) -> Server {
    let source = Server::new().with(&caravan(&number.to_string()));
    let manifest = "name = 'road'\nversion = '1.0.0'\ndependencies.caravan = '*'\n";
    source.write("manifests/road.toml", manifest);
    source.write("packs/road/data/road.toml", format!("[entity.stone]\nLabel.text = '{number}'\n"));
    for asset in number..number + ASSETS {
        source.write(&format!("packs/road/assets/{asset}.txt"), number.to_string());
    }
    source
}

fn whole_release(answer: &str) -> u64 {
    let [library, data] = numbers(answer);
    assert_eq!(library, data, "the library and the data are of two releases");
    library
}

fn spawn(server: &Server, source: &Server) -> Child {
    let mut command = server.command(&["deploy", source.path("").to_str().unwrap()]);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

struct Deploys {
    dice: Rng,
    count: u64,
    /// The releases that an undo would return to, and last the one that runs.
    live: Vec<u64>,
    /// How many of each kind have gone live, and how many have not.
    outcomes: BTreeMap<Kind, [u32; 2]>,
    /// How long the last deploy took until its release was pending, and from there to its end.
    checks: Duration,
    last_step: Duration,
}

impl Deploys {
    /// Returns at a random moment while the release is going live.
    fn wait_for_last_step(
        &mut self,
        server: &Server,
        source: &Server,
        child: &mut Child,
    ) -> Instant {
        let (start, pending) = (Instant::now(), server.path("state/releases/pending.json"));
        let left_over = fs::read(&pending).ok();
        while fs::read(&pending).ok().is_none_or(|it| Some(it) == left_over) {
            assert!(start.elapsed() < PATIENCE, "the release never became pending");
            if let Some(status) = child.try_wait().unwrap() {
                assert!(status.success(), "{}", deploy(server, source, &["--dry-run"]).text);
                break;
            }
            sleep(Duration::from_micros(200));
        }
        let began = Instant::now();
        self.checks = began - start;
        sleep(self.last_step.mul_f64(self.dice.f64()));
        began
    }

    fn run(&mut self, server: &Server, kind: Kind) {
        self.count += 1;
        let (source, before) = (release(self.count), *self.live.last().unwrap());
        let expected = match kind {
            Kind::Refused => {
                match self.dice.bool() {
                    true => {
                        source.write("packs/road/data/more.toml", "[entity.x]\nLable.text = ''")
                    }
                    false => source.write("packs/libcaravan.so", &caravan("").bytes[..4096]),
                }
                assert_has(&deploy(server, &source, &[]).fails(), "nothing was deployed");
                Some(before)
            }
            Kind::Undo => {
                server.run(&["deploy", "--undo"]).succeeds();
                self.live.pop();
                self.live.last().copied()
            }
            Kind::CommandKilled => {
                let mut child = spawn(server, &source);
                match self.dice.u8(..3) {
                    0 => sleep(self.checks.mul_f64(self.dice.f64())),
                    _ => _ = self.wait_for_last_step(server, &source, &mut child),
                }
                child.kill().unwrap();
                child.wait().unwrap();
                if whole_release(&server.ctl("release")) == self.count {
                    wait_until("the game to write it", || files(server) == files(&source));
                }
                // Its order may still be on the way, until the next deploy has withdrawn it.
                assert_has(&server.run(&["deploy", "."]).fails(), "own folder");
                None
            }
            _ => {
                let world_host = server.world_host();
                let mut child = spawn(server, &source);
                let began = self.wait_for_last_step(server, &source, &mut child);
                if kind == Kind::WorldHostKilled {
                    world_host.signal(Signal::KILL);
                }
                assert!(child.wait().unwrap().success(), "deploy {} failed", self.count);
                if kind == Kind::Good {
                    self.last_step = began.elapsed().min(Duration::from_millis(500));
                }
                Some(self.count)
            }
        };
        let now = self.check(server, kind);
        assert!(expected.is_none_or(|it| it == now), "{kind:?} has left release {now}");
    }

    /// Returns the release that runs.
    fn check(&mut self, server: &Server, kind: Kind) -> u64 {
        let (now, before) = (whole_release(&server.ctl("release")), *self.live.last().unwrap());
        assert!(now == self.count || now == before, "{kind:?} has left release {now}");
        assert_eq!(files(server), files(&release(now)), "after {kind:?}, the folder differs");
        self.live.extend((now != before).then_some(now));
        let is_taken = now != before || kind == Kind::Undo;
        self.outcomes.entry(kind).or_default()[usize::from(!is_taken)] += 1;
        now
    }

    /// Every player is disconnected, and may have had one line stored that got no answer.
    fn kill_the_game(&mut self, server: &mut Server, told: &[AtomicU64]) {
        let players = (0..told.len()).map(|number| server.connect(&format!("Trader{number}")));
        let players: Vec<_> = players.collect();
        self.count += 1;
        let (source, end, typing) =
            (release(self.count), AtomicBool::new(false), AtomicU64::new(0));
        let command_succeeded = thread::scope(|scope| {
            let curfew = Curfew(&end);
            for (player, told) in players.into_iter().zip(told) {
                scope.spawn(|| type_until_dropped(player, told, &typing, &end));
            }
            wait_until("everybody to type", || typing.load(Relaxed) == told.len() as u64);
            let mut child = spawn(server, &source);
            self.wait_for_last_step(server, &source, &mut child);
            let kills_command = self.dice.bool();
            drop(curfew);
            if kills_command {
                child.kill().unwrap();
            }
            server.kill();
            let status = child.wait().unwrap();
            status.code().map(|_| status.success())
        });
        server.start();
        let is_taken = self.check(server, Kind::GameKilled) == self.count;
        assert!(command_succeeded.is_none_or(|it| it == is_taken), "the exit status was wrong");
    }
}

fn type_until_dropped(mut player: Player, told: &AtomicU64, typing: &AtomicU64, end: &AtomicBool) {
    let (mut since_curfew, mut is_first) = (None, true);
    while since_curfew.is_none_or(|it: Instant| it.elapsed() < Duration::from_secs(10)) {
        since_curfew = since_curfew.or(end.load(Relaxed).then(Instant::now));
        player.send("step");
        let Some(answer) = player.try_next() else {
            return assert!(end.load(Relaxed), "a player was disconnected");
        };
        let [count, _] = numbers(&answer);
        let next = told.swap(count, Relaxed) + 1;
        assert!((next..=next + u64::from(is_first)).contains(&count), "{count} in place of {next}");
        typing.fetch_add(std::mem::take(&mut is_first).into(), Relaxed);
    }
}

#[test]
fn deploys_under_busy_clients() {
    use Kind::*;
    const ROUND: [Kind; 9] = [
        Good,
        CommandKilled,
        Refused,
        WorldHostKilled,
        Undo,
        Good,
        CommandKilled,
        Refused,
        WorldHostKilled,
    ];
    let (with_clients, game_kills, clients) = size((5, 1, 6), (90, 10, 50));
    // These clients type in a second what players would in ten minutes.
    let server = release(0)
        .set("rehearsal.minutes", size("0.002", "0.01"))
        .set("journal.keep_megabytes", size("0.25", "4"));
    let (mut server, start) = (server.with_tls().started(), Instant::now());
    let (outcomes, checks, last_step) = Default::default();
    let mut deploys =
        Deploys { dice: dice(), count: 0, live: vec![0], outcomes, checks, last_step };
    let (mut owner, stop) = (server.create("Olive"), AtomicBool::new(false));
    let waits = BusyClients::during(&server, clients, |busy| {
        thread::scope(|scope| {
            let _curfew = Curfew(&stop);
            scope.spawn(|| {
                while !stop.load(Relaxed) {
                    whole_release(&owner.ask("release"));
                }
            });
            for kind in ROUND.into_iter().cycle().take(with_clients) {
                deploys.run(&server, kind);
                busy.wait_for_a_round();
            }
        })
    });
    let told: Vec<_> = (0..clients).map(|_| AtomicU64::new(0)).collect();
    (0..clients).for_each(|number| drop(server.create(&format!("Trader{number}"))));
    (0..game_kills).for_each(|_| deploys.kill_the_game(&mut server, &told));
    for (number, told) in told.iter().enumerate() {
        let [count, _] = numbers(&server.connect(&format!("Trader{number}")).ask("step"));
        assert!((1..=2).contains(&(count - told.load(Relaxed))), "a line was undone");
    }

    println!("{} deploys under {clients} clients in {:.0?}", deploys.count, start.elapsed());
    for (kind, [taken, not_taken]) in deploys.outcomes {
        println!("{kind:?}: {taken} went live whole, and {not_taken} changed nothing");
    }
    println!("{} lines, each answered once: {}", waits.len(), spread(waits));
    let kept = fs::read_dir(server.path("state/releases/files")).unwrap().count();
    // A library, a data file and the assets' text for each of seven releases, and a manifest.
    assert!(kept <= 7 * 3 + 1, "{kept} files of releases have piled up");
    assert_has(&server.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}
