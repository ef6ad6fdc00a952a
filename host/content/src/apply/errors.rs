//! The mistakes that keep a pack's data out.

use mudhost_link::RunningPack;
use mudhost_runtime::Game;

use crate::{
    entries,
    keys::{explain, explain_with, look_up},
    plan::{MAX_ERRORS_SHOWN, Plan},
    statements::Mistake,
};

/// Why a pack's data does not go in.
pub struct Mistakes {
    /// One to a line.
    pub text: String,
    /// Whether another edit in the game might mend them.
    pub are_in_edits: bool,
}

/// Keeps the first few, and counts the rest.
#[derive(Default)]
pub(super) struct Errors {
    shown: Vec<String>,
    count: usize,
}

impl Errors {
    /// Any more need no words.
    pub fn is_full(&self) -> bool {
        self.shown.len() >= MAX_ERRORS_SHOWN
    }

    pub fn add(&mut self, error: impl FnOnce() -> String) {
        self.count += 1;
        if !self.is_full() {
            self.shown.push(error());
        }
    }

    pub fn add_in(&mut self, path: &str, mut mistakes: Vec<Mistake>) {
        mistakes.sort();
        mistakes
            .iter()
            .for_each(|(line, message)| self.add(|| format!("{path}:{line}: {message}")));
    }

    pub fn check(&self) -> Result<(), Mistakes> {
        if self.count == 0 {
            return Ok(());
        }
        let more = self.count - self.shown.len();
        let more = if more == 0 { String::new() } else { format!("\nand {more} more") };
        // What an edit in the game says stands on no line.
        let text = self.shown.join("\n").replace(".toml:0:", ".toml:") + &more;
        Err(Mistakes { are_in_edits: entries::names_an_edit(&text), text })
    }

    /// Begins with the plan's own. Refuses it as it stands if writing could find nothing to show:
    /// a file does not parse, or more mistakes are known already than are shown.
    pub fn before_writing(game: &Game, pack: &RunningPack, plan: &Plan) -> Result<Self, Mistakes> {
        let (mut errors, doubts) = (Self::default(), &plan.doubts);
        plan.errors.iter().for_each(|error| errors.add(|| error.clone()));
        let is_missing = |key: &str| look_up(game, pack, None, key).is_none();
        let missing = doubts.foreign.iter().filter(|(key, _)| is_missing(key)).map(|(_, it)| it);
        let tallies: Vec<_> = missing.chain([&doubts.mistakes]).collect();
        let count = errors.count + tallies.iter().map(|it| it.count).sum::<usize>();
        let parses = plan.basis.content.files.iter().all(|file| file.errors.is_empty());
        if parses && count < MAX_ERRORS_SHOWN {
            return Ok(errors);
        }
        let mut faulty: Vec<_> = tallies.iter().flat_map(|it| &it.first).collect();
        faulty.sort();
        faulty.dedup();
        let own = format!("{}:", pack.name());
        let check = |key: &str| match doubts.undefined.get(key.strip_prefix(&own).unwrap_or(key)) {
            Some(near) => Err(explain_with(game, pack, key, || near.as_deref())),
            None if doubts.foreign.contains_key(key) && is_missing(key) => {
                Err(explain(game, pack, key))
            }
            None => Ok(()),
        };
        for (at, read) in faulty.into_iter().map(|&write| &plan.writes[write]) {
            if !errors.is_full() {
                errors.add_in(&plan.entries[*at].path, read.look_up(check).1);
            }
        }
        errors.count = count;
        errors.check().map(|()| errors)
    }
}
