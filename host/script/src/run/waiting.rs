//! `wait`, `ask` and `again`, and going on after them.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use mudhost_confined::{CheckedGame, Halt};
use mudhost_pack_api::{Entity, Text};
use mudhost_runtime::{DelayedCall, Game, Resumption, Suspended};
use serde::{Deserialize, Serialize};

use super::{Call, Run, Who, arguments::Arguments, record::Record};
use crate::{
    Plain,
    failure::{Answer, Failure},
    machine::{Entry, Output, Site},
    program::Program,
};

/// Earlier sources that are kept compiled.
const MAX_EARLIER: usize = 64;
/// Of the arguments that a waiting script was started with.
const MAX_ARGUMENT_BYTES: usize = 64 << 10;

pub struct Pause {
    until: Until,
    /// Its file and line.
    place: String,
}

enum Until {
    Time(u64),
    Answer(Entity, Text),
    Again(u64),
}

/// What the world keeps of a waiting script, so it does not change.
#[derive(Serialize, Deserialize)]
struct Saved {
    entry: Entry,
    form: usize,
    arguments: Vec<Plain>,
    /// `None` if it is to start again.
    record: Option<Record>,
}

impl Run<'_, '_> {
    pub(super) fn wait(&mut self, given: &mut Arguments, site: &Site) -> Answer {
        if let Some(why) = self.call.cannot_wait {
            return Err(format!("{why} cannot wait").into());
        }
        let until = match given.request {
            "wait" => Until::Time(given.micros()?),
            "again" => Until::Again(given.micros()?),
            _ => {
                let (player, prompt) = (self.entity(given)?, given.text()?);
                Until::Answer(player, given.with_choices(prompt)?)
            }
        };
        given.end()?;
        // Whoever tries a script answers for themselves, even from a tool or from out of play.
        if let Until::Answer(player, _) = until
            && !(self.trial.is_some() && self.actor == Some(player))
        {
            self.game.check_may_ask(player)?;
        }
        if !matches!(until, Until::Again(_)) {
            let record = self.record.as_mut().ok_or("the script has no record to wait with")?;
            record.begin_wait().map_err(Failure::Fatal)?;
        }
        match (&mut self.trial, until) {
            (Some(trial), Until::Answer(..)) if !trial.answers.is_empty() => {
                self.has_waited = true;
                return Ok(trial.answers.remove(0).into());
            }
            (Some(_), Until::Time(_)) => {
                self.has_waited = true;
                return Ok(Plain::Nil);
            }
            (Some(_), _) => {}
            (None, until) => self.pause = Some(Pause { until, place: site.place().to_string() }),
        }
        Err(Failure::Suspended)
    }

    /// Saves the script, if it has ended in a wait.
    pub(super) fn suspend(&mut self) -> Result<(), Halt> {
        let Some(Pause { until, place }) = self.pause.take() else { return Ok(()) };
        let Call { program, entry, form, arguments, .. } = self.call;
        let registry = self.who.registry;
        let subject = self.who.callback.and_then(|id| registry.subject(id));
        let is_private = self.game.is_private_turn()
            || subject.is_some_and(|it| registry.types[it.ty].is_private())
            || self.record.as_ref().is_some_and(|it| it.has_private);
        let mut record = self.record.take().filter(|_| !matches!(until, Until::Again(_)));
        record.iter_mut().for_each(|it| it.has_private = is_private);
        if postcard::to_stdvec(arguments).map_or(0, |it| it.len()) > MAX_ARGUMENT_BYTES {
            let most = MAX_ARGUMENT_BYTES >> 10;
            return Err(Halt::Fault(format!(
                "a script that waits can be given {most} KiB ({place})"
            )));
        }
        let source = record.as_ref().map(|_| program.hash.clone());
        if let Some(hash) = &source {
            self.game
                .keep_source(hash, || postcard::to_stdvec(&program.source).unwrap_or_default());
        }
        let saved = Saved { entry: *entry, form: *form, arguments: arguments.clone(), record };
        let state = postcard::to_stdvec(&saved).map_err(Halt::fault)?;
        let mut named = Vec::from_iter(self.actor);
        arguments.iter().for_each(|it| it.for_each_entity(&mut |entity| named.push(entity)));
        named.dedup();
        let suspended = Suspended { source, place, actor: self.actor, is_private, state };
        let call = DelayedCall::of_script(self.who.key, &named, &suspended);
        match until {
            Until::Time(micros) | Until::Again(micros) => self.game.call_later(&call, micros),
            Until::Answer(player, prompt) => self.game.ask_for_script(player, &prompt, &call),
        }
    }
}

/// `current` is the program that the callback has now, with its function for each form.
pub fn resume(
    game: &mut CheckedGame,
    who: Who,
    Resumption { suspended, answer, .. }: Resumption,
    current: Option<(&Program, &[Entry])>,
) -> Result<(), Halt> {
    let Saved { mut entry, form, arguments, mut record } =
        postcard::from_bytes(&suspended.state).map_err(Halt::fault)?;
    let earlier;
    let source = suspended.source.unwrap_or_default();
    let program = match (&mut record, current) {
        (None, Some((program, entries))) if let Some(&now) = entries.get(form) => {
            entry = now;
            program
        }
        // What was to start again has been deleted.
        (None, _) => return Ok(()),
        (Some(_), Some((program, _))) if program.hash == source => program,
        (Some(_), _) => {
            earlier = compile_earlier(game, &source)?;
            &earlier
        }
    };
    if let Some(record) = &mut record {
        let ended = record.end_wait(answer.into(), who.registry);
        ended.map_err(|why| Halt::Fault(format!("{why} ({})", suspended.place)))?;
    }
    let mut record = record.unwrap_or_default();
    record.has_private |= suspended.is_private;
    record.find_gone(game, &arguments);
    let call = Call {
        program,
        entry,
        form,
        arguments,
        output: Output::Nothing,
        cannot_wait: None,
        can_cancel: false,
    };
    let run = Run::new(game, who, &call);
    Run { record: Some(record), actor: suspended.actor, has_waited: true, ..run }.finish().map(drop)
}

fn compile_earlier(game: &Game, hash: &str) -> Result<Rc<Program>, Halt> {
    thread_local! {
        static EARLIER: RefCell<HashMap<String, Rc<Program>>> = RefCell::default();
    }
    EARLIER.with_borrow_mut(|earlier| {
        if let Some(program) = earlier.get(hash) {
            return Ok(program.clone());
        } else if earlier.len() == MAX_EARLIER {
            earlier.clear();
        }
        let source = game.load(game.stores.scripts, hash.as_bytes()).ok_or(Halt::Fail)?;
        let program = Rc::new(Program::compile(hash.into(), source).map_err(Halt::fault)?);
        Ok(earlier.entry(hash.into()).or_insert(program).clone())
    })
}
