//! A player who knows only what the game tells it, and the map. Dice differ from run to run, so it
//! fights, rests, dies and tries again as a person would.

use super::{atlas::Atlas, terminal::Terminal};
use crate::rig::Player;

/// How often anything is tried before the game counts as stuck.
const TRIES: usize = 200;

pub struct Bot {
    pub terminal: Terminal,
    /// An admin, who steps the paused game. The bot is then as quick as the machine, and no quicker.
    clock: Player,
    atlas: Atlas,
    /// All that the bot has typed and been told.
    pub log: String,
    pub lines: usize,
    pub seconds: usize,
}

impl Bot {
    pub fn new(terminal: Terminal, clock: Player) -> Self {
        Self { terminal, clock, atlas: Atlas::read(), log: String::new(), lines: 0, seconds: 0 }
    }

    /// All that it is told up to the answer. A numbered line goes behind each real one, and must
    /// come back once and in its turn.
    pub fn does(&mut self, line: &str) -> String {
        self.lines += 1;
        self.terminal.send(line);
        self.terminal.send_behind(&format!("alias mark {}", self.lines));
        let told = self.terminal.until("mark = ");
        let (before, after) = told
            .split_once(&format!("mark = {}", self.lines))
            .expect("a line was lost or run twice");
        let told = format!("{before}{after}");
        assert!(!told.contains("mark = ") && !told.contains("went wrong"), "{told}");
        self.log += &format!("> {line}\n{}\n", told.trim());
        told
    }

    #[track_caller]
    pub fn expects(&mut self, line: &str, part: &str) {
        let told = self.does(line);
        assert!(told.contains(part), "`{line}` did not give {part:?}:\n{told}");
    }

    pub fn waits(&mut self, seconds: usize) -> String {
        self.seconds += seconds;
        self.clock.send(&format!("@tick step {seconds}"));
        self.clock.until("paused");
        self.does("")
    }

    #[track_caller]
    pub fn tries(&mut self, what: &str, mut once: impl FnMut(&mut Self) -> bool) {
        assert!((0..TRIES).any(|_| once(self)), "the bot could not {what}");
    }

    fn health(&mut self) -> f32 {
        let score = self.does("score");
        let gauge = score.split_once("Health: ").unwrap().1.split_whitespace().next().unwrap();
        let (current, max) = gauge.split_once('/').unwrap();
        current.parse::<f32>().unwrap() / max.parse::<f32>().unwrap()
    }

    /// Sees out any fight.
    fn fights(&mut self) {
        self.tries("finish a fight", |bot| {
            let round = bot.waits(2);
            if !round.contains("\nYou: ") {
                return true;
            }
            if round.contains("A heavy blow is coming") {
                bot.does("dodge");
            }
            let health = bot.health();
            if health < 0.4 {
                bot.does("drink draught");
            }
            let skills =
                ["rally", "berserk", "bash", "cleave"].into_iter().skip(usize::from(health > 0.5));
            for skill in skills {
                bot.does(skill);
            }
            false
        });
    }

    fn rests(&mut self) {
        self.tries("rest", |bot| {
            bot.fights();
            bot.health() > 0.9 || bot.waits(4).is_empty() && bot.health() > 0.9
        });
    }

    pub fn walks_to(&mut self, goal: &str) {
        self.tries(&format!("reach {goal}"), |bot| {
            let seen = bot.does("look");
            let here = bot.atlas.room_in(&seen).unwrap_or_else(|| panic!("lost in:\n{seen}"));
            if here == goal {
                return true;
            }
            let exit = bot.atlas.first_step(here, goal).to_string();
            match bot.does(&format!("go {exit}")) {
                told if told.contains("anywhere in a fight") => bot.rests(),
                told if told.contains("can't go that way.") => bot.expects("search", "hidden way"),
                told if told.contains("wall") && told.contains("is closed") => {
                    bot.expects("talk to wall", "Who keeps the ford?");
                    bot.expects("say The heron.", "opens its mouth");
                }
                told if told.contains("is closed") => {
                    bot.expects(&format!("open {exit}"), "You open")
                }
                told if told.contains("shoves you back") => bot.slays("lookout"),
                told if told.contains("MY fire") => bot.slays("boss"),
                _ => {}
            }
            false
        });
    }

    fn slays(&mut self, creature: &str) {
        // Whom it heals joins in, and is fought next.
        if self.does("kill healer").contains("can't see") {
            self.does(&format!("kill {creature}"));
        }
        self.fights();
        self.does("get all.coins from all.corpse");
    }

    /// Kills a creature, as often as it takes for `check` to show `wanted`.
    pub fn hunts(
        &mut self,
        room: &str,
        creature: &str,
        spoils: &str,
        (check, wanted): (&str, &str),
    ) {
        self.tries(&format!("get {wanted:?} from {creature}"), |bot| {
            bot.rests();
            bot.walks_to(room);
            bot.slays(creature);
            bot.does(&format!("get {spoils} from all.corpse"));
            bot.does(check).contains(wanted)
        });
        self.rests();
    }

    pub fn talks_to(&mut self, room: &str, person: &str, wanted: &str) {
        self.walks_to(room);
        self.expects(&format!("talk to {person}"), wanted);
    }
}
