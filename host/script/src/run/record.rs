//! The answers that a script has had. Luau cannot save a script in the middle, so one that has
//! waited runs again from its start, and is given these in place of the game.

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use serde::{Deserialize, Serialize};

use crate::{
    Plain,
    failure::{Answer, Failure},
};

const MAX_BYTES: usize = 64 << 10;
const MAX_WAITS: u32 = 1000;
const DIVERGED: &str = "it did not do the same when it was run again up to its wait, and has ended";

/// Worlds keep it, so it does not change.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// End to end.
    answers: Vec<u8>,
    /// The checksum of all that it had asked when it began to wait.
    questions: u32,
    waits: u32,
    /// Of the types that it has used.
    versions: Vec<(String, u32)>,
    pub has_private: bool,
    /// How many bytes of `answers` the script has been given.
    #[serde(skip)]
    given: usize,
    #[serde(skip)]
    asked: crc32fast::Hasher,
    /// What it knows of, and was destroyed while it waited. It is sorted.
    #[serde(skip)]
    gone: Vec<Entity>,
}

fn changed(name: &str) -> String {
    format!("a script that was waiting has ended, as `{name}` has changed its version")
}

impl Record {
    /// Notes a request, and answers it if the script has not yet caught up.
    pub fn replay(&mut self, request: &str, arguments: &[Plain]) -> Option<Answer> {
        if self.given > MAX_BYTES && self.given == self.answers.len() {
            return None;
        }
        let question = postcard::to_extend(&(request, arguments), Vec::with_capacity(128));
        self.asked.update(&question.unwrap_or_default());
        let (answer, rest) = postcard::take_from_bytes(&self.answers[self.given..]).ok()?;
        self.given = self.answers.len() - rest.len();
        let has_diverged = rest.is_empty() && self.asked.clone().finalize() != self.questions;
        Some(if has_diverged { Err(Failure::Fatal(DIVERGED.into())) } else { answer })
    }

    pub fn check_replayed(&self) -> Result<(), String> {
        if self.given < self.answers.len() { Err(DIVERGED.into()) } else { Ok(()) }
    }

    pub fn add(&mut self, answer: &Answer) {
        if self.answers.len() <= MAX_BYTES
            && answer.as_ref().err().is_none_or(Failure::can_be_caught)
        {
            let _ = postcard::to_io(answer, &mut self.answers);
            self.given = self.answers.len();
        }
    }

    /// `declared` has the versions of the script's own types, which it may not have used yet.
    pub fn note_type(&mut self, ty: &LiveType, declared: &[(String, u32)]) -> Result<(), Failure> {
        self.has_private |= ty.is_private();
        if self.versions.iter().any(|(name, _)| *name == ty.name) {
            return Ok(());
        } else if declared.iter().any(|(name, version)| *name == ty.name && *version != ty.version)
        {
            return Err(Failure::Fatal(changed(&ty.name)));
        }
        self.versions.push((ty.name.clone(), ty.version));
        Ok(())
    }

    pub fn begin_wait(&mut self) -> Result<(), String> {
        let advice = "end a loop with `again(seconds)`, which starts the script afresh";
        if self.answers.len() > MAX_BYTES {
            let most = MAX_BYTES >> 10;
            return Err(format!("a script that waits can have read {most} KiB; {advice}"));
        } else if self.waits == MAX_WAITS {
            return Err(format!("a script can wait {MAX_WAITS} times; {advice}"));
        }
        (self.waits, self.questions) = (self.waits + 1, self.asked.clone().finalize());
        Ok(())
    }

    /// Adds what the wait gives. The error says why the script cannot go on.
    pub fn end_wait(&mut self, answer: Plain, registry: &Registry) -> Result<(), String> {
        let has_changed = |(name, version): &&(String, u32)| {
            registry.type_named(name).is_some_and(|it| it.version != *version)
        };
        if let Some((name, _)) = self.versions.iter().find(has_changed) {
            return Err(changed(name));
        }
        let _ = postcard::to_io(&Answer::Ok(answer), &mut self.answers);
        Ok(())
    }

    pub fn find_gone(&mut self, game: &Game, arguments: &[Plain]) {
        let mut note = |it| self.gone.extend((!game.world.is_alive(it)).then_some(it));
        arguments.iter().for_each(|it| it.for_each_entity(&mut note));
        let mut rest = &self.answers[..];
        while let Ok((answer, later)) = postcard::take_from_bytes::<Answer>(rest) {
            answer.iter().for_each(|it| it.for_each_entity(&mut note));
            rest = later;
        }
        self.gone.sort();
    }

    pub fn names_one_gone(&self, arguments: &[Plain]) -> bool {
        let mut is_named = false;
        for argument in arguments.iter().filter(|_| !self.gone.is_empty()) {
            argument.for_each_entity(&mut |it| is_named |= self.gone.binary_search(&it).is_ok());
        }
        is_named
    }
}
