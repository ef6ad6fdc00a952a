//! The same work at a usual size and at ten times that.

use std::{
    fmt::Write,
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    client::{Client, letters},
    figures::{median, millis, row},
    game::Game,
    store::{fill, with_ballast},
    swaps::{HELLO, swap_often},
};

type Times = Vec<(&'static str, Duration)>;

/// Tenfold work leaves the caches, so somewhat more than tenfold time is still linear.
const MOST_GROWTH: f64 = 15.0;

async fn compare(things: &str, usual: usize, measure: impl AsyncFn(usize) -> Times) {
    let (small, large) = (measure(usual).await, measure(10 * usual).await);
    for ((work, small), (_, large)) in small.into_iter().zip(large) {
        let growth = large.div_duration_f64(small);
        row(
            &format!("From {usual} {things} to {}: {work}", 10 * usual),
            &format!("{MOST_GROWTH} ×"),
            format!("{} to {}, or {growth:.1} ×", millis(small), millis(large)),
            Some(growth <= MOST_GROWTH),
        );
    }
}

pub async fn measure(built: &Path) {
    compare("entities", 100_000, async |count| entities(built, count).await).await;
    compare("packs", 10, async |count| packs(built, count).await).await;
    compare("handlers of an event", 100, async |count| handlers(built, count).await).await;
    compare("players in a room", 50, async |count| players(built, count).await).await;
    compare("items in a bag", 1000, async |count| items(built, count).await).await;
    compare("files of 100 rooms", 20, async |count| files(built, count).await).await;
}

async fn entities(built: &Path, count: usize) -> Times {
    let (mut game, mut client) = with_ballast(built).await;
    let start = Instant::now();
    fill(&mut client, count).await;
    let mut times = vec![("making them", start.elapsed())];
    times.push(("`look`", client.time(&["look"], 1000).await));
    game.stop();
    times.push(("a start", game.start()));
    times
}

/// Besides the stock ones. Each is a copy of `hello` under a name of its own.
async fn packs(built: &Path, count: usize) -> Times {
    let mut game = Game::new(built);
    for name in (0..count).map(|number| format!("z{}", letters(1000 + number))) {
        let library = game.altered_library("libhello.so", "hello", &name);
        game.write(&format!("packs/lib{name}.so"), library);
    }
    let mut times = vec![("the first start", game.start())];
    assert!(game.ctl("@packs zbaaj").contains("active"), "the copies run");
    let mut client = Client::create(game.address, 0).await;
    times.push(("`look`", client.time(&["look"], 1000).await));
    times.push(("a swap's pause", swap_often(&game, &mut client, HELLO, 0).await.wait));
    times
}

/// One event runs them all. Another has as many, each for a thing that is not there.
async fn handlers(built: &Path, count: usize) -> Times {
    let (mut game, mut data) = (Game::new(built), String::new());
    game.add_rooms(1);
    for number in 0..count {
        let _ = writeln!(
            data,
            "[tree.seen-{number}]\non = 'RoomLook'\ndo = ['$viewer != $room']\n\
             [template.gem-{number}]\nItem = {{}}\nDescription.name = 'a gem'\n\
             [tree.taken-{number}]\non = 'ItemPickedUp.item'\nfor = 'gem-{number}'\n\
             do = ['$actor != $item']"
        );
    }
    game.write("packs/ring/data/trees.toml", data);
    let mut times = vec![("the first start", game.start())];
    assert!(game.ctl("@packs ring").contains("active"), "the trees load");
    let mut client = Client::create(game.address, 0).await;
    times.push(("running all", client.time(&["look"], 500).await));
    times.push(("passing over all", client.time(&["get bucket", "drop bucket"], 1000).await));
    times
}

async fn players(built: &Path, count: usize) -> Times {
    let (mut game, mut clients) = (Game::new(built), Vec::new());
    game.start();
    game.add_accounts(0..count);
    for number in 0..count {
        clients.push(Client::log_in(game.address, number).await);
    }
    let last = clients.last_mut().expect("there are some");
    vec![("`look`", last.time(&["look"], 500).await), ("`say`", last.time(&["say Hi."], 200).await)]
}

async fn items(built: &Path, count: usize) -> Times {
    let mut game = Game::new(built);
    game.add_rooms(1);
    let mut data = String::from(
        "[entity.sack]\nDescription.name = 'a sack'\nPosition = 'room-0'\n\
         Container = { capacity = 100000, max_weight = 1e9 }\n",
    );
    for number in 0..count {
        let _ = writeln!(data, "[entity.stone-{number}]\ntemplates = ['stone']\nPosition = 'sack'");
    }
    game.write("packs/ring/data/sack.toml", data);
    game.start();
    let mut client = Client::create(game.address, 0).await;
    game.ctl("@teleport *Playera to ring:room-0");
    game.ctl("@set *Playera Inventory.capacity 100000");
    game.ctl("@set *Playera Inventory.max_weight 1e9");
    client.ask_for("get all from sack", &format!("{count} stones")).await;
    vec![
        ("moving all", client.time(&["put all in sack", "get all from sack"], 11).await),
        ("moving one", client.time(&["get stone from sack", "put stone in sack"], 50).await),
        ("looking in", client.time(&["look in sack"], 50).await),
    ]
}

async fn files(built: &Path, count: usize) -> Times {
    let mut game = Game::new(built);
    game.add_rooms(100 * count);
    let mut times = vec![("the first start", game.start())];
    let mut client = Client::create(game.address, 0).await;
    game.ctl("@teleport *Playera to ring:room-0");
    client.ask_for("look", "Milestone").await;
    let file = "packs/ring/data/rooms-0.toml";
    let text = std::fs::read_to_string(game.path(file)).expect("it was just written");
    let mut pauses = Vec::new();
    for edit in 0..5 {
        let (name, start) = (format!("Signpost{edit}"), Instant::now());
        game.write(file, text.replace("Milestone", &name));
        let mut longest = Duration::ZERO;
        while !client.first_line().contains(&name) {
            assert!(start.elapsed() < Duration::from_secs(30), "the edit never came");
            longest = longest.max(client.ask("look").await);
        }
        pauses.push(longest);
    }
    times.push(("the pause for an edit of one", median(pauses)));
    times
}
