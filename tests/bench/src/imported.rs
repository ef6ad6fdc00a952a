//! An older game's world: one player walks all of it, and then a crowd wanders in it while its
//! packs are swapped and its world host is killed.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fs,
    net::SocketAddr,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};
use tokio::{task::JoinSet, time::sleep};

use crate::{
    client::{Client, letters},
    figures::{millis, percentile, row, time_row},
    game::Game,
    start::later_start,
    web_client::WebClient,
};

const DIRECTIONS: [&str; 6] = ["north", "east", "south", "west", "up", "down"];
/// Long enough for the work that follows a start.
const SETTLE: Duration = Duration::from_secs(5);
const WALKERS: usize = 20;
const PACE: Duration = Duration::from_secs(2);
const BETWEEN_SWAPS: Duration = Duration::from_secs(30);
const SWAPS_FOR_EACH_KILL: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// `circle` or `rom`.
    format: String,
    /// The old game's folder.
    source: PathBuf,
    /// How many players wander after the walk.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    crowd: u16,
    /// For how long they wander. With 0, there is only the walk.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(..=600))]
    minutes: u16,
    /// They use the web client's protocol, with all its views, in place of telnet.
    #[arg(long)]
    web: bool,
    /// Measures `check` and the starts, and no play.
    #[arg(long)]
    only_start: bool,
}

/// Each room's exits, as a name and a room's key.
type Rooms = BTreeMap<String, Vec<(String, String)>>;

fn read_rooms(data: &Path) -> Rooms {
    let zones = fs::read_dir(data.join("zones")).expect("it has zones").flatten();
    let mut rooms = Rooms::new();
    for file in zones.map(|it| it.path()).chain([data.join("gateway.toml")]) {
        let text = fs::read_to_string(file).expect("the file can be read");
        let entries: serde_json::Value = toml::from_str(&text).expect("it is TOML");
        for (key, entry) in entries["entity"].as_object().into_iter().flatten() {
            if key.starts_with("room-") || key == "gateway" {
                let exits = entry["Room"]["exits"].as_object().into_iter().flatten();
                let exits =
                    exits.filter_map(|(name, to)| Some((name.clone(), to.as_str()?.into())));
                rooms.insert(key.clone(), exits.collect());
            }
        }
    }
    rooms
}

async fn place(admin: &mut WebClient, player: usize, room: &str) {
    admin.ask(&format!("@teleport *Player{} to old:{room}", letters(player))).await;
}

/// Enters every room by an exit. Where none leads, or a lock, a guard or a fight is in the way,
/// an admin puts the player there.
async fn walk(rooms: &Rooms, admin: &mut WebClient, address: SocketAddr) {
    let (mut number, mut refused_in_a_row) = (1, 0);
    let mut player = WebClient::log_in(address, number).await;
    let (mut entered, mut refusals) = (BTreeSet::new(), BTreeMap::<String, usize>::new());
    for (from, exits) in rooms {
        for (exit, to) in exits {
            if entered.contains(to) || !rooms.contains_key(to) {
                continue;
            }
            // A trigger or a spell can hold a player for longer than the whole walk takes.
            if refused_in_a_row >= 10 {
                (number, refused_in_a_row) = (number % WALKERS + 1, 0);
                player = WebClient::log_in(address, number).await;
            }
            place(admin, number, from).await;
            player.ask(&format!("open {exit}")).await;
            let before = player.room["num"].clone();
            player.ask(&format!("go {exit}")).await;
            if player.room["num"] == before {
                *refusals.entry(player.text.clone()).or_default() += 1;
                refused_in_a_row += 1;
            } else {
                entered.insert(to);
                refused_in_a_row = 0;
            }
            player.ask("look").await;
        }
    }
    for room in rooms.keys().filter(|room| !entered.contains(room)) {
        place(admin, number, room).await;
        player.ask("look").await;
    }
    let measured = format!("{}, of which {} by an exit", rooms.len(), entered.len());
    row("Rooms that a new player has entered", "", measured, None);
    let mut refusals = Vec::from_iter(refusals);
    refusals.sort_by_key(|it| Reverse(it.1));
    for (text, count) in refusals.iter().take(3) {
        row(&format!("Steps that ended with {text:?}"), "", count.to_string(), None);
    }
}

/// Gives how many swaps and kills it made.
fn disturb(game: &Game, start: Instant, end: Instant) -> (u32, u32) {
    let (mut swaps, mut kills) = (0, 0);
    while start + BETWEEN_SWAPS * (swaps + 1) + PACE < end {
        swaps += 1;
        thread::sleep((start + BETWEEN_SWAPS * swaps).saturating_duration_since(Instant::now()));
        let pack = ["diku", "dg-scripts"][swaps as usize % 2];
        let file = format!("lib{}.so", pack.replace('-', "_"));
        // The loader ignores what follows a library, and the watcher sees another build.
        let library = [game.library(&file), swaps.to_le_bytes().into()].concat();
        game.until_logged("swapped to", || game.write(&format!("packs/{file}"), library));
        if swaps % SWAPS_FOR_EACH_KILL == 0 {
            thread::sleep(PACE);
            let world = Pid::from_raw(game.process_ids()[1] as i32).expect("it is running");
            kill_process(world, Signal::KILL).expect("it is our own");
            kills += 1;
        }
    }
    (swaps, kills)
}

fn next_line(dice: &mut Rng, exits: &[String]) -> String {
    match (dice.u8(..10), dice.choice(exits)) {
        (0, _) => "say hello".into(),
        (1, _) => "get all".into(),
        (2, _) | (_, None) => "look".into(),
        (_, Some(exit)) => format!("go {exit}"),
    }
}

/// When one player types.
fn turns(dice: &mut Rng, run: Range<Instant>) -> impl Iterator<Item = Instant> + use<> {
    let first = run.start + PACE.mul_f64(dice.f64());
    (0..).map(move |turn| first + PACE * turn).take_while(move |due| *due < run.end)
}

async fn wander_on_the_web(
    mut player: WebClient,
    mut dice: Rng,
    run: Range<Instant>,
) -> Vec<Duration> {
    let mut times = Vec::new();
    for due in turns(&mut dice, run) {
        player.listen_until(due).await;
        times.push(player.ask(&next_line(&mut dice, &player.exits())).await);
    }
    times
}

/// An answer ends at the next prompt. After a step that fails, the player looks for the exits again.
async fn wander_by_telnet(mut player: Client, mut dice: Rng, run: Range<Instant>) -> Vec<Duration> {
    let (mut times, mut exits) = (Vec::new(), Vec::new());
    for due in turns(&mut dice, run) {
        player = player.doze_until(due).await;
        let line = next_line(&mut dice, &exits);
        times.push(player.ask(&line).await);
        if line == "look" || line.starts_with("go ") {
            let answer = String::from_utf8_lossy(&player.answer);
            let listed = answer.lines().find(|it| it.contains("Exits:")).unwrap_or_default();
            exits =
                DIRECTIONS.into_iter().filter(|it| listed.contains(it)).map(Into::into).collect();
        }
    }
    times
}

/// The targets are for tbaMUD's world.
async fn starts(game: &mut Game) {
    let memory_row = |work, most: u64, kibibytes: u64| {
        let measured = format!("{} MiB", kibibytes / 1024);
        row(work, &format!("{most} MiB"), measured, Some(kibibytes <= most * 1024));
    };
    let start = Instant::now();
    game.output(&["check"]);
    time_row("`mudhost check`", Duration::from_millis(1200), start.elapsed());
    time_row("The first start", Duration::from_millis(1200), game.start());
    sleep(SETTLE).await;
    memory_row("Memory after it", 160, game.kibibytes());
    row(
        "The world host's most until then",
        "",
        format!("{} MiB", game.peak_kibibytes() / 1024),
        None,
    );
    // The time of tbaMUD itself, on the machine of docs/performance.md.
    time_row("A later start", Duration::from_millis(115), later_start(game));
    sleep(SETTLE).await;
    memory_row("Memory after it", 70, game.kibibytes());
}

pub async fn measure(built: &Path, options: &Options) {
    let (mut game, crowd) = (Game::new(built), usize::from(options.crowd));
    let source = std::path::absolute(&options.source).expect("it is a path");
    let source = source.to_string_lossy();
    game.output(&["import", &options.format, &source, "--name", "old", "--no-build"]);
    let rooms = read_rooms(&game.path("packs/old/data"));
    starts(&mut game).await;
    if options.only_start {
        return;
    }
    let at_start = fs::read(game.path("log")).expect("it has a log").len();
    let web = game.status()["web"].as_str().and_then(|it| it.parse().ok()).expect("an address");
    drop(Client::create(game.address, 0).await);
    game.ctl("@role Playera admin");
    let wanderers = WALKERS + 1..WALKERS + 1 + crowd;
    game.add_accounts(1..wanderers.end);
    let mut admin = WebClient::log_in(web, 0).await;
    walk(&rooms, &mut admin, web).await;

    let game = Arc::new(game);
    if options.minutes > 0 {
        let (keys, mut dice) = (Vec::from_iter(rooms.keys()), Rng::with_seed(1));
        let (mut by_telnet, mut on_the_web) = (Vec::new(), Vec::new());
        for number in wanderers.clone() {
            match options.web {
                true => on_the_web.push(WebClient::log_in(web, number).await),
                false => by_telnet.push(Client::log_in(game.address, number).await),
            }
            place(&mut admin, number, keys[dice.usize(..keys.len())]).await;
        }
        let (start, mut tasks) = (Instant::now(), JoinSet::new());
        let end = start + Duration::from_secs(u64::from(options.minutes) * 60);
        for player in by_telnet {
            tasks.spawn(wander_by_telnet(player, dice.fork(), start..end));
        }
        for player in on_the_web {
            tasks.spawn(wander_on_the_web(player, dice.fork(), start..end));
        }
        let disturbed = Arc::clone(&game);
        let disturbing = thread::spawn(move || disturb(&disturbed, start, end));
        // Each is moved once a minute, or the dead would gather in the village.
        for number in wanderers.cycle().take_while(|_| Instant::now() < end) {
            admin.listen_until(Instant::now() + Duration::from_secs(60) / crowd as u32).await;
            place(&mut admin, number, keys[dice.usize(..keys.len())]).await;
        }
        let times = tasks.join_all().await.concat();
        let (swaps, kills) = disturbing.join().expect("each swap is made");
        let work =
            format!("{crowd} wanderers, {} commands, {swaps} swaps, {kills} kills", times.len());
        row(&format!("{work}: median"), "", millis(percentile(times.clone(), 50)), None);
        let usual = percentile(times.clone(), 99);
        time_row("The same: 99th percentile", Duration::from_millis(10), usual);
        row("The same: longest", "", millis(percentile(times, 100)), None);
        row("The same: memory", "", format!("{} MiB", game.kibibytes() / 1024), None);
    }

    // Every fault is logged as a warning, and so is each kill of our own.
    let log = fs::read_to_string(game.path("log")).expect("it has a log");
    let warnings = log[at_start..]
        .lines()
        .filter(|it| it.contains(" WARN ") && !it.ends_with("killed by signal 9"));
    let warnings = warnings.inspect(|it| eprintln!("{it}")).count();
    row("Faults and other warnings during play", "0", warnings.to_string(), Some(warnings == 0));
}
