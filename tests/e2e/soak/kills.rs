//! `kill -9` at random moments while players pass wares around.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use fastrand::Rng;
use rustix::process::Signal;

use super::{Curfew, caravan, dice, numbers, size};
use crate::rig::{APOLOGY, Player, Server, wait_for, wait_until};

const NAMES: [&str; 6] = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"];
const WARES_EACH: usize = 20;

/// What the players have been told.
#[derive(Default)]
struct Ledger {
    /// By serial: the latest pass, and who took it.
    wares: BTreeMap<u64, (u64, String)>,
    deeds: HashMap<String, u64>,
    acknowledged: u64,
}

/// Passes wares until the connection closes, which only the gateway's end may cause.
fn trade(name: &str, mut player: Player, mut dice: Rng, ledger: &Mutex<Ledger>, end: &AtomicBool) {
    let mut since_curfew = None;
    while since_curfew.is_none_or(|it: Instant| it.elapsed() < Duration::from_secs(1)) {
        since_curfew = since_curfew.or(end.load(Relaxed).then(Instant::now));
        let taker = NAMES[dice.usize(..NAMES.len())];
        player.send(&format!("pass {taker}"));
        let Some(answer) = player.try_next() else {
            return assert!(end.load(Relaxed), "{name} was disconnected");
        };
        // A line that was running at two kills is given up, and must then not have happened.
        if answer == "Nothing." || answer == APOLOGY {
            continue;
        }
        let [count, serial, passes] = numbers(&answer);
        let mut ledger = ledger.lock().unwrap();
        let before = ledger.deeds.insert(name.into(), count).unwrap_or(0);
        assert_eq!(count, before + 1, "a line of {name}'s was undone or run twice");
        let latest = ledger.wares.entry(serial).or_default();
        assert_ne!(latest.0, passes, "ware {serial} was passed twice over");
        if passes > latest.0 {
            *latest = (passes, taker.into());
        }
        ledger.acknowledged += 1;
    }
}

/// Holds the world against the ledger, and then brings the ledger up to it: each player may have
/// had one line stored whose answer died with the gateway.
fn audit(server: &Server, ledger: &mut Ledger) {
    let (mut wares, mut deeds) = (BTreeMap::new(), HashMap::new());
    for line in server.ctl("audit").lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["ware", serial, passes, holder] => {
                assert!(NAMES.contains(&holder), "{line}");
                let state = (passes.parse().unwrap(), holder.to_string());
                let twin = wares.insert(serial.parse::<u64>().unwrap(), state);
                assert_eq!(twin, None, "ware {serial} exists twice");
            }
            ["deeds", name, count] => _ = deeds.insert(name.to_string(), count.parse().unwrap()),
            _ => panic!("the audit says {line:?}"),
        }
    }
    assert!(wares.keys().copied().eq(0..(NAMES.len() * WARES_EACH) as u64), "a ware is lost");
    for (serial, told) in &ledger.wares {
        let found: &(u64, String) = &wares[serial];
        assert!(found.0 > told.0 || found == told, "ware {serial} is {found:?}, not {told:?}");
    }
    for name in NAMES {
        let [told, found] = [&ledger.deeds, &deeds].map(|it| it.get(name).copied().unwrap_or(0));
        assert!((told..=told + 1).contains(&found), "{name} was told of {told} and has {found}");
    }
    assert_eq!(wares.values().map(|it| it.0).sum::<u64>(), deeds.values().sum::<u64>());
    (ledger.wares, ledger.deeds) = (wares, deeds);
}

#[test]
fn kills_while_wares_change_hands() {
    let (kills, mut dice, start) = (size(12, 200), dice(), Instant::now());
    // A small journal, so that kills land in checkpoints and trims too.
    let server = Server::new().with(&caravan("0")).set("journal.keep_megabytes", "0.5");
    let mut server = server.set("game.tick_rate", "20").started();
    for (place, name) in NAMES.into_iter().enumerate() {
        let line = format!("stock {} {}", place * WARES_EACH, (place + 1) * WARES_EACH);
        server.create(name).check(&line, "Stocked.");
    }
    let (mut ledger, mut of_world, mut of_all) = (Mutex::<Ledger>::default(), 0, 0);
    while of_world + of_all < kills {
        let (players, end) = (NAMES.map(|name| server.connect(name)), AtomicBool::new(false));
        thread::scope(|scope| {
            let (curfew, ledger, end) = (Curfew(&end), &ledger, &end);
            for (name, player) in NAMES.into_iter().zip(players) {
                let dice = dice.fork();
                scope.spawn(move || trade(name, player, dice, ledger, end));
            }
            let acknowledged = || ledger.lock().unwrap().acknowledged;
            for _ in 0..dice.u32(0..=3).min(kills - of_world - of_all - 1) {
                // Some land while the world host is still starting from the last.
                sleep(Duration::from_micros(dice.u64(..200_000) >> dice.u32(..6)));
                let victim = wait_for("a world host", || server.gateway().children().pop());
                victim.signal(Signal::KILL);
                wait_until("its end", || !victim.is_alive());
                of_world += 1;
            }
            let before = acknowledged();
            wait_until("play to go on", || acknowledged() > before + 2 * NAMES.len() as u64);
            sleep(Duration::from_micros(dice.u64(..200_000)));
            drop(curfew);
            // The kernel then kills the world host in the same way.
            server.stop_with(Signal::KILL);
            of_all += 1;
        });
        server.start();
        audit(&server, ledger.get_mut().unwrap());
    }
    println!(
        "{of_world} kills of the world host and {of_all} of everything in {:.0?}",
        start.elapsed()
    );
    let (passes, wares) = (ledger.get_mut().unwrap().acknowledged, NAMES.len() * WARES_EACH);
    println!("{passes} acknowledged passes, all there; each of {wares} wares exists once");
}
