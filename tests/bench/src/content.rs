//! Whether a player feels changes to the data.

use std::{
    fmt::Write,
    fs,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use crate::{
    client::Client,
    figures::{median, millis, row},
    game::Game,
    store::fill,
    zones::{TBAMUD_ZONES, add_zones, zone_file},
};

const RUNS: usize = 5;
/// Whatever tidying follows a change counts too.
const AFTERMATH: Duration = Duration::from_millis(100);
const THINGS: &str = "packs/ring/data/things.toml";
const ANNEX: &str = "packs/ring/data/annex.toml";
const READ: &str = "reread its manifest and data";

/// A running game, and a player in it.
struct Scene {
    game: Arc<Game>,
    client: Client,
}

impl Scene {
    async fn start(mut game: Game) -> Self {
        game.start();
        Self { client: Client::create(game.address, 0).await, game: game.into() }
    }

    /// The player types without a break, while another thread does some work.
    async fn longest_wait(&mut self, work: impl FnOnce(&Game) + Send + 'static) -> Duration {
        let (game, mut longest) = (self.game.clone(), Duration::ZERO);
        let worker = thread::spawn(move || {
            work(&game);
            thread::sleep(AFTERMATH);
        });
        while !worker.is_finished() {
            longest = longest.max(self.client.ask("look").await);
        }
        worker.join().expect("the work succeeds");
        longest
    }

    /// Prints a row for several runs, and returns their median. Only `work` is timed.
    async fn measure(
        &mut self,
        (name, limit): (&str, u64),
        prepare: impl Fn(&Game, usize),
        work: impl Fn(&Game, usize) + Send + Copy + 'static,
    ) -> Duration {
        let mut waits = Vec::new();
        for run in 0..RUNS {
            prepare(&self.game, run);
            self.game.wait_for_upkeep();
            waits.push(self.longest_wait(move |game| work(game, run)).await);
        }
        report((name, limit), waits)
    }
}

fn report((name, limit): (&str, u64), waits: Vec<Duration>) -> Duration {
    let (limit, usual) = (Duration::from_millis(limit), median(waits.clone()));
    let worst = waits.into_iter().max().expect("there are some");
    let measured = format!("{}; worst {}", millis(usual), millis(worst));
    row(name, &millis(limit), measured, Some(usual <= limit));
    usual
}

fn nothing(_: &Game, _: usize) {}

fn export(game: &Game, _: usize) {
    game.output(&["export"]);
}

pub async fn measure(built: &Path) {
    zones(built).await;
    many_rooms(built).await;
    mistakes_and_deletions(built).await;
    instances(built).await;
    trim(built).await;
}

async fn zones(built: &Path) {
    let mut game = Game::new(built);
    add_zones(&game, TBAMUD_ZONES);
    // The game that is measured has not read these files into its world itself.
    game.start();
    game.stop();
    let mut scene = Scene::start(game).await;
    let idle = scene.longest_wait(|_| thread::sleep(Duration::from_secs(1))).await;
    row("The longest wait in a second when nothing changes", "", millis(idle), None);
    let reword = |game: &Game, zone| {
        game.until_logged(READ, || game.edit(&zone_file(zone), "Milestone 7 ", "Signposts 7 "))
    };
    let name = "Change one word in a zone file of a world of tbaMUD's size";
    scene.measure((name, 20), nothing, reword).await;
    let edit =
        |game: &Game, zone| _ = game.ctl(&format!("@set room-{zone}-3 Description.name Ford"));
    scene.measure(("Export one edit of that world", 20), edit, export).await;
    let retrain = |game: &Game, zone| {
        let [from, to] =
            [30, 31].map(|max| format!("{max}\nStocked.with = [{{ template = 'item-{zone}-0'"));
        game.until_logged(READ, || game.edit(&zone_file(zone), &from, &to))
    };
    scene.measure(("Change a creature's template there", 20), nothing, retrain).await;
}

async fn many_rooms(built: &Path) {
    let game = Game::new(built);
    game.add_rooms(100_000);
    let edit = |game: &Game, run| {
        for room in [run, 50_000 + run] {
            game.ctl(&format!("@set ring:room-{room} Description.name Ford"));
        }
    };
    Scene::start(game)
        .await
        .measure(("Export two edits among 100,000 rooms", 20), edit, export)
        .await;
}

async fn mistakes_and_deletions(built: &Path) {
    let game = Game::new(built);
    game.add_rooms(10_000);
    let mut scene = Scene::start(game).await;
    let misspell = |game: &Game, run| {
        let text = format!("[template.ston{run}]\nItem = {{}}\nDescription.name = 'a stone'");
        game.until_logged("and 9950 more", || game.write(THINGS, text))
    };
    let things = fs::read(scene.game.path(THINGS)).expect("it was just written");
    let name = "Misspell a template that 10,000 rooms use (refused)";
    scene.measure((name, 5), nothing, misspell).await;
    scene.game.write(THINGS, things);
    scene.game.ctl("@reload");

    let delete = |game: &Game, _| game.until_logged("destroyed", || game.remove(ANNEX));
    let add = |count| {
        move |game: &Game, run| game.until_logged("made", || game.write(ANNEX, annex(count, run)))
    };
    let few = scene.measure(("Delete 100 stocked rooms", 100), add(100), delete).await;
    let many = scene.measure(("Delete 1,000 stocked rooms", 100), add(1000), delete).await;
    let growth = many.div_duration_f64(few);
    row("From the one to the other", "15 ×", format!("{growth:.1} ×"), Some(growth <= 15.0));
}

/// A ring of its own, stocked as the other is.
fn annex(count: usize, run: usize) -> String {
    let (mut data, key) = (String::new(), |room| format!("annex-{count}-{run}-{}", room % count));
    for room in 0..count {
        let creature = if room % 3 == 0 { ", { template = 'starter:rat' }" } else { "" };
        let _ = writeln!(
            data,
            "[entity.{}]\nRoom.exits = {{ east = '{}', west = '{}' }}\nDescription.name = 'A shed'\n\
             Stocked.with = [{{ template = 'stone' }}{creature}]",
            key(room),
            key(room + 1),
            key(room + count - 1),
        );
    }
    data
}

async fn instances(built: &Path) {
    fn soldier(name: usize, health: usize) -> String {
        format!(
            "[template.soldier]\nDescription.name = 'a soldier of cohort {name}'\n\
             Health = {{ current = {0}, max = {0} }}",
            10 + health
        )
    }
    let game = Game::new(built);
    game.add_rooms(1);
    game.write(ANNEX, soldier(0, 0));
    let mut scene = Scene::start(game).await;
    (0..200).for_each(|_| _ = scene.game.ctl("@spawn soldier 1000"));
    let rename =
        |game: &Game, run| game.until_logged(READ, || game.write(ANNEX, soldier(run + 1, 0)));
    scene
        .measure(("Edit the text of a template with 200,000 instances", 50), nothing, rename)
        .await;
    let train =
        |game: &Game, run| game.until_logged(READ, || game.write(ANNEX, soldier(RUNS, run + 1)));
    scene.measure(("Edit its `Health`, which a pack observes", 50), nothing, train).await;
    let set = |game: &Game, run| {
        game.ctl(&format!("@set soldier Health {{ current = {0}, max = {0} }}", 50 + run));
    };
    scene.measure(("The same with `@set`", 50), nothing, set).await;
}

async fn trim(built: &Path) {
    let game = Game::new(built);
    game.write("packs/libballast.so", game.library("libballast-1.so"));
    let config = fs::read_to_string(game.path("mudhost.toml")).expect("it was just written");
    game.write("mudhost.toml", config + "journal.keep_megabytes = 8\n");
    let (mut scene, mut waits) = (Scene::start(game).await, Vec::new());
    fill(&mut scene.client, 1_000_000).await;
    for _ in 0..RUNS {
        scene.game.wait_for_upkeep();
        // A row of 12 MB is more than this journal keeps. Its first part goes first.
        scene.client.ask("regenerate").await;
        let large = journal_figure(&scene.game, "max(id) >> 16 FROM parts");
        let is_there = move |game: &Game| {
            journal_figure(game, &format!("EXISTS (SELECT 1 FROM parts WHERE id >> 16 <= {large})"))
                == 1
        };
        wait_until(|| journal_figure(&scene.game, "min(number) FROM journal") > large);
        assert!(is_there(&scene.game), "the trim was over before it could be measured");
        waits.push(scene.longest_wait(move |game| wait_until(|| !is_there(game))).await);
    }
    report(("Trim a journal row of 12 MB", 5), waits);
}

fn journal_figure(game: &Game, figure: &str) -> i64 {
    let journal = rusqlite::Connection::open(game.path("state/journal.db"));
    let query = format!("SELECT {figure}");
    journal.and_then(|it| it.query_row(&query, [], |row| row.get(0))).expect("the journal has it")
}

fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "the trim never came");
        thread::sleep(Duration::from_millis(5));
    }
}
