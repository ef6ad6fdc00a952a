//! Keeps what may be a password out of the lines that are run, audited or recorded.

use mudhost_link::cut_after;
use mudhost_pack_api::{Account, Entity};

use super::Game;

impl Game {
    /// How many words of a line come before a password, if it may hold one.
    pub fn words_before_password(&self, actor: Entity, line: &str) -> Option<usize> {
        let own_name = || self.get_host::<Account>(actor).map(|it| it.name);
        self.registry.words_before_password(line, own_name, |it| self.character_named(it).is_some())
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
