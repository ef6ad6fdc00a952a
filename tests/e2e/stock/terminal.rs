//! A connection that keeps all that it is sent, and reads the pseudo-language as English.

use crate::rig::{Player, Server};

/// What the pseudo-language adds to each ASCII letter.
const WIDENING: u32 = 0xfee0;

pub struct Terminal {
    player: Player,
    /// Each line that was typed, with all that came before the next one, prompts included.
    pub exchanges: Vec<(String, String)>,
}

impl Terminal {
    pub fn connect(server: &Server) -> Self {
        let player = Player::connect(&server.address);
        let greeting = format!("{}\n{}\n", player.banner, player.prompt);
        Self { player, exchanges: vec![(String::new(), greeting)] }
    }

    pub fn prompt(&self) -> String {
        narrow(&self.player.prompt)
    }

    pub fn send(&mut self, line: &str) {
        self.exchanges.push((line.into(), String::new()));
        self.player.send(line);
    }

    /// Sends a line whose answer counts with that of the last.
    pub fn send_behind(&mut self, line: &str) {
        self.player.send(line);
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.next()
    }

    /// All the lines up to the prompt that follows `part`.
    #[track_caller]
    pub fn until(&mut self, part: &str) -> String {
        let mut text = self.next();
        while !text.contains(part) {
            text = text + "\n" + &self.next();
        }
        text
    }

    #[track_caller]
    pub fn quit(&mut self) {
        self.send("quit");
        let farewell = self.player.until_closed();
        self.keep(&farewell);
    }

    #[track_caller]
    fn next(&mut self) -> String {
        let text = self.player.next();
        self.keep(&format!("{text}\n{}\n", self.player.prompt));
        narrow(&text)
    }

    fn keep(&mut self, text: &str) {
        self.exchanges.last_mut().unwrap().1 += text;
    }
}

pub fn is_wide(letter: char) -> bool {
    matches!(letter, 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

fn narrow(text: &str) -> String {
    let narrow = |letter| char::from_u32(u32::from(letter) - WIDENING).unwrap();
    text.chars().map(|it| if is_wide(it) { narrow(it) } else { it }).collect()
}
