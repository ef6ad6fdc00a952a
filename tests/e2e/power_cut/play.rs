//! The power fails at seeded points while people play, and the game is started on what is left.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use fastrand::Rng;

use super::{disk::Disk, folder_from, image::Image, luck};
use crate::{
    rig::{Player, Server, fixtures::tavern},
    soak::Curfew,
};

const CUTS: usize = 200;
const DRINKERS: [&str; 3] = ["Ann", "Bob", "Cat"];

/// What the game has acknowledged.
#[derive(Clone, Default)]
struct Told {
    drinks: u32,
    accounts: BTreeSet<String>,
    /// Files in `state/builds`.
    builds: Vec<(String, &'static str)>,
}

fn drink(mut player: Player, mut dice: Rng, told: &Mutex<Told>, is_over: &AtomicBool) {
    while !is_over.load(SeqCst) {
        // A scrawl is 50 kB, which brings on checkpoints and trims. `drinks` only looks.
        let line = dice.choice(["drink", "scrawl", "drinks"]).unwrap();
        let drinks: u32 = player.ask(line).parse().unwrap();
        let mut told = told.lock().unwrap();
        told.drinks = told.drinks.max(drinks);
    }
}

/// The error says which promise is broken.
fn check(image: &Image, told: &Told) -> Result<(), String> {
    for (file, sign) in &told.builds {
        if image.get(Path::new(file)) != Some(&tavern(sign).bytes) {
            return Err(format!("the build {sign} is lost"));
        }
    }
    let mut server = folder_from(image);
    server.start();
    let drinks: u32 = server.ctl("drinks").parse().unwrap();
    if drinks < told.drinks {
        return Err(format!("there are {drinks} drinks, and players were told of {}", told.drinks));
    }
    let accounts = rusqlite::Connection::open(server.path("state/accounts.db")).unwrap();
    let mut query = accounts.prepare("SELECT 1 FROM accounts WHERE name = ?").unwrap();
    match told.accounts.iter().find(|name| !query.exists([name]).unwrap()) {
        Some(name) => Err(format!("the account {name} is lost")),
        None => Ok(()),
    }
}

/// Returns the names of the files that were being synced at the cuts, or the first broken promise.
/// The seed fixes which syncs are cut and what each keeps. The order of syncs is the scheduler's.
fn cut_the_power(server: Server) -> Result<BTreeSet<String>, String> {
    let server = server.with(&tavern("one")).set("journal.keep_megabytes", "0.25");
    let (mut server, mut disk) = Disk::under(server);
    let (told, is_over) = (Mutex::<Told>::default(), AtomicBool::new(false));
    let play = || {
        server.start();
        thread::scope(|scope| {
            for (name, seed) in DRINKERS.into_iter().zip(1..) {
                let (player, told, is_over) = (server.create(name), &told, &is_over);
                told.lock().unwrap().accounts.insert(name.into());
                scope.spawn(move || drink(player, Rng::with_seed(seed), told, is_over));
            }
            server.swap(&tavern("two"));
            let file = format!("state/builds/{}.so", tavern("two").hash());
            told.lock().unwrap().builds.push((file, "two"));
        });
    };
    let (mut dice, mut cuts, mut outcome) = (Rng::with_seed(1), 0, Ok(BTreeSet::new()));
    disk.watching(play, |synced, request| {
        // The log's are by far the most, and the others are where a mistake would be.
        let chance = if request.is_of_the_log() { 0.3 } else { 0.8 };
        let Ok(files) = &mut outcome else { return };
        if cuts == CUTS || dice.f32() >= chance {
            return;
        }
        let curfew = Curfew(&is_over);
        let name = request.path.file_name().unwrap().to_string_lossy().into_owned();
        let (image, told) = (synced.cut(luck(&mut dice)), told.lock().unwrap().clone());
        cuts += 1;
        match check(&image, &told) {
            Ok(()) => _ = files.insert(name),
            Err(why) => outcome = Err(format!("after cut {cuts}, in a sync of {name}, {why}")),
        }
        if cuts < CUTS && outcome.is_ok() {
            std::mem::forget(curfew);
        }
    });
    outcome
}

#[test]
fn no_power_cut_undoes_what_players_were_told() {
    let files = cut_the_power(Server::new()).unwrap();
    for file in ["journal.db-wal", "journal.db", "checkpoint.new", "accounts.db", "state"] {
        assert!(files.contains(file), "no cut came in a sync of {file}, only of {files:?}");
    }
}

#[test]
fn the_same_cuts_undo_play_if_output_does_not_wait_for_the_disk() {
    let broken = cut_the_power(Server::new().set("journal.sync", "normal")).unwrap_err();
    assert!(broken.contains("players were told of"), "{broken}");
}
