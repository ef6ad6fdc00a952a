use mudhost_pack_api::Entity;

use crate::Game;

impl Game {
    /// Plays a transcript, and panics unless the game says exactly what it shows.
    ///
    /// `Ann> LINE` is typed by a player who has joined. Below it stand the reply, and then, as
    /// `Bob| TEXT`, what each other player is told, in the order of their names. Blank lines and
    /// the spaces around a line do not count. What was unread at the start is dropped.
    #[track_caller]
    pub fn check(&mut self, transcript: &str) {
        let mut players: Vec<(String, Entity)> =
            self.clients.iter().map(|(&player, it)| (it.name.clone(), player)).collect();
        players.sort();
        players.iter().for_each(|(_, player)| _ = self.read(*player));
        let mut actual = String::new();
        for line in transcript.lines().map(str::trim) {
            let Some((name, typed)) = line.split_once('>') else { continue };
            let Some((_, actor)) = players.iter().find(|(known, _)| known == name) else {
                continue;
            };
            actual += &format!("{line}\n{}\n", self.run(*actor, typed.trim()));
            for (name, player) in &players {
                actual.extend(
                    self.read(*player).lines().map(|told| format!("{name}| {}\n", told.trim())),
                );
            }
        }
        let (expected, actual) = (tidy(transcript), tidy(&actual));
        assert!(
            !actual.is_empty(),
            "no line of the transcript is typed by a player who has joined"
        );
        assert!(
            expected == actual,
            "the transcripts differ.\n--- expected\n{expected}\n--- actual\n{actual}\n"
        );
    }
}

fn tidy(transcript: &str) -> String {
    transcript.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
