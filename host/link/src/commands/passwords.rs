//! `password` and `@password NAME` take no password, but people will give them one, and a client
//! may send its login line twice. Such words are cut before a line is run, audited or recorded.

use mudhost_pack_api::{Role, fold};

use super::{HostCommand, Origin, Target};
use crate::{Registry, word::Word};

/// Stands in a line for what may have been a password.
pub const HIDDEN: &str = "(hidden)";

/// The first words of a line, and a sign that there were more.
pub fn cut_after(words: usize, line: &str) -> String {
    line.split_whitespace().take(words).chain([HIDDEN]).collect::<Vec<_>>().join(" ")
}

impl Registry {
    /// How many words of a line come before a password, if it may hold one.
    pub fn words_before_password(
        &self,
        line: &str,
        own_name: impl FnOnce() -> Option<String>,
        is_character: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let (mut words, mut count) = (line.split_whitespace(), 0);
        loop {
            let command = words.next()?;
            let is = |name: &str| command.eq_ignore_ascii_case(name);
            let second = words.clone().next()?;
            let meant = self.commands.exactly(command, &Role::Player.into(), Origin::Player);
            count += 1;
            if is("@json") {
                continue;
            } else if is("passwd")
                || meant.is_some_and(|it| it.target == Target::Host(HostCommand::Password))
            {
                return Some(count);
            }
            words.next();
            if is("@force") {
                count += 1;
            } else if is("@password") && !is_character(second) {
                // In other games, this changes one's own.
                return Some(count);
            } else {
                words.next()?;
                let is_own =
                    own_name().is_some_and(|name| Word::new(&name).answers_to(&Word::new(second)));
                return (is("@password") || is_own && self.is_login_word(command))
                    .then_some(count + 1);
            }
        }
    }

    fn is_login_word(&self, word: &str) -> bool {
        let lists = ["host:input-login-connect", "host:input-login-create"];
        ["connect", "create"].contains(&&*fold(word))
            || lists.iter().any(|id| self.catalogue.words(id).contains(word))
    }
}
