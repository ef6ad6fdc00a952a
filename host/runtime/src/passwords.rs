//! `password` and `@password NAME` take no password, but people will give them one, and a client
//! may send its login line twice. Such words are cut before a line is run, audited or recorded.

use mudhost_pack_api::{Account, Entity};

use super::Game;

/// Stands in a line for what may have been a password.
pub const HIDDEN: &str = "(hidden)";

/// The first words of a line, and a sign that there were more.
pub fn cut_after(words: usize, line: &str) -> String {
    line.split_whitespace().take(words).chain([HIDDEN]).collect::<Vec<_>>().join(" ")
}

impl Game {
    /// How many words of a line come before a password, if it may hold one.
    pub fn words_before_password(&self, actor: Entity, line: &str) -> Option<usize> {
        let (mut words, mut count) = (line.split_whitespace(), 0);
        loop {
            let command = words.next()?;
            let is = |name: &str| command.eq_ignore_ascii_case(name);
            let second = words.clone().next()?;
            count += 1;
            if is("@json") {
                continue;
            } else if is("password") || is("passwd") {
                return Some(count);
            }
            words.next();
            if is("@force") {
                count += 1;
            } else if is("@password") && self.character_named(second).is_none() {
                // In other games, this changes one's own.
                return Some(count);
            } else {
                let is_own = |it: Account| it.name.eq_ignore_ascii_case(second);
                let is_login =
                    (is("connect") || is("create")) && self.get_host(actor).is_some_and(is_own);
                return ((is_login || is("@password")) && words.next().is_some())
                    .then_some(count + 1);
            }
        }
    }

    /// For what an alias has made of a line. It keeps only the command, so that the typed line,
    /// which is recorded with only its first word, comes to the same in a replay.
    pub(crate) fn cut_expanded(&mut self, actor: Entity, line: &mut String) {
        if self.words_before_password(actor, line).is_some() {
            *line = cut_after(1, line);
            self.turn.privacy.has_password = true;
        }
    }
}
