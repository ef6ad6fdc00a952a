//! Commands: how many a second, and how soon each is answered.

use std::{
    fs::File,
    net::SocketAddr,
    os::unix::fs::FileExt,
    path::Path,
    time::{Duration, Instant},
};

use tokio::{task::JoinSet, time::sleep};

use crate::{
    client::{Client, GO_AHEAD, letters},
    figures::{Spread, median, micros, millis, row, time_row},
    floor::Floor,
    game::{Game, processor_time},
};

const PLAYERS: usize = 50;
const RUN: Duration = Duration::from_secs(3);
/// Two servers are measured in turns, this many times each.
const PAIRS: usize = 5;
/// Long enough for news of the last arrival to have reached everybody.
const SETTLE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Other {
    /// A loopback address.
    address: SocketAddr,
    /// A line of the login. An `n` in braces stands for letters that differ for each player.
    #[arg(long)]
    login: Vec<String>,
    /// What ends each answer.
    #[arg(long, default_value = "> ")]
    prompt: String,
    /// The server's process, to compare the processor's time too.
    #[arg(long)]
    pid: Option<u64>,
}

/// The players of one server.
struct Load {
    clients: Vec<Client>,
    processes: Vec<u64>,
}

struct Run {
    per_second: f64,
    /// The server's, for each answer.
    processor_time: Duration,
}

impl Load {
    async fn of(game: &Game, mut clients: Vec<Client>) -> Self {
        let missing = clients.len()..PLAYERS;
        game.add_accounts(missing.clone());
        for number in missing {
            clients.push(Client::log_in(game.address, number).await);
        }
        Self { clients, processes: game.process_ids().into() }
    }

    /// Each client has one line in flight.
    async fn run(&mut self, lines: &'static [&'static str]) -> Run {
        sleep(SETTLE).await;
        let used = || self.processes.iter().map(|&id| processor_time(id)).sum::<Duration>();
        let (before, start, mut tasks) = (used(), Instant::now(), JoinSet::new());
        for mut client in self.clients.drain(..) {
            client.skip_news();
            tasks.spawn(async move {
                let mut count = 0;
                while start.elapsed() < RUN {
                    for line in lines {
                        client.ask(line).await;
                        count += 1;
                    }
                }
                (client, count)
            });
        }
        let counts: Vec<u32>;
        (self.clients, counts) = tasks.join_all().await.into_iter().unzip();
        let count: u32 = counts.iter().sum();
        let per_second = f64::from(count) / start.elapsed().as_secs_f64();
        Run { per_second, processor_time: (used() - before) / count }
    }

    async fn in_turns(&mut self, other: &mut Self, lines: &'static [&'static str]) -> Pairs {
        let mut pairs = Vec::new();
        for _ in 0..PAIRS {
            pairs.push([self.run(lines).await, other.run(lines).await]);
        }
        Pairs(pairs)
    }

    fn answer_bytes(&self) -> usize {
        self.clients[0].answer.len()
    }
}

struct Pairs(Vec<[Run; 2]>);

impl Pairs {
    /// The median ratio, and how a table shows it.
    fn compare(&self, figure: fn(&Run) -> f64, show: fn(f64) -> String) -> (f64, String) {
        let [ours, theirs] =
            [0, 1].map(|side| show(Spread::of(self.0.iter().map(|it| figure(&it[side]))).median));
        let ratio = Spread::of(self.0.iter().map(|[ours, theirs]| figure(ours) / figure(theirs)));
        (ratio.median, format!("{ours} against {theirs}: {ratio}"))
    }

    fn rates(&self) -> (f64, String) {
        self.compare(|it| it.per_second, |it| format!("{it:.0}"))
    }

    fn processor_times(&self) -> (f64, String) {
        self.compare(|it| it.processor_time.as_secs_f64(), |it| micros(Duration::from_secs_f64(it)))
    }
}

pub async fn measure(built: &Path) {
    let mut game = Game::new(built);
    game.start();
    let mut first = Client::create(game.address, 0).await;
    sleep(Duration::from_secs(5)).await;
    let mebibytes = game.kibibytes() as f64 / 1024.0;
    row(
        "Idle memory, after one login",
        "30 MiB",
        format!("{mebibytes:.1} MiB"),
        Some(mebibytes <= 30.0),
    );
    for (work, lines) in
        [("One `look`", ["look", "look"]), ("One `get` or `drop`", ["get bucket", "drop bucket"])]
    {
        time_row(work, Duration::from_micros(150), first.time(&lines, 5000).await);
    }
    let floor = Floor::start(first.answer.len());
    let least = Client::connect(floor.address, GO_AHEAD).await.time(&["look"], 5000).await;
    row("One answer of the floor", "", millis(least), None);

    let mut room = Load::of(&game, vec![first]).await;
    against_the_floor(&mut room).await;
    after_a_change(&game, &mut room.clients).await;
    drop(game);
    changes(built).await;
}

async fn against_the_floor(room: &mut Load) {
    room.run(&["look"]).await;
    let (floor, mut clients) = (Floor::start(room.answer_bytes()), Vec::new());
    for _ in 0..PLAYERS {
        clients.push(Client::connect(floor.address, GO_AHEAD).await);
    }
    let mut bare = Load { clients, processes: vec![floor.process_id()] };
    let pairs = room.in_turns(&mut bare, &["look"]).await;
    let (ratio, rates) = pairs.rates();
    let work = format!("`look` a second, 50 players in one room, {} bytes", room.answer_bytes());
    row(&work, "0.5 of the floor", rates, Some(ratio >= 0.5));
    row("The server's processor time for each", "", pairs.processor_times().1, None);
}

/// The first `look` after a change in the room has to list it anew, and the second does not.
async fn after_a_change(game: &Game, clients: &mut [Client]) {
    let [mover, viewer, ..] = clients else { return };
    let (world, mut times) = (game.process_ids()[1], [Vec::new(), Vec::new()]);
    // A thread's time is brought up to date when it goes to sleep.
    let at_rest = async || {
        sleep(Duration::from_millis(1)).await;
        crate::game::thread_time(world)
    };
    for (line, answer) in [("get bucket", "You"), ("drop bucket", "You")].repeat(100) {
        mover.ask_for(line, answer).await;
        for times in &mut times {
            let before = at_rest().await;
            viewer.ask_for("look", "Exits:").await;
            times.push(at_rest().await - before);
        }
    }
    let [first, second] = times.map(median).map(micros);
    let work = "The world's time for a lone `look` there, after a change and then again";
    row(work, "", format!("{first}, then {second}"), None);
}

/// Each player has a room, so that no work of telling others hides the wait for the disk.
async fn changes(built: &Path) {
    let start = async |sync: &str| {
        let mut game = Game::new(built);
        game.configure(&format!("journal.sync = '{sync}'"));
        game.add_rooms(PLAYERS);
        game.start();
        let load = Load::of(&game, vec![]).await;
        for number in 0..PLAYERS {
            game.ctl(&format!("@teleport *Player{} to ring:room-{number}", letters(number)));
        }
        (game, load)
    };
    let ((game, mut synced), (_game, mut unsynced)) = (start("full").await, start("normal").await);
    let (ratio, rates) = synced.in_turns(&mut unsynced, &["get stone", "drop stone"]).await.rates();
    assert!(synced.clients[0].first_line().contains("You drop"), "the stone was not dropped");
    row(
        "`get` and `drop` a second, 50 players",
        "0.8 of the rate unsynced",
        rates,
        Some(ratio >= 0.8),
    );

    let file = File::create(game.path("synced")).expect("the folder can be written");
    let sync = |page: u64| {
        file.write_all_at(&[1; 4096], page * 4096).expect("the disk has room");
        let start = Instant::now();
        file.sync_data().expect("the disk works");
        start.elapsed()
    };
    row("One sync of that disk", "", millis(median((0..500).map(sync).collect())), None);
}

pub async fn beside(built: &Path, other: &Other) {
    let mut clients = Vec::new();
    for _ in 0..PLAYERS {
        clients.push(Client::connect(other.address, other.prompt.as_bytes()).await);
    }
    for line in &other.login {
        // Its prompts are not known, and some servers drop what comes before them.
        sleep(SETTLE).await;
        for (number, client) in clients.iter_mut().enumerate() {
            client.send(&line.replace("{n}", &letters(number))).await;
        }
    }
    let mut theirs = Load { clients, processes: Vec::from_iter(other.pid) };
    let mut game = Game::new(built);
    game.start();
    let mut ours = Load::of(&game, vec![]).await;
    let pairs = ours.in_turns(&mut theirs, &["look"]).await;
    let sizes = format!("{} against {}", ours.answer_bytes(), theirs.answer_bytes());
    row("Bytes in the answer to `look`", "", sizes, None);
    let (ratio, rates) = pairs.rates();
    row("`look` a second, 50 players in one room", "1.5 ×", rates, Some(ratio >= 1.5));
    if other.pid.is_some() {
        let (ratio, times) = pairs.processor_times();
        row("The server's processor time for each", "0.7 ×", times, Some(ratio <= 0.7));
    }
}
