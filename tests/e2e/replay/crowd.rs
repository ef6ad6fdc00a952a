//! Many players who wander, talk, shop and fight in the stock game.

use crate::rig::{Player, Server};

pub const LIBRARIES: [&str; 5] = ["stdlib", "classic-rpg", "climate", "gods", "pvp-arena"];

const LINES: [&str; 24] = [
    "north",
    "south",
    "east",
    "west",
    "north",
    "south",
    "east",
    "west",
    "up",
    "down",
    "look",
    "look",
    "score",
    "i",
    "get all",
    "wear all",
    "say Well met.",
    "kill scarecrow",
    "kill rat",
    "flee",
    "talk to wat",
    "pray to harrow",
    "buy bread",
    "quests",
];

pub fn stock_game() -> Server {
    LIBRARIES.into_iter().chain(["marvels", "starter"]).fold(Server::new(), Server::with_stock)
}

pub struct Crowd {
    players: Vec<Player>,
    dice: fastrand::Rng,
    rounds: usize,
}

impl Crowd {
    pub fn arrive(server: &Server, size: u8, seed: u64) -> Self {
        let name = |n: u8| format!("Bot{}{}", char::from(b'a' + n / 26), char::from(b'a' + n % 26));
        let players = (0..size).map(|n| server.create(&name(n))).collect();
        Self { players, dice: fastrand::Rng::with_seed(seed), rounds: 0 }
    }

    /// Each types a line, and reads until its answer is in.
    pub fn play_round(&mut self) {
        self.rounds += 1;
        for player in &mut self.players {
            player.send(LINES[self.dice.usize(..LINES.len())]);
            player.send(&format!("alias round {}", self.rounds));
        }
        let mark = format!("round = {}", self.rounds);
        self.players.iter_mut().for_each(|player| _ = player.until(&mark));
    }
}
